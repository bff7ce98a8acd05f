"""Writing ISS. A rule goes by ISS's own type where that means the same, and otherwise by its constraints."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from urllib.parse import quote

from gridproof import rules
from gridproof.errors import InputError, prefixing, require
from gridproof.formats.variants.iss import packing, types
from gridproof.modelling import Constraint, Variable
from gridproof.modelling.constraints import Accepted, AllDifferent, AllOf, AnyOf, InSets, InTable, OnItems, rows_where
from gridproof.modelling.expressions import Comparison
from gridproof.modelling.flat import layers_of_rows
from gridproof.puzzles.sudoku import SYMBOLS, Sudoku
from gridproof.puzzles.variants.blocks import Block
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.outside import Outside
from gridproof.puzzles.variants.regex import Machine
from gridproof.puzzles.variants.rule import OnCells, cells_in
from gridproof.puzzles.variants.shape import REGION_BOARD
from gridproof.puzzles.variants.storing import KINDS
from gridproof.rules import Cell, Rule, Variables

_ON_CELLS = {kind: (name, field) for name, (kind, field) in types.ON_CELLS.items()}
_AT_BOTH_ENDS = {kind: (name, field) for name, (kind, field) in types.AT_BOTH_ENDS.items()}
_ON_REGION_NUMBERS = (rules.ExtraRegion, rules.SameDigits, rules.Palindrome, rules.CountDistinct, Block)


def to_iss(puzzle: Sudoku) -> str:
    """The puzzle as one line of Interactive Sudoku Solver's text. A rule that this cannot hold is an error."""
    require(isinstance(puzzle, Sudoku), "ISS holds only a Sudoku")
    for name in sorted(puzzle.extra_rules - puzzle.modelled_rules):
        raise InputError(f"ISS cannot hold the rule {name}")
    require(puzzle.side <= 16, f"ISS holds grids up to 16x16, not {puzzle.side}x{puzzle.side}")
    return "".join(_Writer(puzzle).items())


def to_iss_link(puzzle: Sudoku) -> str:
    """The title, the author and the setter's prose are comments before the text."""
    text, notes = to_iss(puzzle), puzzle.origin.notes if puzzle.origin else {}
    comments = (
        f"# {word}: {line}\n" for key, word in types.NOTES.items() for line in str(notes.get(key, "")).splitlines()
    )
    return types.LINK + quote("".join(comments) + text, safe="", errors="replace")


