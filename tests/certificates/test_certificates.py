"""Certificates that hold are accepted, and whatever makes one invalid gets it refused."""

import json
import random
from hashlib import sha256

import pytest
from faulty import Blocks
from support import CLASHING, FORMS, IMPOSSIBLE, SAMPLES, SIX_SOLUTIONS, UNIQUE, cut_short
from tampering import changed, reason, verdicts_in_process, with_claim

from gridproof import Diagonals, InputError, read_sudoku, solve, solve_many, verify
from gridproof.certificates import archive
from gridproof.certificates.check.formulas import counterexample

BLOCKED = Diagonals(["..#..", "./...", ".....", ".....", "..\\..", ".....", "....#"])


@pytest.fixture
def certify(tmp_path):
    def make(puzzle, **choices):
        solve(puzzle, certificate=tmp_path / "proof.zip", **choices)
        return tmp_path / "proof.zip"

    return make


@pytest.mark.parametrize(
    ("puzzle", "backend", "status", "proof"),
    [
        (Diagonals.empty(5), "cadical195", "optimal", "drat"),
        (Diagonals.empty(5), "cpsat", "optimal", "drat"),
        (BLOCKED, "glucose4", "optimal", "drat"),
        (Diagonals.empty(5, target=17), "cadical195", "impossible", "drat"),
        (Diagonals.empty(5, target=17), "sweep", "impossible", "sweep"),
        (Diagonals.empty(5, target=19), "glucose4", "impossible", "counting"),
        (Diagonals.empty(5, target=17), "auto", "impossible", "theorem"),
        (Diagonals.empty(5, target=9), "sweep", "feasible", "witness"),
        (Diagonals.empty(9, 13), "sweep", "optimal", "sweep"),
        (Diagonals.empty(6), "cadical195", "optimal", "counting"),
        (Diagonals.empty(61), "auto", "optimal", "theorem"),
        (Diagonals(["\\/"]), "auto", "impossible", "clash"),
        (read_sudoku(UNIQUE), "auto", "unique", "drat"),
        (read_sudoku(FORMS / "hodoku-pencilmarks.txt"), "bitboard", "unique", "drat"),
        (read_sudoku(FORMS / "12x12-tall-boxes-header.sdk.txt"), "auto", "unique", "drat"),
        (read_sudoku(IMPOSSIBLE), "auto", "impossible", "drat"),
        (read_sudoku(SIX_SOLUTIONS), "auto", "multiple", "witness"),
        (read_sudoku(CLASHING), "auto", "impossible", "clash"),
    ],
)
def test_each_kind(tmp_path, puzzle, backend, status, proof):
    result = solve(puzzle, backend=backend, certificate=tmp_path / "proof.zip")
    (verdict,) = verify(tmp_path / "proof.zip")
    assert (result.evidence, verdict.valid, verdict.claim.status, verdict.proof) == ("certified", True, status, proof)
    assert (verdict.claim.puzzle, verdict.claim.found) == (puzzle, result.found)


def test_one_file_holds_many_and_one_bad_claim_spoils_it(tmp_path, cli):
    puzzles = [read_sudoku(text) for text in (UNIQUE, IMPOSSIBLE, SIX_SOLUTIONS)]
    assert {result.evidence for result in solve_many(puzzles, certificate=tmp_path / "all.zip")} == {"certified"}
    ran = cli("verify", tmp_path / "all.zip", "--json")
    assert (ran.code, [each["status"] for each in ran.objects]) == (0, ["unique", "impossible", "multiple"])
    spoilt = changed(tmp_path / "all.zip", "2/claim.json", lambda data: data.replace(b"impossible", b"unique"))
    assert not verify(spoilt)
    assert cli("verify", spoilt).code == 1
    assert "announces 3 claims" in reason(changed(tmp_path / "all.zip", "2/claim.json", lambda data: None))


