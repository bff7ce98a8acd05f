"""Hidden variables with more values than a mask has bits, such as those that stand for a pair of others.

Such a variable is cut into *segments*. Each is a variable for some of its values, numbered from 1, and is 0 if the
value lies in another segment.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from gridproof.modelling.flat import Among, Distinct, FlatConstraint, FlatModel, Table, impossible

from . import MOST_VALUES
from .masks import Domain

_VALUES_IN_A_SEGMENT, _MOST_SEGMENTS = 31, 20
_ELSEWHERE = frozenset({0})


class Segmented(NamedTuple):
    """`value_counts` has that of each segment's whole variable. Segments that are `Distinct` may share 0."""

    model: FlatModel
    value_counts: dict[int, int]


def segmented(model: FlatModel) -> Segmented:
    """A wide variable stays as it is, unless it occurs only in ways that segments can state."""
    domains = list(model.domains)
    wide = {variable for variable, values in enumerate(domains) if len(values) > MOST_VALUES}
    if not wide or not _can_cut(model, wide):
        return Segmented(model, {})
    constraints: list[FlatConstraint] = []
    segments, value_counts = {}, {}
    for variable in sorted(wide):
        cuts = _cut(domains[variable])
        segments[variable] = own = range(len(domains), len(domains) + len(cuts))
        value_counts.update(dict.fromkeys(own, len(domains[variable])))
        domains += [tuple(range(len(values) + 1)) for values in cuts]
        domains[variable] = (0,)
        constraints += _exactly_one(own, domains)
    for constraint in model.constraints:
        if wide.isdisjoint(constraint.variables):
            constraints.append(constraint)
        elif isinstance(constraint, Table):
            variable, other = constraint.variables
            clauses = _table_by_segment(constraint.rows, model.domains[variable], domains[other])
            for rows, conditions in clauses:
                when = tuple([Among(segments[variable][number], values) for number, values in conditions])
                constraints.append(Table((other,), rows, when))
        else:
            constraints += map(Distinct, zip(*(segments[variable] for variable in constraint.variables)))
    implied = [each for each in model.implied if wide.isdisjoint(_named_in(each))]
    return Segmented(replace(model, domains=domains, constraints=constraints, implied=implied), value_counts)


def _named_in(constraint: FlatConstraint) -> list[int]:
    return [*constraint.variables, *(condition.variable for condition in constraint.when)]


def _can_cut(model: FlatModel, wide: set[int]) -> bool:
    def is_fit(constraint: FlatConstraint) -> bool:
        match constraint:
            case Table((_, second), _, ()):
                return second not in wide
            case Distinct(variables, ()) if len({model.domains[variable] for variable in variables}) == 1:
                return True
        return wide.isdisjoint(_named_in(constraint))

    others = [cell.variable for cell in model.cells] + list(model.objective.variables if model.objective else ())
    others += [condition.variable for area in model.areas for condition in (*area.members, *area.when)]
    most_values = max(len(model.domains[variable]) for variable in wide)
    is_short = most_values <= _MOST_SEGMENTS * _VALUES_IN_A_SEGMENT
    return is_short and wide.isdisjoint(others) and all(map(is_fit, model.constraints))


def _cut(values: Domain) -> list[Domain]:
    return [values[start : start + _VALUES_IN_A_SEGMENT] for start in range(0, len(values), _VALUES_IN_A_SEGMENT)]


def _exactly_one(segments: Sequence[int], domains: Sequence[Domain]) -> Iterator[FlatConstraint]:
    yield impossible(tuple(Among(segment, _ELSEWHERE) for segment in segments))
    for pair in combinations([Among(segment, frozenset(domains[segment][1:])) for segment in segments], 2):
        yield impossible(pair)


@lru_cache(maxsize=16)
def _table_by_segment(
    rows: frozenset[tuple[int, ...]], wide: Domain, narrow: Domain
) -> list[tuple[frozenset[tuple[int]], list[tuple[int, frozenset[int]]]]]:
    """A table of the two, as rows for the narrow one that it must take where some segments are among some values."""
    partners = defaultdict[int, set[int]](set)
    for value, partner in rows:
        partners[value].add(partner)
    cuts = [[frozenset(partners[value]) for value in values] for values in _cut(wide)]
    clauses = []
    for number, cut in enumerate(cuts):
        for some in dict.fromkeys(cut):
            with_these = frozenset(place for place, each in enumerate(cut, 1) if each == some)
            clauses.append((frozenset(zip(some)), [(number, with_these)]))
    for value in narrow:
        unfit = [_ELSEWHERE | {place for place, each in enumerate(cut, 1) if value not in each} for cut in cuts]
        clauses.append((frozenset(zip(set(narrow) - {value})), list(enumerate(unfit))))
    return clauses
