"""Writing ISS. A rule goes by ISS's own type where that means the same, and otherwise by its constraints."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from urllib.parse import quote

from gridproof import rules
from gridproof.errors import InputError, prefixing, require
from gridproof.formats.variants.iss import packing, types
from gridproof.formats.variants.iss.spelling import NEVER, Speller, all_of, any_of, joined
from gridproof.puzzles.sudoku import SYMBOLS, Sudoku
from gridproof.puzzles.variants.blocks import Block, leaves_of
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.outside import Outside
from gridproof.puzzles.variants.rule import OnCells, cells_in
from gridproof.puzzles.variants.shape import REGION_BOARD
from gridproof.puzzles.variants.storing import KINDS
from gridproof.rules import Cell, Rule, Variables

_ON_CELLS = {kind: (name, field) for name, (kind, field) in types.ON_CELLS.items()}
_AT_BOTH_ENDS = {kind: (name, field) for name, (kind, field) in types.AT_BOTH_ENDS.items()}
_ON_REGION_NUMBERS = (
    rules.ExtraRegion,
    rules.SameDigits,
    rules.Palindrome,
)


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
        layout, shape = puzzle.layout, puzzle.layout.shape
        self._puzzle, self._layout, self._shape, self._grid = puzzle, layout, shape, Variables.of(layout)
        self._spell, self._is_full = Speller(layout), shape.rows == shape.columns == layout.side
        self._item, self._taken = self._spell.item, set[tuple[str, object]]()

        self._longer, self._chaos = max(shape.rows, shape.columns), next(iter(layout.rules_of(rules.Chaos)), None)
        sizes = [self._chaos.size_in(layout)] if self._chaos else map(len, layout.regions)
        self._region_size = max(self._longer, next(iter(sizes), 0))
        self._has_boxes = tuple(map(layout.indices, layout.regions)) == shape.boxes(self._region_size)
        covered = len(layout.regions) * self._region_size == len(layout.region_of) == len(layout.cells)
        self._has_pieces = covered and len(layout.regions) > 1 and not shape.raw

        dots = (*layout.rules_of(rules.Difference), *layout.rules_of(rules.Ratio))
        has_negatives = rules.NonConsecutive() in puzzle.rules and rules.NegativeRatio() in puzzle.rules
        self._has_dots, self._is_strict = bool(dots), has_negatives and all(map(self._on_edge, dots))
        ranks = (rule for rule in leaves_of(puzzle.rules) if isinstance(rule, rules.FullRank))
        self._ties = set() if rules.DistinctReadings() in puzzle.rules else {rank.ties for rank in ranks}

    def items(self) -> Iterator[str]:
        yield from self._of_shape()
        yield from self._of_regions()
        puzzle = self._puzzle
        for index, cell in enumerate(self._shape.cells):
            if len(values := puzzle.allowed(index)) < puzzle.side:
                require(cell.board != REGION_BOARD, "ISS numbers the regions in its own way, so none can be given")
                yield self._spell.given(cell, list(map(puzzle.digit, values)))
        require(len(self._ties) < 2, "ISS cannot hold full rank clues of which only some allow ties")
        if self._ties == {True}:
            yield ".FullRankTies~any"
        for rule in puzzle.rules:
            with prefixing(f"ISS cannot hold the rule {str(rule)[:100]}"):
                yield self._over_whole_grid(rule) or "".join(self._of_rule(rule))

    def _of_shape(self) -> Iterator[str]:
        shape, span = self._shape, f"{self._shape.digits[0]}-{self._shape.digits[-1]}"
        details = [span, "Raw"] if shape.raw else [] if shape.digits == range(1, self._longer + 1) else [span]
        yield self._item("Shape", f"{shape.rows}x{shape.columns}", *details)
        for name, (size, width) in shape.extras:
            if not name.isupper():
                owner = self._chaos if name == REGION_BOARD else rules.Doppelganger() in self._puzzle.rules
                require(name in types.PREFIXES and owner, f"ISS cannot hold the board {name}; name it in capitals")
            else:
                written = size if width == min(size, shape.columns) else f"{size // width}x{width}"
                yield self._item("Var", name, "", written)

    def _of_regions(self) -> Iterator[str]:
        regions = self._layout.regions
        if self._region_size != self._longer and not self._shape.raw:
            yield self._item("RegionSize", self._region_size)
        if self._has_boxes:
            return
        if not self._shape.raw:
            yield ".NoBoxes"
        if self._has_pieces:
            symbol_of = {cell: symbol for symbol, region in zip(SYMBOLS, regions) for cell in region}
            yield self._item("Jigsaw", "".join(map(symbol_of.__getitem__, self._layout.cells)))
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
            case rules.NegativeXV() if not all(map(self._on_edge, self._layout.rules_of(rules.XV))):
                return None  # only ISS's own marks exempt a pair
            case rules.DisjointGroups() if self._has_boxes and is_square:
                return ".DisjointSets"
            case rules.Chaos() as chaos if chaos.size_in(self._layout) == self._region_size and not self._shape.raw:
                return ".ChaosConstruction"
            case rules.Connected(digits, board, size) if board not in types.PREFIXES:
                return self._item("ConnectedValues", board and f"V{board}", joined(*digits), *filter(None, [size]))
            case rules.ChaosArrow(counter, arms, offset):
                return self._item("ChaosArrow", counter, offset, *_parted(map(_region_numbers, arms)))
            case rules.ChaosCount(cells, counter, offset):
                return self._item("ChaosCount", counter, offset, *_region_numbers(cells))
            case rules.EverySquare() | rules.DutchFlatmates() if not is_1_to_9:
                return None
            case rules.DistinctReadings() if not self._is_full:
                return None
            case rules.AntiTaxicab() if 0 in self._shape.digits:
                return None
            case rules.Doppelganger() if self._layout.regions and not self._has_boxes:
                return None
        text = next((text for text, flag in types.FLAGS.items() if flag == rule), None)
        return None if not text or (self._shape.raw and text.split("~")[0] in types.NEED_LINES) else f".{text}"

    def _of_rule(self, rule: Rule, in_block: bool = False) -> list[str]:
        if isinstance(rule, Block) and _is_built_in(rule):
            parts = [self._of_rule(inner, in_block=True) for inner in rule.rules]
            return [any_of(parts) if isinstance(rule, rules.AnyOf) else all_of(chain(*parts))]
        are_numbers = {cell.board == REGION_BOARD for cell in cells_in(rule)}
        only_compares = are_numbers == {True} and isinstance(rule, _ON_REGION_NUMBERS)
        counts_regions = isinstance(rule, rules.CountDistinct) and rule.counter.board != REGION_BOARD
        require(True not in are_numbers or only_compares or counts_regions, "ISS numbers the regions in its own way")
        # A dot in a block must not exempt its cells from a negative constraint, as ISS's own would.
        own = _is_built_in(rule) and ((not in_block and self._on_edge(rule)) or self._by_type(rule))
        if own:
            return [own]
        constraints = list(self._grid.stated_by(rule))
        require(not self._grid.is_extended, "it needs hidden variables")
        return [item for constraint in constraints for item in self._spell.constraint(constraint)]

    def _on_edge(self, rule: Rule) -> str | None:
        cells = rule.cells if isinstance(rule, OnCells) else ()
        if len(cells) != 2 or cells[1] not in self._layout.neighbours(cells[0]):
            return None
        return next((self._item(name, *cells) for name, make in types.ON_EDGES.items() if make(cells) == rule), None)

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
                return NEVER if total else item("Cage", 0, *cells)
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
                return self._spell.pairs("PairX", apart, dict.fromkeys(cells), "nabner")
            case rules.Arrow(cells, circle) if len(circle) == 1:
                return item("Arrow", *circle, *cells)
            case rules.Arrow(cells, circle) if len(circle) <= 3 and types.is_pill(circle):
                return item("PillArrow", len(circle), *circle, *cells)
            case rules.Sum(cells, total, weights):
                return item("Sum", joined(total, "=", *weights) if weights else total, *cells)
            case rules.EqualSums(groups) if len(groups) > 1:
                return item("EqualSum", *_parted(groups))
            case rules.SameDigits(groups):
                return item("SameValues", len(groups), *chain(*groups)) if len(groups) > 1 else all_of([])
            case rules.Quadruple(cells, listed):
                corner = min(cells)
                if set(cells) == {corner.moved(down, right) for down in (0, 1) for right in (0, 1)}:
                    return self._alone("Quad", corner, corner, *listed)
                return item("ContainAtLeast", joined(*listed), *cells)
            case rules.Counts(cells) if len(set(cells)) == len(cells):  # ISS can hang on a cell that is named twice
                return self._counts(rule)
            case rules.CountDistinct(cells, counter):
                return item("CountDistinct", counter, *cells)
            case rules.ValueIndexer(cells, value, place):
                return item("ValueIndexing", value, place, *cells)
            case rules.RowIndexer(cells) | rules.ColumnIndexer(cells):
                return item("Indexing", "R" if isinstance(rule, rules.RowIndexer) else "C", *cells)
            case rules.Pairs(cells, allowed, all_pairs, label):
                if not all_pairs or {pair[::-1] for pair in allowed} == set(allowed):
                    return self._spell.pairs("PairX" if all_pairs else "Pair", allowed, cells, label)
            case rules.Regex(cells, pattern):
                return item("Regex", packing.encoded(pattern.encode()), *cells)
            case rules.NFA(cells, label=label):
                return self._spell.automaton(rule.machine, rule.with_breaks(cells, "-"), label)
            case rules.LittleKiller(total=total):
                return self._little_killer(rule.sight(self._layout), total)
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
            return NEVER
        items = []
        if listed := [digit for digit, due in rule.times for _ in range(due)]:
            items.append(
                self._item("ContainAtLeast" if rule.at_least else "ContainExact", joined(*listed), *rule.cells)
            )
        if barred := {digit for digit, due in rule.times if not due and not rule.at_least}:
            left = [digit for digit in self._shape.digits if digit not in barred]
            items += (self._spell.given(cell, left) for cell in rule.cells)
        return items[0] if len(items) == 1 else all_of(items)

    def _little_killer(self, cells: Cells, total: int) -> str | None:
        """ISS knows a diagonal by only one of its ends."""
        top, bottom = min(cells), max(cells)
        if top == bottom or self._shape.raw or self._shape.rows != self._shape.columns:
            return None
        first = top if (top.column if top.column < bottom.column else top.row) == 1 else bottom
        return self._alone("LittleKiller", first, total, first)

    def _outside(self, rule: Outside) -> str | None:
        down, right = rule.step(self._layout)
        line = f"C{rule.at.column}" if down else f"R{rule.at.row}"
        if isinstance(rule, rules.Sandwich):
            return self._alone("Sandwich", line, rule.total, line)
        require(not isinstance(rule, rules.FullRank) or self._is_full, "it needs as many digits as columns")
        name, field = _AT_BOTH_ENDS[type(rule)]
        clues = (getattr(rule, field), "")[:: down + right]
        return self._alone(name, rule.at, line, *clues) if any(clues) else None

    def _alone(self, name: str, place: object, *arguments: object) -> str:
        """A second clue of one type at one place would replace the first, unless it is in a block of its own."""
        is_second = (name, place) in self._taken
        self._taken.add((name, place))
        return all_of([self._item(name, *arguments)]) if is_second else self._item(name, *arguments)


def _is_built_in(rule: Rule) -> bool:
    return KINDS.get(rule.name) is type(rule)


def _parted(groups: Iterable[Sequence[Cell]]) -> Sequence[object]:
    return [word for group in groups for word in ("-", *group)][1:]


def _region_numbers(cells: Cells) -> list[Cell]:
    return [cell.on(REGION_BOARD) for cell in cells]
