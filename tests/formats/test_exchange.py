"""Models out to other solvers, and their answers back."""

import lzma
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf import text_format
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from support import SAMPLES, SOLUTION, UNIQUE, wanted_layouts

from gridproof import Diagonals, InputError, WrongAnswer, decode, encode, read_sudoku, solve
from gridproof.formats.dimacs import read_formula


@pytest.mark.parametrize("program", ["cadical", "minisat", "picosat"])
@pytest.mark.parametrize(
    ("instance", "code", "last"),
    [
        ("diagonals:5=16", 0, "16 diagonals, feasible"),
        ("diagonals:5=17", 1, "impossible"),
        (UNIQUE, 0, "solved"),
        (SOLUTION, 0, "solved"),
    ],
)
def test_through_a_dimacs_program(cli, tmp_path, program, instance, code, last):
    if not shutil.which(program):
        pytest.skip("not installed")
    model, answer = tmp_path / "model.cnf", tmp_path / "answer.txt"
    assert cli("encode", instance, "-o", model).code == 0
    ran = subprocess.run([program, model, *[answer] * (program == "minisat")], capture_output=True)
    if program != "minisat":
        answer.write_bytes(ran.stdout)
    decoded = cli("decode", model, answer)
    assert (decoded.code, decoded.lines[-1]) == (code, last)


def test_the_exported_formula_is_the_one_that_is_solved(tmp_path):
    board = Diagonals.empty(5, target=17)
    size, solved = encode(board, tmp_path / "model.cnf"), solve(board, backend="glucose4").statistics
    formula = read_formula(tmp_path / "model.cnf")
    assert size == (formula.variables, len(formula.clauses)) == (solved["variables"], solved["constraints"])


def test_through_a_maxsat_solver(tmp_path, write):
    encode(Diagonals.empty(5), model := tmp_path / "model.wcnf")
    with RC2(WCNF(from_file=str(model))) as solver:
        bits = "".join(str(int(literal > 0)) for literal in solver.compute())
    assert str(decode(model, write(f"o 2\ns OPTIMUM FOUND\nv {bits}\n"))) == "16 diagonals, optimal"
    assert decode(model, write(f"s SATISFIABLE\nv {bits}\n")).status == "feasible"


@pytest.mark.parametrize("suffix", [".pb", ".pbtxt"])
@pytest.mark.parametrize(
    ("puzzle", "encoding", "status"),
    [
        (Diagonals.empty(5), None, "optimal"),
        (read_sudoku(UNIQUE), "all-different", "solved"),
        (Diagonals.empty(3, target=7), None, "impossible"),
    ],
)
def test_through_cp_sat(tmp_path, write, suffix, puzzle, encoding, status):
    encode(puzzle, path := tmp_path / f"model{suffix}", encoding=encoding)
    text = (
        path.read_text()
        if suffix == ".pbtxt"
        else text_format.MessageToString(cp_model_pb2.CpModelProto.FromString(path.read_bytes()))
    )
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert model.proto.parse_text_format(text)
    solver.parameters.catch_sigint_signal = False
    solver.solve(model)
    assert decode(path, write(str(solver.response_proto))).status == status


def test_wrong_and_unclear_answers(write):
    model = SAMPLES / "model-v1.cnf"
    with pytest.raises(WrongAnswer, match="does not solve"):
        decode(model, write("s SATISFIABLE\nv 1 0\n"))
    assert [decode(model, write(f"{mark} UNKNOWN\n")).status for mark in "sc"] == ["unknown"] * 2
    for junk in ("", "Segmentation fault", "s SATISFIABLE\n", "s SATISFIABLE\nv 1 x 0\n", "SAT\n1 -1 0\n"):
        with pytest.raises(InputError):
            decode(model, write(junk))
    with pytest.raises(InputError, match="not written by gridproof"):
        decode(write("p cnf 1 0\n", "other.cnf"), write("s UNSATISFIABLE\n"))


@pytest.mark.parametrize("suffix", ["cnf", "wcnf", "pb", "pbtxt"])
def test_version_1_still_decodes(suffix):
    answer = SAMPLES / ("answer-v1.txt" if "cnf" in suffix else "response-v1.txt")
    assert decode(SAMPLES / f"model-v1.{suffix}", answer).solution.board == ("\\\\", "\\.")


@pytest.mark.parametrize("suffix", ["opb", "lp", "mps", "fzn", "smt2"])
def test_each_other_format_has_a_stored_sample(suffix):
    assert str(decode(SAMPLES / f"model-v1.{suffix}", SAMPLES / f"answer-v1-{suffix}.txt")) == "3 diagonals, optimal"


