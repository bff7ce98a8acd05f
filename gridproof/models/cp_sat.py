"""A `Cp` in OR-Tools' own form, which is both what CP-SAT solves and what gets exported."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from gridproof.modelling.flat import runs
from gridproof.models.cp import Cp


def to_cp_sat(cp: Cp) -> Any:
    """A `CpModel` whose variables have the same numbers. Parsing text is several times faster than its builder."""
    from ortools.sat.python.cp_model import CpModel

    model = CpModel()
    if not model.proto.parse_text_format("\n".join(_fields(cp))):
        raise ValueError("a constraint model holds only 64-bit integers")
    return model


def _fields(cp: Cp) -> Iterator[str]:
    for bounds in cp.bounds:
        yield f"variables {{ domain: {_list(bounds)} }}"
    for (terms, low, high), when in (*((row, ()) for row in cp.linear), *cp.enforced):
        yield _constraint(f"linear {{ {_weighted(terms)} domain: [{low}, {high}] }}", when)
    for group in cp.at_most_one:
        yield _constraint(f"at_most_one {{ literals: {_list(group)} }}")
    for group in cp.all_different:
        yield _constraint(f"all_diff {{ {_expressions(group)} }}")
    for variables, rows, when in cp.tables:
        if len(variables) == 1:
            domain = (end for run in runs(sorted(value for (value,) in rows)) for end in run)
            yield _constraint(f"linear {{ vars: {variables[0]} coeffs: 1 domain: {_list(domain)} }}", when)
        else:
            yield _constraint(f"table {{ {_expressions(variables)} values: {_list(chain(*rows))} }}", when)
    for variables, moves, final, when in cp.automata:
        tails, labels, heads = map(_list, zip(*moves))
        transitions = f"transition_tail: {tails} transition_label: {labels} transition_head: {heads}"
        yield _constraint(f"automaton {{ {_expressions(variables)} final_states: {final} {transitions} }}", when)
    if cp.objective is not None:  # CP-SAT only minimises
        negated = {variable: -weight for variable, weight in cp.objective.items()}
        yield f"objective {{ {_weighted(negated)} offset: {-cp.offset} scaling_factor: -1 }}"


def _constraint(body: str, when: Sequence[int] = ()) -> str:
    return f"constraints {{ enforcement_literal: {_list(when)} {body} }}" if when else f"constraints {{ {body} }}"


def _expressions(variables: Iterable[int]) -> str:
    return " ".join(f"exprs {{ vars: {variable} coeffs: 1 }}" for variable in variables)


def _weighted(terms: Mapping[int, int]) -> str:
    return f"vars: {_list(terms)} coeffs: {_list(terms.values())}"


def _list(numbers: Iterable[int]) -> str:
    return f"[{', '.join(map(str, numbers))}]"
