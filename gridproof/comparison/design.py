"""A comparison as its folder describes it: the instances, the solvers, the seeds and the limits."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, Self

from gridproof.contracts import Backend
from gridproof.errors import InputError, require
from gridproof.instances import Instance
from gridproof.puzzles.formula import Formula
from gridproof.puzzles.kinds import to_stored
from gridproof.puzzles.puzzle import Scale

Facts = dict[str, Any]
#: What must agree between any two runs of one comparison.
LIMITS = ("timeout", "memory", "first", "check_proofs")


@dataclass(frozen=True)
class Design:
    """Plain JSON, which docs/comparing.md describes. Each list of `encodings` is one that a command named."""

    timeout: float
    memory: int | None = None
    first: bool = False
    check_proofs: bool = False
    instances: dict[str, Facts] = field(default_factory=dict)
    backends: dict[str, Facts] = field(default_factory=dict)
    encodings: list[list[str]] = field(default_factory=list)
    seeds: list[int] = field(default_factory=list)

    def differences(self, other: Self) -> list[str]:
        """The settings in which two designs are not the same."""
        unlike = [name for name in (*LIMITS, "seeds") if getattr(self, name) != getattr(other, name)]
        for name in ("instances", "backends"):
            own, others = getattr(self, name), getattr(other, name)
            if own.keys() != others.keys() or any(_clash(own[key], others[key]) for key in own):
                unlike.append(name)
        return unlike if sorted(self.encodings) == sorted(other.encodings) else [*unlike, "encodings"]

    def joined(self, other: Self) -> Self:
        """Everything of both. A name must mean the same in each."""
        for name in LIMITS:
            own, others = (json.dumps(getattr(each, name)) for each in (self, other))
            require(own == others, f"{name} is {own} in one and {others} in the other")
        return replace(
            self,
            instances=_joined("instance", self.instances, other.instances),
            backends=_joined("backend", self.backends, other.backends),
            encodings=self.encodings + [names for names in other.encodings if names not in self.encodings],
            seeds=sorted({*self.seeds, *other.seeds}),
        )


def instance_facts(instance: Instance) -> Facts:
    """All that checking claims needs, and the puzzle if it can be stored, so that the folder can grow without it."""
    puzzle, stored = instance.puzzle, None
    with suppress(InputError):
        stored = to_stored(puzzle)
    content: object = stored or (puzzle.kind, puzzle.title, puzzle.givens)
    if isinstance(puzzle, Formula):
        content = (puzzle.variables, puzzle.clauses, *map(tuple, puzzle.soft))
    facts = {
        "fingerprint": sha256(repr(content).encode()).hexdigest()[:16],
        "family": instance.family,
        "maximises": puzzle.maximises,
        "target": puzzle.objective_target,
        "maximum": puzzle.known_maximum,
        "costs_from": puzzle.objective_ceiling if puzzle.is_scored_by_cost else None,
        "scale": None if puzzle.objective_scale == Scale() else puzzle.objective_scale._asdict(),
        "stored": stored,
    }
    return {name: value for name, value in facts.items() if value is not None}


def scale_of(facts: Facts) -> Scale:
    return Scale(**facts.get("scale", {}))


def backend_facts(backend: Backend) -> Facts:
    versions = {"package_version": backend.version(), "version": backend.solver_version()}
    return {"name": backend.solver_name, "parameters": dict(backend.chosen_parameters), **versions}


def _clash(one: Facts, other: Facts) -> str | None:
    """What both know, and know differently."""
    keys = ("fingerprint", "name", "parameters", "version", "package_version")
    return next((key for key in keys if key in one and key in other and one[key] != other[key]), None)


def _joined(what: str, one: Mapping[str, Facts], other: Mapping[str, Facts]) -> dict[str, Facts]:
    joined = {**one, **other}
    for name in (name for name in one if name in other):
        if key := _clash(one[name], other[name]):
            detail = "content" if key == "fingerprint" else f"{key}: {one[name][key]} against {other[name][key]}"
            raise InputError(f"the {what} {name} differs in its {detail}")
        joined[name] = other[name] | one[name]
        if "expected" in other[name]:  # the later word holds
            joined[name]["expected"] = other[name]["expected"]
    return joined