FZN, SMT = "x0 = 0;\nx1 = 1;\nobjective = 1;\n----------\n", "((x0 false)\n (x1 true))\n"


@pytest.mark.parametrize(
    ("suffix", "text", "said"),
    [
        ("fzn", f"% a comment\r\n{FZN}==========\n".replace(";\n", ";\r\n"), "optimal"),
        ("fzn", f"x0 = 0;\nx1 = 0;\nobjective = 0;\n----------\n{FZN}x0 = 1;\n", "feasible"),
        ("fzn", "=====UNKNOWN=====\n", "unknown"),
        ("fzn", "objective = 1;\n----------\n==========\n", "cut off"),
        ("fzn", "x0 = 0;\nx1 = 0;\nobjective = 1;\n----------\n==========\n", "gives the optimum 1"),
        ("fzn", f"{FZN}=====UNSATISFIABLE=====\n", "holds a solution"),
        ("fzn", "Error: syntax error\n", "no verdict"),
        ("smt2", f"sat\n(objectives\n (objective 1)\n)\n{SMT}", "optimal"),
        ("smt2", f"unsupported\nsat\nunsupported\n{SMT}", "feasible"),
        ("smt2", f"sat\n(objectives\n (objective (interval 1 2))\n)\n{SMT}", "feasible"),
        ("smt2", f"unknown\n{SMT}", "unknown"),
        ("smt2", "sat\n((x0 false)\n", "cut off"),
        ("smt2", '(error "unknown constant")\nunsat\n', "unknown constant"),
        ("smt2", "", "one verdict"),
    ],
)
def test_an_answer_claims_only_what_it_says(tmp_path, write, suffix, text, said):
    encode(Diagonals.empty(1), model := tmp_path / f"model.{suffix}")
    if said in ("optimal", "feasible", "unknown"):
        assert decode(model, write(text)).status == said
    else:
        with pytest.raises((InputError, WrongAnswer), match=said):
            decode(model, write(text))


def outside(*command, folder=None):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=folder).stdout


def clasp(model, answer):
    answer.write_text(outside("clasp", model))


def cbc(model, answer):
    outside("cbc", model, "solve", "solution", answer)


def glpk(model, answer, flag="--output"):
    outside("glpsol", "--lp" if model.suffix == ".lp" else "--freemps", model, flag, answer)


def glpk_raw(model, answer):
    glpk(model, answer, "--write")


def highs_table(model, answer):
    (options := answer.with_name("options")).write_text("write_solution_style=1\n")
    outside("highs", "--options_file", options, "--solution_file", answer, model, folder=model.parent)


def scip_log(model, answer):
    answer.write_text(outside("scip", "-f", model))


LINEAR = [(".opb", clasp), (".opb", scip_log), (".lp", scip_log), (".lp", highs_table)]
LINEAR += [(suffix, solver) for suffix in (".lp", ".mps") for solver in (cbc, glpk, glpk_raw)]
WITH_GIVENS = Diagonals(["/....", "..#..", ".....", "....\\"])


@pytest.mark.parametrize(("suffix", "solver"), [(".wcnf", clasp), *LINEAR])
@pytest.mark.parametrize("board", [Diagonals.empty(5), WITH_GIVENS, Diagonals(["/"]), Diagonals(["#"])], ids=repr)
def test_other_solvers_find_the_optimum(tmp_path, suffix, solver, board):
    encode(board, model := tmp_path / f"model{suffix}")
    solver(model, answer := tmp_path / "answer.txt")
    assert str(decode(model, answer)) == str(solve(board, backend="backtrack"))


@pytest.mark.parametrize(("suffix", "solver"), LINEAR)
@pytest.mark.parametrize(
    ("puzzle", "status"),
    [
        (read_sudoku(UNIQUE), "solved"),
        (read_sudoku(SOLUTION), "solved"),
        (Diagonals.empty(3, target=6), "feasible"),
        (Diagonals.empty(3, target=7), "impossible"),
    ],
)
def test_other_solvers_answer_yes_or_no(tmp_path, suffix, solver, puzzle, status):
    encode(puzzle, model := tmp_path / f"model{suffix}")
    solver(model, answer := tmp_path / "answer.txt")
    assert decode(model, answer).status == status


