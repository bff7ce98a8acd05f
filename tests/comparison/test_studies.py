"""Configurations, instances, experiments that grow, and claims that are checked."""

import json
import lzma
import shutil
import sys

import pytest
from faulty import FalseUnsat, Segfaults, TooStrict
from support import KILLER, SAMPLES, cut_short

import gridproof as gp
from gridproof.engine.catalog import find_backend

SAT, UNSAT = "p cnf 3 3\n1 2 0\n-1 3 0\n2 3 0\n", "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n"
WCNF = "h 1 2 0\n3 -1 0\n5 -2 0\n"


def keys(comparison):
    return sorted((run["instance"], run["backend"], run["seed"]) for run in comparison.runs)


def scores(comparison):
    return {score.column: score for _, _, ranked in comparison.rankings() for score in ranked[1:]}


def test_configurations_on_the_command_line_and_in_toml(cli, write, tmp_path):
    table = '{ label = "lp2", name = "cpsat", parameters = { linearization_level = 2 } }'
    config = write(f'instances = ["diagonals:3"]\nbackends = [{table}, "cpsat"]', "suite.toml")
    written = ["diagonals:3", "--backend", "lp2=cpsat[linearization_level=2]", "--backend", "cpsat"]
    for number, arguments in enumerate((written, ["--config", config])):
        runs = cli("compare", *arguments, "--out", tmp_path / str(number), "--json").objects
        assert {run["backend"]: run["parameters"] for run in runs} == {"lp2": {"linearization_level": 2}, "cpsat": {}}
    for backends, message in ((["a=cpsat", "a=scip"], "both called a"), (["cpsat[num_wokers=2]"], "num_workers")):
        with pytest.raises(gp.InputError, match=message):
            gp.compare(["diagonals:3"], backends=backends, out=tmp_path / "never")
    assert not (tmp_path / "never").exists()


def test_a_folder_of_benchmark_files(tmp_path, write):
    (
        write(lzma.compress(UNSAT.encode(), lzma.FORMAT_ALONE), "no.cnf.lzma"),
        write(SAT, "note-1.cnf"),
        write(WCNF, "best.wcnf"),
    )
    write(gp.to_link(KILLER), "killer.txt"), write("Notes", "README.md")
    for _ in range(2):
        with pytest.warns(UserWarning, match="README.md is left out"):
            runs = gp.compare([tmp_path], backends=["cadical195"], out=tmp_path / "out").runs
    assert sorted(run["status"] for run in runs) == ["impossible", "optimal", "solved", "unique"]
    assert {run["family"] for run in runs} == {str(tmp_path)}


def test_a_formula_runs_as_written_unless_a_seed_is_given(write, tmp_path):
    copier = write(
        f"import shutil, sys\nshutil.copy(sys.argv[1], {str(tmp_path / 'seen')!r})\nprint('s UNKNOWN')", "copy.py"
    )
    for seed in (0, 1):
        gp.compare([write(SAT, "f.cnf")], backends=[f"exec:{sys.executable} {copier}"], seeds=[seed])
        assert ((tmp_path / "seen").read_text() == SAT) == (seed == 0)


def test_a_seeded_family(cli, tmp_path):
    small, large = (
        gp.compare([f"sudoku:2x3,blank=0.5..0.75/0.25,n={n}"], backends=["bitmask"], first=True) for n in (2, 3)
    )
    assert small.instances.items() <= large.instances.items()
    assert {run["status"] for run in large.runs} == {"solved"}
    assert [title for title, _, _ in large.rankings()] == ["sudoku:2x3,blank=0.5", "sudoku:2x3,blank=0.75"]
    assert (
        "".join(map(str, large.instances["sudoku:2x3,blank=0.5:1"]["stored"]["cells"]))
        == "005210400030240000006403052306600152"
    )
    assert cli("encode", "sudoku:2x3,blank=0.5,n=3", "-o", tmp_path, "--format", "opb").code == 0
    assert len(list(tmp_path.glob("*.opb"))) == 3
    for written in ("sudoku:3x3", "sudoku:3x3,blank=2", "sudoku:3x3,blank=0.5,m=2", "sudoku:9,blank=0.5"):
        assert cli("encode", written, "-o", tmp_path / "a.cnf").err.startswith(f"gridproof: {written}: ")


