"""Variables, their linear sums, and what Python's operators make of those."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from gridproof.errors import InputError

#: A value for each variable of a model, by its index.
Values = Sequence[int]

#: Sums stay far enough below 2^53 that a solver which works in floating point still reads them exactly.
MAX_MAGNITUDE = 10**12

RELATIONS: dict[str, Callable[[int, int], bool]] = {"==": operator.eq, "!=": operator.ne, "<=": operator.le}


class Constraint:
    """Something that a solution must satisfy. It says so itself, in `holds`, and that is a bare model's checker."""

    __slots__ = ()

    def holds(self, values: Values) -> bool:
        raise NotImplementedError

    def variables(self) -> "Iterator[Variable]":
        raise NotImplementedError

    def __bool__(self) -> NoReturn:
        raise InputError(
            f"{brief(self)} is a constraint, and has no truth value for `if`, `and`, `or`, `not`, `in` or a < b < c; "
            "add it to the model, or combine it with any_of and all_of. Compare lists and arrays item by item"
        )

    def _is_no_number(self, *others: object) -> NoReturn:
        raise InputError(
            f"{brief(self)} cannot be counted in a sum, nor compared; only a condition on one variable can. "
            "List the cases with any_of"
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _is_no_number
    # Python's own == and != would answer False or True, and a model would take that for the constraint.
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _is_no_number
    __hash__ = object.__hash__

    def _is_no_bit(self, *others: object) -> NoReturn:
        raise InputError(f"combine {brief(self)} with any_of, all_of or implies, and not with |, & or ~")

    __or__ = __and__ = _is_no_bit

    def __invert__(self) -> "Condition":
        self._is_no_bit()


class Expression:
    """A constant, plus variables and conditions that each have a weight."""

    __slots__ = ()
    __array_ufunc__ = None  # NumPy's numbers then leave the operator to us

    @property
    def terms(self) -> "Mapping[Term, int]":
        raise NotImplementedError

    @property
    def constant(self) -> int:
        return 0

    def value(self, values: Values) -> int:
        return self.constant + sum(weight * term.value(values) for term, weight in self.terms.items())

    def variables(self) -> "Iterator[Variable]":
        return (term.variable for term in self.terms)

    def bounds(self) -> tuple[int, int]:
        """No value of the expression lies outside these."""
        low = high = self.constant
        for term, weight in self.terms.items():
            least, most = term.bounds() if weight > 0 else term.bounds()[::-1]
            low, high = low + weight * least, high + weight * most
        return low, high

    def __add__(self, other: "Operand") -> "Expression":
        return _combined(self, 1, other)

    __radd__ = __add__

    def __sub__(self, other: "Operand") -> "Expression":
        return _combined(self, -1, other)

    def __rsub__(self, other: "Operand") -> "Expression":
        return _combined(-self, 1, other)

    def __neg__(self) -> "Expression":
        return self * -1

    def __mul__(self, factor: int) -> "Expression":
        if isinstance(factor, Expression):
            raise InputError(f"a sum is linear, so it cannot multiply {brief(self)} by {brief(factor)}; use relation")
        return _combined(Sum({}), whole(factor), self)

    __rmul__ = __mul__

    def __eq__(self, other: "Operand") -> Constraint:  # type: ignore[override]
        return _compared(self - other, "==")

    def __ne__(self, other: "Operand") -> Constraint:  # type: ignore[override]
        return _compared(self - other, "!=")

    def __le__(self, other: "Operand") -> Constraint:
        return _compared(self - other, "<=")

    def __lt__(self, other: "Operand") -> Constraint:
        return _compared(self - other + 1, "<=")

    def __ge__(self, other: "Operand") -> Constraint:
        return _compared(other - self, "<=")

    def __gt__(self, other: "Operand") -> Constraint:
        return _compared(other - self + 1, "<=")

    __hash__ = object.__hash__

    def _is_not_linear(self, *others: object) -> NoReturn:
        raise InputError(f"a sum is linear, so {brief(self)} takes no /, //, %, ** or abs; use relation or any_of")

    __truediv__ = __floordiv__ = __mod__ = __pow__ = __abs__ = _is_not_linear
    __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _is_not_linear

    def __bool__(self) -> NoReturn:
        raise InputError(f"{brief(self)} has no value, and so no truth value, until the model is solved")

    def __repr__(self) -> str:
        products = [repr(term) if weight == 1 else f"{weight}*{term!r}" for term, weight in self.terms.items()]
        if self.constant or not products:
            products.append(str(self.constant))
        return " + ".join(products).replace("+ -1*", "- ").replace("+ -", "- ")


Operand = Expression | int


class Sum(Expression):
    __slots__ = ("constant", "terms")
    terms: "Mapping[Term, int]"
    constant: int

    def __init__(self, terms: "Mapping[Term, int]", constant: int = 0) -> None:
        self.terms, self.constant = terms, constant


class Variable(Expression):
    """One of a finite set of integers. A `Model` makes it."""

    __slots__ = ("index", "values")

    def __init__(self, index: int, values: tuple[int, ...]) -> None:
        self.index, self.values = index, values

    @property
    def variable(self) -> "Variable":
        return self

    @property
    def terms(self) -> "Mapping[Term, int]":
        return {self: 1}

    def value(self, values: Values) -> int:
        return values[self.index]

    def bounds(self) -> tuple[int, int]:
        return self.values[0], self.values[-1]

    def among(self, values: Iterable[int]) -> "Condition":
        """The condition that the variable has one of these values."""
        return Condition(self, frozenset(wholes(values, "among")).intersection(self.values))

    def __repr__(self) -> str:
        return f"x{self.index}"


class Condition(Expression, Constraint):  # type: ignore[misc]
    """A variable has one of some values. It is a constraint, counts as 0 or 1 in a sum, and `~` turns it round."""

    __slots__ = ("allowed", "variable")

    def __init__(self, variable: Variable, allowed: frozenset[int]) -> None:
        self.variable, self.allowed = variable, allowed

    @property
    def terms(self) -> "Mapping[Term, int]":
        return {self: 1}

    def holds(self, values: Values) -> bool:
        return values[self.variable.index] in self.allowed

    def value(self, values: Values) -> int:
        return int(self.holds(values))

    def bounds(self) -> tuple[int, int]:
        return 0, 1

    def __invert__(self) -> "Condition":
        return Condition(self.variable, frozenset(self.variable.values) - self.allowed)

    __bool__ = Constraint.__bool__

    def __repr__(self) -> str:
        return f"{self.variable!r}.among({sorted(self.allowed)})"


Term = Variable | Condition


class Comparison(Constraint):
    """An expression is equal to 0, or not, or at most 0."""

    __slots__ = ("expression", "relation")

    def __init__(self, expression: Expression, relation: str) -> None:
        self.expression, self.relation = within_limits(expression), relation

    def holds(self, values: Values) -> bool:
        return RELATIONS[self.relation](self.expression.value(values), 0)

    def variables(self) -> Iterator[Variable]:
        return self.expression.variables()

    def __repr__(self) -> str:
        return f"{Sum(self.expression.terms)!r} {self.relation} {-self.expression.constant}"


def sum_of(operands: Iterable[Operand]) -> Expression:
    """As `sum`, but its time grows only with the number of terms, and it is an expression even if there are none."""
    terms: dict[Term, int] = {}
    constant = 0
    for operand in map(as_expression, operands):
        _add_into(terms, 1, operand)
        constant += operand.constant
    return Sum(terms, constant)


def as_expression(operand: Any) -> Expression:
    if isinstance(operand, Expression):
        return operand
    if isinstance(operand, Constraint):
        operand._is_no_number()
    return Sum({}, whole(operand))


def within_limits(expression: Expression) -> Expression:
    if max(map(abs, expression.bounds())) > MAX_MAGNITUDE:
        raise InputError(f"{brief(expression)} can pass {MAX_MAGNITUDE:,}, which is the limit for a sum")
    return expression


def whole(number: Any) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise InputError(f"a model holds only whole numbers, not {brief(number)}") from None


def wholes(numbers: Any, taker: str) -> Iterator[int]:
    if not isinstance(numbers, Iterable):
        raise InputError(f"{taker} takes a list or a range of whole numbers, not {brief(numbers)}")
    return map(whole, numbers)


def brief(thing: object) -> str:
    text = repr(thing)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _combined(left: Expression, weight: int, right: Operand) -> Expression:
    terms, added = dict(left.terms), as_expression(right)
    _add_into(terms, weight, added)
    return Sum(terms, left.constant + weight * added.constant)


def _add_into(terms: dict[Term, int], factor: int, added: Expression) -> None:
    for term, weight in added.terms.items():
        terms[term] = terms.get(term, 0) + factor * weight
        if not terms[term]:
            del terms[term]


def _compared(expression: Expression, relation: str) -> Constraint:
    """What speaks of one variable alone is a condition."""
    if len(expression.terms) == 1:
        ((term, weight),) = expression.terms.items()
        holds, constant = RELATIONS[relation], expression.constant
        if isinstance(term, Variable):
            return Condition(term, frozenset(value for value in term.values if holds(weight * value + constant, 0)))
    return Comparison(expression, relation)
