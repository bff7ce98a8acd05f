"""Setting each run's claims against all else that is known of its instance."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from gridproof.comparison.design import Facts, scale_of
from gridproof.comparison.measured import SOLVED, Record, solver_of
from gridproof.result import plural

_SOLUTIONS = {"impossible": (0, 0), "unique": (1, 1), "multiple": (2, inf), "unknown": (0, inf)}


class KnownBounds(NamedTuple):
    """A `statement` on how many solutions there are, and on the best score: at least, and at most."""

    statement: str
    fewest: float = 0
    most: float = inf
    lowest: float = -1
    highest: float = inf

    def refutes(self, claim: "KnownBounds") -> bool:
        return self.fewest > claim.most or self.lowest > claim.highest

    def confirms(self, claim: "KnownBounds") -> bool:
        return self.most == 0 or (self.most <= claim.most and self.highest <= claim.highest)


def check_claims(runs: list[Record], facts: Facts) -> tuple[list[Record], list[str]]:
    """The runs of one instance, each `wrong` if it is refuted and `checked` if it is borne out; and the conflicts."""
    runs = [_scored(run, facts) for run in runs]
    witness = _found(max(runs, key=lambda run: (run["score"] or 0, run["solutions"])), facts)
    proved = [_claimed(run, facts) for run in runs if run["proof"] == "checked"]
    references, conflicts = [], []
    for reference in _references(facts):  # against a checked solution or proof, it is the reference that is wrong
        if against := [witness] if witness.refutes(reference) else list(filter(reference.refutes, proved)):
            conflicts.append(f"{reference.statement}, but {against[0].statement}")
        else:
            references.append(reference)

    for run in runs:
        claim = _claimed(run, facts)
        refuter = next((each for each in (witness, *references) if each.refutes(claim)), None)
        if refuter and run["status"] != "wrong":
            run.update(status="wrong", message=f"{claim.statement}, but {refuter.statement}")

    claim_of = {run["solver"]: _claimed(run, facts) for run in runs if run["status"] in SOLVED}
    for run in runs:
        claim, others = _claimed(run, facts), (claim_of[solver] for solver in claim_of if solver != run["solver"])
        needs_nothing = run["proof"] == "checked" or claim.most == claim.highest == inf
        is_confirmed = needs_nothing or any(each.confirms(claim) for each in (*references, *others))
        run["checked"] = run["status"] in SOLVED and is_confirmed
    return runs, conflicts + [run["message"] for run in runs if run["status"] == "wrong"]


def _scored(run: Record, facts: Facts) -> Record:
    """A score is the objective as solvers see it: never negative, and the higher the better."""
    scale = scale_of(facts)
    stated = {"score": run["objective"], "score_bound": run["upper_bound" if scale.sign > 0 else "lower_bound"]}
    return run | {name: None if value is None else scale.score(value) for name, value in stated.items()}


def _found(run: Record, facts: Facts) -> KnownBounds:
    value = run["score"]
    found = plural(run["solutions"], "solution") if value is None else f"a solution of {_worth(value, facts)}"
    return KnownBounds(f"{solver_of(run)} found {found}", run["solutions"], lowest=-1 if value is None else value)


def _claimed(run: Record, facts: Facts) -> KnownBounds:
    """The part of a run's answer that no solution bears out."""
    bound = run["score_bound"]
    says = run["status"] if run["complete"] or bound is None else f"that none is better than {_worth(bound, facts)}"
    most, highest = run["solutions"] if run["complete"] else inf, inf if bound is None else bound
    return KnownBounds(f"{solver_of(run)} says {says}", most=most, highest=highest)


def _references(facts: Facts) -> Iterator[KnownBounds]:
    if (maximum := facts.get("maximum")) is not None:
        fewest, most = (0, 0) if facts.get("target", 0) > maximum else (1, inf)
        yield KnownBounds(f"the theorem gives a maximum of {maximum}", fewest, most, maximum, maximum)
    if expected := facts.get("expected"):
        status, value = expected["status"], expected["objective"]
        known = KnownBounds(f"the expected result is {status}", *_SOLUTIONS.get(status, (1, inf)))
        if value is not None and status != "impossible":
            value = facts["costs_from"] - value if "costs_from" in facts else scale_of(facts).score(value)
            statement, highest = f"{known.statement} with {_worth(value, facts)}", value if status == "optimal" else inf
            known = known._replace(statement=statement, lowest=value, highest=highest)
        yield known


def _worth(score: int, facts: Facts) -> str:
    if "costs_from" in facts:
        return f"cost {facts['costs_from'] - score}"
    return f"value {scale_of(facts).objective(score)}"
