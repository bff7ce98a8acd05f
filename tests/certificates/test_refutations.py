"""The way from DRAT to hints, and the trusted checker of those hints, against definitions written out slowly."""

import random
from itertools import combinations

import numpy as np
import pytest
from pysat.solvers import Solver
from tampering import lrat_refutes

from gridproof import Diagonals, Status
from gridproof.certificates import drat
from gridproof.certificates.check import lrat, running
from gridproof.certificates.check.claim import Claim, Proof, Refused
from gridproof.certificates.check.formula_v1 import counterexample
from gridproof.certificates.check.lrat import Lists, Refutation
from gridproof.certificates.steps import drat_lines, lrat_lines, read_steps
from gridproof.errors import KernelError
from gridproof.formats.dimacs import cnf_lines
from gridproof.kernels.kernel import Kernel
from gridproof.models.cnf import Cnf

ALL_FOUR = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


@pytest.fixture(params=["compiled", "plain"])
def each_way(request, monkeypatch):
    monkeypatch.setattr(running, "compiling", request.param == "compiled")
    yield request.param
    assert running.compiling == (request.param == "compiled"), "a kernel does not compile"


def refutes(clauses, proof):
    try:
        drat.check(Cnf(clauses=clauses), proof.encode())
    except Refused:
        return False
    return True


def satisfiable(clauses):
    with Solver(bootstrap_with=clauses) as solver:
        return solver.solve()


def solver_proof(clauses, name):
    with Solver(name=name, bootstrap_with=clauses, with_proof=True) as solver:
        assert not solver.solve()
        return solver.get_proof()


def conflicts(clauses, true):
    """Unit propagation, which adds to `true`."""
    while not any(-literal in true for literal in true):
        rests = [
            {literal for literal in clause if -literal not in true} for clause in clauses if true.isdisjoint(clause)
        ]
        if set() in rests:
            break
        if not (units := [rest for rest in rests if len(rest) == 1]):
            return False
        true.update(*units)
    return True


def refutes_slowly(clauses, steps):
    clauses, fixed = [sorted(clause) for clause in clauses], set()
    for deletion, lemma in steps:
        if conflicts(clauses, fixed):
            return True
        if deletion:
            if sorted(lemma) in clauses:
                clauses.remove(sorted(lemma))
            continue
        denied = fixed | {-literal for literal in lemma}
        partners = [clause for clause in (*clauses, *([literal] for literal in fixed)) if lemma and -lemma[0] in clause]
        resolvents = (denied | {-literal for literal in clause if literal != -lemma[0]} for clause in partners)
        if not conflicts(clauses, set(denied)) and not (lemma and all(conflicts(clauses, each) for each in resolvents)):
            return False
        clauses.append(sorted(lemma))
    return conflicts(clauses, fixed)


def random_proofs(number):
    draw = random.Random(0)

    def clause(length, variables):
        return [draw.choice((-1, 1)) * draw.randint(1, variables) for _ in range(length)]

    for _ in range(number):
        clauses = [clause(draw.choice((2, 3, 3, 3, 4)), 5) for _ in range(draw.randint(8, 22))]
        steps = [
            (True, draw.choice(clauses)[::-1]) if draw.random() < 0.3 else (False, clause(draw.randint(1, 3), 6))
            for _ in range(8)
        ]
        yield clauses, steps, "".join(f"{'d ' * deletion}{' '.join(map(str, lemma))} 0\n" for deletion, lemma in steps)


def test_a_proof_that_meets_the_definition_is_accepted_and_stays_good_when_trimmed(each_way):
    """A lemma that the conflict does not need may be wrong, so a few more pass than meet it."""
    verdicts, with_resolvents = [], 0
    for clauses, steps, text in random_proofs(600 if each_way == "compiled" else 400):
        verdicts.append(refutes(clauses, text))
        assert verdicts[-1] or not refutes_slowly(clauses, steps), (clauses, text)
        if verdicts[-1]:
            formula = lrat.packed(clauses)
            proof = drat.with_hints(formula, text.encode())
            with_resolvents += (proof.hints.items < 0).any()
            assert not satisfiable(clauses)
            assert refutes(clauses, "".join(drat_lines(formula, proof)))
            assert lrat_refutes(clauses, "".join(lrat_lines(formula, proof)))
    assert len(verdicts) / 10 < sum(verdicts) < len(verdicts) * 0.9
    assert with_resolvents


