"""Generated puzzles in arrays, and the hashes that find repeats and choose splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b, shake_128
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridproof.puzzles.batch import Batch, Grids
from gridproof.puzzles.sudoku import Box, Sudoku
from gridproof.sudoku.auditing.fingerprints import cycle_words
from gridproof.sudoku.generation.request import SPLITS, Request
from gridproof.sudoku.rating import DIFFICULTIES

_KEY = np.dtype("S16")


@dataclass(frozen=True, eq=False)
class GeneratedBatch:
    """Puzzles with exactly one solution. The grids are shaped (n, cells), with 0 for a blank. `seed` is the run's.

    `grades` index the difficulties, and `ratings` are there if a rating was asked for. For variants,
    `puzzles` has only the givens, and `variants` each whole `Sudoku`.
    """

    box: Box
    seed: int
    puzzles: Grids
    solutions: Grids
    grades: NDArray[Any] | None = None
    ratings: NDArray[np.float64] | None = None
    variants: NDArray[np.object_] | None = None
    evidence: str = "solver"

    def __len__(self) -> int:
        return len(self.puzzles)

    @property
    def clues(self) -> NDArray[Any]:
        return np.asarray(np.count_nonzero(self.puzzles, axis=1))

    @property
    def difficulties(self) -> NDArray[np.str_] | None:
        return None if self.grades is None else np.array(DIFFICULTIES)[self.grades]

    def puzzle(self, index: int) -> Sudoku:
        return Sudoku(self.puzzles[index].tobytes(), self.box) if self.variants is None else self.variants[index]

    def take(self, rows: slice | NDArray[Any]) -> Self:
        return replace(self, **{name: array[rows] for name, array in self._arrays.items()})

    def followed_by(self, others: Sequence[Self]) -> Self:
        parts = [batch._arrays for batch in (self, *others)]
        joined: dict[str, Any] = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return replace(self, **joined)

    def obeys_the_rules(self) -> bool:
        if self.variants is None:
            return not len(self) or bool(Batch(self.box, self.puzzles).solved_by(self.solutions).all())
        return not any(any(each.violations(grid.tobytes())) for each, grid in zip(self.variants, self.solutions))

    def keys(self) -> NDArray[Any]:
        """A hash of each puzzle."""
        if self.variants is None:
            return _hashes(self.puzzles).view(_KEY).ravel()
        return np.array([blake2b(repr(each.to_stored()).encode()).digest()[:16] for each in self.variants], _KEY)

    @property
    def _arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}


class Seen:
    """A set of keys in 16 bytes each: a few sorted runs, each several times as long as the next."""

    def __init__(self) -> None:
        self._runs: list[NDArray[Any]] = []

    def admit(self, keys: NDArray[Any]) -> NDArray[Any]:
        """Remember the keys, and return the places of those that are new, in order."""
        new, places = np.unique(keys, return_index=True)
        for run in self._runs:
            absent = run.take(run.searchsorted(new), mode="clip") != new
            new, places = new[absent], places[absent]
        while self._runs and len(self._runs[-1]) < 4 * len(new):
            older = self._runs.pop()
            new = np.insert(older, older.searchsorted(new), new)
        if len(new):
            self._runs.append(new)
        return np.sort(places)


def in_split(request: Request, grids: Grids) -> NDArray[Any]:
    """A solution grid's split depends on the grid alone, so this must never change.

    From 8x8 up, equivalent grids share a split. Smaller sizes have too few essentially different grids for that.
    """
    if request.split is None:
        return np.ones(len(grids), bool)
    side = request.box.side
    words = cycle_words(grids, side).view(np.uint64) if side >= 8 else _hashes(grids)[:, 0]
    return np.asarray((words >> np.uint64(32)) % len(SPLITS) == SPLITS.index(request.split))


def _hashes(grids: Grids) -> NDArray[np.uint64]:
    """Two words for each grid, the same on every machine."""
    weights = np.frombuffer(shake_128(b"gridproof").digest(16 * grids.shape[1]), "<u8").reshape(-1, 2)
    return np.asarray(grids.astype(np.uint64) @ weights, np.uint64)
