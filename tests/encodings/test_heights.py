"""The count of meetings in `heights`, and the conjecture that makes it bite."""

import pytest
from gridproof.encodings.diagonals_heights import Heights
from support import MAXIMA

from gridproof import Diagonals, solve
from gridproof.certificates.check import layouts
from gridproof.contracts import Run
from gridproof.engine import catalog, search
from gridproof.models.cardinality import exactly_value
from gridproof.models.cnf import Cnf, Tally


def reports(searching, cnf, kind, *arguments):
    sent = []
    searching(catalog.find_backend("cadical195"), cnf, *arguments, Run(send=lambda *report: sent.append(report)))
    return [value for each, value in sent if each == kind]


@pytest.mark.parametrize(("rows", "columns", "target"), [(1, 5, 3), (3, 3, 5), (5, 5, 16), (7, 7, 29)])
def test_no_layout_is_lost_even_with_the_conjecture(rows, columns, target):
    board = Diagonals.empty(rows, columns, target=target)
    cnf = exactly_value(Heights().encode(board, "tiled"), target)
    cnf.clauses += ([literal] for literal in cnf.conjectures)
    assert len(reports(search.solutions, cnf, "solution", None)) == layouts.count(board, 1)[1] > 0


def test_the_maximum_is_proved():
    cnf = Heights().encode(Diagonals.empty(15), "tiled")
    assert reports(search.maximise, cnf, "bound")[-1] == MAXIMA[14]


def test_a_false_conjecture_is_not_believed():
    cnf = Cnf(1, [[1, -1]], tallies=[Tally(1, [((1,),)])], conjectures=[1])
    assert reports(search.maximise, cnf, "bound") == [1]


@pytest.mark.parametrize("side", [5, 11])
def test_cp_sat_closes_an_empty_board_from_above(side):
    board = Diagonals.empty(side)
    assert Heights.twin.encode(board, "").bound_first
    result = solve(board, backend="cpsat", encoding="heights")
    assert (result.status, result.objective) == ("optimal", MAXIMA[side - 1])