def holds(clauses, lemmas, hints, last_use=None):
    """Whether the trusted checker accepts. The hints count from 0, and by default nothing is deleted."""
    last_use = np.array(last_use or [99] * (len(clauses) + len(lemmas)), np.int32)
    numbers = Lists(np.array([hint for own in hints for hint in own], np.int32), np.cumsum([0, *map(len, hints)]))
    try:
        lrat.check(lrat.packed(clauses), Refutation(lrat.packed(lemmas), numbers, last_use))
    except Refused:
        return False
    return True


def test_what_the_checker_asks_of_hints(each_way):
    assert holds(ALL_FOUR, [[1], []], [[0, 1], [4, 2, 3]])
    assert holds(ALL_FOUR, [[1], []], [[0, 1], [4, 2, 3]], [4, 4, 5, 5, 5, -1])
    assert holds([[1, 1], [-1]], [[]], [[0, 1]])
    assert not holds(ALL_FOUR, [[1], []], [[0, 1], [4, 2, 3]], [4, 3, 5, 5, 5, -1]), "a deleted clause"
    assert not holds(ALL_FOUR, [[1]], [[0, 1]]), "no empty lemma"
    assert not holds(ALL_FOUR, [[]], [[]]), "no hints"
    assert not holds(ALL_FOUR, [[]], [[4]]), "a lemma that is its own reason"
    assert not holds(ALL_FOUR, [[1], []], [[5], [4, 2, 3]]), "a later lemma"
    assert not holds(ALL_FOUR, [[1], []], [[0, -1], [4, 2, 3]]), "a hint that counts from the end"
    assert not holds(ALL_FOUR, [[1], []], [[0], [4, 2, 3]]), "no conflict"
    assert not holds(ALL_FOUR, [[]], [[0, 1, 2, 3]]), "a hint that forces nothing"
    assert not holds(ALL_FOUR, [[1], []], [[0, 1], [2, 3]]), "what was false for an earlier lemma"
    assert not holds([[1]], [[0], []], [[], [1]]), "0 is a variable like any other"
    assert not holds([[1]], [[0, -1], []], [[], [1, 0]]), "and so it keeps a clause from forcing another"
    assert not holds(ALL_FOUR, [[1], []], [[0, 1]]), "hints that run out"
    assert not holds(ALL_FOUR, [[1], []], [[0, 1], [4, 2, 3]], [9]), "deletions that run out"


def test_what_the_checker_asks_of_resolvents(each_way):
    """The lemma 3 has the partners 4 and 5, of which the first resolves to 1 and the second to 2."""
    clauses, lemmas, end = [*ALL_FOUR, [-3, 1], [-3, 2]], [[3], []], [6, 4, 5, 3]
    assert holds(clauses, lemmas, [[~4, 0, 1, ~5, 0, 2], end])
    for hints in (
        [],
        [~4, 0, 1],
        [~5, 0, 2],
        [~4, 0, 1, ~5],
        [~4, 0, ~5, 0, 2],
        [~4, 0, 1, ~3, 0, 2],
        [~4, 0, 1, ~5, 2],
    ):
        assert not holds(clauses, lemmas, [hints, end]), hints
    assert holds(clauses, lemmas, [[~4, 0, 1], [6, 4, 2, 3]], [9, 9, 9, 9, 9, 5, 9, 9])
    assert not holds(clauses, lemmas, [[~4, 0, 1], [6, 4, 2, 3]], [9, 9, 9, 9, 9, 6, 9, 9])
    assert holds([*ALL_FOUR, [-3, -4]], [[3, 4], [1], []], [[~4], [0, 1], [6, 2, 3]]), "a resolvent that is always true"
    assert not holds([[-1]], [[1], []], [[~0], [0, 1]]), "the pivot does not make it so"


def test_no_random_hints_refute_a_satisfiable_formula(each_way):
    draw = random.Random(0)
    for _ in range(500):
        lemmas = [*([draw.choice((1, 2, 3, -1, -2, -3)) for _ in range(draw.randint(1, 2))] for _ in "ab"), []]
        hints = [[draw.randint(-4, 5) for _ in range(draw.randrange(4))] for _ in lemmas]
        assert not holds(ALL_FOUR[:3], lemmas, hints)


