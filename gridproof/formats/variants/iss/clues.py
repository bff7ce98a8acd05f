"""The rules that ISS's clues state: all the types that a block may hold."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from math import comb
from urllib.parse import unquote

from gridproof import rules
from gridproof.errors import InputError, prefixing, require
from gridproof.formats.variants.iss import packing, types
from gridproof.formats.variants.iss.items import BLOCKS, Item
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.outside import DIRECTIONS
from gridproof.puzzles.variants.shape import REGION_BOARD
from gridproof.rules import Cell, Layout, Rule

#: Items and the cells that they name, counted again for each copy that a Replicate makes.
MAX_EXPANSION = 100_000
#: A long argument is read again for each copy, so it counts too.
_CHARACTERS_AN_ITEM = 200
#: Only the equality of two regions' numbers has a meaning in ISS, and only these types keep to that.
_ON_REGION_NUMBERS = ("AllDifferent", "SameValues", "Palindrome", "CountDistinct", "ChaosArrow", "ChaosCount")
#: These keep to it only if their setter took care.
TABLES = ("Pair", "PairX", "Binary", "BinaryX", "Regex", "NFA")
_IMPOSSIBLE = rules.AnyOf([])

Rules = Iterable[Rule]


class Clues:
    """`sum_regions` are those that a region sum line goes by. With `ties`, a full rank clue may equal another line."""

    def __init__(self, layout: Layout, sum_regions: Sequence[Cells], ties: bool, ignore: Collection[str]) -> None:
        self._layout, self._sum_regions, self._ties, self._ignore = layout, sum_regions, ties, ignore
        self._cell_named = {name.upper(): cell for cell, name in types.cell_names(layout.shape).items()}
        self._shifts: list[tuple[Cell, Cell]] = []  # the origin and the target of each Replicate that is open
        self._room, self._type = MAX_EXPANSION, ""
        self._readers: dict[str, Callable[[list[str]], Rules]] = {
            **dict.fromkeys(types.ON_CELLS, self._on_cells),
            **dict.fromkeys(types.ON_EDGES, self._on_edges),
            **dict.fromkeys(types.AT_BOTH_ENDS, self._at_both_ends),
            **dict.fromkeys(("Pair", "PairX", "Binary", "BinaryX"), self._pairs),
            **dict.fromkeys(("ContainAtLeast", "ContainExact", "LookAndSay"), self._counts),
            "Given": self._givens,
            "Arrow": lambda words: self._arrow(["1", *words]),
            "PillArrow": self._arrow,
            "Sum": self._sum,
            "EqualSum": lambda words: [rules.EqualSums(self.groups(words))],
            "SameValues": self._same_values,
            "Quad": self._quad,
            "CountDistinct": self._count_distinct,
            "ValueIndexing": self._value_indexing,
            "Indexing": self._indexing,
            "Sandwich": self._sandwich,
            "LittleKiller": self._little_killer,
            "Regex": self._regex,
            "NFA": self._automaton,
        }

    def knows(self, name: str) -> bool:
        return name in self._readers or name in BLOCKS

    def all_of(self, items: Iterable[Item]) -> list[Rule]:
        return [rule for item in _latest(items) for rule in self._stated_by(item)]

    def _stated_by(self, item: Item) -> list[Rule]:
        if item.type in self._ignore:
            return []
        with self.reading(item):
            require(self.knows(item.type), "a block cannot hold this type, or the type is unknown")
            require(item.type not in ("And", "Or") or not item.arguments, "it takes no arguments")
            shifts = self._copies(*item.arguments) if item.type == "Replicate" else []
            if item.type not in BLOCKS:
                return self.checked(self._readers[item.type](item.arguments))
        if item.type == "Or":
            branches = map(self._stated_by, item.inner)
            return [rules.AnyOf(branch[0] if len(branch) == 1 else rules.AllOf(branch) for branch in branches)]
        stated = self.all_of(item.inner) if item.type == "And" else []
        for shift in shifts:
            self._shifts.append(shift)
            stated += self.all_of(item.inner)
            self._shifts.pop()
        return stated

    @contextmanager
    def reading(self, item: Item) -> Iterator[None]:
        self._type = item.type
        with prefixing(str(item)):
            self._spend(1 + len(item.arguments) + len(item.text) // _CHARACTERS_AN_ITEM)
            require(item.type not in types.NEED_LINES or not self._layout.shape.raw, "a Raw grid cannot have it")
            require(
                item.type not in types.NEED_1_TO_9 or self._layout.digits == range(1, 10), "it needs the digits 1 to 9"
            )
            try:
                yield
            except IndexError:
                raise InputError("it has too few arguments") from None

    def checked(self, stated: Rules) -> list[Rule]:
        listed = list(stated)
        for rule in listed:
            rule.check(self._layout)
        return listed

    def _spend(self, amount: int) -> None:
        self._room -= amount
        require(self._room >= 0, f"the puzzle expands past the limit of {MAX_EXPANSION:,} items and cells")

    # Cells

    def cell(self, name: str) -> Cell:
        if (cell := self._cell_named.get(name.upper())) is None:
            raise InputError(
                f"{name[:20]!r} is no cell of this {self._layout.shape.rows}x{self._layout.shape.columns} puzzle"
            )
        is_meaningful = cell.board != REGION_BOARD or self._type in (*_ON_REGION_NUMBERS, *TABLES)
        require(is_meaningful, f"{name} is a region's number, which can only be compared with another")
        for origin, target in reversed(self._shifts):
            require(cell.board == origin.board, f"{name} is not on the board of the Replicate's origin")
            cell = cell.moved(target.row - origin.row, target.column - origin.column)
            require(cell in self._layout.shape.index_of, f"the Replicate moves {name} off the board")
        return cell

    def counter(self, name: str) -> Cell:
        require((cell := self.cell(name)).board != REGION_BOARD, f"{name} is a region's number, and counts nothing")
        return cell

    def cells(self, names: Iterable[str]) -> Cells:
        cells = tuple(map(self.cell, names))
        on_regions = {cell.board == REGION_BOARD for cell in cells}
        require(len(on_regions) < 2 or self._type in TABLES, "a region's number can only be compared with another")
        return cells

    def groups(self, words: Iterable[str]) -> list[Cells]:
        return [self.cells(names) for is_break, names in groupby(words, "-".__eq__) if not is_break]

    def _copies(self, bits: str = "", origin: str = "R1C1", *others: str) -> list[tuple[Cell, Cell]]:
        start = self._cell_named.get((origin or "R1C1").upper())
        if start is None or others:
            raise InputError("it takes a set of bits, and then a cell")
        board, offsets = self._layout.shape.boards[start.board], packing.set_bits(bits)
        targets = board[board.index(start) :]
        require(all(offset < len(targets) for offset in offsets), "it has a bit for a cell past the end of the board")
        self._spend(len(offsets))
        return [(start, targets[offset]) for offset in offsets]

    # Lines and sets

    def _givens(self, words: list[str]) -> Rules:
        for name, *digits in (word.split("_") for word in words if word):
            self._spend(len(digits))
            yield rules.OneOf([self.cell(name)], [[number(digit)] for digit in digits if digit])

    def _on_cells(self, words: list[str]) -> Rules:
        kind, field = types.ON_CELLS[self._type]
        if kind is rules.SumLine and words[-1] == "LOOP":
            return [rules.SumLine(self.cells(words[1:-1]), number(words[0]), loop=True)]
        if kind is rules.Whispers and words[0].upper() in self._cell_named:
            words = ["5", *words]
        cells = self.cells(words[1:] if field else words)
        clue = number(words[0] or ("0" if kind is rules.Cage else "")) if field else 0
        once, window = tuple(dict.fromkeys(cells)), {rules.Modular: clue, rules.Entropic: 3, rules.Renban: len(cells)}
        if kind in window and any(cell in cells[at + 1 : at + window[kind]] for at, cell in enumerate(cells)):
            return [_IMPOSSIBLE]  # ISS asks the cell to differ from itself
        match kind:
            case rules.Cage if clue and once != cells:
                return [rules.Cage(once), rules.Sum(cells, clue)]
            case rules.Cage:
                return [rules.Cage(once, clue or None)]
            case rules.ExtraRegion:
                return [rules.ExtraRegion(once)]
            case rules.Whispers if clue == 0:
                return []
            case rules.Lockout:
                gap = clue or 1
                return [rules.Lockout(cells, None if gap == self._layout.side // 2 else gap)]
            case rules.RegionSum:
                return self._region_sum(rules.RegionSum(cells))
        return [kind(cells, clue) if field else kind(cells)]

    def _region_sum(self, line: rules.RegionSum) -> Rules:
        """In ISS the first run and the last never join."""
        require(REGION_BOARD not in self._layout.shape.boards, "a chaos construction cannot have it")
        if not self._sum_regions:
            return []
        region_of = {cell: region for region in self._sum_regions for cell in region}
        require(region_of.keys() >= set(line.cells), "it has a cell that lies in no region")
        runs = [list(run) for _, run in groupby(line.cells, region_of.get)]
        return [line if runs == line.runs(self._layout) else rules.EqualSums(runs)]

    def _on_edges(self, words: list[str]) -> Rules:
        cells = self.cells(words)
        place = {cell: at for at, cell in enumerate(cells)}
        require(len(place) == len(cells) or self._type != "GreaterThan", "it names a cell twice")
        edges = [
            (cell, other)
            for cell in place
            for other in self._layout.neighbours(cell)
            if place.get(other, -1) > place[cell]
        ]
        require(edges, "no two of its cells share an edge")
        return map(types.ON_EDGES[self._type], edges)

    def _arrow(self, words: list[str]) -> Rules:
        size, cells = number(words[0]), self.cells(words[1:])
        require(size in (2, 3) or self._type == "Arrow", "a pill has 2 or 3 cells")
        pill, shaft = tuple(sorted(cells[:size])), cells[size:]
        require(types.is_pill(pill), "each cell of a pill lies right, down or down-right of the last")
        require(shaft, "it has no shaft")
        if size == 1 or self._layout.digits[-1] <= 9:
            yield rules.Arrow(pill, shaft)
            return
        yield rules.Sum(pill + shaft, 0, [10**power for power in reversed(range(size))] + [-1] * len(shaft))
        yield from (rules.OneOf([cell], [[digit] for digit in self._layout.digits if digit <= 9]) for cell in pill[1:])

    def _sum(self, words: list[str]) -> Rules:
        total, is_weighted, weights = words[0].partition("_=_")
        yield rules.Sum(self.cells(words[1:]), number(total), map(number, weights.split("_")) if is_weighted else None)

    def _same_values(self, words: list[str]) -> Rules:
        parts, cells = number(words[0]), self.cells(words[1:])
        require(
            0 < parts <= len(cells) and len(cells) % parts == 0, f"{len(cells)} cells do not make {parts} equal parts"
        )
        size = len(cells) // parts
        yield rules.SameDigits(cells[start : start + size] for start in range(0, len(cells), size))

    def _quad(self, words: list[str]) -> Rules:
        corner, digits = self.cell(words[0]), list(map(number, words[1:]))
        cells = [corner.moved(down, right) for down in (0, 1) for right in (0, 1)]
        is_on_grid = set(digits) <= set(self._layout.digits)
        yield rules.Quadruple(cells, digits) if is_on_grid else rules.Counts(cells, Counter(digits), at_least=True)

    def _counts(self, words: list[str]) -> Rules:
        if self._type == "LookAndSay":
            require(re.fullmatch(r"([0-9][0-9])+", words[0]), "its clue is pairs of a count and a digit")
            times = {int(digit): int(count) for count, digit in zip(words[0][::2], words[0][1::2])}
            require(2 * len(times) == len(words[0]), "its clue counts a digit twice")
        else:
            self._spend(words[0].count("_"))
            times = Counter(map(number, words[0].split("_")))
        yield rules.Counts(self.cells(words[1:]), times, at_least=self._type == "ContainAtLeast")

    def _count_distinct(self, words: list[str]) -> Rules:
        yield rules.CountDistinct(self.counter(words[0]), self.cells(words[1:]))

    def _value_indexing(self, words: list[str]) -> Rules:
        yield rules.ValueIndexer(self.cell(words[0]), self.cell(words[1]), self.cells(words[2:]))

    def _indexing(self, words: list[str]) -> Rules:
        require(words[0] in types.INDEXERS, "it begins with R or C")
        yield types.INDEXERS[words[0]](dict.fromkeys(self.cells(words[1:])))

    # Outside clues

    def _ends(self, line: str) -> tuple[Cell, Cell]:
        require(not self._shifts, "a Replicate cannot move an outside clue")
        if not (match := re.fullmatch(r"([RC])([0-9]{1,2})", line.upper())):
            raise InputError(f"{line[:20]!r} is no row or column, such as R3 or C10")
        at, shape = int(match[2]), self._layout.shape
        return (
            (Cell(at, 0), Cell(at, shape.columns + 1)) if match[1] == "R" else (Cell(0, at), Cell(shape.rows + 1, at))
        )

    def _at_both_ends(self, words: list[str]) -> Rules:
        require(len(words) <= 3, "it takes a line and two clues")
        kind, options = types.AT_BOTH_ENDS[self._type][0], {"ties": self._ties} if self._type == "FullRank" else {}
        return [kind(end, number(clue), **options) for end, clue in zip(self._ends(words[0]), words[1:]) if clue]

    def _sandwich(self, words: list[str]) -> Rules:
        require(len(words) == 2, "it takes a total and a line")
        yield rules.Sandwich(self._ends(words[1])[0], number(words[0]))

    def _little_killer(self, words: list[str]) -> Rules:
        require(len(words) == 2, "it takes a total and a cell")
        require(not self._shifts and not self._layout.shape.raw, "neither a Replicate nor a Raw grid can have it")
        total, first = number(words[0]), self.cell(words[1])
        direction = types.diagonal_from(first, self._layout.shape) or "DR"
        down, right = DIRECTIONS[direction]
        clue = rules.LittleKiller(first.moved(-down, -right), direction, total or 1)
        is_on_edge = first in self._layout and clue.at not in self._layout
        require(
            is_on_edge and first not in (self._layout.rows[-1][0], self._layout.cells[-1]), "no diagonal begins there"
        )
        yield clue if total else rules.Sum(clue.sight(self._layout), 0)

    # Tables and automata

    def _pairs(self, words: list[str]) -> Rules:
        key = words[0].translate(str.maketrans("-_", "_-")) if self._type.startswith("Binary") else words[0]
        digits, all_pairs = self._layout.digits, self._type.endswith("X")
        places = (divmod(bit, len(digits)) for bit in packing.set_bits(key[:50]))
        allowed = {(digits[a], digits[b]) for a, b in places if a < len(digits)}
        require(not all_pairs or all((b, a) in allowed for a, b in allowed), "its key is not symmetric")
        for label, names in _labelled(words[1:]):
            self._spend(comb(len(names), 2) if all_pairs else 0)
            yield rules.Pairs(self.cells(names), allowed, all_pairs, label or "pairs")

    def _regex(self, words: list[str]) -> Rules:
        pattern = unquote(words[0]) if "%" in words[0] else packing.decoded(words[0]).decode(errors="replace")
        return [rules.Regex(self.cells(names), pattern) for _, names in _labelled(words[1:])]

    def _automaton(self, words: list[str]) -> Rules:
        machine = packing.read_automaton(words[0], self._layout.digits)
        for label, names in _labelled(words[1:]):
            self._spend(len(machine.moves) // 100)
            dashes = [place for place, name in enumerate(names) if name == "-"]
            breaks = [place - earlier for earlier, place in enumerate(dashes)]
            yield rules.NFA(self.cells(name for name in names if name != "-"), *machine, breaks, label or "automaton")


def number(word: str) -> int:
    require(re.fullmatch(r"-?[0-9]{1,9}", word), f"{word[:20]!r} is no whole number")
    return int(word)


def _labelled(words: list[str]) -> list[tuple[str, list[str]]]:
    """The lines, each with the label that came last. An empty word or a label ends a line."""
    lines: list[tuple[str, list[str]]] = [("", [])]
    for word in words:
        if word and not word.startswith("_"):
            lines[-1][1].append(word)
        else:
            lines.append((unquote(word[1:])[:100] if word else lines[-1][0], []))
    return [line for line in lines if line[1]]


def _latest(items: Iterable[Item]) -> Iterable[Item]:
    """An outside clue or a quad replaces an earlier one of its type at its place."""
    kept: dict[object, Item] = {}
    for item in items:
        words = [word.upper() for word in item.arguments]
        if item.type in types.AT_BOTH_ENDS and 2 <= len(words) <= 3 and any(words[1:]):
            for gap, clue in zip(([], [""]), item.arguments[1:]):
                if clue:
                    kept[item.type, words[0], len(gap)] = item._replace(arguments=[words[0], *gap, clue])
        elif item.type in ("Sandwich", "LittleKiller", "Quad") and len(words) >= 2:
            kept[item.type, words[0 if item.type == "Quad" else 1]] = item
        else:
            kept[item.number] = item
    return kept.values()
