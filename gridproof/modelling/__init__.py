"""State a problem once, with variables and constraints, for every solver. docs/modelling.md is the manual."""

from gridproof.modelling.constraints import (
    all_different,
    all_of,
    any_of,
    automaton,
    connected,
    implies,
    one_set_of,
    relation,
    table,
)
from gridproof.modelling.expressions import Condition, Constraint, Expression, Variable, sum_of
from gridproof.modelling.model import Model

__all__ = [
    "Condition", "Constraint", "Expression", "Model", "Variable", "all_different", "all_of", "any_of", "automaton",
    "connected", "implies", "one_set_of", "relation", "sum_of", "table",
]  # fmt: skip