def test_it_turns_to_plain_python_where_nothing_can_be_compiled(monkeypatch):
    def fail(*arguments):
        raise KernelError("no compiler")

    monkeypatch.setattr(running, "compiling", True)
    monkeypatch.setattr(Kernel, "__call__", fail)
    assert (refutes(ALL_FOUR, "1 0\n"), refutes(ALL_FOUR, "a\2\0"), refutes(ALL_FOUR, "0\n")) == (True, True, False)


@pytest.mark.parametrize("solver", ["cadical195", "glucose4", "lingeling"])
def test_the_proofs_of_real_solvers_are_trimmed(solver, monkeypatch):
    """Seven pigeons have six holes. With little room for hints, the search for them starts again with more."""
    monkeypatch.setattr(drat, "_ROOM_PER_LITERAL", 0)
    pigeons = [[6 * pigeon + hole for hole in range(1, 7)] for pigeon in range(7)]
    clauses = pigeons + [[-a, -b] for hole in zip(*pigeons) for a, b in combinations(hole, 2)]
    lines, formula = solver_proof(clauses, solver), lrat.packed(clauses)
    lrat.check(formula, proof := drat.with_hints(formula, "\n".join(["99 0", *lines]).encode()))
    trimmed = list(drat_lines(formula, proof))
    assert "99 0\n" not in trimmed
    assert refutes(clauses, "".join(trimmed))
    assert not refutes(clauses[1:], "".join(trimmed))


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        ("1 0\n0\n", True),
        ("1 0", True),
        ("\r\n 1\t0\r\n", True),
        ("3 0\n1 -3 0\n", True),
        ("", False),
        ("0\n", False),
        ("d 1 2 0\n1 0\n0\n", False),
        ("1 2 0\nd 2 1 0\n1 0\n", True),
        ("1 2 0\nd 2 1 0\nd 1 2 0\n1 0\n", False),
        ("10000000 0\n1 0\n", True),
        ("9 90 0 1 0", True),
    ]
    + [
        (f"{junk}\n1 0\n", False)
        for junk in (
            "x",
            "!",
            "/",
            ":",
            "--3 0",
            "- 3 0",
            "-0",
            "3-4 0",
            "3 d 0",
            "3d 0",
            "-d3 0",
            "10000001 0",
            "9" * 30 + " 0",
        )
    ]
    + [("1 0 2", False)],
)
def test_drat_text(proof, verdict):
    assert refutes(ALL_FOUR, proof) == verdict


def test_a_proof_that_stops_early_is_told_from_a_wrong_one():
    for proof, reason in ((b"", "ends before"), (b"0", "step 1 of the proof does not follow")):
        with pytest.raises(Refused, match=reason):
            drat.check(Cnf(clauses=ALL_FOUR), proof)


def test_the_densest_text_fits_the_parser():
    assert len(read_steps(b"0 0 0 0").deletions) == len(read_steps(b"a\0" * 4).deletions) == 4


def test_random_bytes_never_refute_a_satisfiable_formula():
    draw = random.Random(0)
    assert not any(
        refutes(ALL_FOUR[:3], "".join(draw.choices("0123 \n-d\0", k=draw.randrange(40)))) for _ in range(1000)
    )


def test_what_dratify_accepts_is_accepted_and_it_accepts_what_is_kept():
    dratify = pytest.importorskip("dratify")
    cnf = counterexample(Claim(Diagonals.empty(5), Status.OPTIMAL, (), 16, Proof.DRAT))
    lines = [line for line in solver_proof(cnf.clauses, "glucose4") if not line.startswith("d")]
    theirs, ours = dratify.parse_dimacs("".join(cnf_lines(cnf))), lrat.packed(cnf.clauses)
    verdicts = []
    for proof in (lines, ["0"], [*lines[: len(lines) // 2], "0"], *(lines[:at] + lines[at + 1 :] for at in range(9))):
        verdicts.append(refutes(cnf.clauses, text := "\n".join(proof) + "\n"))
        kept = "".join(drat_lines(ours, drat.with_hints(ours, text.encode()))) if verdicts[-1] else text
        assert dratify.check_proof(theirs, kept).ok == verdicts[-1]
    assert verdicts[:3] == [True, False, False]
