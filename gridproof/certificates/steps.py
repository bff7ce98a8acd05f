"""Proofs as files hold them: reading DRAT, as text or in binary, and writing DRAT and LRAT as text."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridproof.certificates.check.claim import demand
from gridproof.certificates.check.lrat import Lists, Refutation
from gridproof.certificates.check.running import proof_kernel
from gridproof.kernels.kernel import Array

MAX_VARIABLE = 10_000_000


class Steps(NamedTuple):
    """Each step adds its clause, unless it is one of the `deletions`."""

    clauses: Lists
    deletions: Array


def read_steps(proof: bytes) -> Steps:
    binary = b"\0" in proof  # each binary step ends with this byte, and no text holds it
    data = np.frombuffer(proof if binary else proof + b"\n", np.uint8)
    most_steps = proof.count(b"\0" if binary else b"0") + 1
    literals, starts = np.empty(len(data), np.uint32), np.zeros(most_steps + 1, np.int64)
    deletions = np.zeros(most_steps, np.bool_)
    number, whole = (_from_binary if binary else _from_text)(data, literals, starts, deletions)
    demand(whole, f"step {number + 1} of the proof is not {'binary DRAT' if binary else 'DRAT text'}")
    return Steps(Lists(literals[: starts[number]], starts[: number + 1]), deletions[:number])


def drat_lines(formula: Lists, proof: Refutation) -> Iterator[str]:
    premises, lemmas = len(formula.starts) - 1, list(_clause_texts(proof.lemmas))
    # A premise is in the way only of a lemma that needs the resolvents, and to delete it costs a line.
    first = 0 if _has_resolvents(proof) else premises
    deletable = [*_clause_texts(formula), *lemmas] if first == 0 else lemmas
    for lemma, spent in zip(lemmas, _spent_before_each(proof, premises)):
        yield from (f"d {deletable[clause - first]}\n" for clause in spent if clause >= first)
        yield f"{lemma}\n"


def lrat_lines(formula: Lists, proof: Refutation) -> Iterator[str]:
    """LRAT numbers the clauses from 1, so `~partner` is already what it wants."""
    premises, (hints, starts) = len(formula.starts) - 1, proof.hints
    for index, (lemma, spent) in enumerate(zip(_clause_texts(proof.lemmas), _spent_before_each(proof, premises))):
        if spent:
            yield f"{premises + index} d {_text([clause + 1 for clause in spent])}\n"
        own = hints[starts[index] : starts[index + 1]]
        yield f"{premises + index + 1} {lemma} {_text((own + (own >= 0)).tolist())}\n"


def _has_resolvents(proof: Refutation) -> bool:
    return bool((proof.hints.items < 0).any() or (np.diff(proof.hints.starts) == 0).any())


def _spent_before_each(proof: Refutation, premises: int) -> list[list[int]]:
    """For each lemma, the clauses that can be deleted just before it."""
    spent: list[list[int]] = [[] for _ in proof.lemmas.starts]
    for clause, last_use in enumerate(proof.last_use.tolist()):
        spent[max(max(clause, last_use) + 1 - premises, 0)].append(clause)
    return spent


def _clause_texts(clauses: Lists) -> Iterator[str]:
    variables, starts = (clauses.items >> 1).astype(np.int32), clauses.starts.tolist()
    signed = np.where(clauses.items & 1, -variables, variables)
    return (_text(signed[start:end].tolist()) for start, end in pairwise(starts))


def _text(numbers: list[int]) -> str:
    return " ".join(map(str, [*numbers, 0]))


@proof_kernel
def _from_text(text: Array, literals: Array, starts: Array, deletions: Array) -> tuple[int, bool]:
    """The number of steps read, and whether that was the whole text."""
    used = steps = variable = digits = negative = 0
    in_comment = False
    for byte in text:
        between_steps = not digits and not negative and used == starts[steps] and not deletions[steps]
        if in_comment or (byte == ord("c") and between_steps):
            in_comment = byte != ord("\n")
        elif ord("0") <= byte <= ord("9") and variable <= MAX_VARIABLE:
            variable, digits = 10 * variable + byte - ord("0"), digits + 1
        elif byte == ord("-") and not digits and not negative:
            negative = 1
        elif byte == ord("d") and between_steps:
            deletions[steps] = True
        elif byte > ord(" ") or variable > MAX_VARIABLE or (negative and not variable):
            return steps, False
        elif digits:
            if variable:
                literals[used] = 2 * variable + negative
                used += 1
            else:
                steps += 1
                starts[steps] = used
            variable = digits = negative = 0
    return steps, used == starts[steps]


@proof_kernel
def _from_binary(data: Array, literals: Array, starts: Array, deletions: Array) -> tuple[int, bool]:
    """A step is `a` or `d`, its literals in groups of seven bits with the lowest first, and a zero byte."""
    used = steps = literal = shift = 0
    in_step = False
    for byte in data:
        if not in_step:
            if byte != ord("a") and byte != ord("d"):
                return steps, False
            deletions[steps], in_step = byte == ord("d"), True
        elif byte == 0 and shift == 0:
            steps, in_step = steps + 1, False
            starts[steps] = used
        else:
            literal |= (byte & 127) << shift
            shift += 7
            if shift > 28 or (byte < 128 and not 1 <= literal >> 1 <= MAX_VARIABLE):
                return steps, False
            if byte < 128:
                literals[used] = literal
                used, literal, shift = used + 1, 0, 0
    return steps, not in_step