def test_a_search_that_was_cut_short_certifies_only_its_layout_and_a_plain_bound(tmp_path):
    board, backend, path = Diagonals(["...", "..#"]), Blocks([1, 0, 0, 0, 0, 0]), tmp_path / "proof.zip"
    cut_short(lambda limit: solve(board, backend=backend, timeout=limit, certificate=path), lambda it: it.found)
    (verdict,) = verify(path)
    assert (verdict.claim.status, verdict.claim.diagonals, verdict.proof) == ("feasible", 1, "counting")


@pytest.mark.parametrize("backend", ["sweep", "cadical195"])
def test_a_changed_claim_board_or_witness_is_refused(certify, backend):
    path, board = certify(BLOCKED, backend=backend), {"kind": "diagonals", "board": BLOCKED.board, "target": None}
    claim = verify(path)[0].claim
    best, most = claim.found[0], claim.diagonals
    fewer = [0, *best[1:]] if best[0] else [best[0], 0, *best[2:]]
    assert "shows only feasible" in reason(with_claim(path, witnesses=[fewer]))
    assert "shows only feasible" in reason(with_claim(path, upper_bound=most + 1))
    assert reason(with_claim(path, witnesses=[fewer], upper_bound=most - 1))
    assert "witness is wrong" in reason(with_claim(path, witnesses=[[1] * 35]))
    assert "shows only unknown" in reason(with_claim(path, witnesses=[]))
    assert "shows only unknown" in reason(
        with_claim(path, witnesses=[], status="impossible", instance=board | {"target": most})
    )
    assert "shows only feasible" in reason(with_claim(path, instance=board | {"target": most}))
    assert reason(with_claim(path, instance=board | {"board": ["....."] * 7}))
    assert "proves at most" in reason(with_claim(path, proof="counting"))
    assert "does not clash" in reason(
        with_claim(path, proof="clash", upper_bound=None, status="impossible", witnesses=[])
    )
    assert "does not fit" in reason(with_claim(path, proof="witness"))
    assert "does not fit" in reason(with_claim(path, proof="sweep", upper_bound=None, status="feasible"))
    assert "cannot hold it" in reason(with_claim(path, proof="drat", upper_bound=None, status="feasible"))


def test_a_bound_of_0_leaves_the_empty_layout(certify):
    path = certify(Diagonals(["#"]))
    assert "shows only unknown" in reason(with_claim(path, witnesses=[], status="impossible"))
    assert "bound is malformed" in reason(with_claim(path, witnesses=[], status="impossible", upper_bound=-1))


def test_one_chain_serves_for_both_only_on_an_empty_board(certify):
    assert "lacks the file 1/bottom-1" in reason(
        changed(certify(BLOCKED, backend="sweep"), "1/bottom-1", lambda _: None)
    )


def test_a_changed_sudoku_claim_is_refused(certify):
    path = certify(read_sudoku(SIX_SOLUTIONS))
    first = list(verify(path)[0].claim.found[0])
    assert "a witness twice" in reason(with_claim(path, witnesses=[first, first]))
    assert "shows only solved" in reason(with_claim(path, witnesses=[first], status="unique"))
    assert "shows only unknown" in reason(with_claim(path, witnesses=[], status="impossible"))
    assert "nothing of this sudoku" in reason(with_claim(path, proof="counting"))
    path = certify(read_sudoku(UNIQUE))
    assert reason(with_claim(path, witnesses=[], status="impossible"))
    assert "does not fit its bound" in reason(with_claim(path, status="solved", upper_bound=3))
    assert reason(with_claim(path, instance={"kind": "sudoku", "box": "3x3", "cells": [0] * 81, "marks": None}))


@pytest.mark.parametrize("backend", ["sweep", "cadical195"])
def test_a_damaged_file_is_refused_or_still_proves_the_same(certify, write, backend):
    data, draw = certify(Diagonals.empty(5), backend=backend).read_bytes(), random.Random(0)
    for length in range(0, len(data), 41):
        assert reason(write(data[:length]))
    for _ in range(500):
        at = draw.choice([draw.randrange(len(data)), len(data) - draw.randrange(1, 300)])
        (verdict,) = verdicts_in_process(write(data[:at] + draw.randbytes(1) + data[at + 1 :]))
        assert not verdict.valid or str(verdict.claim) == "16 diagonals, optimal"