def test_extending_runs_only_what_is_missing(write, tmp_path):
    out, formula = tmp_path / "out", write(SAT, "f.cnf")
    gp.compare(["diagonals:3", formula], backends=["a=glucose4"], timeout=50, out=out)
    before = (out / "runs.jsonl").read_text()
    assert len(gp.compare(backends=["cadical195"], out=out, extend=True).runs) == 4
    assert len(gp.compare(["diagonals:4"], out=out, extend=True).runs) == 6
    whole = gp.compare(seeds=[1], out=out, extend=True)
    assert (len(set(keys(whole))), whole.planned, whole.timeout) == (12, 12, 50)
    assert (out / "runs.jsonl").read_text().startswith(before)
    for choices, message in (
        ({"timeout": 9}, "timeout is 50.0 in one and 9.0"),
        ({"backends": ["a=minisat22"]}, "backend a differs in its name"),
        ({"instances": [write(UNSAT, "f.cnf")]}, r"f\.cnf differs in its content"),
    ):
        with pytest.raises(gp.InputError, match=message):
            gp.compare(out=out, extend=True, **choices)


def test_a_folder_never_runs_a_command_by_itself(write, tmp_path):
    program = write(f"open({str(tmp_path / 'ran')!r}, 'a').write('x')\nprint('s UNKNOWN')", "solver.py")
    gp.compare([write(SAT, "a.cnf")], backends=[f"exec:{sys.executable} {program}", "glucose4"], out=tmp_path / "out")
    assert "named again" in str(gp.compare(seeds=[1], out=tmp_path / "out", extend=True))
    assert (tmp_path / "ran").read_text() == "x"


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_folder_opens_resumes_and_extends(tmp_path, version):
    out = shutil.copytree(SAMPLES / f"comparison-v{version}", tmp_path / "old")
    settings = json.loads((out / "settings.json").read_text())
    for name, facts in settings["settings"]["backends"].items():  # as if these solvers had not been upgraded since
        backend = find_backend(name if version == 1 else facts["name"])
        versions = {"package_version": backend.version(), "version": backend.solver_version()}
        settings["settings"]["backends"][name] = backend.version() if version == 1 else facts | versions
    (out / "settings.json").write_text(json.dumps(settings))
    lines = (out / "runs.jsonl").read_text().splitlines(keepends=True)
    whole = keys(gp.load_comparison(out))
    (out / "runs.jsonl").write_text("".join(lines[1:]))
    assert keys(gp.compare(out=out, extend=True)) == whole
    assert len(gp.compare(backends=["minisat22"], out=out, extend=True).runs) == 9
    assert len(gp.load_comparison(out, rebuild=True).runs) == 9


def test_merging(cli, tmp_path):
    def folder(name, backend, timeout=50):
        gp.compare(["diagonals:3..4"], backends=[backend], timeout=timeout, out=tmp_path / name)
        return tmp_path / name

    a, b = folder("a", "glucose4"), folder("b", "backtrack")
    assert len(cli("compare", "--merge", a, b, a, "--out", tmp_path / "ab", "--json").objects) == 4
    assert len(gp.compare(seeds=[1], out=tmp_path / "ab", extend=True).runs) == 8
    for other, message in ((folder("c", "rc2", 9), "timeout is 50.0"), (folder("d", "glucose4"), "both ran glucose4")):
        ran = cli("compare", "--merge", a, other, "--out", tmp_path / "never")
        assert (ran.code, message in ran.err, (tmp_path / "never").exists()) == (2, True, False)
    with pytest.raises(gp.InputError, match="holds another comparison"):
        gp.merge_comparisons([a, b], tmp_path / "c")


def test_the_theorem_refutes_a_false_optimum_that_nothing_else_does():
    comparison = gp.compare(["diagonals:5", "diagonals:5=16"], backends=["glucose4"], encodings=[TooStrict()])
    assert [conflict.rpartition(", but ")[2] for conflict in comparison.conflicts] == [
        "the theorem gives a maximum of 16"
    ] * 2
    assert not scores(comparison)["glucose4"].times


def test_an_unsat_is_checked_or_shown_as_unchecked(write):
    formula = write(SAT, "f.cnf")
    assert scores(gp.compare([formula], backends=[FalseUnsat()]))["false-unsat"].unchecked == 1
    expecting = gp.compare(
        [formula], backends=[FalseUnsat()], expected=write("\ufeffInstance;Status\r\nf.cnf;SAT\r\n", "e.csv")
    )
    assert "but the expected result is solved" in expecting.conflicts[0]
    assert not scores(expecting)["false-unsat"].times
    assert scores(gp.compare([write(UNSAT, "u.cnf")], backends=["glucose4", "cpsat"]))["cpsat"].unchecked == 0


