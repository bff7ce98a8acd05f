"""Regular expressions over digits: read into a tree, matched for the checker, and made an automaton for the model.

Python's own `re` can take exponential time to fail, and does not show its automaton.
"""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gridproof.errors import InputError, require

#: A state, a digit, and a state that it leads to.
Move = tuple[int, int, int]

#: Once every {n,m} is written out.
MAX_SIZE = 2000
#: The pairs of its parts of which one may follow the other.
MAX_STEPS = 10_000
MAX_NESTING = 32
_TOKEN = re.compile(r"\[[^\]]*\]|\{[^}]*\}|.", re.S)
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


class Node(NamedTuple):
    """One of some `digits`; or a `sequence` of the parts, a `choice` of them, or a `repeat` of its one part."""

    kind: str
    parts: tuple["Node", ...] = ()
    digits: frozenset[int] = frozenset()
    size: int = 1


class Machine(NamedTuple):
    """An automaton that may have several starts, and several moves from one state on one digit."""

    starts: tuple[int, ...]
    moves: tuple[Move, ...]
    accepts: tuple[int, ...]


@lru_cache(maxsize=256)
def parsed(pattern: str, digits: range) -> Node:
    groups: list[list[list[Node]]] = [[[]]]  # for each open bracket, its alternatives so far
    for token in _TOKEN.findall(pattern.replace(" ", "")):
        latest = groups[-1][-1]
        if token == "(":
            require(len(groups) <= MAX_NESTING, f"a pattern's brackets nest at most {MAX_NESTING} deep")
            groups.append([[]])
        elif token == ")":
            require(len(groups) > 1, "the pattern closes a bracket that is not open")
            closed = _choice(groups.pop())
            groups[-1][-1].append(closed)
        elif token == "|":
            groups[-1].append([])
        elif token in _COUNTS or token[0] == "{":
            require(latest, f"{token[:20]} has nothing before it to repeat")
            latest.append(_repeated(latest.pop(), *_COUNTS.get(token) or _count(token)))
        else:
            latest.append(Node("digits", digits=_digits(token, digits)))
    require(len(groups) == 1, "the pattern leaves a bracket open")
    return _choice(groups[0])


def matches(tree: Node, line: list[int]) -> bool:
    known: dict[tuple[int, int], set[int]] = {}

    def ends(node: Node, start: int) -> set[int]:
        """Where a match of the node that begins here can end."""
        if (id(node), start) in known:
            return known[id(node), start]
        found = {start}
        if node.kind == "digits":
            found = {start + 1} if start < len(line) and line[start] in node.digits else set()
        elif node.kind == "choice":
            found = {end for part in node.parts for end in ends(part, start)}
        elif node.kind == "sequence":
            for part in node.parts:
                found = {end for middle in found for end in ends(part, middle)}
        else:
            for middle in range(start, len(line)):
                found |= ends(node.parts[0], middle) if middle in found else set()
        return known.setdefault((id(node), start), found)

    return len(line) in ends(tree, 0)


@lru_cache(maxsize=256)
def compiled(pattern: str, digits: range) -> Machine:
    """Glushkov's automaton: a state for each set of digits in the pattern, and state 0 before them all."""
    reads: list[frozenset[int]] = [frozenset()]
    follows: set[tuple[int, int]] = set()

    def join(lasts: list[int], firsts: list[int]) -> None:
        require(len(follows) + len(lasts) * len(firsts) <= MAX_STEPS, f"a pattern is limited to {MAX_STEPS:,} steps")
        follows.update(product(lasts, firsts))

    def visit(node: Node) -> tuple[list[int], list[int], bool]:
        """The states that may come first, those that may come last, and whether it may be empty."""
        if node.kind == "digits":
            reads.append(node.digits)
            return [len(reads) - 1], [len(reads) - 1], False
        first, last, is_optional = list[int](), list[int](), node.kind != "choice"
        for part_first, part_last, part_is_optional in map(visit, node.parts):
            if node.kind == "sequence":
                join(last, part_first)
                first += part_first if is_optional else []
                last = part_last + (last if part_is_optional else [])
                is_optional &= part_is_optional
            else:
                first, last, is_optional = first + part_first, last + part_last, is_optional or part_is_optional
        if node.kind == "repeat":
            join(last, first)
        return first, last, is_optional

    first, last, is_optional = visit(parsed(pattern, digits))
    join([0], first)
    moves = tuple((state, digit, target) for state, target in sorted(follows) for digit in sorted(reads[target]))
    return Machine((0,), moves, (0, *last) if is_optional else tuple(last))


def _joined(kind: str, parts: list[Node]) -> Node:
    if len(parts) == 1 and kind != "repeat":
        return parts[0]
    size = 1 + sum(part.size for part in parts)
    require(size <= MAX_SIZE, f"a pattern is limited to {MAX_SIZE:,} parts, once its counts are written out")
    require(_height(node := Node(kind, tuple(parts), size=size)) <= 4 * MAX_NESTING, "the pattern nests too deep")
    return node


def _height(node: Node) -> int:
    return 1 + max(map(_height, node.parts), default=0)


def _choice(alternatives: list[list[Node]]) -> Node:
    return _joined("choice", [_joined("sequence", parts) for parts in alternatives])


def _repeated(node: Node, least: int, most: int | None) -> Node:
    if most is None:
        return _joined("sequence", [node] * least + [_joined("repeat", [node])])
    return _joined("sequence", [node] * least + [_choice([[node], []])] * (most - least))


def _count(token: str) -> tuple[int, int | None]:
    if not (match := re.fullmatch(r"\{([0-9]{1,4})(,?)([0-9]{0,4})\}", token)) or (match[3] and not match[2]):
        raise InputError(f"a count is {{n}}, {{n,}} or {{n,m}}, with up to 4 figures, not {token[:20]!r}")
    least = int(match[1])
    most = int(match[3]) if match[3] else None if match[2] else least
    require(most is None or least <= most, f"the count {token} runs backwards")
    return least, most


def _digit(symbol: str, digits: range) -> int:
    digit = int(symbol, 36) if symbol.isascii() and symbol.isalnum() else -1
    require(digit in digits, f"{symbol!r} in the pattern is no digit of the grid")
    return digit


def _digits(token: str, digits: range) -> frozenset[int]:
    if len(token) == 1:
        return frozenset(digits if token == "." else [_digit(token, digits)])
    is_negated, listed = token[1] == "^", set[int]()
    for low, high in re.findall(r"(.)(?:-(.))?", token[1 + is_negated : -1], re.S):
        span = range(_digit(low, digits), _digit(high or low, digits) + 1)
        require(span, f"the range {low}-{high} runs backwards")
        listed.update(span)
    require(listed, f"{token} lists no digit")
    return frozenset(digits) - listed if is_negated else frozenset(listed)
