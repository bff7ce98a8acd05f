"""What a user asks to compare: by keywords, in a TOML file, or not at all."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from gridproof.contracts import Backend, Encoder
from gridproof.engine import catalog
from gridproof.engine.options import parse_memory
from gridproof.errors import InputError, lookup_failure, require, require_seconds, require_whole
from gridproof.instances import Instance, ReadingChoices, built_in_suite, read_instances
from gridproof.modelling import Model
from gridproof.puzzles.puzzle import Puzzle, as_puzzle
from gridproof.support.files import PathLike, read_text
from gridproof.support.stored import require_keys

MAX_RUNS = 1_000_000
#: As it is written, as an object, or as a table with a `name` and perhaps a `label` and `parameters`.
BackendChoice = str | Backend | Mapping[str, Any]
_USUAL_BACKENDS = (
    "cadical195", "glucose4", "kissat404", "rc2", "cpsat", "scip",
    "backtrack", "sweep", "superposition", "bitboard", "bitmask",
)  # fmt: skip
_LISTS: dict[str, Any] = {
    "instances": str | os.PathLike | Puzzle | Model,
    "backends": str | Backend | Mapping,
    "encodings": str | Encoder,
    "seeds": int,
    "rules": str,
    "ignore_rules": str,
}
_SINGLE: dict[str, Any] = {
    **dict.fromkeys(("first", "check_proofs"), bool),
    **dict.fromkeys(("box", "alphabet", "field"), str),
    "expected": str | os.PathLike,
    "offset": int,
}


@dataclass(frozen=True)
class Suite:
    """None stands for a choice that was not made."""

    instances: Sequence[PathLike | Puzzle | Model] | None = None
    backends: Sequence[BackendChoice] | None = None
    encodings: Sequence[str | Encoder] | None = None
    seeds: Sequence[int] | None = None
    timeout: float | None = None
    memory: int | None = None
    first: bool | None = None
    check_proofs: bool | None = None
    expected: PathLike | None = None
    sample: int | None = None
    box: str | None = None
    alphabet: str | None = None
    field: str | None = None
    offset: int | None = None
    rules: Sequence[str] | None = None
    ignore_rules: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name, kind in _LISTS.items():
            if (given := getattr(self, name)) is not None:
                values = list(given) if isinstance(given, list | tuple | range | set) else [given]
                require(all(isinstance(value, kind) for value in values), f"{name} cannot be {given!r}")
                object.__setattr__(self, name, values)
        require([] not in (self.backends, self.seeds), "a comparison needs at least one backend and one seed")
        for name, kind in _SINGLE.items():
            require(isinstance(given := getattr(self, name), kind | None), f"{name} cannot be {given!r}")
        for seed in self.seeds or ():
            require_whole("seed", seed, 0)
        require_seconds("timeout", self.timeout)
        require_whole("memory", self.memory, 1)
        require_whole("sample", self.sample, 1)

    @classmethod
    def of(cls, config: PathLike | None, **choices: Any) -> Self:
        """Choices that are made overrule the file's."""
        made = {name: value for name, value in choices.items() if value is not None}
        return replace(cls() if config is None else cls._from_file(config), **made)

    @classmethod
    def _from_file(cls, path: PathLike) -> Self:
        text, known = read_text(path, 1 << 20), [each.name for each in fields(cls)]
        try:
            settings = tomllib.loads(text)
            for name in settings.keys() - known:
                raise lookup_failure("setting", name, known)
            if "memory" in settings:
                settings["memory"] = parse_memory(str(settings["memory"]))
            suite = cls(**settings)
            suite.named_backends()
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: {error}") from None

        def beside(name: object) -> str:
            return str(there if os.path.exists(there := Path(path).parent / str(name)) else name)  # noqa: PTH110

        instances = suite.instances and list(map(beside, suite.instances))
        return replace(suite, instances=instances, expected=suite.expected and beside(suite.expected))

    def completed(self) -> Self:
        """With the defaults of a new comparison. The built-in suite has a shorter limit."""
        usual_timeout = 10.0 if self.instances else 5.0
        backends, seeds = self.backends or _USUAL_BACKENDS, self.seeds or [0]
        return replace(self, backends=backends, seeds=seeds, timeout=self.timeout or usual_timeout)

    def named_backends(self) -> dict[str, Backend]:
        named: dict[str, Backend] = {}
        for backend in (backend for choice in self.backends or () for backend in _backends(choice)):
            first = named.setdefault(backend.name, backend)
            same = (first.solver_name, first.chosen_parameters) == (backend.solver_name, backend.chosen_parameters)
            require(same, f"two configurations are both called {backend.name}")
        return named

    def named_instances(self, or_built_in: bool) -> dict[str, Instance]:
        named: dict[str, Instance] = {}
        for instance in self._instances() if self.instances or not or_built_in else built_in_suite():
            require(len(named) < MAX_RUNS, f"past the limit of {MAX_RUNS:,} runs; take a sample")
            if named.get(instance.name, instance).puzzle != instance.puzzle:  # as two on one line of JSON would
                instance = instance._replace(name=f"{instance.name} #{len(named) + 1}")
            named[instance.name] = instance
        return named

    def _instances(self) -> Iterator[Instance]:
        how: Any = {name: getattr(self, name) for name in ReadingChoices.__annotations__}
        for each in self.instances or ():
            if isinstance(each, Puzzle | Model):
                puzzle = as_puzzle(each, "compare")
                yield Instance.alone(puzzle.title, puzzle)
            else:
                yield from read_instances(each, self.sample, **how)


def _backends(choice: BackendChoice) -> list[Backend]:
    require(choice != "auto", "compare takes backends by name, or 'all'; its virtual best stands in for auto")
    if choice == "all":
        return [each for name, each in catalog.backends().items() if each.version() and not name.endswith(":")]
    if not isinstance(choice, Mapping):
        return [catalog.find_backend(choice)]
    require_keys(dict(choice), ["name"], "a backend's table", optional=["label", "parameters"])
    require(isinstance(parameters := choice.get("parameters", {}), Mapping), "a backend's parameters are a table")
    return [catalog.find_backend(choice["name"]).configured(parameters, choice.get("label"))]
