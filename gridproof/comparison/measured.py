"""One trial in a process of its own, and the record of it."""

import platform
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

import gridproof
from gridproof.comparison.design import Design
from gridproof.comparison.matrix import KEY_FIELDS, Key, Trial
from gridproof.comparison.proofs import proof_verdict
from gridproof.contracts import Ability
from gridproof.engine.options import Options
from gridproof.engine.single import solve_one
from gridproof.errors import BackendError, InputError, WrongAnswer
from gridproof.processes.process import Usage
from gridproof.processes.resources import usable_cores
from gridproof.puzzles.formula import Formula
from gridproof.result import FIRST_OBJECTIVE_NAME, Result, Status

VERSION = 3
Record = dict[str, Any]
SOLVED = frozenset({"optimal", "feasible", "unique", "multiple", "solved", "impossible"})
_STOPS = {"timeout": "timeout", "memory": "memory", "effort": "unknown", "interrupt": "interrupted"}


def key_of(run: Record) -> Key:
    return tuple(run[name] for name in KEY_FIELDS)


def solver_of(run: Record) -> str:
    return str(run["backend"]) + (f" + {run['encoding']}" if run["encoding"] else "")


def measure(trial: Trial, limits: Design, cancel: threading.Event | None = None) -> Record:
    """Whatever the backend does is the trial's result. The imports of its module alone count in its memory."""
    (_, puzzle, family), backend, usage = trial.instance, trial.plan.backend, Usage()
    as_written = isinstance(puzzle, Formula) and trial.seed == 0 and Ability.SEEDS not in backend.abilities
    options = Options(
        timeout=limits.timeout,
        seed=None if as_written else trial.seed,
        jobs=1,
        memory=limits.memory,
        first=limits.first,
        patient=True,
        isolated=type(backend).__module__,
        cancel=cancel or threading.Event(),
    )
    try:
        result = solve_one(puzzle, trial.plan, options, usage)
        status = _STOPS[result.stopped] if result.stopped else str(result.status)
    except InputError as refusal:  # what only the encoded model shows, such as integers for an OPB file
        result, status = Result(puzzle, Status.UNKNOWN, notes=(str(refusal),)), "refused"
    except BackendError as error:
        result = Result(puzzle, Status.UNKNOWN, notes=(str(error),))
        status = "wrong" if isinstance(error, WrongAnswer) else "crashed"
    statistics = dict(result.statistics)
    record = {
        "version": VERSION,
        **dict(zip(KEY_FIELDS, trial.key)),
        "solver": backend.solver_name.partition(" ")[0],
        "parameters": dict(backend.chosen_parameters),
        "status": status,
        "seconds": round(usage.seconds, 6),
        "kind": puzzle.kind,
        "family": family,
        "cells": len(puzzle.givens),
        "solutions": len(result.found),
        "complete": result.complete,
        "objective": result.objective,
        FIRST_OBJECTIVE_NAME: getattr(result, FIRST_OBJECTIVE_NAME),
        "upper_bound": result.upper_bound,
        "lower_bound": result.lower_bound,
        "proof": None,
        **{f"{name}_seconds": round(result.phases.get(name, 0), 6) for name in ("encode", "load", "solve", "check")},
        "cpu_seconds": round(usage.cpu_seconds, 6),
        "peak_memory": usage.peak_memory,
        "variables": statistics.pop("variables", None),
        "constraints": statistics.pop("constraints", None),
        "statistics": {str(name): float(value) for name, value in statistics.items()},
        "message": "; ".join(result.notes),
        "backend_version": backend.solver_version(),
        "machine": machine(),
    }
    return record | proof_verdict(result, trial.plan, options) if limits.check_proofs else record


@cache
def machine() -> dict[str, Any]:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = Path("/proc/cpuinfo").read_text().split("model name")[1].split("\n")[0].strip("\t :")
    return {
        "processor": processor,
        "cores": usable_cores(),
        "memory": psutil.virtual_memory().total,
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "gridproof": gridproof.__version__,
    }