@pytest.mark.parametrize("junk", [None, True, -1, 1.5, 10**30, "x", [], [[]], [[256]], [["a"]], {}, {"kind": "sudoku"}])
@pytest.mark.parametrize("field", ["instance", "status", "witnesses", "upper_bound", "proof"])
def test_malformed_claims_are_refused(certify, field, junk):
    assert reason(with_claim(certify(Diagonals.empty(6)), **{field: junk}))


def test_size_limits_are_applied_before_unpacking(certify, monkeypatch):
    path = certify(Diagonals.empty(5), backend="cadical195")
    assert "past the limit" in reason(changed(path, "1/claim.json", lambda data: data + b" " * archive.MAX_JSON))
    monkeypatch.setattr(archive, "MAX_UNPACKED", 100)
    assert "past the limit" in reason(path)


def test_a_later_version_is_named(certify):
    with pytest.raises(InputError, match="newer gridproof"):
        verify(
            changed(
                certify(Diagonals.empty(6)),
                "certificate.json",
                lambda data: json.dumps(json.loads(data) | {"version": 99}),
            )
        )


def test_what_rests_on_symmetry_is_not_certified(certify):
    for choices in ({"count": True, "distinct": True}, {"encoding": "mirrored"}):
        with pytest.raises(InputError, match="certif"):
            certify(Diagonals.empty(5), **choices)


def test_the_extracted_files_satisfy_another_checker(certify, tmp_path):
    dratify = pytest.importorskip("dratify")
    assert verify(certify(Diagonals.empty(5, target=17), backend="cadical195"), extract=tmp_path / "out")
    formula, proof = ((tmp_path / "out" / name).read_text() for name in ("1.cnf", "1.drat"))
    assert dratify.check_proof(dratify.parse_dimacs(formula), proof).ok


def test_version_1_still_verifies_and_its_formula_is_frozen():
    verdicts = verify(SAMPLES / "certificate-v1.zip")
    assert verdicts.valid
    assert {verdict.proof for verdict in verdicts} == {"witness", "clash", "counting", "sweep", "drat"}
    with archive.opened(SAMPLES / "certificate-v1.zip") as reader:
        claims = [claim for claim in map(reader.claim, reader.numbers) if claim.proof == "drat"]
    assert (
        sha256(repr([counterexample(claim).clauses for claim in claims]).encode()).hexdigest()[:16]
        == "451e551e0bf81a29"
    )


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'"status"', b'"count":"1","complete":false,"status"', "version 2 cannot hold it"),
        (b'"status"', b'"complete":true,"status"', "unknown key 'complete'"),
        (b'"target"', b'"wrap":true,"target"', "unknown key 'wrap'"),
        (b'"status"', b'"upper_bound":3,"status"', "'upper_bound' comes twice"),
        (b',"target":null', b"", "malformed"),
        (b'"upper_bound":16', b'"upper_bound":16.0', "malformed"),
    ],
)
def test_what_a_claim_says_beyond_what_is_checked_is_refused(certify, old, new, complaint):
    assert complaint in reason(
        changed(certify(Diagonals.empty(5)), "1/claim.json", lambda data: data.replace(old, new))
    )


def as_binary(proof):
    """DRAT's binary form: a letter, each literal in groups of seven bits, and a zero."""
    packed = bytearray()
    for words in map(bytes.split, proof.splitlines()):
        packed += b"d" if words[0] == b"d" else b"a"
        for literal in map(int, words[words[0] == b"d" :]):
            number = 2 * abs(literal) + (literal < 0)
            while number > 127:
                packed.append(number & 127 | 128)
                number >>= 7
            packed.append(number)
    return bytes(packed)


@pytest.mark.parametrize("rewrite", [lambda proof: b"c by another solver, 1 2 0\n" + proof, as_binary])
def test_a_proof_may_have_comments_or_be_binary(certify, rewrite):
    path = certify(Diagonals.empty(7), backend="cadical195")
    assert verify(changed(path, "1/proof.drat", rewrite))
    assert reason(changed(path, "1/proof.drat", lambda proof: rewrite(b"".join(proof.splitlines(True)[:3]))))