def test_an_expected_cost(write):
    formula = write(WCNF, "best.wcnf")
    for cost, conflict in ((3, None), (2, "says that none is better than cost 3"), (4, "but rc2 + weighted found")):
        expected = write(f"instance,status,objective\nbest.wcnf,optimal,{cost}\n", "e.csv")
        conflicts = gp.compare([formula], backends=["rc2"], expected=expected).conflicts
        assert [conflict in each for each in conflicts] == [True] * bool(conflict)
    for text, message in (
        ("name,result\n", "line 1"),
        ("instance,status\nx,maybe\n", "line 2"),
        ("instance,status\nx,sat", "none"),
        ("instance,status,Status\nbest,sat,unsat", "status comes twice"),
    ):
        with pytest.raises(gp.InputError, match=message):
            gp.compare([formula], backends=["rc2"], expected=write(text, "e.csv"))


def test_an_unsat_counts_only_with_its_proof(write):
    liar = write(
        "import sys\nfor name in sys.argv[2:]: open(name, 'w').write('0\\n')\nprint('s UNSATISFIABLE')", "liar.py"
    )
    silent = write("print('s UNSATISFIABLE')", "silent.py")
    backends = [f"liar=exec:{sys.executable} {liar}", f"silent=exec:{sys.executable} {silent}", "cadical195", "cpsat"]
    backends += ["outside=exec:cadical"] * bool(shutil.which("cadical"))
    runs = gp.compare([write(UNSAT, "u.cnf")], backends=backends, check_proofs=True).runs
    assert {"outside": "impossible"} | {run["backend"]: run["status"] for run in runs} == {
        "liar": "wrong", "silent": "unproved", "cadical195": "impossible", "cpsat": "unproved", "outside": "impossible",
    }  # fmt: skip
    others = gp.compare(["diagonals:5", KILLER], backends=["cadical195"], check_proofs=True).runs
    assert [run["proof"] for run in others] == ["checked"] * 2


def test_a_solver_is_ranked_only_on_the_runs_that_it_had():
    comparison = gp.compare([gp.Sudoku.empty("2x2"), gp.Sudoku.empty()], backends=["bitmask", "bitboard"])
    assert [(title, {score.column for score in ranked[1:]}) for title, _, ranked in comparison.rankings()] == [
        ("sudoku", {"bitmask"}),
        ("sudoku, the 1 run that bitboard had", {"bitmask", "bitboard"}),
    ]


def test_a_refuted_run_says_so_in_every_output_and_no_solver_seconds_itself(write, tmp_path):
    formula, twins = write(SAT, "f.cnf"), [FalseUnsat().configured({}, label) for label in "ab"]
    assert [
        score.unchecked for score in scores(gp.compare([formula], backends=twins, out=tmp_path / "out")).values()
    ] == [1, 1]
    gp.load_comparison(tmp_path / "out", rebuild=True, expected=write("instance,status\nf,sat", "e.csv"))
    assert set(gp.load_comparison(tmp_path / "out").frame().verdict) == {"wrong"}
    assert (tmp_path / "out/runs.csv").read_text().count(",wrong,False") == 2


def test_a_users_files_are_left_alone(write, tmp_path):
    (tmp_path / "figures").mkdir()
    own = write("mine", "figures/fig1--final.pdf"), write("mine", "tables.tex")
    with pytest.raises(gp.InputError, match=r"holds tables\.tex"):
        gp.compare(["diagonals:2"], backends=["glucose4"], out=tmp_path)
    own[1].unlink()
    gp.compare(["diagonals:2"], backends=["glucose4"], out=tmp_path)
    assert own[0].read_text() == "mine"


