"""Setting each run's claims against all else that is known of its instance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

from gridproof.comparison.design import Facts
from gridproof.comparison.measured import Record
from gridproof.result import plural

SOLVED = frozenset({"optimal", "feasible", "unique", "multiple", "solved", "impossible"})
_SOLUTIONS = {"impossible": (0, 0), "unique": (1, 1), "multiple": (2, inf), "unknown": (0, inf)}


class KnownBounds(NamedTuple):
    """A source's word on how many solutions there are, and on the best objective: at least, and at most."""

    source: str
    says: str
    fewest: float = 0
    most: float = inf
    lowest: float = -1
    highest: float = inf

    def refutes(self, claim: "KnownBounds") -> bool:
        return self.fewest > claim.most or self.lowest > claim.highest

    def confirms(self, claim: "KnownBounds") -> bool:
        return self.most == 0 or (self.most <= claim.most and self.highest <= claim.highest)


class Judged(NamedTuple):
    """A refuted run has the status `wrong`. Each other has `checked`: whether anything bears out its claim.

    A run's `column` names its solver across families: with the encoding only if its backend had several on an instance.
    """

    runs: list[Record]
    conflicts: list[str]


def solver_of(run: Record) -> str:
    return str(run["backend"]) + (f" + {run['encoding']}" if run["encoding"] else "")


def family_of(run: Record, instances: Mapping[str, Facts]) -> str:
    """The folder has the last word, since a run of version 1 knows only its kind."""
    return str(instances.get(run["instance"], run).get("family", run["family"]))


def judge(runs: Sequence[Record], instances: Mapping[str, Facts]) -> Judged:
    rivals, judged = defaultdict(list), Judged([], [])
    for run in runs:
        rivals[run["instance"]].append(run)
    pairings = Counter(each[:2] for each in {(run["backend"], run["instance"], run["encoding"]) for run in runs})
    with_several = {backend for (backend, _), encodings in pairings.items() if encodings > 1}
    for name, own in rivals.items():
        facts, truths = instances.get(name, {}), []
        witness = _found(max(own, key=lambda run: (run["objective"] or 0, run["solutions"])), facts)
        proved = [_claimed(run, facts) for run in own if run["proof"] == "checked"]
        for truth in _truths(facts):  # against a checked solution or proof, it is the other source that is wrong
            against = [witness] if witness.refutes(truth) else list(filter(truth.refutes, proved))
            judged.conflicts.extend(f"{name}: {_conflict(truth, each)}" for each in against[:1])
            truths += [truth] * (not against)
        for run in _verdicts(own, facts, witness, truths):
            judged.runs.append(run | {"column": solver_of(run) if run["backend"] in with_several else run["backend"]})
            judged.conflicts.extend([f"{name}: {run['message']}"] * (run["status"] == "wrong"))
    return judged


def _verdicts(runs: list[Record], facts: Facts, witness: KnownBounds, truths: list[KnownBounds]) -> Iterator[Record]:
    standing = []
    for run in runs:
        claim = _claimed(run, facts)
        refuter = next((each for each in (witness, *truths) if each.refutes(claim)), None)
        if refuter and run["status"] != "wrong":
            yield run | {"status": "wrong", "message": _conflict(claim, refuter)}
        else:
            standing.append((run, claim))
    seconders = {run["solver"]: claim for run, claim in standing if run["status"] in SOLVED}
    for run, claim in standing:
        others = (other for solver, other in seconders.items() if solver != run["solver"])
        needs_no_more = run["proof"] == "checked" or (claim.most, claim.highest) == (inf, inf)
        yield run | {"checked": needs_no_more or any(each.confirms(claim) for each in chain(truths, others))}


def _conflict(claim: KnownBounds, refuter: KnownBounds) -> str:
    return f"{claim.source} {claim.says}, but {refuter.source} {refuter.says}"


def _found(run: Record, facts: Facts) -> KnownBounds:
    value = run["objective"]
    found = plural(run["solutions"], "solution") if value is None else f"a solution of {_worth(value, facts)}"
    return KnownBounds(solver_of(run), f"found {found}", run["solutions"], lowest=-1 if value is None else value)


def _claimed(run: Record, facts: Facts) -> KnownBounds:
    """The part of a run's answer that no solution bears out."""
    most, highest = run["solutions"] if run["complete"] else inf, run["upper_bound"]
    says = run["status"] if run["complete"] else f"that none is better than {_worth(highest or 0, facts)}"
    return KnownBounds(solver_of(run), f"says {says}", most=most, highest=inf if highest is None else highest)


def _worth(value: int, facts: Facts) -> str:
    return f"cost {facts['costs_from'] - value}" if "costs_from" in facts else f"value {value}"


def _truths(facts: Facts) -> Iterator[KnownBounds]:
    if (maximum := facts.get("maximum")) is not None:
        fewest, most = (0, 0) if facts.get("target", 0) > maximum else (1, inf)
        yield KnownBounds("the theorem", f"gives a maximum of {maximum}", fewest, most, maximum, maximum)
    if expected := facts.get("expected"):
        status, stated = expected["status"], expected["objective"]
        value = facts["costs_from"] - stated if "costs_from" in facts and stated is not None else stated
        says = f"is {status}" + ("" if stated is None else f" with objective {stated}")
        highest = value if value is not None and status == "optimal" else inf
        lowest = -1 if value is None or status == "impossible" else value
        yield KnownBounds("the expected result", says, *_SOLUTIONS.get(status, (1, inf)), lowest, highest)
