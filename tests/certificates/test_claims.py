"""Certified counts, candidates and minimality, and the edits that make them false."""

import json
import random
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from random_rules import brute_force
from support import BEST_LAYOUTS, CLASHING, IMPOSSIBLE, KILLER, SIX_SOLUTIONS, UNIQUE, boards, size, wanted_layouts
from tampering import changed, reason, verdicts_in_process, with_claim

import gridproof as gp
from gridproof import rules as r
from gridproof.certificates.check import clues, running
from gridproof.certificates.make import proving
from gridproof.modelling import Model

#: A 4x4 with several solutions, and one with one that needs each of its givens.
OPEN = gp.read_sudoku("12..34...1......")
MINIMAL = gp.read_sudoku("1.....2..3.....4")


def stored(path):
    return json.loads(zipfile.ZipFile(path).read("1/claim.json"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.zip"


@pytest.mark.parametrize(
    ("command", "status", "count", "complete", "proof"),
    [
        (("diagonals", 5, "--count"), "optimal", 2, True, "drat"),
        (("diagonals", 6, "--count"), "optimal", BEST_LAYOUTS[5], True, "recount"),
        (("diagonals", 5, "--count", "--target", 2), "feasible", 1088, True, "recount"),
        (("diagonals", 4, "--all"), "optimal", BEST_LAYOUTS[3], True, "drat"),
        (("diagonals", 5, "--count", "--limit", 2, "--backend", "cadical195"), "optimal", 2, False, "drat"),
        (("diagonals", 4, "--count", "--limit", 7), "optimal", 7, False, "counting"),
        (("diagonals", 5, "--count", "--target", 1), "feasible", 50, True, "drat"),
        (("diagonals", 5, "--count", "--target", 0), "feasible", 1, True, "drat"),
        (("diagonals", 5, "--count", "--target", 17, "--backend", "cadical195"), "impossible", 0, True, "drat"),
        (("sudoku", "solve", SIX_SOLUTIONS, "--count", 99), "multiple", 6, True, "drat"),
        (("sudoku", "solve", SIX_SOLUTIONS, "--count", 4), "multiple", 4, False, "witness"),
        (("sudoku", "solve", UNIQUE, "--count", 99), "unique", 1, True, "drat"),
        (("sudoku", "solve", IMPOSSIBLE, "--count", 99), "impossible", 0, True, "drat"),
        (("sudoku", "solve", CLASHING, "--count", 99), "impossible", 0, True, "clash"),
    ],
)
def test_a_count(cli, path, command, status, count, complete, proof):
    answer = cli(*command, "--certificate", path, "--json").objects[0]
    (verdict,) = cli("verify", path, "--json").objects
    for fields in (answer, verdict, stored(path)):
        assert (fields["status"], fields["count"], fields["complete"]) == (status, str(count), complete)
    assert (answer["evidence"], verdict["valid"], verdict["proof"]) == ("certified", True, proof)


@settings(max_examples=12)
@given(board=boards())
def test_the_count_of_any_small_board(board, tmp_path_factory):
    path = tmp_path_factory.mktemp("count") / "proof.zip"
    assert gp.solve(board, count=True, backend="cadical195", certificate=path).evidence == "certified"
    (verdict,) = verdicts_in_process(path)
    assert set(verdict.claim.found) == set(wanted_layouts(board))


@pytest.mark.parametrize(
    "puzzle", [gp.Diagonals.empty(3), gp.Diagonals.empty(2, target=2), OPEN, OPEN.with_rules(gp.rules.Odd("r2c1"))]
)
def test_a_false_count_is_refused(path, puzzle):
    count = gp.solve(puzzle, count=True, certificate=path).count
    witnesses, more, fewer = stored(path)["witnesses"], str(count + 1), str(count - 1)
    assert "witnesses" in reason(with_claim(path, count=more))
    assert "witnesses" in reason(with_claim(path, count=fewer))
    assert "twice" in reason(with_claim(path, count=more, witnesses=[*witnesses, witnesses[0]]))
    assert "twice" in reason(with_claim(path, witnesses=[*witnesses[1:], witnesses[1]]))
    assert reason(with_claim(path, witnesses=witnesses[1:]))
    for dropped in (witnesses[1:], witnesses[:-1]):
        assert reason(with_claim(path, count=fewer, witnesses=dropped))
    for written in (count, f"+{count}", f"0{count}", None):
        assert "malformed" in reason(with_claim(path, count=written))


@pytest.mark.parametrize("compiled", [True, False])
def test_a_false_recount_is_refused(path, compiled, monkeypatch):
    monkeypatch.setattr(running, "compiling", compiled)
    result = gp.solve(gp.Diagonals.empty(6), count=True, certificate=path)
    (verdict,) = verdicts_in_process(path)
    assert "worked the count out again" in verdict.trusted
    for count in (result.count - 1, result.count + 1):
        assert f"there are {result.count}" in reason(with_claim(path, count=str(count)))
    smaller, targeted = list(result.found[0].replace(b"\1", b"\0", 1)), stored(path)["instance"] | {"target": 20}
    assert "but 21 fit" in reason(with_claim(path, witnesses=[smaller], upper_bound=20))
    assert "maximum is not proved" in reason(with_claim(path, witnesses=[smaller], status="feasible"))
    assert "is complete" in reason(with_claim(path, complete=False))
    assert "there are" in reason(with_claim(path, instance=targeted, witnesses=[smaller], status="feasible"))
    gp.solve(OPEN, count=True, certificate=path)
    assert "says nothing of this sudoku" in reason(with_claim(path, proof="recount"))


def test_a_lower_bound_cannot_pass_for_a_whole_count(path):
    gp.solve(OPEN, count=True, limit=2, certificate=path)
    assert "only a lower bound" in reason(with_claim(path, complete=True))
    gp.solve(gp.Diagonals.empty(5), count=True, limit=1, backend="cadical195", certificate=path)
    assert "proof" in reason(with_claim(path, complete=True))
    assert "maximum is not proved" in reason(with_claim(path, status="feasible", upper_bound=17))
    gp.solve(gp.Diagonals.empty(2, target=1), count=True, certificate=path)
    assert "only a lower bound" in reason(with_claim(path, upper_bound=3))


def test_a_count_too_large_to_list_says_so(cli, path, monkeypatch):
    monkeypatch.setattr(proving, "_MOST_CELLS_LISTED", 5 * 81)
    ran = cli("sudoku", "solve", SIX_SOLUTIONS, "--count", 99, "--certificate", path, "--json")
    assert (ran.code, ran.objects[0]["count"], ran.objects[0]["evidence"]) == (3, "6", "solver")
    assert [(each.claim.status, each.claim.count) for each in gp.verify(path)] == [("solved", None)]


@pytest.mark.parametrize("puzzle", [SIX_SOLUTIONS, UNIQUE, IMPOSSIBLE, CLASHING])
def test_candidates(cli, path, puzzle):
    (answer,) = cli("sudoku", "candidates", puzzle, "--certificate", path, "--json").objects
    (verdict,) = cli("verify", path, "--json").objects
    assert answer["evidence"] == "certified"
    for key in ("status", "candidates", "complete"):
        assert answer[key] == verdict[key] == stored(path)[key]


@pytest.mark.parametrize(
    "puzzle", [OPEN, KILLER.without_rules(*KILLER.rules[:2]), OPEN.with_rules(r.Greater("r3c1 r4c1"))]
)
def test_false_candidates_are_refused(path, puzzle):
    digits = gp.candidates(puzzle, certificate=path).digits
    assert (
        gp.verify(path)[0].candidates == digits == tuple(tuple(sorted(set(own))) for own in zip(*brute_force(puzzle)))
    )
    for cell, own in enumerate(digits):
        for digit in range(1, 5):
            edited = [*digits[:cell], sorted({*own} ^ {digit}), *digits[cell + 1 :]]
            assert "candidates" in reason(with_claim(path, candidates=edited))
    for dropped in (witnesses := stored(path)["witnesses"]):
        rest = [each for each in witnesses if each != dropped]
        assert reason(with_claim(path, witnesses=rest))
        assert reason(with_claim(path, witnesses=rest, candidates=[sorted(set(own)) for own in zip(*rest)]))
    assert "nothing rules out" in reason(with_claim(path, proof="witness"))


def test_an_audit_certifies_what_is_minimal_and_finds_fault_with_the_rest(cli, path, write):
    (solution,) = brute_force(MINIMAL)
    spare = replace(MINIMAL, cells=solution[:2] + MINIMAL.cells[2:])
    assert cli("sudoku", "audit", write(f"{MINIMAL}\n"), "--minimal", "--certificate", path).code == 0
    assert [cli("sudoku", "audit", write(f"{spare}\n"), flag).code for flag in ("--spare", "--minimal")] == [0, 1]
    source = write(f"{MINIMAL}\n{spare}\n{OPEN}\n")
    findings = gp.audit(source, minimal=True, certificate=path).findings
    assert [(each.line, each.kind) for each in findings] == [(2, "spare"), (3, "multiple")]
    verdicts = cli("verify", path, "--json").objects
    assert [(each["status"], each.get("minimal")) for each in verdicts] == [
        ("unique", True),
        ("unique", None),
        ("multiple", None),
    ]


def audited(puzzle, path, write):
    gp.audit(write(json.dumps(gp.to_fpuzzles(puzzle))), minimal=True, certificate=path)
    return gp.verify(path)[0]


def test_a_false_minimal_is_refused(path, write):
    assert audited(KILLER, path, write).minimal
    (solution,), others = stored(path)["witnesses"], stored(path)["alternatives"]
    assert "4 clues but 3" in reason(with_claim(path, alternatives=others[1:]))
    for first in (solution, others[1], None, []):
        assert reason(with_claim(path, alternatives=[first, *others[1:]]))
    assert "only a unique" in reason(with_claim(path, proof="witness", status="solved"))

    for extra in (
        {"cells": bytes(solution[:1]) + bytes(15)},
        {"marks": [{1, 2, 3, 4} - {solution[1]}, *[range(1, 5)] * 15]},
    ):
        assert not audited(replace(KILLER, **extra), path, write).minimal
        changed(path, "certificate.json", lambda data: json.dumps(json.loads(data) | {"version": 3})).replace(path)
        assert "no alternatives" in reason(with_claim(path, minimal=True))
        assert "5 clues but 4" in reason(with_claim(path, minimal=True, alternatives=others))
        assert reason(with_claim(path, minimal=True, alternatives=[others[0], *others]))


def test_a_dot_that_a_negative_rule_needs_is_no_spare_clue(path, write):
    dots = [r.XV(f"r{row}c2 r{row}c3", "V") for row in range(1, 5)]
    puzzle = gp.read_sudoku("." * 14 + "43").with_rules(r.NegativeXV(), *dots)
    assert audited(puzzle, path, write).minimal
    assert None in stored(path)["alternatives"]


def test_generated_puzzles_are_certified_as_minimal_where_they_are(path):
    for wishes, minimal in (({}, True), ({"clues": 12}, False)):
        assert len(list(gp.generate(3, box="2x2", seed=0, certificate=path, **wishes))) == 3
        assert [(each.valid, each.minimal) for each in gp.verify(path)] == [(True, minimal)] * 3


def is_true(verdict):
    """By brute force."""
    claim, puzzle = verdict.claim, verdict.claim.puzzle
    solutions = wanted_layouts(puzzle) if puzzle.kind == "diagonals" else brute_force(puzzle)
    best = max(map(size, solutions), default=0)
    least, most = {"impossible": (0, 0), "unique": (1, 1), "multiple": (2, 999), "unknown": (0, 999)}.get(
        claim.status, (1, 999)
    )
    return (
        least <= min(len(solutions), 999) <= most
        and (claim.status != "optimal" or claim.objective == best)
        and (claim.upper_bound is None or claim.upper_bound >= best)
        and (
            claim.count is None or (claim.count == len(solutions) if claim.complete else claim.count <= len(solutions))
        )
        and verdict.candidates in (None, tuple(tuple(sorted(set(own))) for own in zip(*solutions)) or ((),) * 16)
        and not (verdict.minimal and gp.spare(puzzle))
    )


def edit(claim, draw):
    """Change one thing, in a way that a forger might."""
    instance, witnesses = claim["instance"], claim["witnesses"]
    match draw.randrange(8):
        case 0 if witnesses:
            witnesses.remove(draw.choice(witnesses))
        case 1:
            claim["status"] = draw.choice(list(gp.Status))
        case 2:
            claim["proof"] = draw.choice(["witness", "clash", "counting", "theorem", "drat", "recount"])
        case 3:
            claim["upper_bound"] = draw.choice([None, draw.randrange(8)])
        case 4 if "count" in claim:
            claim["complete"] = not claim["complete"]
        case 5 if "board" in instance:
            instance["target"] = draw.choice([None, draw.randrange(8)])
        case _ if "board" in instance:
            row, column = draw.randrange(3), draw.randrange(3)
            line = instance["board"][row]
            instance["board"][row] = line[:column] + draw.choice("..#/") + line[column + 1 :]
        case _:
            cell = draw.randrange(16)
            instance["cells"][cell] = draw.choice([0, 0, *(each[cell] for each in witnesses)])
    if "count" in claim:
        claim["count"] = str(len(witnesses) + draw.choice((0, 0, 0, 0, 1)))
    if "candidates" in claim and witnesses:
        claim["candidates"] = [sorted(set(own)) for own in zip(*witnesses)]


@pytest.mark.parametrize(
    "certify",
    [
        lambda path: gp.solve(gp.Diagonals(["..#", "...", "#.."]), count=True, certificate=path),
        lambda path: gp.solve(gp.Diagonals(["..#", "...", "/.."], 2), count=True, certificate=path),
        lambda path: gp.solve(OPEN, count=True, certificate=path),
        lambda path: gp.candidates(OPEN, certificate=path),
        lambda path: list(gp.generate(1, box="2x2", seed=1, certificate=path)),
    ],
)
def test_whatever_survives_random_edits_is_true(path, certify):
    certify(path)
    draw, valid = random.Random(0), []
    for _ in range(80):
        claim = stored(path)
        for _ in range(draw.randint(1, 3)):
            edit(claim, draw)
        (verdict,) = verdicts_in_process(with_claim(path, **claim))
        valid.append(verdict.valid)
        assert not verdict.valid or is_true(verdict), claim
    assert 0 < sum(valid) < 60


def test_a_verdict_says_that_its_board_is_not_empty(path):
    gp.solve(gp.Diagonals(["./.", "...", "#.#"]), count=True, certificate=path)
    (verdict,) = verdicts_in_process(path)
    assert verdict.statement.startswith("3x3 board (placed 1, blocked 2): ")
    assert (verdict.to_json()["placed"], verdict.to_json()["blocked"]) == (1, 2)


def test_a_target_cannot_pass_a_model_off_as_impossible(path):
    model = Model()
    model.minimise(sum(model.row(2, range(3))))
    gp.solve(model, backend="cadical195", certificate=path)
    instance = stored(path)["instance"] | {"target": 5}
    forged = with_claim(path, instance=instance, status="impossible", witnesses=[], upper_bound=None)
    (verdict,) = verdicts_in_process(forged)
    assert verdict.statement.endswith("(target -1): impossible")
    assert verdict.to_json()["target"] == -1


def test_a_false_minimal_is_refused_at_its_first_spare_clue(path, monkeypatch):
    """To take out each of n rules costs n squared, which a small file must not be able to demand."""
    gp.audit(str(MINIMAL), minimal=True, certificate=path)
    instance = stored(path)["instance"] | {"regions": None, "rules": [{"rule": "odd", "cells": ["r1c1"]}] * 50}
    made = []
    monkeypatch.setattr(clues, "replace", lambda puzzle, **less: made.append(less) or replace(puzzle, **less))
    assert "54 clues but 0" in reason(with_claim(path, instance=instance, alternatives=[]))
    assert "clue 1" in reason(with_claim(path, instance=instance, alternatives=[None] * 54))
    assert len(made) == 1
