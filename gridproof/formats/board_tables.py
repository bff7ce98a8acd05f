"""The results for a range of boards as a table, as CSV, as an OEIS b-file, and as a plot."""

from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from typing import Any, NamedTuple

from gridproof.errors import require
from gridproof.pictures.saving import capacity
from gridproof.puzzles.diagonals import Diagonals
from gridproof.result import Result, Status
from gridproof.support.columns import aligned
from gridproof.support.files import PathLike


class Row(NamedTuple):
    """A result without its layout. `count` is set if layouts were counted, and is a lower bound unless `complete`."""

    rows: int
    columns: int
    status: str
    diagonals: int | None
    upper_bound: int | None
    count: int | None  # type: ignore[assignment]
    complete: bool | None
    evidence: str

    @classmethod
    def of(cls, result: Result[Any]) -> "Row":
        require(isinstance(getattr(result, "puzzle", None), Diagonals), "a table is made of the results for boards")
        board, complete = result.puzzle, None if result.count is None else result.complete
        found = str(result.status), result.diagonals, result.upper_bound, result.count
        return cls(board.rows, board.columns, *found, complete, result.evidence)

    @property
    def value(self) -> int | None:
        """What the table is of: the count if there is one, or else the number of diagonals."""
        return self.diagonals if self.count is None else self.count

    @property
    def exact(self) -> bool:
        return self.status == Status.OPTIMAL if self.count is None else bool(self.complete)

    def csv(self) -> str:
        return ",".join("" if value is None else str(value).lower() for value in self)


CSV_HEADER = ",".join(Row._fields)


class BoardTable:
    """`BoardTable(solve_many(read_boards("1..15")))`. As text it is a list, or for rectangles a matrix."""

    def __init__(self, results: Iterable[Result[Diagonals]] = ()) -> None:
        self.rows: list[Row] = []
        self._targets: list[Any] = []
        for result in results:
            self.add(result)

    def add(self, result: Result[Diagonals]) -> Row:
        self.rows.append(row := Row.of(result))
        self._targets.append(result.puzzle.target)
        return row

    def csv(self) -> str:
        return "".join(f"{line}\n" for line in (CSV_HEADER, *(row.csv() for row in self.rows)))

    def bfile(self) -> str:
        """Lines of `n a(n)`, up to the first value that is not proved. A table of rectangles goes by antidiagonals."""
        return "".join(f"{index} {row.value}\n" for index, row in takewhile(lambda term: term[1].exact, self._terms()))

    def save_plot(self, path: PathLike) -> None:
        from gridproof.pictures.board_plot import save_plot

        capacity(path)
        require(self.rows, f"there is nothing to draw in {path}")
        counted = self.rows[0].count is not None
        values = (None if row.value is None else float(min(row.value, 10**300)) for row in self.rows)
        points = [(row.rows, row.columns, value, row.exact) for row, value in zip(self.rows, values)]
        save_plot(points, "layouts" if counted else "diagonals", path, logarithmic=counted)

    @property
    def _sides(self) -> tuple[list[int], list[int]]:
        return sorted({row.rows for row in self.rows}), sorted({row.columns for row in self.rows})

    @property
    def _is_by_target(self) -> bool:
        """Whether some board comes with several targets."""
        return None not in self._targets and len({row[:2] for row in self.rows}) < len(self.rows)

    @property
    def _is_matrix(self) -> bool:
        return not self._is_by_target and len(self.rows) > max(map(len, self._sides))

    def _terms(self) -> Iterator[tuple[int, Row]]:
        heights, widths = self._sides
        if self._is_by_target:
            return zip(self._targets, self.rows)
        if not self._is_matrix:
            return ((row.rows if len(heights) >= len(widths) else row.columns, row) for row in self.rows)
        table = {(row.rows, row.columns): row for row in self.rows}
        require((1, 1) in table, "a b-file of rectangles goes by antidiagonals, so both ranges must start at 1")
        sizes = ((rows, total - rows) for total in count(2) for rows in range(1, total))
        return enumerate(map(table.__getitem__, takewhile(table.__contains__, sizes)), 1)

    def __str__(self) -> str:
        if self._is_matrix:
            heights, widths = self._sides
            cells = {(row.rows, row.columns): _cell(row) for row in self.rows}
            lines = [[str(rows), *(cells.get((rows, columns), "") for columns in widths)] for rows in heights]
            return "\n".join(aligned([["", *map(str, widths)], *lines], right=range(len(widths) + 1)))
        lines = [["board", "diagonals", "layouts", "status"]]
        lines += ([f"{row.rows}x{row.columns}", _span(row), _cell(row), row.status] for row in self.rows)
        if self._is_by_target:
            for line, target in zip(lines[1:], self._targets):
                line[1] = str(target)
        if all(row.count is None for row in self.rows):
            lines = [[board, diagonals, status] for board, diagonals, _, status in lines]
        return "\n".join(aligned(lines, right=range(len(lines[0]) - 1)))

    __repr__ = __str__


def _span(row: Row) -> str:
    if row.diagonals is None:
        return "?" if row.status == Status.UNKNOWN else "-"
    return str(row.diagonals) + (f"..{row.upper_bound}" if row.upper_bound not in (None, row.diagonals) else "")


def _cell(row: Row) -> str:
    return _span(row) if row.count is None else str(row.count) if row.complete else f"{row.count}+"
