"""Where a technique writes down what it found. The note keeps the cheapest step that it is offered.

A technique drafts its strikes, calls `offer` and, if that is accepted, adds the facts that `words.py` needs.
Each row but the first is a list, with its length in front.
"""

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel, lowest_bit

HEAD, DRAFT, STRUCK, FACTS = range(4)
#: The head: the rating in tenths; a chain's nodes, which break ties; the technique; the candidate placed.
RATING, NODES, TECHNIQUE, PLACED = range(4)
NOTHING, UNRATED = -1, 999


def new_note(side: int) -> Array:
    return np.zeros((4, 4 * side**3), np.int64)


def note_row(note: Array, row: int) -> list[int]:
    return list(note[row, 1 : note[row, 0] + 1].tolist())


@inline
def clear(note: Array) -> None:
    note[HEAD, RATING] = UNRATED


@inline
def found(note: Array) -> bool:
    return bool(note[HEAD, RATING] != UNRATED)


@inline
def draft(note: Array, candidate: int) -> None:
    note[DRAFT, 0] += 1
    note[DRAFT, note[DRAFT, 0]] = candidate


@inline
def draft_each(note: Array, candidates: Array, places: int) -> None:
    while places:
        draft(note, candidates[lowest_bit(places)])
        places &= places - 1


@inline
def tell(note: Array, fact: int) -> None:
    note[FACTS, 0] += 1
    note[FACTS, note[FACTS, 0]] = fact


@inline
def cheaper(note: Array, rating: int, nodes: int) -> bool:
    return bool(rating < note[HEAD, RATING] or (rating == note[HEAD, RATING] and nodes < note[HEAD, NODES]))


@kernel
def offer(note: Array, technique: int, rating: int, nodes: int, placed: int) -> bool:
    """Keep the draft if it achieves something, and more cheaply than what is kept."""
    drafted, note[DRAFT, 0] = note[DRAFT, 0], 0
    if (drafted == 0 and placed == NOTHING) or not cheaper(note, rating, nodes):
        return False
    note[HEAD, RATING], note[HEAD, NODES], note[HEAD, TECHNIQUE], note[HEAD, PLACED] = rating, nodes, technique, placed
    note[STRUCK, 0], note[FACTS, 0] = drafted, 0
    for index in range(1, drafted + 1):
        note[STRUCK, index] = note[DRAFT, index]
    return True
