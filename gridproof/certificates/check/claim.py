"""What a certificate says about one instance."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from gridproof.errors import GridproofError, InputError
from gridproof.puzzles.kinds import from_stored, to_stored
from gridproof.puzzles.puzzle import Puzzle
from gridproof.result import Status
from gridproof.support.stored import require_keys, require_same


class Refused(GridproofError):
    """A certificate does not prove what it claims."""


def demand(condition: object, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


class Proof(StrEnum):
    WITNESS = "witness"  # the solutions are all that is claimed
    CLASH = "clash"
    COUNTING = "counting"
    THEOREM = "theorem"
    WEIGHTS = "weights"
    SWEEP = "sweep"
    DRAT = "drat"
    RECOUNT = "recount"


_KEYS = ("instance", "status", "witnesses", "upper_bound", "proof")
_KEYS_OF_VERSION_3 = ("count", "complete", "candidates", "minimal", "alternatives")


@dataclass(frozen=True)
class Claim:
    """The `witnesses` are solutions, and none has a value above `upper_bound`. It may claim one more thing:

    - a `count`, which is exact if `complete` and otherwise a lower bound;
    - the `candidates`, which are all the digits that each cell of a Sudoku has in some solution;
    - that it is minimal, by `alternatives`: for each clue, what becomes a solution without it.
    """

    puzzle: Puzzle
    status: Status
    witnesses: tuple[bytes, ...]
    upper_bound: int | None
    proof: Proof
    count: int | None = None
    complete: bool = False
    candidates: tuple[tuple[int, ...], ...] | None = None
    alternatives: tuple[bytes | None, ...] | None = None

    @property
    def choices_shown(self) -> set[tuple[int, int]]:
        """Each (cell, value) that some witness has."""
        return {choice for witness in self.witnesses for choice in enumerate(witness)}

    def to_stored(self) -> dict[str, Any]:
        fields = {
            "instance": to_stored(self.puzzle),
            "status": str(self.status),
            "witnesses": list(map(list, self.witnesses)),
            "upper_bound": self.upper_bound,
            "proof": str(self.proof),
        }
        if self.count is not None:
            return fields | {"count": str(self.count), "complete": self.complete}
        if self.candidates is not None:
            return fields | {"candidates": list(map(list, self.candidates)), "complete": True}
        if self.alternatives is not None:
            alternatives = [None if each is None else list(each) for each in self.alternatives]
            return fields | {"minimal": True, "alternatives": alternatives}
        return fields

    @classmethod
    def from_stored(cls, fields: Any) -> Self:
        """Whatever would not be written again as it stands is refused, so nothing in the file goes unchecked."""
        try:
            require_keys(fields, _KEYS, "it", optional=_KEYS_OF_VERSION_3)
            bound, more = fields["upper_bound"], dict[str, Any]()
            demand(bound is None or (type(bound) is int and bound >= 0), "its bound is malformed")
            if "count" in fields:
                more = {"count": int(fields["count"]), "complete": fields.get("complete") is True}
            elif "candidates" in fields:
                more = {"candidates": tuple(tuple(_values(each)) for each in fields["candidates"])}
            elif "minimal" in fields:
                demand("alternatives" in fields, "it claims to be minimal, but gives no alternatives")
                more = {"alternatives": tuple(each and _values(each) for each in fields["alternatives"])}
            puzzle, witnesses = from_stored(fields["instance"]), tuple(map(_values, fields["witnesses"]))
            claim = cls(puzzle, Status(fields["status"]), witnesses, bound, Proof(fields["proof"]), **more)
            require_same(fields, claim.to_stored(), "it")
        except InputError as error:
            raise Refused(str(error)) from None
        except (TypeError, ValueError, OverflowError, RecursionError):
            raise Refused("the claim is malformed") from None
        return claim


def _values(stored: Any) -> bytes:
    return bytes(list(stored))  # of a bare number, `bytes` would make that many zeros
