"""Cells, tables, automata and any other constraint on cells, as ISS's items."""

from collections.abc import Iterable, Sequence
from itertools import chain
from urllib.parse import quote

from gridproof.formats.variants.iss import packing, types
from gridproof.modelling import Constraint, Variable
from gridproof.modelling.constraints import Accepted, AllDifferent, AllOf, AnyOf, InSets, InTable, OnItems, Row
from gridproof.modelling.expressions import Comparison
from gridproof.modelling.flat import layers_of_rows
from gridproof.puzzles.variants.conversion import tabulated
from gridproof.puzzles.variants.regex import Machine
from gridproof.rules import Cell, Layout

NEVER = ".Or.End"
_MOST_WEIGHT = 100


class Speller:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._digits, self._names = layout, layout.digits, types.cell_names(layout.shape)

    def item(self, name: str, *arguments: object) -> str:
        words = (self._names[each] if isinstance(each, Cell) else str(each) for each in arguments)
        return "~".join((f".{name}", *words))

    def given(self, cell: Cell, digits: Sequence[int]) -> str:
        return self.item("", joined(self._names[cell], *digits)) if digits else NEVER

    def pairs(self, name: str, allowed: Iterable[Sequence[int]], cells: Iterable[Cell], label: str = "") -> str:
        place = self._digits.index
        key = packing.bit_string(place(a) * len(self._digits) + place(b) for a, b in allowed)
        return self.item(name, key, _label(label), *cells)

    def automaton(self, machine: Machine, line: Iterable[object], label: str = "") -> str:
        return self.item("NFA", packing.written_automaton(machine, self._digits), _label(label), *line)

    def constraint(self, constraint: Constraint) -> list[str]:
        """What has no type of its own becomes the table of its cells."""
        cells = list(dict.fromkeys(self._layout.shape.cells[each.index] for each in constraint.variables()))
        items = constraint.items if isinstance(constraint, OnItems) else ()
        is_on_cells = len(items) == len(cells) > 1 and all(isinstance(item, Variable) for item in items)
        match constraint:
            case AllOf(parts):
                return [item for part in parts for item in self.constraint(part)]
            case AllDifferent() if is_on_cells:
                return [self.item("AllDifferent", *cells)]
            case _ if len(cells) <= 2:
                pass
            case AnyOf(parts):
                return [any_of(map(self.constraint, parts))]
            case Comparison(relation="==", expression=total):
                if all(
                    isinstance(term, Variable) and abs(weight) <= _MOST_WEIGHT for term, weight in total.terms.items()
                ):
                    return [self.item("Sum", joined(-total.constant, "=", *total.terms.values()), *cells)]
            case InSets(_, sets) if is_on_cells:
                possible = (sorted(each) for each in sets if each.issubset(self._digits))
                return [any_of([self.item("ContainExact", joined(*each), *cells)] for each in possible)]
            case InTable(_, rows) if is_on_cells:
                return self._table(cells, [row for row in rows if all(digit in self._digits for digit in row)])
            case Accepted(_, steps, finals) if is_on_cells:
                moves = tuple((*step, target) for step, target in steps.items())
                return [self.automaton(Machine((0,), moves, tuple(sorted(finals))), cells)]
        return self._table(cells, sorted(tabulated(constraint, cells, self._layout)))

    def _table(self, cells: list[Cell], rows: list[Row]) -> list[str]:
        if not rows or not cells:
            return [] if rows else [NEVER]
        if len(cells) == 1:
            return [self.given(cells[0], list(chain(*rows)))]
        if len(cells) == 2:
            return [self.pairs("Pair", rows, cells)]
        period = len(cells) + 1  # each layer numbers its states from 0, so the layer's place joins the number
        moves = tuple(
            (state * period + place, digit, target * period + place + 1)
            for place, layer in enumerate(layers_of_rows(rows, len(cells)))
            for state, digit, target in layer
        )
        return [self.automaton(Machine((0,), moves, (len(cells),)), cells)]


def all_of(items: Iterable[str]) -> str:
    return f".And{''.join(items)}.End"


def any_of(branches: Iterable[list[str]]) -> str:
    """Each item of an Or is a branch, so several that belong together need an And."""
    return f".Or{''.join(items[0] if len(items) == 1 else all_of(items) for items in branches)}.End"


def joined(*parts: object) -> str:
    return "_".join(map(str, parts))


def _label(text: str) -> str:
    return "_" + quote(text, safe="", errors="replace").replace(".", "%2E").replace("~", "%7E")
