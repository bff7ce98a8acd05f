"""Making variant puzzles.

A seed's puzzles are a promise. So the solver is asked only whether a solution exists, and is never given up on: how
it searches can change, and the puzzles will not. Every constant and every random draw in this folder is frozen.
"""

from typing import TYPE_CHECKING

from gridproof.errors import lookup_failure, require
from gridproof.puzzles.sudoku import VARIANT_SIDES
from gridproof.puzzles.variants.switches import SWITCHES

if TYPE_CHECKING:
    from gridproof.sudoku.generation.request import Request

#: The variants whose clues are drawn to fit a solved grid.
DRAWN = ("killer", "thermo", "arrow", "kropki")
VARIANTS = (*DRAWN, "jigsaw", *SWITCHES)


def require_possible(request: "Request") -> None:
    side, largest = request.box.side, VARIANT_SIDES[-1]
    require(side <= largest, f"a variant's grid is at most {largest}x{largest}, not {side}x{side}")
    for name in request.variants:
        if name not in VARIANTS:
            raise lookup_failure("variant", name, VARIANTS)
        if name in SWITCHES:
            SWITCHES[name](side)
    require(
        not {"jigsaw", "disjoint-groups"} <= set(request.variants),
        "disjoint groups are made of boxes, so they cannot be generated with jigsaw",
    )
    fewest = fewest_givens(request)
    require(
        request.clues is None or request.clues.most >= fewest,
        f"this {side}x{side} variant is made with at least {fewest} clues, since fewer can take hours to prove unique",
    )


def fewest_givens(request: "Request") -> int:
    side = request.box.side
    return 0 if side <= 9 else side**2 * (3 * side - 5) // (200 if "killer" in request.variants else 100)
