"""The rules that a word adds to any puzzle, as `--rule` does."""

from collections.abc import Callable, Iterable, Sequence

from gridproof.errors import lookup_failure
from gridproof.puzzles.variants.areas import windoku
from gridproof.puzzles.variants.global_rules import AntiKing, AntiKnight, Diagonal, DisjointGroups, NonConsecutive
from gridproof.puzzles.variants.rule import Rule

SWITCHES: dict[str, Callable[[int], Sequence[Rule]]] = {
    "x": lambda side: [Diagonal("rising"), Diagonal("falling")],
    "anti-knight": lambda side: [AntiKnight()],
    "anti-king": lambda side: [AntiKing()],
    "non-consecutive": lambda side: [NonConsecutive()],
    "disjoint-groups": lambda side: [DisjointGroups()],
    "windoku": windoku,
}


def require_known(names: Iterable[str]) -> None:
    for name in names:
        if name not in SWITCHES:
            raise lookup_failure("rule", name, SWITCHES)


def rules_named(names: Iterable[str], side: int) -> list[Rule]:
    return [rule for name in names for rule in SWITCHES[name](side)]
