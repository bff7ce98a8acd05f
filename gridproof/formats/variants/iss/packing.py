"""ISS's sets of bits, patterns and automata as base 64."""

import re
import string
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from gridproof.errors import require
from gridproof.puzzles.variants.patterns import BREAK, MAX_STATES
from gridproof.puzzles.variants.regex import Machine

_ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_MOST_STATES_IN_ISS = 4096
_MOST_CHARACTERS = 400_000


def set_bits(text: str) -> list[int]:
    """Each character has 6 bits, the lowest first."""
    sixes = map(_ALPHABET.index, _checked(text).rstrip("A"))
    return [6 * place + bit for place, six in enumerate(sixes) for bit in range(6) if six >> bit & 1]


def bit_string(bits: Iterable[int]) -> str:
    number = sum(1 << bit for bit in set(bits))
    return "".join(_ALPHABET[number >> shift & 63] for shift in range(0, max(1, number.bit_length()), 6))


def decoded(text: str) -> bytes:
    text = text.rstrip("=")
    require(len(_checked(text)) % 4 != 1, "its base 64 is cut short")
    return urlsafe_b64decode(text + "==")


def encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


@lru_cache(maxsize=16)  # a Replicate reads one many times
def read_automaton(text: str, digits: range) -> Machine:
    """A move on a symbol that no line can hold is left out."""
    bits, digit_of = _Bits(decoded(text)), dict(enumerate((*digits, BREAK)))
    if not text:
        return Machine((), (), ())
    form, width, symbols = bits.take(2), bits.take(4) + 1, bits.take(4) + 1
    require(form in (0, 1), f"its automaton has the unknown form {form}")
    starts, other_accepts = bits.take(width), bits.take(width)
    require(starts + other_accepts <= MAX_STATES, f"an automaton is limited to {MAX_STATES:,} states")
    accepting_starts = bits.take(starts)
    accepts = [start for start in range(starts) if accepting_starts >> start & 1]
    opening, state, moves = symbols if form else bits.take(4), 0, []
    while 0 < opening <= bits.left:
        listed = bits.take(opening)
        if form:
            steps = [(symbol, bits.take(width)) for symbol in range(symbols) if listed >> symbol & 1]
        else:
            steps = [(bits.take((symbols - 1).bit_length()), bits.take(width)) for _ in range(listed)]
        moves += [(state, digit_of[symbol], target) for symbol, target in steps if symbol in digit_of]
        state += 1
    return Machine(tuple(range(starts)), tuple(moves), (*accepts, *range(starts, starts + other_accepts)))


def written_automaton(machine: Machine, digits: range) -> str:
    """In form 0. The starts come first, and then the other states that accept."""
    starts, moves, accepts = machine
    states = dict.fromkeys((*starts, *accepts, *(state for one, _, other in moves for state in (one, other))))
    require(len(states) <= _MOST_STATES_IN_ISS, f"ISS takes an automaton of up to {_MOST_STATES_IN_ISS:,} states")
    number, steps_from = {state: place for place, state in enumerate(states)}, defaultdict(list)
    for state, digit, target in moves:
        steps_from[state].append((len(digits) if digit == BREAK else digits.index(digit), number[target]))
    symbols = len(digits) + any(digit == BREAK for _, digit, _ in moves)
    width, opening = len(states).bit_length(), max(map(len, steps_from.values()), default=0).bit_length()
    require(symbols <= 16 and opening < 16, "ISS's form has no room for this automaton")
    if not starts:
        return ""
    accepting_starts = sum(1 << number[start] for start in starts if start in accepts)
    fields = [(0, 2), (width - 1, 4), (symbols - 1, 4), (len(starts), width), (len({*accepts} - {*starts}), width)]
    fields += (accepting_starts, len(starts)), (opening, 4)
    for state in states:
        fields.append((len(steps_from[state]), opening))
        for symbol, target in steps_from[state]:
            fields += (symbol, (symbols - 1).bit_length()), (target, width)
    bits = "".join(f"{value:0{size}b}" for value, size in fields if size)
    bits += "0" * (-len(bits) % 8)
    return encoded(int(bits, 2).to_bytes(len(bits) // 8))


def _checked(text: str) -> str:
    require(len(text) <= _MOST_CHARACTERS, f"its base 64 is past the limit of {_MOST_CHARACTERS:,} characters")
    require(re.fullmatch(r"[A-Za-z0-9_-]*", text), f"{text[:20]!r} is not base 64")
    return text


class _Bits:
    """Numbers of any width, the highest bit first."""

    def __init__(self, data: bytes) -> None:
        self._bits = "".join(f"{byte:08b}" for byte in data)
        self.left = len(self._bits)

    def take(self, width: int) -> int:
        require(width <= self.left, "its automaton is cut short")
        start, self.left = len(self._bits) - self.left, self.left - width
        return int("0" + self._bits[start : start + width], 2)
