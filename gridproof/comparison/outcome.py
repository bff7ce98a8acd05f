"""A finished, or half-finished, comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any

from gridproof.comparison.consistency import check_claims
from gridproof.comparison.design import Facts
from gridproof.comparison.measured import SOLVED, Record, key_of, solver_of
from gridproof.comparison.scores import Ranking, rankings
from gridproof.result import plural
from gridproof.support.columns import aligned

#: For one solver on one instance: the median seconds if every seed was solved, or else the commonest failure.
Entry = float | str | None


@dataclass(frozen=True, repr=False)
class Comparison:
    """`runs` holds the records of runs.jsonl, and `skipped` the pairs that did not fit, each with its reason."""

    runs: list[Record]
    skipped: list[dict[str, Any]]
    timeout: float
    planned: int
    instances: dict[str, Facts] = field(default_factory=dict)

    @property
    def conflicts(self) -> list[str]:
        """Wrong answers, and claims that a checked solution, a theorem, a proof or an expected result refutes."""
        return self._checked[1]

    def verdicts(self) -> list[Record]:
        """Each run with its `verdict`, its status unless that is refuted, and whether its claim is `checked`."""
        added = {
            key_of(run): {"cost": run["cost"], "verdict": run["status"], "checked": run["checked"]}
            for run in self._checked[0]
        }
        return [run | added[key_of(run)] for run in self.runs]

    def frame(self) -> Any:
        """A pandas frame of the `verdicts`."""
        import pandas

        return pandas.json_normalize(self.verdicts())

    def rankings(self) -> Iterator[Ranking]:
        """For each family, its title, its runs and the scores. A refuted claim does not count as solved."""
        return iter(self._rankings)

    @cached_property
    def by_instance(self) -> tuple[list[str], list[tuple[str, str, list[Entry]]]]:
        """The solvers; and each instance with its family, and an entry for each solver."""
        own, families = defaultdict[tuple[str, str], list[Record]](list), {}
        for run in self._checked[0]:
            own[run["instance"], run["column"]].append(run)
            families[run["instance"]] = run["family"]
        solvers, order = sorted({solver for _, solver in own}), dict.fromkeys([*self.instances, *families])
        names = (name for name in order if name in families)
        return solvers, [(name, families[name], [_entry(own.get((name, each))) for each in solvers]) for name in names]

    def remarks(self) -> list[str]:
        remarks = []
        if len(self.runs) < self.planned:
            remarks.append(f"unfinished: {len(self.runs)} of {self.planned} runs are done")
        troubles = Counter(run["message"] for run in self.runs if run["status"] in ("crashed", "refused", "unproved"))
        remarks += [f"{plural(number, 'run')}: {message}" for message, number in troubles.items()]
        reasons = Counter(str(each.get("reason")) for each in self.skipped)
        remarks += [f"skipped {number}: {reason}" for reason, number in reasons.items()]
        unexpected = sum("expected" not in facts for facts in self.instances.values())
        if 0 < unexpected < len(self.instances):
            remarks.append(f"{plural(unexpected, 'instance')} with no expected result")
        return remarks

    @cached_property
    def _checked(self) -> tuple[list[Record], list[str]]:
        """The runs and the conflicts. A run's `column` has its encoding only if its backend had several at once."""
        runs_on, encodings = defaultdict(list), defaultdict(set)
        for run in self.runs:
            runs_on[run["instance"]].append(run)
            encodings[run["backend"], run["instance"]].add(run["encoding"])
        with_several = {backend for (backend, _), own in encodings.items() if len(own) > 1}
        all_runs, all_conflicts = [], []
        for name, own in runs_on.items():
            runs, conflicts = check_claims(own, facts := self.instances.get(name, {}))
            for run in runs:
                has_cost = "costs_from" in facts and run["objective"] is not None
                run["cost"] = facts["costs_from"] - run["objective"] if has_cost else None
                run["column"] = solver_of(run) if run["backend"] in with_several else run["backend"]
                run["family"] = facts.get("family", run["family"])  # a run of version 1 knows only its kind
            all_runs += runs
            all_conflicts += [f"{name}: {conflict}" for conflict in conflicts]
        return all_runs, all_conflicts

    @cached_property
    def _rankings(self) -> list[Ranking]:
        return list(rankings(self._checked[0], self.timeout, self.instances))

    def __str__(self) -> str:
        conflicts = [f"CONFLICT {conflict}" for conflict in self.conflicts]
        paragraphs = [conflicts, *map(_as_text, self._rankings), self.remarks()]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from gridproof.comparison.publishing.page import summary
        from gridproof.comparison.publishing.plots import figures

        return summary(self, figures(self, ["svg"]))


def _as_text(ranking: Ranking) -> list[str]:
    """The title heads the first column if it fits there."""
    (_, *headings), *rows = ranking.table()
    figures = [place for place, heading in enumerate(headings, 1) if heading != "failures"]
    if len(ranking.title) <= max(len(row[0]) for row in rows):
        return [*aligned([[ranking.title, *headings], *rows], right=figures)]
    return [ranking.title, *aligned([["", *headings], *rows], right=figures)]


def _entry(runs: list[Record] | None) -> Entry:
    if not runs:
        return None
    failures = Counter[str](run["status"] for run in runs if run["status"] not in SOLVED)
    return failures.most_common(1)[0][0] if failures else round(float(median(run["seconds"] for run in runs)), 6)