@pytest.mark.parametrize(("suffix", "solver"), [(".wcnf", clasp), *(each for each in LINEAR if scip_log not in each)])
def test_no_cut_off_answer_is_optimal_below_the_maximum(tmp_path, write, suffix, solver):
    encode(Diagonals.empty(3), model := tmp_path / f"model{suffix}")
    solver(model, answer := tmp_path / "answer.txt")
    whole, refused = answer.read_text(), 0
    lines = whole.splitlines(keepends=True)
    shortened = [whole[:end] for end in range(0, len(whole), 23)]
    thinned = ["".join([*lines[:at], *lines[at + 1 :]]) for at in range(len(lines))]
    for text in (*shortened, *thinned):
        try:
            result = decode(model, write(text))
        except (InputError, WrongAnswer):
            refused += 1
        else:
            assert result.status != "optimal" or result.diagonals == 6, text
    assert refused


@pytest.fixture
def maxsat(tmp_path):
    """A WCNF file for the 5x5 board, and the literals of a best model."""
    encode(Diagonals.empty(5), model := tmp_path / "model.wcnf")
    with RC2(WCNF(from_file=str(model))) as solver:
        return model, solver.compute()


def v_line(literals):
    return " ".join(map(str, ["v", *literals])) + "\n"


def test_an_optimum_needs_its_whole_model_and_its_cost(maxsat, write):
    model, literals = maxsat
    for cut in (v_line(literals[:20]), v_line(literals[:-1]), "v " + "0" * 60):
        with pytest.raises(InputError, match="cut off"):
            decode(model, write(f"s OPTIMUM FOUND\no 2\n{cut}"))
    with pytest.raises(WrongAnswer, match="gives the cost 1, but its model costs 2"):
        decode(model, write(f"s OPTIMUM FOUND\no 1\n{v_line(literals)}"))
    with pytest.raises(WrongAnswer, match="hard clause"):
        decode(model, write(f"s OPTIMUM FOUND\n{v_line(-abs(each) for each in literals)}"))


def test_a_layout_without_a_verdict_is_kept(maxsat, write):
    model, literals = maxsat
    assert str(decode(model, write(f"s UNKNOWN\no 2\n{v_line(literals)}"))) == "16 diagonals, feasible"


def test_the_last_of_several_models_counts(maxsat, write):
    model, literals = maxsat
    for end in ([], [0]):
        first, last = v_line([*(-abs(each) for each in literals), *end]), v_line([*literals, *end])
        assert decode(model, write(f"{first}o 18\n{last}o 2\ns OPTIMUM FOUND\n")).diagonals == 16


def test_one_literal_a_line_is_no_row_of_bits(tmp_path, write):
    encode(Diagonals.empty(5, target=1), model := tmp_path / "one.cnf")
    apart, together = (decode(model, write(f"s SATISFIABLE\n{text}")) for text in ("v 10\nv 0\n", "v 10 0\n"))
    assert apart.solution.board[0] == together.solution.board[0] == "..../"


def test_a_cp_sat_optimum_needs_its_solution_and_its_value(tmp_path, write):
    encode(Diagonals.empty(2), model := tmp_path / "model.pbtxt")
    with pytest.raises(InputError, match="holds 0 values"):
        decode(model, write("status: OPTIMAL"))
    with pytest.raises(WrongAnswer, match="gives the optimum 3, but its layout has 1 diagonal"):
        decode(model, write("status: OPTIMAL solution: [1, 0, 0, 0, 0, 0, 0, 0] objective_value: 3"))
    within_gap = "status: OPTIMAL solution: [1, 0, 0, 0, 0, 0, 0, 0] objective_value: 1 best_objective_bound: 3"
    assert decode(model, write(within_gap)).status == "feasible"


HIGHS_ROW = "Columns\n        0                   0            1            1               Integer     x1\n"
SCIP_LOG = "feasible solution found by trivial heuristic, objective value 0.000000e+00\nSCIP Status        : "


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("solution status: optimal solution found\nobjective value: 1\nx1   1 \t(obj:1)\n", "1 diagonal, optimal"),
        ("solution status: time limit reached\nobjective value: 1\nx1   1 \t(obj:1)\n", "1 diagonal, feasible"),
        ("solution status: time limit reached\nno solution available\n", "unknown"),
        ("Model status\nOptimal\n\n# Primal solution values\nFeasible\nObjective 1\nx1 1\n", "1 diagonal, optimal"),
        ("# Solution for model obj\n# Objective value = 1\nx1 1\nx2 0\n", "1 diagonal, feasible"),
        ("Optimal (within gap tolerance) - objective value 1\n  0 x1  1  1\n", "1 diagonal, feasible"),
        ("Stopped on time (no integer solution - continuous used) - objective value 1\n  0 x1  0.5  1\n", "unknown"),
        (f"{HIGHS_ROW}Model status: Optimal\n\nObjective value: 1\n", "1 diagonal, optimal"),
        (f"{HIGHS_ROW}Model status: Time limit reached\n\nObjective value: 1\n", "1 diagonal, feasible"),
        ("Model status: Time limit reached\n\nObjective value: -inf\n", "unknown"),
        (f"{SCIP_LOG}problem is solved [optimal solution found]\nobjective value: 1\nx1 1\n", "1 diagonal, optimal"),
        (f"{SCIP_LOG}solving was interrupted [gap limit reached]\nobjective value: 1\nx1 1\n", "1 diagonal, feasible"),
    ],
)
def test_a_solution_file_claims_only_what_it_says(tmp_path, write, text, said):
    encode(Diagonals.empty(1), model := tmp_path / "model.lp")
    assert str(decode(model, write(text))) == said
    with pytest.raises(InputError, match="no integer"):
        decode(model, write("Optimal - objective value 1\n  0 x1  0.5  1\n  1 x2  0.5  1\n"))


