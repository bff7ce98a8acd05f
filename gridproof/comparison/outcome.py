"""A finished, or half-finished, comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any

from gridproof.comparison.consistency import SOLVED, Judged, family_of, judge
from gridproof.comparison.design import Facts
from gridproof.comparison.measured import Record, key_of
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
        return self._judged.conflicts

    def verdicts(self) -> list[Record]:
        """Each run with its `verdict`, its status unless that is refuted, and whether its claim is `checked`."""
        judged = {key_of(run): run for run in self._judged.runs}
        pairs = ((run, judged[key_of(run)]) for run in self.runs)
        return [
            run | {"verdict": own["status"], "checked": own["status"] in SOLVED and own["checked"]}
            for run, own in pairs
        ]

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
        for run in self._judged.runs:
            own[run["instance"], run["column"]].append(run)
            families[run["instance"]] = family_of(run, self.instances)
        solvers, order = sorted({solver for _, solver in own}), dict.fromkeys([*self.instances, *families])
        names = (name for name in order if name in families)
        return solvers, [(name, families[name], [_entry(own.get((name, each))) for each in solvers]) for name in names]

    def remarks(self) -> list[str]:
        troubles = Counter(run["message"] for run in self.runs if run["status"] in ("crashed", "unproved"))
        reasons = Counter(str(each.get("reason")) for each in self.skipped)
        unexpected = sum("expected" not in facts for facts in self.instances.values())
        return [
            *[f"unfinished: {len(self.runs)} of {self.planned} runs are done"] * (len(self.runs) < self.planned),
            *(f"{plural(number, 'run')}: {message}" for message, number in troubles.items()),
            *(f"skipped {number}: {reason}" for reason, number in reasons.items()),
            *[f"{plural(unexpected, 'instance')} with no expected result"] * (0 < unexpected < len(self.instances)),
        ]

    @cached_property
    def _judged(self) -> Judged:
        return judge(self.runs, self.instances)

    @cached_property
    def _rankings(self) -> list[Ranking]:
        return list(rankings(self._judged.runs, self.timeout, self.instances))

    def __str__(self) -> str:
        parts = ["\n".join(f"CONFLICT {conflict}" for conflict in self.conflicts)]
        for ranking in self._rankings:
            (_, *headings), *rows = ranking.table()
            figures = [place for place, heading in enumerate(headings, 1) if heading != "failures"]
            fits = len(ranking.title) <= max(len(row[0]) for row in rows)
            table = aligned([[ranking.title * fits, *headings], *rows], right=figures)
            parts.append("\n".join([*[ranking.title] * (not fits), *table]))
        return "\n\n".join(filter(None, [*parts, "\n".join(self.remarks())]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from gridproof.comparison.publishing.page import summary
        from gridproof.comparison.publishing.plots import figures

        return summary(self, figures(self, ["svg"]))


def _entry(runs: list[Record] | None) -> Entry:
    if not runs:
        return None
    failures = Counter[str](run["status"] for run in runs if run["status"] not in SOLVED)
    return failures.most_common(1)[0][0] if failures else round(float(median(run["seconds"] for run in runs)), 6)
