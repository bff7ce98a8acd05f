"""Values as the bits of a mask, and relations between variables in those terms."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, chain, pairwise, product

from gridproof.modelling.flat import Layers, layers_of_rows
from gridproof.models.presolve import bits, members, sets_summing_to

from . import MOST_VALUES

Domain = tuple[int, ...]
Rows = frozenset[tuple[int, ...]]


def origin(domain: Domain) -> int | None:
    """The value that bit 0 stands for. None if the values lie so far apart that their bits only give their order."""
    if domain[0] >= 0 and domain[-1] < MOST_VALUES:
        return 0
    return domain[0] if domain[-1] - domain[0] < MOST_VALUES else None


@lru_cache(maxsize=1024)
def positions(domain: Domain) -> dict[int, int]:
    first = origin(domain)
    return {value: rank if first is None else value - first for rank, value in enumerate(domain)}


def mask_of(values: Iterable[int], domain: Domain) -> int:
    position = positions(domain)
    return bits(position[value] for value in values if value in position)


@lru_cache(maxsize=4096)
def mask_of_set(values: frozenset[int], domain: Domain) -> int:
    return mask_of(values, domain)


@lru_cache(maxsize=4096)
def mask_of_rows(rows: Rows, domain: Domain) -> int:
    return mask_of((value for (value,) in rows), domain)


@lru_cache(maxsize=256)
def unequal_clauses(first: Domain, second: Domain) -> list[tuple[int, int]]:
    return [(~mask_of([value], first), ~mask_of([value], second)) for value in first if value in second]


@lru_cache(maxsize=4096)
def sets_with_sum(total: int, size: int, available: int) -> tuple[int, ...]:
    return tuple(map(bits, sets_summing_to(total, size, members(available))))


@lru_cache(maxsize=1024)
def rows_between(weights: tuple[int, ...], low: int, high: int, domains: tuple[Domain, ...]) -> Rows:
    return frozenset(row for row in product(*domains) if low <= sum(map(int.__mul__, weights, row)) <= high)


@lru_cache(maxsize=1024)
def pair_clauses(rows: Rows, first: Domain, second: Domain, differ: bool) -> list[tuple[int, int]]:
    """Pairs of masks, one of which must hold. They rule out a value as soon as it has no partner."""

    def one_way(pairs: Iterable[tuple[int, ...]], own: Domain, other: Domain) -> set[tuple[int, int]]:
        partners = dict.fromkeys(own, 0)
        for value, partner in pairs:
            if value in partners and not (differ and value == partner):
                partners[value] |= mask_of([partner], other)
        return {
            (mask_of((value for value in own if partners[value] & ~some), own), some)
            for some in partners.values()
            if some != mask_of(other, other)
        }

    backwards = one_way((row[::-1] for row in rows), second, first)
    return sorted(one_way(rows, first, second) | {clause[::-1] for clause in backwards})


@lru_cache(maxsize=256)
def table_diagram(rows: Rows, domains: tuple[Domain, ...]) -> tuple[int, ...]:
    return diagram(layers_of_rows(rows, len(domains)), domains)


@lru_cache(maxsize=256)
def diagram(layers: Layers, domains: tuple[Domain, ...]) -> tuple[int, ...]:
    """An automaton as `filters.diagram` reads it, or nothing if it has no path."""
    if not all(layers):
        return ()
    counts = [max(state for state, _, _ in moves) + 1 for moves in layers]
    firsts = [0, *accumulate(counts)]
    edges: list[dict[int, int]] = [defaultdict(int) for _ in range(firsts[-1] + 1)]
    for moves, domain, (first, first_beyond) in zip(layers, domains, pairwise(firsts)):
        position = positions(domain)
        for state, value, following in moves:
            edges[first + state][first_beyond + following] |= 1 << position[value] if value in position else 0
    starts = accumulate([2 * len(each) for each in edges], initial=len(firsts) + len(edges) + 1)
    return *firsts, *starts, *chain.from_iterable(chain.from_iterable(map(dict.items, edges)))
