"""Every instance with every pair of backend and encoding that fits it, for every seed."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import PurePath
from typing import Any, NamedTuple

from gridproof.comparison.design import LIMITS, Design, Facts, backend_facts, instance_facts
from gridproof.comparison.suite import MAX_RUNS, Suite
from gridproof.contracts import Backend
from gridproof.engine import catalog, pairing
from gridproof.engine.options import Options
from gridproof.engine.plan import Encoding, Plan
from gridproof.errors import InputError, require
from gridproof.instances import Instance, built_in_suite, read_instances, sources_of
from gridproof.puzzles.kinds import from_stored
from gridproof.puzzles.puzzle import Puzzle

Key = tuple[str, str | None, str, int]
KEY_FIELDS = ("instance", "encoding", "backend", "seed")


class Trial(NamedTuple):
    instance: Instance
    plan: Plan
    seed: int

    @property
    def key(self) -> Key:
        return self.instance.name, self.plan.encoding_name, self.plan.backend.name, self.seed


@dataclass(frozen=True)
class ResolvedSuite:
    """A design, and the objects that its names stand for."""

    design: Design
    instances: dict[str, Instance]
    backends: dict[str, Backend]
    encodings: dict[str, Encoding]

    @classmethod
    def of(cls, suite: Suite, stored: Design | None, extend: bool) -> "ResolvedSuite":
        """What the suite names. A design that it extends supplies the limits, and takes no defaults."""
        base = stored if extend else None
        suite = suite if base else suite.completed()
        backends, instances = suite.named_backends(), suite.named_instances(or_built_in=not base)
        encodings = {encoding.name: encoding for choice in suite.encodings or () for encoding in _encodings(choice)}
        if stored:
            instances = _as_named_in(stored, instances)
        if stored and not extend:  # "all" means what it meant when the folder was begun
            if "all" in (suite.backends or ()):
                backends = {name: each for name, each in backends.items() if name in stored.backends}
            if "all" in (suite.encodings or ()):
                encodings = {name: each for name, each in encodings.items() if name in chain(*stored.encodings)}
        chosen = {name: value for name in LIMITS if (value := getattr(suite, name)) is not None}
        limits = {name: getattr(base, name) for name in LIMITS if base} | chosen
        limits["timeout"] = float(limits["timeout"])
        design = Design(
            **limits,
            instances={name: instance_facts(instance) for name, instance in instances.items()},
            backends={name: backend_facts(backend) for name, backend in backends.items()},
            encodings=[sorted(encodings)] if encodings or not base else [],
            seeds=sorted(set(suite.seeds or ())),
        )
        return cls(design, instances, backends, encodings)


def _as_named_in(stored: Design, instances: dict[str, Instance]) -> dict[str, Instance]:
    """A file that the folder knows under another spelling of its path keeps that name."""
    known = {(PurePath(name).name, facts["fingerprint"]): name for name, facts in stored.instances.items()}
    renamed = {}
    for name, instance in instances.items():
        if name not in stored.instances:
            earlier = known.get((PurePath(name).name, instance_facts(instance)["fingerprint"]), name)
            name = name if earlier in instances or earlier in renamed else earlier
        renamed[name] = instance._replace(name=name)
    return renamed


class Matrix(NamedTuple):
    trials: list[Trial]
    skipped: list[dict[str, Any]]


def matrix_of(design: Design, named: ResolvedSuite) -> Matrix:
    """What the design has and the user did not name again is found from the folder's facts, or else skipped."""
    matrix, options = Matrix([], []), Options(first=design.first)
    cast = _restored(design, named, matrix.skipped)
    choices = [[cast.encodings[name] for name in names if name in cast.encodings] for names in design.encodings]
    for instance in cast.instances.values():
        puzzle, question, keys = instance.puzzle, options.question(instance.puzzle), set[object]()
        for backend in cast.backends.values():
            for encoding in (encoding for some in choices for encoding in _tried(puzzle, backend, some)):
                try:
                    plan = pairing.pair(puzzle, question, backend, encoding)
                except InputError as reason:
                    matrix.skipped.append(
                        _skipped(str(reason), instance.name, encoding.name if encoding else None, backend.name)
                    )
                    continue
                if str(plan) not in keys:
                    keys.add(str(plan))
                    matrix.trials.extend(Trial(instance, plan, seed) for seed in design.seeds)
        require(len(matrix.trials) <= MAX_RUNS, f"past the limit of {MAX_RUNS:,} runs; take a sample")
    if not matrix.trials:
        raise InputError(f"nothing to run: {matrix.skipped[0]['reason']}")
    random.Random(0).shuffle(matrix.trials)  # so that a busy spell on the machine hits no solver more than another
    return matrix


def _restored(design: Design, named: ResolvedSuite, skipped: list[dict[str, Any]]) -> ResolvedSuite:
    cast = replace(named, instances={}, backends={}, encodings=dict(named.encodings))
    find_instance = _InstanceFinder()
    for name, facts in design.instances.items():
        if instance := named.instances.get(name) or find_instance(name, facts):
            cast.instances[name] = instance._replace(family=facts.get("family", instance.family))
        else:
            skipped.append(_skipped("an instance was not found again; name it to add runs on it", instance=name))
    for name, facts in design.backends.items():
        try:
            cast.backends[name] = named.backends.get(name) or _backend(name, facts)
        except InputError as reason:
            skipped.append(_skipped(f"{name} gets no new runs: {reason}", backend=name))
    for name in {name for names in design.encodings for name in names} - cast.encodings.keys():
        try:
            cast.encodings[name] = catalog.find_encoding(name)
        except InputError as reason:
            skipped.append(_skipped(str(reason), encoding=name))
    return cast


class _InstanceFinder:
    """An instance that is not stored is read again from where its name points, and must be the same."""

    def __init__(self) -> None:
        self._read = cache(self._read_now)

    def __call__(self, name: str, facts: Facts) -> Instance | None:
        if "stored" in facts:
            with suppress(InputError):
                return Instance.alone(name, from_stored(facts["stored"]))
        found = (self._read(source).get(facts["fingerprint"]) for source in (*sources_of(name), None))
        return next((instance._replace(name=name) for instance in found if instance), None)

    def _read_now(self, source: str | None) -> Mapping[str, Instance]:
        with suppress(InputError):
            instances = built_in_suite() if source is None else () if source == "-" else read_instances(source)
            return {instance_facts(instance)["fingerprint"]: instance for instance in instances}
        return {}


def _backend(name: str, facts: Facts) -> Backend:
    require(":" not in facts["name"], "a command is run only if it is named again")  # a folder may be a stranger's
    backend = catalog.find_backend(facts["name"]).configured(facts["parameters"])
    vars(backend)["name"] = name
    for key, now in backend_facts(backend).items():
        require(facts.get(key, now) == now, f"its {key} is now {now}, not {facts.get(key)}")
    return backend


def _skipped(
    reason: str, instance: str | None = None, encoding: str | None = None, backend: str | None = None
) -> dict[str, Any]:
    return {"instance": instance, "encoding": encoding, "backend": backend, "reason": reason}


def _encodings(choice: Any) -> Iterator[Encoding]:
    return map(catalog.find_encoding, catalog.encoders() if choice == "all" else [choice])


def _tried(puzzle: Puzzle, backend: Backend, encodings: Sequence[Encoding]) -> list[Encoding | None]:
    """A native backend needs none. If no encoding was named for this kind of puzzle, each backend gets its default."""
    named: list[Encoding | None] = [each for each in encodings if each.encoder.kind == puzzle.kind]
    return named if named and puzzle.kind not in backend.takes else [None]