def test_a_file_under_another_spelling_is_the_same_instance(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, again = (gp.compare([name], backends=["glucose4"], out="out") for name in (write(SAT, "f.cnf"), "./f.cnf"))
    assert first.runs == again.runs


def test_all_means_what_it_meant_when_the_folder_was_begun(tmp_path):
    first, again = (
        gp.compare(["diagonals:2"], backends=["glucose4"], encodings=[each], out=tmp_path) for each in ("holes", "all")
    )
    assert first.runs == again.runs


def test_expected_results_go_by_the_ends_of_paths_and_yield_to_a_proof(write, tmp_path):
    (tmp_path / "yes").mkdir(), (tmp_path / "no").mkdir()
    files = [write(SAT, "yes/a.cnf"), write(UNSAT, "no/a.cnf")]
    with pytest.raises(gp.InputError, match="could be"):
        gp.compare(files, backends=["cadical195"], expected=write("instance,status\na.cnf,sat", "e.csv"))
    expected = write("instance,status\nyes/a.cnf,sat\nno/a.cnf,sat", "e.csv")
    comparison = gp.compare(files, backends=["cadical195"], expected=expected, check_proofs=True)
    assert (len(comparison.conflicts), len(scores(comparison)["cadical195"].times)) == (1, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_maxsat_program_is_asked_for_its_best_before_the_time_is_up(write):
    script = """import signal, sys, time
signal.signal(signal.SIGTERM, lambda *_: sys.exit(print("s UNKNOWN", "o 5", "v -1 2 0", sep="\\n")))
time.sleep(600)"""
    backend, formula = f"exec:{sys.executable} {write(script, 'anytime.py')} {{wcnf}}", write(WCNF, "best.wcnf")
    comparison = cut_short(
        lambda timeout: gp.compare([formula], backends=[backend], timeout=timeout),
        lambda each: each.runs[0]["solutions"],
    )
    assert (comparison.runs[0]["status"], comparison.runs[0]["objective"]) == ("timeout", 3)


def test_a_folders_own_results_are_what_it_expects(write, tmp_path):
    instances, out = [write(WCNF, "best.wcnf"), "diagonals:3"], tmp_path / "out"
    gp.compare(instances, backends=["rc2", "glucose4", Segfaults()], out=out)
    again = gp.load_comparison(out, expected=out / "runs.csv")
    assert not again.conflicts
    assert [facts["expected"]["objective"] for facts in again.instances.values()] == [3, 6]
    best = {(run["objective"], run["cost"]) for run in again.verdicts() if run["verdict"] == "optimal"}
    assert best == {(5, 3), (6, None)}
    for columns, figures, conflicts in (("cost", "3", 0), ("objective,cost", "5,", 0), ("cost", "5", 1)):
        expected = write(f"instance,status,{columns}\nbest,optimal,{figures}", "e.csv")
        assert len(gp.load_comparison(out, expected=expected).conflicts) == conflicts


LEMMAS = "2 0\n0\n"


@pytest.mark.parametrize(
    ("proof", "status"),
    [
        (f"%RUPD32 2 4    \n{LEMMAS}", "impossible"),
        (f"o proof DRUP\n{LEMMAS}", "impossible"),
        ("o proof DRUP\nc a comment\r\nd 1 2 0\r\n0\r\n", "wrong"),
        ("a\0", "wrong"),
        ("o 1 1 2 0\na 5 2 0\na 6 0\nf 6 0\n", "unproved"),  # FRAT
        ("o\2\2\4\0a\x0c\0", "unproved"),  # binary FRAT
        ("5 2 0 1 2 0\n5 d 1 0\n6 0 5 3 4 0\n", "unproved"),  # LRAT
        ("1 1 2 0 0\n5 2 0 1 2 0\n", "unproved"),  # a trace
        ("pseudo-Boolean proof version 2.0\n", "unproved"),
    ],
)
def test_only_a_proof_that_can_be_read_can_be_wrong(write, proof, status):
    script = (
        f"import sys\nfor name in sys.argv[2:]: open(name, 'wb').write({proof.encode()!r})\nprint('s UNSATISFIABLE')"
    )
    backend = f"exec:{sys.executable} {write(script, 'solver.py')}"
    assert gp.compare([write(UNSAT, "u.cnf")], backends=[backend], check_proofs=True).runs[0]["status"] == status


def test_compare_takes_the_flags_that_its_messages_name(cli, write, tmp_path):
    puzzle = write(json.dumps({"size": 4, "grid": [[{}] * 4] * 4, "wormhole": [{"cells": ["R1C1"]}]}), "odd.json")
    arguments = ["compare", puzzle, "--backend", "glucose4", "--json", "--out", tmp_path / "out"]
    assert "--ignore-rule" in cli(*arguments).err
    assert cli(*arguments, "--ignore-rule", "wormhole").objects[0]["status"] == "multiple"


def test_a_configuration_is_found_again_under_its_name(tmp_path):
    names = ["cadical195[phase=0]", "short=cadical195[phase=0]", "glucose4"]
    gp.compare(["diagonals:2"], backends=names, out=tmp_path)
    runs = gp.compare(seeds=[1], out=tmp_path, extend=True).runs
    assert sorted(run["backend"] for run in runs if run["seed"]) == ["cadical195[phase=0]", "glucose4", "short"]
