"""Other solvers, of every format, against brute force: run by `exec:` or `cpmpy:`, and by hand through files."""

import shlex
import subprocess
import sys

import pytest
from programs import OUTSIDE, if_installed, outside
from random_models import random_case
from support import cut_short

import gridproof as gp
from gridproof.contracts import Encoder
from gridproof.modelling import Model
from gridproof.models.cp import Cp


@pytest.mark.parametrize(
    ("backend", "encoding", "cases"),
    [
        outside("clasp-wcnf", "model", 10),
        outside("clasp-opb", "model-linear", 15),
        outside("clasp-opb", "model", 5),
        outside("cbc-lp", "model-linear", 10),
        outside("glpk-mps", "model-linear", 10),
        outside("gecode", "model-cp", 40),
        outside("gecode", "model-linear", 5),
        outside("z3", "model-cp", 25),
        outside("z3", "model-linear", 5),
        outside("cvc5", "model-cp", 10),
        outside("cpmpy", "model-cp", 30),
    ],
)
def test_random_models(backend, encoding, cases):
    few = (case for seed in range(10**4) if len((case := random_case(f"{backend} {seed}")).solutions) <= 6)
    for number, case in zip(range(cases), few):
        result = gp.solve(case.model, every=True, backend=backend, encoding=encoding)
        listed = result.complete, case.read(result), result.count, result.objective
        assert listed == (True, case.solutions, len(case.solutions), case.optimum), number


@pytest.mark.parametrize(
    ("backend", "suffix"),
    [
        *(outside("cadical", "cnf"), outside("clasp-wcnf", "wcnf"), outside("clasp-opb", "opb")),
        *(outside("cbc-lp", "lp"), outside("glpk-mps", "mps"), outside("gecode", "fzn"), outside("z3", "smt2")),
    ],
)
def test_random_models_through_files(tmp_path, backend, suffix):
    model, answer = tmp_path / f"model.{suffix}", tmp_path / "answer.txt"
    words = shlex.split(backend.removeprefix("exec:") + (" {cnf}" if suffix == "cnf" else ""))
    command = [answer if word == "{output}" else model if word[0] == "{" else word for word in words]
    for seed in range(12):
        case = random_case(f"{suffix} {seed}", objective={"cnf": False, "wcnf": True}.get(suffix))
        gp.encode(case.model, model)
        printed = subprocess.run(command, capture_output=True).stdout
        if answer not in command:
            answer.write_bytes(printed)
        result = gp.decode(model, answer)
        status = "impossible" if not case.solutions else "solved" if case.optimum is None else "optimal"
        assert (result.status, result.objective) == (status, case.optimum), seed
        assert not case.solutions or tuple(result.to_json()["solution"]) in case.solutions, seed


@pytest.mark.parametrize("encoding", ["classes", "heights"])
@pytest.mark.parametrize("backend", [outside(name) for name in ("clasp-opb", "cbc-lp", "gecode", "z3")])
def test_tuned_encodings_reach_every_family(backend, encoding):
    assert str(gp.solve(gp.Diagonals.empty(3, 5), backend=backend, encoding=encoding)) == "10 diagonals, optimal"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("backend", [outside(name) for name in ("clasp-opb", "gecode", "z3", "cpmpy")])
def test_the_best_layout_is_kept_at_the_limit(backend):
    board = gp.Diagonals.empty(21 if "cpmpy" in backend else 15)
    result = cut_short(lambda timeout: gp.solve(board, backend=backend, timeout=timeout), lambda each: each.found)
    assert (result.status, result.stopped) == ("feasible", "timeout")


@pytest.mark.parametrize(
    ("placeholder", "printed", "complaint"),
    [
        ("fzn", "x0 = 1;\nx1 = 1;\nobjective = 2;\n----------\n==========", "two values"),
        ("fzn", "x0 = 1;\nx1 = 0;\nobjective = 0;\n----------\n==========", "at most 0, but a layout has 1"),
        ("smt2", "unsat", "there is no layout"),
        ("smt2", "sat\n((x0 false) (x1 false))", "asked for at least 1, it gave 0"),
    ],
)
def test_a_wrong_answer_is_caught_in_any_format(write, placeholder, printed, complaint):
    backend = f"exec:{sys.executable} {write(f'print({printed!r})', 'solver.py')} {{{placeholder}}}"
    with pytest.raises(gp.WrongAnswer, match=complaint):
        gp.solve(gp.Diagonals.empty(1), backend=backend)


@pytest.mark.parametrize(
    ("backend", "complaint"),
    [
        ("exec:solver {lp} {mps}", "names lp and mps"),
        ("exec:solver {pb}", "cannot run a solver on {pb}"),
        pytest.param("cpmpy:", "needs the name", marks=if_installed("cpmpy:")),
        pytest.param("cpmpy:nothing", "unknown solver of CPMpy's 'nothing'", marks=if_installed("cpmpy:")),
    ],
)
def test_a_solver_that_cannot_be_meant_is_refused(backend, complaint):
    with pytest.raises(gp.InputError, match=complaint):
        gp.solve(gp.Diagonals.empty(2), backend=backend)


@if_installed("cpmpy:")
def test_a_solver_with_no_objective_finds_a_maximum():
    assert str(gp.solve(gp.Diagonals.empty(3), backend="cpmpy:pysat")) == "6 diagonals, optimal"


def test_a_whole_pseudo_boolean_model_needs_no_stated_cost(write):
    script = write("print('s OPTIMUM FOUND\\nv x1 -x2 x3 -x4 x5 -x6 -x7 -x8 x9')", "solver.py")
    assert (
        str(gp.solve(gp.Diagonals.empty(2), backend=f"exec:{sys.executable} {script} {{opb}}"))
        == "3 diagonals, optimal"
    )


def test_only_its_own_backend_loads_cpmpy():
    script = "import sys, gridproof as gp; gp.solve(gp.Diagonals.empty(2)); assert 'cpmpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@if_installed(OUTSIDE["clasp-opb"])
def test_a_comparison_states_a_models_objective_as_it_was_written(tmp_path, write):
    model = Model()
    model.minimise(2 * model.variable(range(-3, 4)) + 1)
    (run,) = gp.compare([model], backends=[OUTSIDE["clasp-opb"]], out=tmp_path / "out").runs
    assert (run["status"], run["objective"], run["lower_bound"], run["upper_bound"]) == ("optimal", -5, -5, None)
    for objective, conflicts in ((-5, []), (-7, ["is optimal with value -7"]), (-3, ["a solution of value -5"])):
        expected = write(f'instance,status,objective\n"{run["instance"]}",optimal,{objective}', "e.csv")
        found = gp.load_comparison(tmp_path / "out", expected=expected).conflicts
        assert len(found) == len(conflicts) and all(map(str.__contains__, found, conflicts))


@if_installed(OUTSIDE["clasp-opb"])
def test_a_model_that_a_format_cannot_hold_costs_a_comparison_one_run():
    grid = gp.Sudoku.empty("2x2")
    comparison = gp.compare([grid], backends=[OUTSIDE["clasp-opb"]], encodings=[Wide(), "boolean"], first=True)
    assert sorted(run["status"] for run in comparison.runs) == ["refused", "solved"]
    assert "holds only 0/1 variables" in str(comparison)


class Wide(Encoder):
    name, kind, needs = "wide", "sudoku", frozenset({"linear"})

    def encode(self, puzzle, variant):
        return Cp(bounds=[(1, 4)], primary={0: (0, None)})
