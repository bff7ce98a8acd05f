"""What `auto` takes: of the rows that fit, the highest whose backend can take the question on.

The ranks weigh the time of the whole command. Another package's `Backend.rank` is compared with them.
A cross-check takes the highest row of the other family.
"""

from collections.abc import Iterable, Iterator

from gridproof.contracts import Question
from gridproof.engine.plan import Row, Situation, Turn
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.puzzle import Puzzle
from gridproof.puzzles.sudoku import Sudoku

from .construct import settles
from .sweep import expected_memory, expected_nodes


def _cells(board: Diagonals) -> int:
    return board.rows * board.columns


def _small_for_sat(board: Diagonals, question: Question) -> bool:
    """A SAT solver counts one layout at a time."""
    return (_cells(board) <= 25 and board.maximises) if question.counting else _cells(board) <= 121


def _quick_to_sweep(board: Diagonals, question: Question) -> bool:
    return expected_nodes(board) * max(board.rows, board.columns) <= 100_000 and _cells(board) <= 2500


def _beyond_exact_solvers(board: Diagonals, question: Question) -> bool:
    return question.limit == 1 and min(board.rows, board.columns) > 100


def _any_board(board: Diagonals, question: Question, situation: Situation) -> Iterator[Iterable[Turn]]:
    """A layout and a bound first, then whatever may close the gap. An effort is about a second of one core."""
    if question.limit != 1:
        return
    yield [Turn("construct")]
    if _beyond_exact_solvers(board, question):
        yield [Turn("anneal", effort=None if situation.timed else 20)]
        return
    yield [Turn("anneal", effort=2), Turn("sweep", effort=3)]
    # At this size, a bound by RC2 or CP-SAT could not be certified.
    provers = [] if situation.certifying else ["rc2", "cpsat"] if board.maximises else ["cpsat"]
    yield [Turn("anneal", effort=6), *(Turn(prover, effort=3) for prover in provers)]
    if question.memory is None or expected_memory(board, question) <= question.memory:
        yield [Turn("sweep")]
    if situation.timed:
        yield (Turn(backend, effort=2**power) for power in range(4, 30) for backend in ("anneal", *provers, "sweep"))


def _search_and_sat(puzzle: Puzzle, question: Question, situation: Situation) -> Iterator[Iterable[Turn]]:
    """Search settles most variants at once. On the rest neither always wins, so both run, even on one core."""
    head_start = 0.2 if situation.jobs > 1 else 1
    yield [Turn("propagate", shares=True, head_start=head_start), Turn("cadical195", shares=True)]


def _much_to_do(puzzle: Sudoku, question: Question) -> bool:
    return question.many or question.limit is None or question.limit > 1000


# fmt: off
DIAGONALS = [
    Row(95, "construct",  "the board is empty", lambda board, question: board.is_empty),
    Row(90, "construct",  "construction and counting settle a board of over 25 cells",
        lambda board, question: _cells(board) > 25 and settles(board)),
    Row(70, "cadical195", "up to 121 cells, or 25 when counting", _small_for_sat),
    Row(65, "backtrack",  "up to 36 cells, unless counting",
        lambda board, question: _cells(board) <= 36 and not question.counting),
    Row(60, "sweep",      "it is expected to take under a second",
        lambda board, question: not question.counting and _quick_to_sweep(board, question), memory=expected_memory),
    Row(55, "anneal",     "one layout is wanted", lambda board, question: question.limit == 1, portfolio=_any_board),
    Row(50, "sweep",      "it is expected to fit in memory", memory=expected_memory),
    Row(45, "frontier",   "symmetric layouts are counted", lambda board, question: bool(board.extra_rules)),
    Row(40, "anneal"),
    Row(38, "construct",  "anneal cannot run here, and the board is very large", _beyond_exact_solvers),
    Row(35, "cpsat",      "one layout is wanted", lambda board, question: question.limit == 1),
    Row(30, "cadical195", "listing, or counting up to 400 cells",
        lambda board, question: not question.counting or _cells(board) <= 400),
    Row(10, "backtrack",  "up to 400 cells", lambda board, question: _cells(board) <= 400),
]

SUDOKU = [
    Row(90, "propagate",     "a variant, for one or two solutions",
        lambda grid, question: grid.is_variant and question.limit in (1, 2), portfolio=_search_and_sat),
    Row(85, "propagate",     "a variant", lambda grid, question: grid.is_variant),
    Row(80, "bitboard",      "several puzzles, or a count past 1,000", _much_to_do),
    Row(78, "bitboard",      "a call from Python, without pencil marks",
        lambda grid, question: question.resident and grid.marks is None),
    Row(77, "propagate",     "a call from Python, for one or two solutions of a grid with pencil marks",
        lambda grid, question: question.resident and question.limit in (1, 2) and grid.marks is not None,
        portfolio=_search_and_sat),
    Row(75, "bitmask",       "several puzzles up to 16x16", lambda grid, question: question.many and grid.side <= 16),
    Row(65, "superposition", "up to 6x6", lambda grid, question: grid.side <= 6),
    Row(60, "cadical195"),
    Row(55, "bitboard"),
    Row(50, "bitmask"),
    Row(20, "cpsat"),
    Row(10, "superposition"),
]

ANY_OTHER = [
    Row(70, "propagate",  "its model's solutions are counted", lambda puzzle, question: question.counting),
    Row(60, "cadical195"),
    Row(40, "propagate"),
    Row(20, "cpsat"),
]
# fmt: on

TABLES = {Diagonals.kind: DIAGONALS, Sudoku.kind: SUDOKU}
