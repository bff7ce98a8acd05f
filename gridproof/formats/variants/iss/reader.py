"""Reading ISS: the shape, the regions and the types that hold over the whole grid. clues.py reads the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from gridproof import rules
from gridproof.errors import InputError, prefixing, require
from gridproof.formats.variants.iss import types
from gridproof.formats.variants.iss.clues import TABLES, Clues, number
from gridproof.formats.variants.iss.items import Item, items_of
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.origin import Origin
from gridproof.puzzles.variants.shape import REGION_BOARD, Regions
from gridproof.rules import Cell, Layout, Rule, Shape

#: These say what the grid is. They are read before the rest, wherever they stand.
_SETTINGS = ("Shape", "Var", "RegionSize", "Jigsaw", "FullRankTies", "SearchPriority", "NoBoxes")
_STRICT = {"StrictKropki": ("WhiteDot", "BlackDot"), "StrictXV": ("X", "V")}


def read_iss_link(link: str, ignore: Collection[str] = ()) -> Sudoku:
    texts = parse_qs(urlsplit(f"//host/?{link.partition('?')[2]}").query).get("q", [])
    require(len(texts) == 1, "a link to ISS has one puzzle, after ?q=")
    return read_iss(texts[0], ignore)


def read_iss(text: str, ignore: Collection[str] = ()) -> Sudoku:
    """`ignore` names types to do without."""
    items = items_of(text)
    puzzle = _Reader([item for item in items if item.type not in ignore], ignore).puzzle()
    comments = {key: re.findall(rf"(?m)^[ \t]*# ?{word}: ?([^\r\n]*)", text) for key, word in types.NOTES.items()}
    notes = {key: "\n".join(lines) for key, lines in comments.items() if lines}
    ignored = ", ".join(sorted({item.type for item in _within(items)}.intersection(ignore)))
    remarks: tuple[str, ...] = (f"solved without {ignored}, as asked",) if ignored else ()
    if any(
        word.upper().startswith("CC") for item in _within(items) if item.type in TABLES for word in item.arguments[1:]
    ):
        remarks += ("a table or an automaton reads the regions' numbers; unless it only compares them, ISS may differ",)
    origin = Origin(notes, None, "ruleset" in notes, remarks)
    return replace(puzzle, origin=origin) if notes or remarks or puzzle.marks else puzzle


class _Reader:
    def __init__(self, items: list[Item], ignore: Collection[str]) -> None:
        self._items, self._of_type = items, defaultdict[str, list[Item]](list)
        for item in items:
            self._of_type[item.type].append(item)
        self._shape = self._read_shape()  # as yet without the extra cells, of which some depend on the boxes
        self._region_size = self._read_region_size()
        self._standard_boxes = self._cells(self._shape.boxes(self._region_size))
        self._boxes = () if self._of_type["NoBoxes"] else self._standard_boxes
        self._shape = self._with_extras(self._shape)
        self._pieces = tuple(dict.fromkeys(piece for item in self._of_type["Jigsaw"] for piece in self._jigsaw(item)))
        self._layout = Layout(len(self._shape.digits), self._regions(), (), shape=self._shape)
        ties = self._setting("FullRankTies", "only-unclued|any|none", "only-unclued, any or none")
        self._clues = Clues(self._layout, self._boxes or self._pieces, bool(ties and ties[0] == "any"), ignore)

    def puzzle(self) -> Sudoku:
        stated: list[Rule] = [
            rules.ExtraRegion(each) for each in (*self._boxes, *self._pieces) if each not in self._layout.regions
        ]
        for item in {item.text: item for item in self._items}.values():  # a repeat adds nothing
            if not self._clues.knows(item.type):
                with self._clues.reading(item):
                    stated += self._clues.checked(self._over_whole_grid(item))
        stated += self._clues.all_of(item for item in self._items if self._clues.knows(item.type))
        if not any(isinstance(rule, rules.Difference | rules.Ratio) for rule in stated):  # then the two are one rule
            stated = [rules.NonConsecutive() if isinstance(rule, rules.NonConsecutive) else rule for rule in stated]

        digits, kept = self._shape.digits, []
        marks = {cell: set(range(1, len(digits) + 1)) for cell in self._shape.cells}
        for rule in dict.fromkeys(stated):
            if isinstance(rule, rules.OneOf):
                marks[rule.cells[0]] &= {digits.index(digit) + 1 for (digit,) in rule.allowed}
            else:
                kept.append(rule)
        givens = bytes(min(values) if len(values) == 1 else 0 for values in marks.values())
        is_pencilled = any(len(values) not in (1, len(digits)) for values in marks.values())
        pencilled = [values if len(values) != 1 else range(1, len(digits) + 1) for values in marks.values()]
        return Sudoku(
            givens,
            None,
            pencilled if is_pencilled else None,
            regions=self._layout.regions,
            rules=kept,
            shape=self._shape,
        )

    # The grid

    def _setting(self, name: str, form: str, example: str) -> re.Match[str] | None:
        """The arguments of a type that may come again only with the same."""
        match = None
        for item in self._of_type[name]:
            require(item.text == self._of_type[name][0].text, f"{item}: it contradicts {self._of_type[name][0]}")
            match = re.fullmatch(form, "~".join(item.arguments))
            require(match, f"{item}: it takes {example}")
        return match

    def _read_shape(self) -> Shape:
        form = r"([0-9]{1,3})x([0-9]{1,3})(?:~(?:(?:([01])-)?([0-9]{1,3}))?(?:~(Raw|Sudoku)?)?)?|"
        match = self._setting(
            "Shape", form, "a size such as 6x8, then perhaps digits such as 9 or 0-8, then perhaps Raw"
        )
        rows, columns, low, high, kind = match.groups() if match and match[0] else (9, 9, None, None, None)
        with prefixing(str(self._of_type["Shape"][0]) if match else "the shape"):
            digits = None if high is None else range(int(low or 1), int(high) + 1)
            return Shape(int(rows), int(columns), digits, raw=kind == "Raw")

    def _with_extras(self, shape: Shape) -> Shape:
        extras: dict[str, int | tuple[int, int]] = {}
        for item in self._of_type["Var"]:
            with prefixing(str(item)):
                form = r"([A-Z]{1,16})(?:~[^~]*(?:~(?:([0-9]{1,9})x)?([0-9]{1,9})?)?)?"
                if not (match := re.fullmatch(form, "~".join(item.arguments))):
                    raise InputError(
                        "it takes capital letters, then perhaps a label, then perhaps a size such as 5 or 2x3"
                    )
                extras[match[1]] = (int(match[2]), int(match[3] or 0)) if match[2] else int(match[3] or 1)
                replace(shape, extras=extras)  # type: ignore[arg-type]
        if self._of_type["ChaosConstruction"]:
            extras[REGION_BOARD] = shape.rows, shape.columns
        if self._of_type["Doppelganger"]:
            extras |= {"row": shape.rows, "column": shape.columns}
            if self._boxes:
                extras["box"] = shape.rows // self._boxes[0][-1].row, shape.columns // self._boxes[0][-1].column
        return replace(shape, extras=extras)  # type: ignore[arg-type]

    def _read_region_size(self) -> int:
        longer, most = max(self._shape.rows, self._shape.columns), len(self._shape.digits)
        if not (match := self._setting("RegionSize", "[0-9]{1,3}", "a number of cells")):
            return longer
        require(1 <= int(match[0]) <= most, f"{self._of_type['RegionSize'][0]}: a region has from 1 to {most} cells")
        return int(match[0])

    def _cells(self, regions: Regions) -> tuple[Cells, ...]:
        return tuple(tuple(self._shape.cells[index] for index in region) for region in regions)

    def _jigsaw(self, item: Item) -> list[Cells]:
        cells, groups = self._shape.boards[""], defaultdict[str, list[Cell]](list)
        with prefixing(str(item)):
            is_map = len(item.arguments) in (1, 2) and len(item.arguments[-1]) == len(cells)
            require(is_map, f"it takes a map of {len(cells)} characters")
            for cell, letter in zip(cells, item.arguments[-1]):
                groups[letter].append(cell)
            pieces = [tuple(group) for group in groups.values() if len(group) == self._region_size]
            require(
                len(groups) - len(pieces) <= 1, f"more than one of its groups does not have {self._region_size} cells"
            )
        return pieces if len(groups) > 1 else []

    def _regions(self) -> tuple[Cells, ...]:
        """The boxes, or else the jigsaw pieces, if they can be the grid's regions. The rest become extra regions."""
        regions = self._boxes or (() if self._of_type["Doppelganger"] else self._pieces)
        cells = [cell for region in regions for cell in region]
        is_sized = self._shape.oddities or self._region_size == len(self._shape.digits)
        return tuple(sorted(regions)) if is_sized and len(set(cells)) == len(cells) else ()

    # Rules over the whole grid

    def _over_whole_grid(self, item: Item) -> Iterable[Rule]:
        if item.type in _STRICT:
            for mark in _within(each for each in _within(self._items) if each.type == "Or"):
                require(mark.type not in _STRICT[item.type], f"it has no meaning with {mark} inside an Or")
        match item.text, item.type:
            case "GlobalMod", _:
                require(self._layout.side == 9, "it needs nine digits")
                return [rules.EverySquare(self._layout.digits[start::3] for start in range(3))]
            case text, _ if text in types.FLAGS:
                return [types.FLAGS[text]]
            case _, name if name in _SETTINGS:
                return []
            case "StrictKropki", _:
                return [rules.NonConsecutive(), rules.NegativeRatio()]
            case "Windoku", _:
                return map(rules.ExtraRegion, self._windows())
            case "DisjointSets", _ if self._standard_boxes and self._standard_boxes == self._layout.regions:
                return [rules.DisjointGroups()]
            case "DisjointSets", _:
                return map(rules.ExtraRegion, zip(*self._standard_boxes))
            case "RegionSameValues", _:
                houses = (*self._layout.rows, *self._layout.columns, *self._boxes, *self._pieces)
                size = max(map(len, houses))
                return (
                    [rules.SameDigits(each for each in houses if len(each) == size)] if size < self._layout.side else []
                )
            case "ChaosConstruction", _:
                return [rules.Chaos(self._region_size if self._of_type["RegionSize"] else None)]
            case _, "ConnectedValues":
                return [self._connected(item.arguments)]
            case _, "ChaosArrow" | "ChaosCount":
                return [self._chaos_clue(item.type, item.arguments)]
        known = item.type in (*types.FLAGS, *types.NEED_LINES, *_STRICT)
        way_round = f"to go on without it, use --ignore-rule {item.type[:40]}"
        raise InputError("its arguments are wrong" if known else f"the type is unknown; {way_round}")

    def _windows(self) -> Iterator[list[Cell]]:
        require(self._shape.rows == self._shape.columns, "it needs a square grid")
        for box in self._standard_boxes[:1]:
            height, width = box[-1]
            for down in range(1, self._shape.rows - height, height + 1):
                for right in range(1, self._shape.columns - width, width + 1):
                    yield [cell.moved(down, right) for cell in box]

    def _connected(self, words: list[str]) -> Rule:
        require(
            len(words) <= 3 and re.fullmatch("(V[A-Z]+)?", words[0]), "it takes a board such as VL, digits and a size"
        )
        size = number(words[2]) if any(words[2:]) else None
        return rules.Connected(map(number, words[1].split("_")), words[0][1:], size)

    def _chaos_clue(self, name: str, words: list[str]) -> Rule:
        require(self._of_type["ChaosConstruction"], "it needs .ChaosConstruction")
        counter, offset = self._clues.counter(words[0]), number(words[1]) if any(words[1:2]) else 0
        groups = self._clues.groups(words[2:])
        require(all(group[0].board == REGION_BOARD for group in groups), "it looks at cells such as CC1")
        lines = [[cell.on("") for cell in group] for group in groups]
        require(lines or counter in self._layout, "a counter outside the grid needs cells to look at")
        if name == "ChaosArrow":
            steps = ((0, -1), (0, 1), (-1, 0), (1, 0))
            rays = ([counter.moved(far * down, far * right) for far in range(16)] for down, right in steps)
            return rules.ChaosArrow(counter, lines or map(self._in_grid, rays), offset)
        require(len(lines) <= 1, "it takes one list of cells")
        around = (counter.moved(down, right) for down in (0, -1, 1) for right in (0, -1, 1))
        return rules.ChaosCount(counter, lines[0] if lines else self._in_grid(around), offset)

    def _in_grid(self, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in cells if cell in self._layout]


def _within(items: Iterable[Item]) -> Iterator[Item]:
    """The items, and all that their blocks hold."""
    for item in items:
        yield item
        yield from _within(item.inner)
