"""Reading CNF and WCNF files, and solving what they say."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridproof import InputError, solve
from gridproof.formats.dimacs import read_formula
from gridproof.puzzles.formula import Formula, Soft

WEIGHTED = Formula(3, ((1, 2), (-1, -2)), soft=(Soft(4, (1,)), Soft(3, (2, -3))))


@pytest.mark.parametrize(
    "text",
    [
        "c old\np wcnf 3 4 8\n8 1 2 0\n9 -1 -2 0\n4 1 0\n3 2 -3 0\n",
        "c 2022\nh 1 2 0\r\nh -1 -2 0\n\n4 1 0\n0 3 0\n3 2\n-3 0",
    ],
)
def test_both_wcnf_formats(write, text):
    assert read_formula(write(text, "f.wcnf")) == WEIGHTED


def test_without_a_top_weight_every_clause_is_soft(write):
    assert read_formula(write("p wcnf 1 1\n7 1 0\n", "f.wcnf")) == Formula(1, (), soft=(Soft(7, (1,)),))


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("f.cnf", "1 2 0\n", "line 1: expected the header"),
        ("f.cnf", "p cnf 1 1\n2 0\n", "line 2: literal 2, but the header declares 1"),
        ("f.cnf", "p cnf 1 2\n1 0\n", "1 clauses, but the header declares 2"),
        ("f.cnf", "p cnf 1 1\nh 1 0\n", "line 2: 'h' is not a literal"),
        ("f.wcnf", "h 1 0\n-3 1 0\n", "line 2: the weight -3 is negative"),
        ("f.wcnf", "h 1 0\n1.5 1 0\n", "line 2: '1.5' is not a literal"),
        ("f.wcnf", "h 1 0\n3\n", "does not end with 0"),
        ("f.wcnf", "h 99999999999 0\n", "the limit is"),
        ("f.wcnf", "c nothing\n", "no clauses"),
        ("f.cnf", "p cnf 1 0\nc p show 2 0\n", "2 is to be counted, but is no variable"),
    ],
)
def test_a_malformed_formula_is_refused_by_line(write, name, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_formula(write(text, name))


clauses = st.lists(st.sampled_from([-3, -2, -1, 1, 2, 3]), max_size=3).map(tuple)


@pytest.mark.parametrize("backend", ["cadical195", "rc2", "cpsat", "scip"])
@settings(max_examples=15)
@given(st.lists(clauses.filter(bool), max_size=3), st.lists(st.builds(Soft, st.integers(1, 5), clauses), min_size=1))
def test_the_best_score_is_that_of_brute_force(backend, hard, soft):
    def holds(clause, values):
        return any(values[abs(literal) - 1] == (literal > 0) for literal in clause)

    models = [values for values in product((0, 1), repeat=3) if all(holds(clause, values) for clause in hard)]
    scores = [sum(weight for weight, clause in soft if holds(clause, values)) for values in models]
    result = solve(Formula(3, tuple(hard), soft=tuple(soft)), backend=backend)
    assert (result.status, result.objective) == (("optimal", max(scores)) if scores else ("impossible", None))


def test_large_weights_need_a_backend_that_takes_them():
    heavy = Formula(1, (), soft=(Soft(10**15, (1,)), Soft(10**15 + 1, (-1,))))
    assert solve(heavy, backend="rc2").to_json()["cost"] == 10**15
    with pytest.raises(InputError, match="weights are too large"):
        solve(heavy, backend="cadical195")


@pytest.mark.parametrize("backend", ["cadical195", "kissat404", "rc2", "cpsat", "scip"])
@pytest.mark.parametrize(
    ("comments", "count"),
    [("c p show 1 2 0", 3), ("c ind 1 0\r\nc ind 2 0", 3), ("c p show 0", 1), ("c independent of 2", 10)],
)
def test_only_the_shown_variables_are_counted(write, backend, comments, count):
    formula = read_formula(write(f"p cnf 4 2\n{comments}\n1 2 0\n-1 3 4 0\n", "f.cnf"))
    assert solve(formula, count=True, backend=backend).count == count
