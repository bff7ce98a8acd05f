"""The checker of refutations. Each lemma comes with hints, as in LRAT, so nothing has to be searched for.

Clauses are numbered from 0, the formula's and then the lemmas. The literal v is 2v and -v is 2v + 1, so `^ 1` negates.
A lemma follows if, once its literals are false, each hinted clause in turn forces a literal until one is false (RUP).
It may also be added if that holds of its resolvent with each clause that has the opposite of its first literal (RAT);
the hints then name each such partner, as `~partner`, before those of its resolvent. The last lemma must be empty.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from gridproof.certificates.check.claim import demand
from gridproof.certificates.check.running import proof_kernel
from gridproof.kernels.kernel import Array, inline


class Lists(NamedTuple):
    """Lists of numbers, end to end in one array; see `span`."""

    items: Array
    starts: Array

    def followed_by(self, later: "Lists") -> "Lists":
        starts = np.concatenate((self.starts, later.starts[1:] + len(self.items)))
        return Lists(np.concatenate((self.items, later.items)), starts)


class Refutation(NamedTuple):
    """A clause counts as deleted after the lemma that is its `last_use`."""

    lemmas: Lists
    hints: Lists
    last_use: Array


def packed(clauses: Sequence[Sequence[int]]) -> Lists:
    signed = np.fromiter(chain.from_iterable(clauses), np.int32)
    starts = np.cumsum([0, *map(len, clauses)], dtype=np.int64)
    return Lists((2 * np.abs(signed) + (signed < 0)).astype(np.uint32), starts)


def check(formula: Lists, proof: Refutation) -> None:
    """Refuse a proof that does not refute this formula."""
    clauses, premises = formula.followed_by(proof.lemmas), len(formula.starts) - 1
    demand(clauses.items.dtype == np.uint32 and clauses.starts[-1] == clauses.starts[-2], "no lemma is empty")
    false_in = np.full(int(clauses.items.max(initial=0)) + 2, -1)
    failed = _first_failure(clauses, premises, proof.hints, proof.last_use, false_in)
    demand(failed < 0, f"lemma {failed - premises + 1} does not follow from its hints")


@proof_kernel
def _first_failure(clauses: Lists, premises: int, hints: Lists, last_use: Array, false_in: Array) -> int:
    for lemma in range(premises, len(clauses.starts) - 1):
        own = hints.items[span(hints, lemma - premises)]
        if len(own) and own[0] >= 0:
            follows = _conflicts(clauses, lemma, lemma, -1, own, last_use, false_in)
        else:
            follows = len(clauses.items[span(clauses, lemma)]) > 0 and _resolvents_conflict(
                clauses, lemma, own, last_use, false_in
            )
        if not follows:
            return lemma
    return -1


@inline
def _resolvents_conflict(clauses: Lists, lemma: int, hints: Array, last_use: Array, false_in: Array) -> bool:
    opposite, start = clauses.items[span(clauses, lemma)][0] ^ 1, 0
    for partner in range(lemma):
        if last_use[partner] >= lemma and contains(clauses.items[span(clauses, partner)], opposite):
            if start == len(hints) or hints[start] != ~partner:
                return False
            end = start + 1
            while end < len(hints) and hints[end] >= 0:
                end += 1
            if not _conflicts(clauses, lemma, partner, opposite, hints[start + 1 : end], last_use, false_in):
                return False
            start = end
    return True


@inline
def _conflicts(
    clauses: Lists, lemma: int, partner: int, spared: int, hints: Array, last_use: Array, false_in: Array
) -> bool:
    """Whether the hints reach a conflict once the lemma is false, and its partner too but for one literal."""
    trial = lemma * len(clauses.starts) + partner  # a literal is false only in the trial that made it so
    for literal in clauses.items[span(clauses, lemma)]:
        false_in[literal] = trial
    for literal in clauses.items[span(clauses, partner)]:
        if literal != spared:
            if false_in[literal ^ 1] == trial:
                return True
            false_in[literal] = trial
    for hint in hints:
        if not 0 <= hint < lemma <= last_use[hint]:
            return False
        forced = -1
        for literal in clauses.items[span(clauses, hint)]:
            if false_in[literal] != trial and literal != forced:
                if forced >= 0:
                    return False
                forced = literal
        if forced < 0:
            return True
        false_in[forced ^ 1] = trial
    return False


@inline
def span(lists: Lists, index: int) -> slice:
    return slice(lists.starts[index], lists.starts[index + 1])


@inline
def contains(literals: Array, wanted: int) -> bool:
    for literal in literals:  # noqa: SIM110
        if literal == wanted:
            return True
    return False
