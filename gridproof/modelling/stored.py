"""A model as JSON, as it was written: certificates and exported models hold it so.

A variable is its number. A condition is `["among", variable, values]`, a sum `["sum", constant, [weight, term], ...]`,
and any other constraint its name and then its parts.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from gridproof.errors import InputError, require
from gridproof.modelling import constraints as stated
from gridproof.modelling.expressions import (
    RELATIONS,
    Comparison,
    Condition,
    Constraint,
    Expression,
    Variable,
    brief,
    sum_of,
    whole,
)
from gridproof.modelling.flat import runs
from gridproof.modelling.model import Model


def to_stored(model: Model) -> dict[str, Any]:
    objective = None if model.objective is None else written(model.objective)
    return {
        "variables": [runs(variable.values) for variable in model.variables],
        "rows": [[variable.index for variable in row] for row in model.rows],
        "constraints": list(map(written, model.constraints)),
        "implied": list(map(written, model.implied_constraints)),
        "minimise" if model.minimises else "maximise": objective,
    }


def from_stored(fields: Any) -> Model:
    model = Model()
    for spans in fields["variables"]:
        model.hidden(value for first, last in spans for value in range(first, last + 1))
    model.rows = [[model.variables[index] for index in row] for row in fields["rows"]]
    shown = [variable.index for row in model.rows for variable in row]
    require(len(set(shown)) == len(shown), "its model shows a variable twice")
    model.add(restored(each, model.variables) for each in fields["constraints"])
    model.implied(restored(each, model.variables) for each in fields["implied"])
    if "minimise" in fields:
        model.minimise(restored(fields["minimise"], model.variables))
    elif fields["maximise"] is not None:
        model.maximise(restored(fields["maximise"], model.variables))
    return model


def written(part: Constraint | Expression) -> Any:
    match part:
        case Variable():
            return part.index
        case Condition():
            return ["among", part.variable.index, sorted(part.allowed)]
        case Expression():
            return ["sum", part.constant, *([weight, written(term)] for term, weight in part.terms.items())]
        case Comparison():
            return [part.relation, written(part.expression)]
        case stated.Combination():
            return [stated.NAMES[type(part)], *map(written, part.parts)]
        case stated.OnItems():
            return [stated.NAMES[type(part)], list(map(written, part.items)), *_data(part)]
    raise InputError(f"{brief(part)} cannot be stored")


def _data(constraint: stated.OnItems) -> list[Any]:
    match constraint:
        case stated.AllDifferent():
            return []
        case stated.InTable(_, rows):
            return [sorted(map(list, rows))]
        case stated.InSets(_, sets):
            return [list(map(sorted, sets))]
        case stated.Accepted(_, moves, finals):
            return [[[*step, following] for step, following in moves.items()], sorted(finals)]
        case stated.Connected(_, neighbours, size):
            edges = [[one, other] for one, beside in enumerate(neighbours) for other in beside if one < other]
            return [edges] if size is None else [edges, size]
    raise InputError(f"{brief(constraint)} cannot be stored")


def restored(stored: Any, variables: Sequence[Variable]) -> Any:
    def each_of(parts: Any) -> list[Any]:
        return [restored(part, variables) for part in parts]

    match stored:
        case int(index):
            return variables[index]
        case ["among", index, values]:
            return variables[index].among(values)
        case ["sum", constant, *terms]:
            return sum_of([whole(constant), *(restored(term, variables) * weight for weight, term in terms)])
        case [relation, expression] if relation in RELATIONS:
            return Comparison(restored(expression, variables), relation)
        case ["any_of", *parts]:
            return stated.any_of(each_of(parts))
        case ["all_of", *parts]:
            return stated.all_of(each_of(parts))
        case ["all_different", items]:
            return stated.all_different(each_of(items))
        case ["table", items, rows]:
            return stated.table(each_of(items), rows)
        case ["one_set_of", items, sets]:
            return stated.one_set_of(each_of(items), sets)
        case ["automaton", items, moves, finals]:
            return stated.automaton(each_of(items), 0, {(state, value): to for state, value, to in moves}, finals)
        case ["connected", items, edges]:
            return stated.connected(each_of(items), edges)
        case ["connected", items, edges, int(size)] if size > 0:
            return replace(cast(stated.Connected, stated.connected(each_of(items), edges)), size=size)
    raise InputError(f"its model has {brief(stored)}, which is no constraint that gridproof knows")
