"""SCIP's parameters and its version. OR-Tools cannot list the parameters, so its copy of the library is asked."""

import ctypes
import re
from functools import cache
from pathlib import Path

from gridproof.contracts import Parameter
from gridproof.errors import InputError
from gridproof.processes.cleanup import temporary_folder

_LISTED = re.compile(
    r"^# \[type: (?P<type>\w+),.*?(?:range: [\[{](?P<range>.*?)[\]}], )?default: .*\]\n(?P<name>\S+) = ", re.MULTILINE
)
#: While it counts, SCIP rejects every solution and then calls the model infeasible.
_RESERVED = ("constraints/countsols/", "misc/catchctrlc")


@cache
def scip_version() -> str:
    from ortools.linear_solver import pywraplp

    return str(pywraplp.Solver.CreateSolver("SCIP").SolverVersion()).partition(" [")[0]


@cache
def scip_parameters() -> dict[str, Parameter]:
    listed = (each for each in _LISTED.finditer(_listing()) if not each["name"].startswith(_RESERVED))
    return {each["name"]: _parameter(each["type"], each["range"]) for each in listed}


def _listing() -> str:
    from ortools.linear_solver import pywraplp  # loads what the library depends on

    if not (file := next(Path(pywraplp.__file__).parents[1].glob(".libs/*scip*"), None)):
        raise InputError("this build of OR-Tools does not show SCIP's parameters, so none can be checked or set")
    library, scip = ctypes.CDLL(str(file)), ctypes.c_void_p()
    with temporary_folder() as folder:
        listing = Path(folder, "scip.set")
        library.SCIPcreate(ctypes.byref(scip))
        library.SCIPincludeDefaultPlugins(scip)
        with_comments, only_changed = 1, 0
        library.SCIPwriteParams(scip, bytes(listing), with_comments, only_changed)
        library.SCIPfree(ctypes.byref(scip))
        return listing.read_text(errors="replace")


def _parameter(kind: str, span: str | None) -> Parameter:
    if kind == "bool":
        return Parameter(bool)
    if span is None or kind == "char":
        return Parameter(choices=list(span or ""))
    low, high = span.split(",")
    return Parameter(float, float(low), float(high)) if kind == "real" else Parameter(int, int(low), int(high))
