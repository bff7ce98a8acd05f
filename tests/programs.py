"""Outside solvers of every family, as they are named to `--backend`."""

import shutil
from importlib.util import find_spec

import pytest

OUTSIDE = {
    "cadical": "exec:cadical",
    "minisat": "exec:minisat",
    "picosat": "exec:picosat {cnf}",
    "clasp-wcnf": "exec:clasp {old-wcnf}",
    "clasp-opb": "exec:clasp {opb}",
    "cbc-lp": "exec:cbc {lp} solve solution {output}",
    "glpk-mps": "exec:glpsol --freemps {mps} --output {output}",
    "gecode": "exec:fzn-gecode {fzn}",
    "z3": "exec:z3 {smt2}",
    "cvc5": "exec:cvc5 {smt2}",
    "cpmpy": "cpmpy:ortools",
}


def if_installed(backend):
    kind, _, command = backend.partition(":")
    is_there = shutil.which(command.split()[0]) if kind == "exec" else find_spec(kind)
    return pytest.mark.skipif(not is_there, reason="not installed")


def outside(name, *more):
    return pytest.param(OUTSIDE[name], *more, id="-".join(map(str, [name, *more])), marks=if_installed(OUTSIDE[name]))