class _Writer:
    def __init__(self, puzzle: Sudoku) -> None:
        self._puzzle, self._layout, self._shape = puzzle, puzzle.layout, puzzle.layout.shape
        self._names, self._grid = types.cell_names(self._shape), Variables.of(puzzle.layout)
        self._taken: set[tuple[str, object]] = set()
        self._longer = max(self._shape.rows, self._shape.columns)
        self._chaos = next(iter(self._layout.rules_of(rules.Chaos)), None)
        sizes = [self._chaos.size_in(self._layout)] if self._chaos else map(len, self._layout.regions)
        self._region_size = max(self._longer, next(iter(sizes), 0))
        self._has_boxes = tuple(map(self._layout.indices, self._layout.regions)) == self._shape.boxes(self._region_size)
        covered = (
            len(self._layout.regions) * self._region_size == len(self._layout.region_of) == len(self._layout.cells)
        )
        self._has_pieces = covered and len(self._layout.regions) > 1 and not self._shape.raw
        dots = (*self._layout.rules_of(rules.Difference), *self._layout.rules_of(rules.Ratio))
        negatives = rules.NonConsecutive(), rules.NegativeRatio()
        self._has_dots = bool(dots)
        self._is_strict = all(rule in puzzle.rules for rule in negatives) and all(map(self._on_edge, dots))
        self._ties = {rule.ties for rule in _leaves(puzzle.rules) if isinstance(rule, rules.FullRank)}
        if rules.DistinctReadings() in puzzle.rules:
            self._ties = set()

    def items(self) -> Iterator[str]:
        yield from self._of_shape()
        yield from self._of_regions()
        puzzle, limited = self._puzzle, []
        for index, cell in enumerate(self._shape.cells):
            if len(values := puzzle.allowed(index)) < puzzle.side:
                require(cell.board != REGION_BOARD, "ISS numbers the regions in its own way, so none can be given")
                limited.append(self._given(cell, map(puzzle.digit, values)) if values else ".Or.End")
        yield from sorted(limited, key=".Or.End".__eq__)
        require(len(self._ties) < 2, "ISS cannot hold full rank clues of which only some allow ties")
        if self._ties == {True}:
            yield ".FullRankTies~any"
        for rule in puzzle.rules:
            with prefixing(f"ISS cannot hold the rule {str(rule)[:100]}"):
                yield self._over_whole_grid(rule) or "".join(self._of_rule(rule))

    def _item(self, name: str, *arguments: object) -> str:
        return "~".join(
            (f".{name}", *(self._names[each] if isinstance(each, Cell) else str(each) for each in arguments))
        )

    def _given(self, cell: Cell, digits: Iterable[int]) -> str:
        return self._item("", _joined(self._names[cell], *digits))

    def _of_shape(self) -> Iterator[str]:
        shape, span = self._shape, f"{self._shape.digits[0]}-{self._shape.digits[-1]}"
        details = [span, "Raw"] if shape.raw else [] if shape.digits == range(1, self._longer + 1) else [span]
        yield self._item("Shape", f"{shape.rows}x{shape.columns}", *details)
        for name, (size, width) in shape.extras:
            if not name.isupper():
                owner = self._chaos if name == REGION_BOARD else rules.Doppelganger() in self._puzzle.rules
                require(name in types.PREFIXES and owner, f"ISS cannot hold the board {name}; name it in capitals")
            else:
                yield self._item(
                    "Var", name, "", size if width == min(size, shape.columns) else f"{size // width}x{width}"
                )

    def _of_regions(self) -> Iterator[str]:
        regions = self._layout.regions
        if self._region_size != self._longer and not self._shape.raw:
            yield self._item("RegionSize", self._region_size)
        if self._has_boxes:
            return
        if not self._shape.raw:
            yield ".NoBoxes"
        if self._has_pieces:
            yield self._item(
                "Jigsaw", "".join(SYMBOLS[regions.index(self._layout.region_of[each])] for each in self._layout.cells)
            )
        else:
            yield from (self._item("AllDifferent", *region) for region in regions)

    def _over_whole_grid(self, rule: Rule) -> str | None:
        """The item for a rule that no block may hold."""
        is_1_to_9, is_square = self._shape.digits == range(1, 10), self._shape.rows == self._shape.columns
        match rule if _is_built_in(rule) else None:
            case rules.NonConsecutive(despite_dots=False) | rules.NegativeRatio() if self._is_strict:
                return ".StrictKropki"
            case rules.NonConsecutive() if not self._has_dots:
                return ".AntiConsecutive"
            case rules.DisjointGroups() if self._has_boxes and is_square:
                return ".DisjointSets"
            case rules.Chaos() as chaos if chaos.size_in(self._layout) == self._region_size and not self._shape.raw:
                return ".ChaosConstruction"
            case rules.Connected(digits, board, size) if board not in types.PREFIXES:
                return self._item("ConnectedValues", board and f"V{board}", _joined(*digits), *filter(None, [size]))
            case rules.ChaosArrow(counter, arms, offset):
                return self._item("ChaosArrow", counter, offset, *_parted(map(_region_numbers, arms)))
            case rules.ChaosCount(cells, counter, offset):
                return self._item("ChaosCount", counter, offset, *_region_numbers(cells))
            case rules.EverySquare() | rules.DutchFlatmates() if not is_1_to_9:
                return None
            case rules.AntiTaxicab() if 0 in self._shape.digits:
                return None
            case rules.Doppelganger() if self._layout.regions and not self._has_boxes:
                return None
        text = next((text for text, flag in types.FLAGS.items() if flag == rule), None)
        return None if not text or (self._shape.raw and text.split("~")[0] in types.NEED_LINES) else f".{text}"

    def _of_rule(self, rule: Rule, in_block: bool = False) -> list[str]:
        boards = {cell.board == REGION_BOARD for cell in cells_in(rule.cells if isinstance(rule, OnCells) else rule)}
        is_meaningful = (
            isinstance(rule, Block) or True not in boards or (isinstance(rule, _ON_REGION_NUMBERS) and len(boards) == 1)
        )
        require(is_meaningful, "ISS numbers the regions in its own way")
        if type(rule) in (rules.AllOf, rules.AnyOf) and isinstance(rule, Block):
            return [_block(isinstance(rule, rules.AnyOf), (self._of_rule(inner, True) for inner in rule.rules))]
        # A dot in a block must not exempt its cells from a negative constraint, as ISS's own would.
        own = _is_built_in(rule) and ((not in_block and self._on_edge(rule)) or self._by_type(rule))
        if own:
            return [own]
        constraints = list(self._grid.stated_by(rule))
        require(not self._grid.is_extended, "it needs hidden variables")
        return [item for constraint in constraints for item in self._of_constraint(constraint)]

    def _on_edge(self, rule: Rule) -> str | None:
        if (
            not isinstance(rule, OnCells)
            or len(rule.cells) != 2
            or rule.cells[1] not in self._layout.neighbours(rule.cells[0])
        ):
            return None
        return next(
            (self._item(name, *rule.cells) for name, make in types.ON_EDGES.items() if make(rule.cells) == rule), None
        )

    def _by_type(self, rule: Rule) -> str | None:
        item, digits = self._item, self._shape.digits
        match rule:
            case rules.RegionSum():
                is_plain = rule.cells[0] != rule.cells[-1] and set(rule.cells) <= set(self._layout.region_of)
                if not is_plain or self._chaos or not (self._has_boxes or self._has_pieces):
                    return item("EqualSum", *_parted(runs)) if len(runs := rule.runs(self._layout)) > 1 else None
            case rules.SumLine(cells, total, loop):
                return item("SumLine", total, *cells, *(["LOOP"] if loop else [])) if total <= 30 else None
            case rules.Lunchbox(cells, total) if len(cells) <= 2:
                return ".Or.End" if total else item("Cage", 0, *cells)
            case rules.Renban(cells) if len(set(cells)) > 1:
                return item("Renban", *dict.fromkeys(cells))
            case rules.Renban() | rules.Modular() | rules.Entropic() if len(set(rule.cells)) < len(rule.cells):
                return None
            case rules.Entropic() if digits != range(1, 10):
                return None
            case rules.Between(cells) if len(cells) < 3:
                return None
            case rules.Nabner(cells) if len(set(cells)) > 1:
                apart = [(a, b) for a in digits for b in digits if abs(a - b) > 1]
                return item("PairX", self._key(apart), "_nabner", *dict.fromkeys(cells))
            case rules.Arrow(cells, circle) if len(circle) == 1:
                return item("Arrow", *circle, *cells)
            case rules.Arrow(cells, circle) if len(circle) <= 3 and types.is_pill(circle):
                return item("PillArrow", len(circle), *circle, *cells)
            case rules.Sum(cells, total, weights):
                return item("Sum", _joined(total, "=", *weights) if weights else total, *cells)
            case rules.EqualSums(groups) if len(groups) > 1:
                return item("EqualSum", *_parted(groups))
            case rules.SameDigits(groups):
                return item("SameValues", len(groups), *chain(*groups)) if len(groups) > 1 else ".And.End"
            case rules.Quadruple(cells, listed):
                corner = min(cells)
                if set(cells) == {corner.moved(down, right) for down in (0, 1) for right in (0, 1)}:
                    return self._alone("Quad", corner, corner, *listed)
                return item("ContainAtLeast", _joined(*listed), *cells)
            case rules.Counts(cells) if len(set(cells)) == len(cells):  # ISS can hang on a cell that is named twice
                return self._counts(rule)
            case rules.CountDistinct(cells, counter):
                return item("CountDistinct", counter, *cells)
            case rules.ValueIndexer(cells, value, place):
                return item("ValueIndexing", value, place, *cells)
            case rules.RowIndexer(cells) | rules.ColumnIndexer(cells):
                return item("Indexing", "R" if isinstance(rule, rules.RowIndexer) else "C", *cells)
            case rules.Pairs(cells, allowed, all_pairs, label) if not all_pairs or {pair[::-1] for pair in allowed} == {
                *allowed
            }:
                return item("PairX" if all_pairs else "Pair", self._key(allowed), _label(label), *cells)
            case rules.Regex(cells, pattern):
                return item("Regex", packing.encoded(pattern.encode()), *cells)
            case rules.NFA(cells, label=label):
                machine = packing.written_automaton(rule.machine, digits)
                return item("NFA", machine, _label(label), *rule.with_breaks(cells, "-"))
            case Outside():
                return self._outside(rule)
        if type(rule) not in _ON_CELLS or not isinstance(rule, OnCells):
            return None
        name, field = _ON_CELLS[type(rule)]
        if len(rule.cells) == 1 and name not in ("Cage", "RellikCage", "CountingCircles"):
            return None
        usual = {"Whisper": (len(digits) + 1) // 2, "Lockout": len(digits) // 2}.get(name, 0)
        return item(name, getattr(rule, field) or usual, *rule.cells) if field else item(name, *rule.cells)

    def _counts(self, rule: rules.Counts) -> str:
        if any(due > len(rule.cells) or (due and digit not in self._shape.digits) for digit, due in rule.times):
            return ".Or.End"
        listed = [digit for digit, due in rule.times for _ in range(due)]
        items = (
            [self._item("ContainAtLeast" if rule.at_least else "ContainExact", _joined(*listed), *rule.cells)]
            if listed
            else []
        )
        if barred := {digit for digit, due in rule.times if not due and not rule.at_least}:
            left = [digit for digit in self._shape.digits if digit not in barred]
            items += (self._given(cell, left) if left else ".Or.End" for cell in rule.cells)
        return items[0] if len(items) == 1 else _block(False, [items])

    def _outside(self, rule: Outside) -> str | None:
        cells, (down, right) = rule.sight(self._layout), rule.step(self._layout)
        if isinstance(rule, rules.LittleKiller):
            for first, last in ((cells[0], cells[-1]), (cells[-1], cells[0])):
                direction = ("U" if last.row < first.row else "D") + ("L" if last.column < first.column else "R")
                is_bottom_corner = first in (self._layout.rows[-1][0], self._layout.cells[-1])
                if first != last and not is_bottom_corner and types.diagonal_from(first, self._shape) == direction:
                    return None if self._shape.raw else self._alone("LittleKiller", first, rule.total, first)
            return None
        line = f"C{rule.at.column}" if down else f"R{rule.at.row}"
        if isinstance(rule, rules.Sandwich):
            return self._alone("Sandwich", line, rule.total, line)
        name, field = _AT_BOTH_ENDS[type(rule)]
        clues = (getattr(rule, field), "")[:: down + right]
        return self._alone(name, rule.at, line, *clues) if any(clues) else None

    def _alone(self, name: str, place: object, *arguments: object) -> str:
        """A second clue of one type at one place would replace the first, unless it is in a block of its own."""
        is_second = (name, place) in self._taken
        self._taken.add((name, place))
        return _block(False, [[self._item(name, *arguments)]]) if is_second else self._item(name, *arguments)

    def _key(self, pairs: Iterable[Sequence[int]]) -> str:
        digits = self._shape.digits
        return packing.bit_string(digits.index(a) * len(digits) + digits.index(b) for a, b in pairs)

    def _of_constraint(self, constraint: Constraint) -> list[str]:
        indices = list(dict.fromkeys(variable.index for variable in constraint.variables()))
        cells, digits = [self._shape.cells[index] for index in indices], self._shape.digits
        items = constraint.items if isinstance(constraint, OnItems) else ()
        is_on_cells = len(items) == len(indices) > 0 and all(isinstance(item, Variable) for item in items)
        match constraint:
            case AllOf(parts):
                return [item for part in parts for item in self._of_constraint(part)]
            case AllDifferent() if is_on_cells:
                return [self._item("AllDifferent", *cells)] if len(cells) > 1 else []
            case _ if len(cells) <= 2:
                pass
            case AnyOf(parts):
                return [_block(True, map(self._of_constraint, parts))]
            case Comparison(relation="==", expression=total) if all(
                isinstance(term, Variable) and abs(weight) <= 100 for term, weight in total.terms.items()
            ):
                return [self._item("Sum", _joined(-total.constant, "=", *total.terms.values()), *cells)]
            case InSets(_, sets) if is_on_cells:
                return [_block(True, ([self._item("ContainExact", _joined(*sorted(each)), *cells)] for each in sets))]
            case InTable(_, rows) if is_on_cells:
                return self._table(cells, [row for row in rows if all(digit in digits for digit in row)])
            case Accepted(_, steps, finals) if is_on_cells:
                machine = Machine((0,), tuple((*step, to) for step, to in steps.items()), tuple(sorted(finals)))
                return [self._item("NFA", packing.written_automaton(machine, digits), "_", *cells)]
        values = [0] * len(self._shape.cells)

        def holds(*row: int) -> bool:
            for index, digit in zip(indices, row):
                values[index] = digit
            return constraint.holds(values)

        return self._table(cells, sorted(rows_where([digits] * len(cells), holds)))

    def _table(self, cells: list[Cell], rows: list[tuple[int, ...]]) -> list[str]:
        if not rows or not cells:
            return [] if rows else [".Or.End"]
        if len(cells) == 1:
            return [self._given(cells[0], chain(*rows))]
        if len(cells) == 2:
            return [self._item("Pair", self._key(rows), "_", *cells)]
        layers, period = layers_of_rows(rows, len(cells)), len(cells) + 1  # each layer numbers its states from 0
        moves = [
            (one * period + at, digit, other * period + at + 1)
            for at, layer in enumerate(layers)
            for one, digit, other in layer
        ]
        return [
            self._item(
                "NFA",
                packing.written_automaton(Machine((0,), tuple(moves), (len(cells),)), self._shape.digits),
                "_",
                *cells,
            )
        ]


def _is_built_in(rule: Rule) -> bool:
    return KINDS.get(rule.name) is type(rule)


def _leaves(stated: Iterable[Rule]) -> Iterator[Rule]:
    for rule in stated:
        yield from _leaves(rule.rules) if isinstance(rule, Block) else [rule]


def _block(is_or: bool, branches: Iterable[list[str]]) -> str:
    """In an Or each item is a branch, so several that belong together need an And."""
    items = ("".join(each) if len(each) == 1 or not is_or else _block(False, [each]) for each in branches)
    return f"{'.Or' if is_or else '.And'}{''.join(items)}.End"


def _joined(*parts: object) -> str:
    return "_".join(map(str, parts))


def _parted(groups: Iterable[Sequence[Cell]]) -> list[object]:
    return [word for group in groups for word in ("-", *group)][1:]


def _region_numbers(cells: Cells) -> list[Cell]:
    return [cell.on(REGION_BOARD) for cell in cells]


def _label(text: str) -> str:
    return "_" + quote(text, safe="", errors="replace").replace(".", "%2E").replace("~", "%7E")
