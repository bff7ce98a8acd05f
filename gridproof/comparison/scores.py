"""Ranking the solvers. Only solvers that had the same runs are ranked together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from gridproof.comparison.design import Facts
from gridproof.comparison.measured import SOLVED, Record, solver_of
from gridproof.result import plural

VIRTUAL_BEST = "virtual best"
HEADINGS = ("solver", "solved", "PAR-2", "95% interval", "median", "spread", "unique", "score", "unchecked", "failures")
_RESAMPLES = 1000


class Score(NamedTuple):
    """`costs` is the time for each (instance, seed), or twice the time limit if it was not solved.

    `unique` counts the instances that no other solver solved. `quality` is the mean share of the best value known.
    """

    solver: str
    costs: dict[tuple[str, int], float]
    times: list[float]
    failures: str = ""
    interval: tuple[float, float] = (0.0, 0.0)
    unique: int | None = None
    quality: float | None = None
    unchecked: int = 0
    column: str = ""

    @property
    def par2(self) -> float:
        return fmean(self.costs.values())

    def entries(self) -> list[tuple[str, float | str]]:
        """The text under each of `HEADINGS`, and what it sorts by. The spread is that of the middle half."""
        low, median, high = np.quantile(self.times or [0.0], [0.25, 0.5, 0.75]).tolist()
        return [
            (self.solver, self.solver),
            (f"{len(self.times)}/{len(self.costs)}", len(self.times)),
            (duration(self.par2), self.par2),
            (" to ".join(map(duration, self.interval)), self.interval[1]),
            *((duration(each), each) if self.times else ("-", np.inf) for each in (median, high - low)),
            ("-" if self.unique is None else str(self.unique), self.unique or 0),
            ("-" if self.quality is None else f"{self.quality:.4f}", self.quality or 0),
            (str(self.unchecked), self.unchecked),
            (self.failures, self.failures),
        ]

    def cells(self) -> list[str]:
        return [text for text, _ in self.entries()]


class Ranking(NamedTuple):
    title: str
    runs: list[Record]
    scores: list[Score]

    @property
    def columns(self) -> list[int]:
        """The places among `HEADINGS` that say anything here."""
        idle = {"score": all(each.quality is None for each in self.scores)}
        idle |= {"unchecked": not any(each.unchecked for each in self.scores)}
        idle |= {"failures": not any(each.failures for each in self.scores)}
        return [place for place, heading in enumerate(HEADINGS) if not idle.get(heading)]

    def table(self) -> list[list[str]]:
        columns = self.columns
        return [[row[place] for place in columns] for row in (HEADINGS, *(score.cells() for score in self.scores))]


def rankings(runs: Sequence[Record], timeout: float, instances: Mapping[str, Facts]) -> Iterator[Ranking]:
    """For each family, its full ranking; then one for each part of it that some solver had, and no more."""
    families = defaultdict[str, dict[str, list[Record]]](lambda: defaultdict(list))
    for run in runs:
        families[run["family"]][run["column"]].append(run)
    for family, by_solver in sorted(families.items()):
        had = {solver: frozenset(map(_key, own)) for solver, own in by_solver.items()}
        whole = frozenset().union(*had.values())
        for part in sorted(set(had.values()), key=lambda part: (-len(part), sorted(part))):
            shared = [run for solver in had if had[solver] >= part for run in by_solver[solver] if _key(run) in part]
            limiting = min(solver for solver in had if had[solver] == part)
            title = family if part == whole else f"{family}, the {plural(len(part), 'run')} that {limiting} had"
            yield Ranking(title, shared, ranking(shared, timeout, instances))


def ranking(runs: Sequence[Record], timeout: float, instances: Mapping[str, Facts]) -> list[Score]:
    """Most solved first, then by PAR-2. At the top, a solver that always picks the fastest."""
    by_solver, fastest, solvers_of = defaultdict(list), dict[tuple[str, int], Record](), defaultdict(set)
    best_values = defaultdict[str, int](int)
    for run in sorted(runs, key=lambda run: (run["status"] not in SOLVED, -_value(run), run["seconds"])):
        by_solver[run["column"]].append(run)
        fastest.setdefault(_key(run), run)
        best_values[run["instance"]] = max(best_values[run["instance"]], _value(run))
        if run["status"] in SOLVED:
            solvers_of[run["instance"]].add(run["column"])
    alone = Counter(solver for solvers in solvers_of.values() if len(solvers) == 1 for solver in solvers)

    def score(column: str, own: list[Record]) -> Score:
        solved = [run for run in own if run["status"] in SOLVED]
        failed = Counter(run["status"] for run in own if run["status"] not in SOLVED)
        facts = ((run, instances.get(run["instance"], {})) for run in own)
        shares = [_share(run, best_values[run["instance"]], known) for run, known in facts if known.get("maximises")]
        return Score(
            solver_of(own[0] | {"encoding": "/".join(sorted({run["encoding"] for run in own} - {None}))}),
            {_key(run): run["seconds"] if run["status"] in SOLVED else 2 * timeout for run in own},
            [run["seconds"] for run in solved],
            failures=", ".join(f"{number} {status}" for status, number in sorted(failed.items())),
            unique=alone[column],
            quality=fmean(shares) if shares else None,
            unchecked=sum(not run["checked"] for run in solved),
            column=column,
        )

    scores = sorted(map(score, by_solver, by_solver.values()), key=lambda score: (-len(score.times), score.par2))
    best = score("", list(fastest.values()))._replace(solver=VIRTUAL_BEST, failures="", unique=None)
    return _with_intervals([best, *scores])


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 999 else f"{seconds:.0f} s"


def _key(run: Record) -> tuple[str, int]:
    return run["instance"], run["seed"]


def _value(run: Record) -> int:
    """-1 if the run has no solution to its credit."""
    return -1 if run["score"] is None or run["status"] == "wrong" else int(run["score"])


def _share(run: Record, best: int, facts: Facts) -> float:
    """As in the MaxSAT Evaluation, 1 is added to both values, and a run with no solution scores 0."""
    value, best = _value(run), max(best, facts.get("maximum", 0))
    if value < 0:
        return float(run["status"] == "impossible")
    if "costs_from" in facts:
        return float((facts["costs_from"] - best + 1) / (facts["costs_from"] - value + 1))
    return (value + 1) / (best + 1)


def _with_intervals(scores: list[Score]) -> list[Score]:
    """The bootstrap draws whole instances, since the seeds of one are not independent; all solvers get the same."""
    keys = sorted(scores[0].costs)
    _, instance_of = np.unique([name for name, _ in keys], return_inverse=True)
    columns = [[1.0] * len(keys), *([score.costs[key] for key in keys] for score in scores)]
    totals = np.stack([np.bincount(instance_of, column) for column in columns], axis=1)
    random, size = np.random.default_rng(0), len(totals)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) @ totals for _ in range(_RESAMPLES))
    resampled = np.array(list(draws))
    lows, highs = np.quantile(resampled[:, 1:] / resampled[:, :1], [0.025, 0.975], axis=0).tolist()
    return [score._replace(interval=(low, high)) for score, low, high in zip(scores, lows, highs)]
