"""`generate` and `generate_array`."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from gridproof.contracts import Backend, Encoder
from gridproof.engine.options import Options
from gridproof.errors import GaveUp, InputError, Interrupted, require, require_whole
from gridproof.processes.signals import heeded_at_first, heeding_ctrl_c
from gridproof.puzzles.sudoku import Sudoku
from gridproof.result import Status
from gridproof.sudoku.generation.request import Request, RequestKeywords
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.support.files import PathLike

if TYPE_CHECKING:
    from gridproof.sudoku.generation.batches import GeneratedBatch

_MOST = 10**18


class GenerateOptions(RequestKeywords, total=False):
    """`backend` and `encoding` choose the SAT solver that cross-checks or certifies."""

    skip: int
    jobs: int | None
    timeout: float | None
    cross_check: bool
    certificate: PathLike | None
    backend: str | Backend
    encoding: str | Encoder | None
    progress: Callable[[str], None] | None


@dataclass(frozen=True)
class Generated:
    """A puzzle with exactly one solution. `seed` is the run's.

    A variant has no `difficulty`, and `rating` is there only if one was asked for.
    """

    puzzle: Sudoku
    solution: Sudoku
    difficulty: str | None
    seed: int
    evidence: str = "solver"
    rating: float | None = None

    @property
    def clues(self) -> int:
        return len(self.puzzle.cells) - self.puzzle.cells.count(0)

    def to_json(self) -> dict[str, Any]:
        """A variant's `puzzle` is f-puzzles JSON, since a line of digits would state less."""
        fields = {
            "puzzle": str(self.puzzle),
            "solution": str(self.solution),
            "box": str(self.puzzle.box),
            "clues": self.clues,
            "difficulty": self.difficulty,
            **({} if self.rating is None else {"rating": self.rating}),
            "seed": self.seed,
            "status": str(Status.UNIQUE),
            "evidence": self.evidence,
        }
        if not self.puzzle.is_variant:
            return fields
        from gridproof.formats.variants.writing import to_fpuzzles

        box = {} if self.puzzle.regions is None else {"box": None}
        return fields | box | {"puzzle": to_fpuzzles(self.puzzle), "rules": sorted(self.puzzle.rule_names)}

    def _repr_png_(self) -> bytes | None:
        return self.puzzle._repr_png_()


@heeding_ctrl_c()
def generate(count: int | None = None, **keywords: Unpack[GenerateOptions]) -> Iterator[Generated]:
    """A lazy stream of `count` puzzles, or of endlessly many; with `full`, of solved grids.

    The keywords are `box`, `seed`, `symmetry`, `clues`, `difficulty`, `rating`, `pattern`, `variant`, `full`, `split`,
    `skip`, `jobs`, `timeout`, `cross_check`, `certificate`, `backend`, `encoding` and `progress`; docs/generating.md
    describes them. It raises `GaveUp` when the effort limit passes without a new puzzle.
    """
    return heeded_at_first(_one_by_one(batches(Request.of(keywords), count, keywords)))


def generate_array(count: int, **keywords: Unpack[GenerateOptions]) -> "GeneratedBatch":
    """The same puzzles as arrays: `puzzles` and `solutions` shaped (count, cells), `clues` and `difficulties`.

    A limit raises `GaveUp`, and Ctrl-C `Interrupted`. Their `result` has what was made, or is None.
    """
    require(count is not None, "generate_array needs the number of puzzles")
    require(not keywords.get("variant"), "an array cannot hold a variant's rules; use generate")
    made: list[GeneratedBatch] = []

    def together() -> "GeneratedBatch | None":
        return made[0].followed_by(made[1:]) if made else None

    try:
        with closing(batches(Request.of(keywords), count, keywords)) as stream:
            made.extend(stream)
    except GaveUp as limit:
        limit.result = together()
        raise
    except KeyboardInterrupt:
        raise Interrupted(together()) from None
    return made[0].followed_by(made[1:])


def batches(request: Request, count: int | None, keywords: GenerateOptions) -> Generator["GeneratedBatch", None, None]:
    """Bad keywords are refused now, and the work is done as the batches are taken."""
    for name in keywords.keys() - GenerateOptions.__annotations__.keys():
        raise InputError(f"unknown keyword {name!r}; docs/generating.md lists the keywords")
    skip, certificate = keywords.get("skip") or 0, keywords.get("certificate")
    require_whole("the number of puzzles", count, 1, _MOST)
    require_whole("skip", skip, 0, _MOST)
    backend, encoding = keywords.get("backend", "auto"), keywords.get("encoding")
    limits: dict[str, Any] = {name: keywords.get(name) for name in ("timeout", "jobs", "progress")}
    options = Options(backend, encoding, patient=True, **limits)

    from gridproof.sudoku.generation.scheduler import Scheduler  # it loads NumPy

    made = Scheduler(int(skip), count and int(count), options).batches(request)
    if not (keywords.get("cross_check") or certificate is not None or backend != "auto" or encoding):
        return made

    from gridproof.sudoku.generation import confirming

    return confirming.confirmed(made, confirming.confirmer(request.box, options), certificate)


def each_puzzle(batch: "GeneratedBatch") -> Iterator[Generated]:
    for index, grid in enumerate(batch.solutions):
        puzzle = batch.puzzle(index)
        difficulty = None if batch.grades is None else DIFFICULTIES[batch.grades[index]]
        rating = None if batch.ratings is None else float(batch.ratings[index])
        yield Generated(puzzle, puzzle.filled(grid.tobytes()), difficulty, batch.seed, batch.evidence, rating)


def _one_by_one(stream: Generator["GeneratedBatch", None, None]) -> Generator[Generated, None, None]:
    with closing(stream):
        for batch in stream:
            yield from each_puzzle(batch)
