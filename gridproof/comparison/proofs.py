"""`--check-proofs`: once the clock has stopped, a solver repeats its last refutation and writes a proof of it."""

import re
from dataclasses import replace
from typing import Any

from gridproof.certificates.check.claim import Refused
from gridproof.contracts import Run, SatBackend
from gridproof.engine import search
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.engine.translation import translate
from gridproof.errors import BackendError, GaveUp
from gridproof.models.cardinality import at_least_value
from gridproof.models.cnf import Cnf
from gridproof.processes import pool
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Stopped
from gridproof.result import Result, Status

_REST_ON_A_REFUTATION = (Status.IMPOSSIBLE, Status.OPTIMAL, Status.UNIQUE)
_LEAST_SECONDS, _TIMES_THE_LIMIT = 60.0, 10
#: What PicoSAT and Riss write before a proof.
_HEADER = re.compile(rb"(?:%RUPD|o proof DR)[^\n]*\n")
#: Binary or text. FRAT has other letters, and LRAT and traces have two zeros in a step.
_TEXT_STEP = rb"\s*+(?:c.*|(?:d\s++)?(?:-?[1-9]\d*+\s++)*+0[ \t\r]*+$)"
_DRAT = re.compile(rb"(?:[ad][^\0]*+\0)++|(?:%b)++\s*" % _TEXT_STEP, re.MULTILINE)


def proof_verdict(result: Result[Any], plan: Plan, options: Options) -> dict[str, Any]:
    """The fields of the run's record that change. Without a proof, `impossible` becomes `unproved`."""
    if result.stopped or result.status not in _REST_ON_A_REFUTATION or result.backend == "checker":
        return {}
    seconds = max(_LEAST_SECONDS, _TIMES_THE_LIMIT * (options.timeout or 0))
    try:
        if not isinstance(plan.backend, SatBackend) or (prover := plan.backend.as_prover()) is None:
            raise GaveUp("it writes no proofs")
        bare = Result(result.puzzle, result.status, result.found)
        pool.run(Call(_check, (bare, plan, prover, options.seed)), replace(options.limits, seconds=seconds))
    except Refused as refusal:
        return {"proof": "invalid", "status": "wrong", "message": f"{plan} says {result.status}, but {refusal}"}
    except (GaveUp, BackendError, Stopped) as lack:
        reason = lack.reason.phrase if isinstance(lack, Stopped) else str(lack)
        status = "unproved" if result.status == Status.IMPOSSIBLE else str(result.status)
        return {"proof": "missing", "status": status, "message": f"{plan} gave no proof: {reason}"}
    return {"proof": "checked"}


def _check(result: Result[Any], plan: Plan, prover: SatBackend, seed: int | None, send: Send) -> None:
    from gridproof.certificates import drat  # it loads NumPy

    formula = _refuted(result, plan)
    with search.opened(prover, formula, Run(seed=seed), proof=True) as session:
        if session.solve() is not None:
            raise Refused("asked for its proof, it found a counterexample")
        proof = session.proof_bytes()
    if header := _HEADER.match(proof):
        proof = proof[header.end() :]
    try:
        drat.check(formula, proof)
    except Refused:
        if not _DRAT.fullmatch(proof):
            raise GaveUp("what it wrote is not DRAT" if proof.strip() else "its proof is empty") from None
        raise


def _refuted(result: Result[Any], plan: Plan) -> Cnf:
    """The formula that has no model if the claim is true."""
    assert plan.encoding
    cnf = translate(result.puzzle, plan.encoding)
    assert isinstance(cnf, Cnf)
    if result.status == Status.OPTIMAL:
        return at_least_value(cnf, result.puzzle.objective_value(result.found[0]) + 1)
    for solution in result.found:
        cnf.add(-variable if solution[cell] == value else variable for variable, (cell, value) in cnf.primary.items())
    return cnf
