"""Clauses that bound how many literals are true."""

from collections.abc import Sequence
from itertools import combinations, product

from gridproof.models.cnf import Cnf, Table
from gridproof.models.sums import Unary, sum_between

AT_MOST_ONE = ("mixed", "pairwise", "seqcounter", "ladder", "bitwise")
COUNTERS = ("tiled", "totalizer", "mtotalizer", "kmtotalizer", "seqcounter", "sortnetwrk", "cardnetwrk")

#: `mixed` is pairwise up to this many literals, where that propagates best and is still small.
PAIRWISE_UP_TO = 16


def at_most_one(cnf: Cnf, literals: Sequence[int], method: str = "mixed") -> None:
    if method == "mixed":
        method = "pairwise" if len(literals) <= PAIRWISE_UP_TO else "seqcounter"
    if method == "pairwise":
        cnf.clauses += ([-a, -b] for a, b in combinations(literals, 2))
    else:
        at_most(cnf, literals, 1, method)


def exactly_one(cnf: Cnf, literals: Sequence[int], method: str = "mixed") -> None:
    cnf.add(literals)
    at_most_one(cnf, literals, method)


def at_most(cnf: Cnf, literals: Sequence[int], most: int, method: str) -> None:
    """By one of python-sat's encodings, which refuse or mishandle the trivial bounds."""
    if most < 0:
        cnf.add([])
    elif most == 0:
        cnf.clauses += ([-literal] for literal in literals)
    elif most < len(literals):
        from pysat.card import CardEnc, EncType

        counter = CardEnc.atmost(literals, most, top_id=cnf.variables, encoding=getattr(EncType, method))
        cnf.variables = max(cnf.variables, counter.nv)
        cnf.clauses += counter.clauses


def at_least_value(cnf: Cnf, value: int) -> Cnf:
    """A copy that demands this much of the objective, through every tally."""
    if _is_weighted(cnf):
        return _with_cost(cnf, 0, cnf.tallies[0].budget(value))
    bounded = cnf.copy()
    budgets = [tally.budget(value) for tally in cnf.tallies]
    if min(budgets) < 0:
        bounded.add([])
        return bounded
    if cnf.counter != "tiled":
        for tally, budget in zip(cnf.tallies, budgets):
            at_most(bounded, tally.literals, budget, cnf.counter)
        return bounded
    caps: dict[Table, int] = {}
    for tally, budget in zip(cnf.tallies, budgets):
        caps.update({table: min(budget, caps.get(table, budget)) for table in tally.tables})
    sums = {table: _tiled_sum(bounded, table, cap) for table, cap in caps.items()}
    for tally, budget in zip(cnf.tallies, budgets):
        total: list[int] = []
        for table in tally.tables:
            total = _add(bounded, total, sums[table], budget) if total else sums[table]
    return bounded


def exactly_value(cnf: Cnf, value: int) -> Cnf:
    """A copy that demands exactly this much. To rule out more, the first tally is enough."""
    if _is_weighted(cnf):
        return _with_cost(cnf, cnf.tallies[0].budget(value), cnf.tallies[0].budget(value))
    bounded, tally = at_least_value(cnf, value), cnf.tallies[0]
    literals, least = tally.literals, tally.budget(value)
    if 0 < least <= len(literals) // 2:
        bounded.add(_reach(bounded, literals, least)[-1:])
    else:
        method = "kmtotalizer" if cnf.counter == "tiled" else cnf.counter
        at_most(bounded, [-literal for literal in literals], len(literals) - least, method)
    return bounded


def unary_count(cnf: Cnf, literals: Sequence[int]) -> list[int]:
    """Output i holds if more than i literals do."""
    return _tiled_sum(cnf, [literals], len(literals)) if literals else []


def _is_weighted(cnf: Cnf) -> bool:
    """A constant objective goes the same way, since no counter takes an empty list."""
    return bool(cnf.weights) or not cnf.tallies[0].literals


def _with_cost(cnf: Cnf, low: int, high: int) -> Cnf:
    bounded = cnf.copy()
    costs = [Unary((0, cnf.weights.get(literal, 1)), [literal]) for literal in cnf.tallies[0].literals]
    sum_between(bounded, costs, low, high)
    return bounded


def _tiled_sum(cnf: Cnf, table: Sequence[Sequence[int]], most: int) -> list[int]:
    """A totalizer that always halves the longer side of a table. Output i holds if more than i literals do.

    Each partial sum then counts a compact patch of the board, which is what a solver can learn about.
    """
    height, width = len(table), len(table[0])
    if height == width == 1:
        return _add(cnf, table[0], [], 0) if most == 0 else list(table[0])
    if height >= width:
        halves = table[: height // 2], table[height // 2 :]
    else:
        halves = [line[: width // 2] for line in table], [line[width // 2 :] for line in table]
    return _add(cnf, _tiled_sum(cnf, halves[0], most), _tiled_sum(cnf, halves[1], most), most)


def _add(cnf: Cnf, left: Sequence[int], right: Sequence[int], most: int) -> list[int]:
    """The sum of two numbers in unary, which may not exceed `most`."""
    total = [cnf.new() for _ in range(min(most, len(left) + len(right)))]
    for i in range(len(left) + 1):
        for j in range(i == 0, min(len(right), most + 1 - i) + 1):
            addends = ([-left[i - 1]] if i else []) + ([-right[j - 1]] if j else [])
            cnf.clauses.append(addends + total[i + j - 1 : i + j])
    return total


def _reach(cnf: Cnf, literals: Sequence[int], least: int) -> list[int]:
    """A totalizer that works downwards: output i can be true only if more than i literals are.

    For a small lower bound it is far smaller than an upper bound on the negated literals.
    """
    if len(literals) == 1:
        return list(literals)
    left, right = (
        _reach(cnf, half, least) for half in (literals[: len(literals) // 2], literals[len(literals) // 2 :])
    )
    total = [cnf.new() for _ in range(min(least, len(left) + len(right)))]
    for i, j in product(range(len(left) + 1), range(len(right) + 1)):
        if i + j < len(total):
            cnf.add([-total[i + j], *left[i : i + 1], *right[j : j + 1]])
    return total