def test_an_opb_file_keeps_to_the_grammar_and_takes_a_solution_file(tmp_path, write):
    encode(Diagonals.empty(1), model := tmp_path / "model.opb")
    statements = [line for line in model.read_text().splitlines() if line[0] != "*"]
    assert all(line.endswith(" ;") for line in statements) and statements[0].startswith("min: ")
    answer = write("solution status: optimal solution found\nobjective value: -1\nx2   1 \t(obj:-1)\n")
    assert str(decode(model, answer)) == "1 diagonal, optimal"


def test_a_result_file_without_a_verdict(tmp_path, write):
    """As Glucose 4.2.1 writes it. When it gives up, it leaves the file empty."""
    encode(board := Diagonals.empty(1, target=1), model := tmp_path / "model.cnf")
    assert decode(model, write("-1 2 0\n")).solution.board == ("/",)
    for printed, written, status in (("s SATISFIABLE\nSAT", "-1 2 0", "feasible"), ("s INDETERMINATE", "", "unknown")):
        script = write(f"import sys; print({printed!r}); open(sys.argv[2], 'w').write({written!r})", "solver.py")
        assert solve(board, backend=f"exec:{sys.executable} {script} {{input}} {{output}}").status == status


def test_a_model_counter_is_told_which_variables_to_count(tmp_path):
    encode(Diagonals.empty(3, target=4), model := tmp_path / "model.cnf")
    assert solve(read_formula(model), count=True).count == len(wanted_layouts(Diagonals.empty(3, target=4))) == 362


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"encoding"', '"wrap":true,"encoding"', "unknown key 'wrap'"),
        ('"target"', '"wrap":true,"target"', "unknown key 'wrap'"),
        ('"version":1', '"version":true', "no version"),
        ('"version":1', '"version":3', "needs a newer gridproof"),
        ("[1,0,1]", "[1.0,0,1]", "damaged"),
        ("[1,0,1]", "[2,0,1]", "damaged"),
        ("[1,0,1]", "[1,4,1]", "damaged"),
    ],
)
def test_a_legend_holds_nothing_unknown(write, old, new, complaint):
    edited = write((SAMPLES / "model-v1.cnf").read_text().replace(old, new), "model.cnf")
    with pytest.raises(InputError, match=complaint):
        decode(edited, SAMPLES / "answer-v1.txt")


def test_both_wcnf_formats_say_the_same(tmp_path):
    encode(Diagonals.empty(3), old := tmp_path / "old.wcnf")
    encode(Diagonals.empty(3), new := tmp_path / "new.wcnf.xz", format="wcnf2022")
    text = lzma.decompress(new.read_bytes()).decode()
    assert "p wcnf" in old.read_text() and "p wcnf" not in text and "\nh " in text
    assert read_formula(old) == read_formula(new)
    assert WCNF(from_string=text).hard == WCNF(from_file=str(old)).hard


def test_a_family_goes_to_a_folder(cli, tmp_path):
    ran = cli("encode", "diagonals:2..3", "diagonals:2", "-o", tmp_path / "models", "--format", "lp", "--json")
    names = ["diagonals-2.lp", "diagonals-3.lp", "diagonals-2-2.lp"]
    assert [Path(each["file"]).name for each in ran.objects] == names
    assert sorted(path.name for path in (tmp_path / "models").iterdir()) == sorted(names)
    assert "give a folder and --format" in cli("encode", "diagonals:2..3", "-o", tmp_path / "m.lp").err
    assert "ends in .opb" in cli("encode", "diagonals:2", "-o", tmp_path / "m.lp", "--format", "opb").err
    assert "diagonals:2: a .cnf file needs" in cli("encode", "diagonals:2", "-o", tmp_path, "--format", "cnf").err
