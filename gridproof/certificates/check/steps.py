"""The steps of a DRAT proof, from text or from the binary form. The literal v becomes 2v, and -v becomes 2v + 1."""

from typing import NamedTuple

import numpy as np

from gridproof.certificates.check.claim import demand
from gridproof.kernels.kernel import Array, checked_kernel

MAX_VARIABLE = 10_000_000


class Steps(NamedTuple):
    """Step i has `literals[starts[i]:starts[i + 1]]`, and adds that clause unless it is one of the `deletions`."""

    literals: Array
    starts: Array
    deletions: Array

    def followed_by(self, later: "Steps") -> "Steps":
        literals = np.concatenate((self.literals, later.literals))
        starts = np.concatenate((self.starts[:-1], later.starts + len(self.literals)))
        return Steps(literals, starts, np.concatenate((self.deletions, later.deletions)))


def read_steps(proof: bytes) -> Steps:
    binary = b"\0" in proof  # each binary step ends with this byte, and no text holds it
    data = np.frombuffer(proof if binary else proof + b"\n", np.uint8)
    most_steps = proof.count(b"\0" if binary else b"0") + 1
    steps = Steps(np.empty(len(data), np.int32), np.zeros(most_steps + 1, np.int64), np.zeros(most_steps, np.bool_))
    number, whole = _from_binary(data, *steps) if binary else _from_text(data, *steps)
    demand(whole, f"step {number + 1} of the proof is not {'binary DRAT' if binary else 'DRAT text'}")
    return Steps(steps.literals[: steps.starts[number]], steps.starts[: number + 1], steps.deletions[:number])


@checked_kernel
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


@checked_kernel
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
            literal |= (np.int64(byte) & 127) << shift  # type: ignore[assignment]
            shift += 7
            if shift > 28 or (byte < 128 and not 1 <= literal >> 1 <= MAX_VARIABLE):
                return steps, False
            if byte < 128:
                literals[used] = literal
                used, literal, shift = used + 1, 0, 0
    return steps, not in_step
