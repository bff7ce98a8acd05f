"""The rules as a book tells them to its reader, who sees only the picture."""

from collections.abc import Iterator, Sequence

from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.custom import OneOf
from gridproof.puzzles.variants.rule import Rule

CLASSIC = (
    "Fill each grid so that every row, every column and every outlined region holds each digit once. "
    "Further rules, if there are any, stand above the grid. Each puzzle has exactly one solution."
)

#: `{n}` is the highest digit. The other names are worked out in `instructions`.
SENTENCES = {
    "jigsaw": "The outlined regions take the place of boxes.",
    "no-regions": "There are no boxes.",
    "diagonal": "No digit repeats on a marked diagonal.",
    "anti-knight": "Cells a knight's move apart differ.",
    "anti-king": "Cells a king's move apart differ.",
    "disjoint-groups": "Cells at the same place in their regions, counted in reading order, differ.",
    "non-consecutive": "Neighbours with no dot between them are not consecutive.",
    "negative-ratio": "Neighbours with no dot between them are not in the ratio 2, nor in one that a black dot shows.",
    "negative-xv": "Neighbours with no X or V between them sum to neither 10 nor 5.",
    "extra-region": "No digit repeats in a shaded region.",
    "killer": "Digits in a cage do not repeat, and sum to the number in its corner, if it has one.",
    "clone": "Two areas of one colour hold the same digits in the same places.",
    "row-indexer": "In a blue cell of row R, a digit V means that row V of that column holds R.",
    "column-indexer": "In a red cell of column C, a digit V means that column V of that row holds C.",
    "box-indexer": "In a green cell at place P of its region, a digit V means that place V of that region holds P.",
    "odd": "A grey circle holds an odd digit.",
    "even": "A grey square holds an even digit.",
    "minimum": "A cell whose marks point inwards is lower than each neighbour without them.",
    "maximum": "A cell whose marks point outwards is higher than each neighbour without them.",
    "difference": "Digits joined by a white dot differ by 1, or by the number in it.",
    "ratio": "Of two digits joined by a black dot, one is the other times 2, or times the number in it.",
    "xv": "Digits joined by an X sum to 10, and by a V to 5.",
    "quadruple": "The digits in a circle all appear in the cells around it.",
    "little-killer": "A number with an arrow is the sum of that diagonal, where digits may repeat.",
    "sandwich": "A sandwich clue outside is the sum of the digits between the {first} and the {n} of its line.",
    "x-sum": "An X-sum outside is the sum of the first X digits of its line, where X is the first of them.",
    "skyscraper": "A skyscraper clue outside counts the digits of its line that exceed all before them.",
    "thermo": "Digits rise along a grey thermometer from its bulb.",
    "slow-thermo": "Digits never fall along an orange thermometer from its bulb.",
    "palindrome": "A plain grey line reads the same both ways.",
    "whispers": "Neighbours on a green line differ by at least {half_up}, or by the number on it.",
    "renban": "A pink line holds consecutive digits, in any order.",
    "nabner": "No two digits on a yellow line are equal or consecutive.",
    "between": "Digits on a grey line between two circles lie strictly between the digits in the circles.",
    "lockout": "Digits in two joined diamonds differ by at least {half_down}, and their line lies outside them.",
    "entropic": "Any three cells in a row on a peach line hold one of the lowest {third} digits, one of the highest "
    "{third} and one of the rest.",
    "modular": "Any three cells in a row on a teal line leave different remainders when divided by 3.",
    "arrow": "The digits on an arrow sum to the number in its circle.",
    "double-arrow": "The digits on a pink line between two circles have the same sum as the circles.",
    "region-sum": "A blue line has the same sum in each region that it passes through, each time it does.",
    "zipper": "On a purple line, cells equally far from the dot have one sum, which is the digit on the dot, if any.",
}


def instructions(puzzle: Sudoku, symbols: Sequence[str]) -> str:
    """Empty for a classic puzzle."""
    side = puzzle.side
    numbers = {"half_up": (side + 1) // 2, "half_down": side // 2, "third": (side + 1) // 3}
    built_in = {rule.name for rule in puzzle.rules if _is_built_in(rule)} | (
        puzzle.rule_names & {"jigsaw", "no-regions"}
    )
    known = [
        text.format(first=symbols[0], n=symbols[-1], **numbers) for name, text in SENTENCES.items() if name in built_in
    ]
    does_arithmetic = bool(puzzle.rules) and any(not symbol.isdigit() for symbol in symbols)
    values = [f"The symbols {''.join(symbols)} count as 1 to {side}."] * does_arithmetic
    return " ".join([*known, *_own_rules(puzzle), *values])


def _is_built_in(rule: Rule) -> bool:
    return rule.name in SENTENCES and type(rule).__module__.startswith("gridproof.")


def _own_rules(puzzle: Sudoku) -> Iterator[str]:
    """A setter's own rule speaks for itself, through `__str__` or a predicate's label."""
    for rule in puzzle.rules:
        if isinstance(rule, OneOf):
            rows = ", ".join("-".join(map(str, row)) for row in rule.allowed)
            yield f"The cells {' '.join(map(str, rule.cells))} hold one of {rows}."
        elif not _is_built_in(rule):
            yield f"{str(rule)[:1].upper()}{str(rule)[1:].rstrip('.')}."
