"""The N-diagonal puzzle: draw diagonals in cells so that no two share a point."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, Self

from gridproof.errors import InputError, require
from gridproof.puzzles import theorem
from gridproof.puzzles.motions import MOTIONS, Motion
from gridproof.puzzles.puzzle import Puzzle, cell_name, filled_cells
from gridproof.puzzles.sketch import BLUE, GREY, INK, ORANGE, PALE, Sketch

if TYPE_CHECKING:
    from gridproof.modelling import Model

EMPTY, BACKSLASH, SLASH = 0, 1, 2
MAX_SIDE = 1000
MAX_MODELLED_CELLS = 10_000

#: How far down and right of its cell's top left corner each end of a diagonal lies.
_ENDS = {BACKSLASH: ((0, 0), (1, 1)), SLASH: ((0, 1), (1, 0))}
_VALUES = bytes.maketrans(b".\\/#", bytes([EMPTY, BACKSLASH, SLASH, EMPTY]))
_SYMBOLS = bytes.maketrans(bytes([EMPTY, BACKSLASH, SLASH]), b".\\/")


@dataclass(frozen=True)
class Diagonals(Puzzle):
    r"""A board drawn top row first: `.` free, `/` and `\` placed, `#` blocked.

    With a `target` the goal is exactly that many diagonals; without one, as many as fit.
    """

    board: Sequence[str]
    target: int | None = None
    kind: ClassVar[str] = "diagonals"
    objective_noun: ClassVar[str] = "diagonal"
    solution_noun: ClassVar[str] = "layout"

    def __post_init__(self) -> None:
        lines = self.board.split() if isinstance(self.board, str) else self.board
        are_rows = isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines)
        require(are_rows, "a board is a list of strings; for an empty one use Diagonals.empty(rows, columns)")
        object.__setattr__(self, "board", tuple(lines))
        _require_size(self.rows, self.columns if lines else 0)
        for row, line in enumerate(lines):
            if unknown := set(line) - set(".\\/#"):
                column = min(map(line.index, unknown))
                raise InputError(f"unknown symbol {line[column]!r} at {cell_name(row, column)}; use . / \\ #")
            require(len(line) == self.columns, f"row {row + 1} has {len(line)} cells, {self.columns} expected")
        is_target = self.target is None or (type(self.target) is int and self.target >= 0)
        require(is_target, f"a target is a whole number from 0 up, not {self.target!r}")

    @classmethod
    def empty(cls, rows: int, columns: int | None = None, *, target: int | None = None) -> Self:
        columns = rows if columns is None else columns
        _require_size(rows, columns)
        return cls(("." * columns,) * rows, target)

    @property
    def rows(self) -> int:
        return len(self.board)

    @property
    def columns(self) -> int:
        return len(self.board[0])

    @property
    def is_empty(self) -> bool:
        return set(self.board) == {"." * self.columns}

    @property
    def title(self) -> str:
        return f"{self.rows}x{self.columns} board" + ("" if self.maximises else f", target {self.target}")

    @property
    def restrictions(self) -> dict[str, int]:
        cells = {"placed": filled_cells(self.givens), "blocked": len(self.blocked)}
        return {name: number for name, number in cells.items() if number}

    @property
    def maximises(self) -> bool:
        return self.target is None

    @cached_property
    def givens(self) -> bytes:
        return "".join(self.board).encode().translate(_VALUES)

    @cached_property
    def blocked(self) -> tuple[int, ...]:
        """The cells that must stay empty."""
        return tuple(block.start() for block in re.finditer("#", "".join(self.board)))

    def with_target(self, target: int | None) -> Self:
        return replace(self, target=target)

    with_objective_target = with_target

    @property
    def objective_target(self) -> int | None:
        return self.target

    @property
    def objective_ceiling(self) -> int:
        return len(self.givens) - len(self.blocked)

    @property
    def known_maximum(self) -> int | None:
        return theorem.maximum(self.rows, self.columns) if self.is_empty and not self.extra_rules else None

    @property
    def bound_if_impossible(self) -> int | None:
        """Rubbing out a diagonal leaves a layout, so no larger number fits either."""
        return self.target - 1 if self.target else None

    def filled(self, solution: bytes) -> Self:
        drawn = bytearray(solution.translate(_SYMBOLS))
        for cell in self.blocked:
            drawn[cell] = ord("#")
        starts = range(0, len(drawn), self.columns)
        return replace(self, board=[drawn[at : at + self.columns].decode() for at in starts])

    @cached_property
    def motions(self) -> list[Motion]:
        """The rotations and reflections that leave the board as it is, with its blocked and placed cells."""
        return [motion for motion in MOTIONS if motion.of_board(self.board) == self.board]

    def images(self, solution: bytes) -> list[bytes]:
        require(not self.extra_rules, f"the symmetries of a {type(self).__name__} are not known")
        drawn = self.filled(solution).board
        return ["".join(motion.of_board(drawn)).encode().translate(_VALUES) for motion in self.motions]

    def symmetric_parts(self) -> list["SymmetricLayouts"]:
        return [SymmetricLayouts(self.board, self.target, motion) for motion in self.motions[1:]]

    def model(self) -> "Model":
        """The plain statement. The encoders know what else to count, and prove far larger boards."""
        from gridproof.modelling import Condition, Model, sum_of

        require(len(self.givens) <= MAX_MODELLED_CELLS, f"a model is limited to boards of {MAX_MODELLED_CELLS:,} cells")
        model, ending = Model(), defaultdict[tuple[int, int], list[Condition]](list)
        cells = [cell for row in model.grid(self.rows, self.columns, (EMPTY, BACKSLASH, SLASH)) for cell in row]
        for (row, column), cell in zip(product(range(self.rows), range(self.columns)), cells):
            for point in ((row, column), (row + 1, column + 1)):
                ending[point].append(cell.among([BACKSLASH]))
            for point in ((row, column + 1), (row + 1, column)):
                ending[point].append(cell.among([SLASH]))
        model.add(sum_of(diagonals) <= 1 for diagonals in ending.values())
        model.add(cells[blocked] == EMPTY for blocked in self.blocked)
        model.maximise(sum_of(cell.among([BACKSLASH, SLASH]) for cell in cells))
        return model

    def visiting_order(self) -> list[int]:
        """The placed diagonals as a flat list, bottom row first: 0 empty, 1 backslash, 2 slash."""
        return [value for line in reversed(self.board) for value in line.encode().translate(_VALUES)]

    def clashes(self) -> Iterator[str]:
        yield from self._touching(self.givens)
        if self.target is not None and (placed := filled_cells(self.givens)) > self.target:
            yield f"{placed} diagonals are placed already, more than the target of {self.target}"
        if self.target is not None and (room := self.objective_ceiling) < self.target:
            yield f"the target of {self.target} is more than the number of open cells, {room}"

    def violations(self, solution: bytes) -> Iterator[str]:
        if len(solution) != len(self.givens) or solution.translate(None, bytes([EMPTY, BACKSLASH, SLASH])):
            yield f"a layout is {len(self.givens)} cells, each 0, 1 or 2"
            return
        for cell in (placed.start() for placed in re.finditer(rb"[^\0]", self.givens)):
            if solution[cell] != self.givens[cell]:
                yield f"the diagonal placed at {self._name(cell)} was not kept"
        for cell in self.blocked:
            if solution[cell]:
                yield f"the blocked cell at {self._name(cell)} is not empty"
        yield from self._touching(solution)
        if self.target not in (None, filled_cells(solution)):
            yield f"the layout has {filled_cells(solution)} diagonals, not {self.target}"

    def _touching(self, layout: bytes) -> Iterator[str]:
        """Count the ends at every point at once: a long integer holds a byte for each, and a shift moves them all."""
        columns, line = self.columns, self.columns + 1
        by_top_left = b"\0".join(layout[at : at + columns] for at in range(0, len(layout), columns))
        ends = 0
        for value, offsets in _ENDS.items():
            cells = int.from_bytes(by_top_left.translate(bytes(each == value for each in range(256))), "little")
            ends += sum(cells << 8 * (down * line + right) for down, right in offsets)
        for shared in re.finditer(rb"[^\0\1]", ends.to_bytes((self.rows + 1) * line, "little")):
            y, x = divmod(shared.start(), line)
            first, second, *_ = sorted(
                (y - down) * columns + x - right
                for value, offsets in _ENDS.items()
                for down, right in offsets
                if 0 <= y - down < self.rows and 0 <= x - right < columns
                if layout[(y - down) * columns + x - right] == value
            )
            yield f"the diagonals at {self._name(first)} and {self._name(second)} touch"

    def _name(self, cell: int) -> str:
        return cell_name(*divmod(cell, self.columns))

    def __str__(self) -> str:
        return "\n".join(self.board)

    def to_stored(self) -> dict[str, Any]:
        return {"board": list(self.board), "target": self.target}

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        return cls(fields["board"], fields["target"])

    def json_fields(self, status: str, solution: bytes | None, upper_bound: int | None) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "columns": self.columns,
            "target": self.target,
            "status": status,
            "diagonals": None if solution is None else filled_cells(solution),
            "upper_bound": upper_bound,
            "board": None if solution is None else list(self.filled(solution).board),
        }

    def sketch(self, solution: bytes) -> Sketch:
        """Placed diagonals are black, and each kind found has a colour."""
        sketch, longest = Sketch(self.rows, self.columns), max(self.rows, self.columns)
        sketch.shade(self.blocked, GREY)
        sketch.grid(colour=PALE, width=0.025)
        sketch.grid((self.rows, self.columns), GREY, max(0.03, longest / 600))
        strokes: dict[str, list[Any]] = {BLUE: [], ORANGE: [], INK: []}
        for cell, (placed, drawn) in enumerate(zip(self.givens, solution)):
            if drawn:
                row, column = divmod(cell, self.columns)
                top, bottom, colour = (column, column + 1, BLUE) if drawn == BACKSLASH else (column + 1, column, ORANGE)
                strokes[INK if placed else colour].append(((top, row), (bottom, row + 1)))
        for colour, paths in strokes.items():
            sketch.lines(paths, colour, 0.1 if longest <= 20 else 0.16)
        return sketch


@dataclass(frozen=True)
class SymmetricLayouts(Diagonals):
    """Only the layouts that one of the board's own `motions` leaves as they are."""

    motion: Motion = field(default_factory=Motion)
    RULE: ClassVar[str] = "symmetric"

    @property
    def extra_rules(self) -> frozenset[str]:
        return frozenset({self.RULE})

    @property
    def bound_if_impossible(self) -> None:
        """Rubbing out one diagonal breaks the symmetry."""

    def violations(self, solution: bytes) -> Iterator[str]:
        yield from super().violations(solution)
        if self.motion.of_board(drawn := self.filled(solution).board) != drawn:
            yield "the layout lacks its symmetry"


def _require_size(rows: int, columns: int) -> None:
    for side in (rows, columns):
        require(hasattr(side, "__index__"), f"a side is a whole number, not {side!r}; for text use read_board")
    fits = 1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE
    require(fits, f"a board has 1 to {MAX_SIDE} rows and columns, not {rows}x{columns}")
