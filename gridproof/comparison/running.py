"""`compare`: run the trials that a folder does not hold yet."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from gridproof.comparison import journal
from gridproof.comparison.cluster import on_cluster
from gridproof.comparison.design import Design, instance_facts
from gridproof.comparison.expected import with_expected
from gridproof.comparison.folders import published
from gridproof.comparison.journal import Header
from gridproof.comparison.matrix import ResolvedSuite, Trial, matrix_of
from gridproof.comparison.measured import Record, key_of, measure
from gridproof.comparison.outcome import Comparison
from gridproof.comparison.suite import BackendChoice, Suite
from gridproof.contracts import Encoder
from gridproof.engine.options import Options
from gridproof.errors import InputError, Interrupted, prefixing, require
from gridproof.instances import ReadingChoices
from gridproof.modelling import Model
from gridproof.processes import pool
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.files import PathLike


def compare(
    instances: Sequence[PathLike | Puzzle | Model] | None = None,
    *,
    backends: Sequence[BackendChoice] | None = None,
    encodings: Sequence[str | Encoder] | None = None,
    seeds: Sequence[int] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    first: bool | None = None,
    check_proofs: bool | None = None,
    expected: PathLike | None = None,
    sample: int | None = None,
    config: PathLike | None = None,
    out: PathLike | None = None,
    extend: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
    **how: Unpack[ReadingChoices],
) -> Comparison:
    """Run each instance with each backend, encoding and seed; with no instances, the built-in suite.

    With `out`, runs are kept in that folder as they finish, and a second call does only what is missing.
    With `extend`, what is named is added to what that folder has.
    """
    lists = {"instances": instances or None, "backends": backends, "encodings": encodings, "seeds": seeds}
    limits = {"timeout": timeout, "memory": memory, "first": first, "check_proofs": check_proofs}
    suite, options = Suite.of(config, expected=expected, sample=sample, **lists, **limits, **how), Options(jobs=jobs)
    require(out is not None or not extend, "extend needs the folder to extend, as out")
    folder, stored = (None, None) if out is None else (Path(out), journal.stored_header(Path(out)))
    named = ResolvedSuite.of(suite, stored and stored.design, extend)
    design = _continued(stored.design, named.design, extend, folder) if stored else named.design
    trials, skipped = matrix_of(design, named)
    # A folder of version 1 knew its instances only by name.
    found = {trial.instance.name: trial.instance for trial in trials}
    learnt = {name: instance_facts(each) for name, each in found.items() if "family" not in design.instances[name]}
    design = design.joined(replace(design, instances=learnt))
    if suite.expected is not None:
        design = with_expected(design, suite.expected)

    with nullcontext((list[Record](), None)) if folder is None else journal.appending(folder) as (runs, keep):
        done = set(map(key_of, runs))
        todo = [trial for trial in trials if trial.key not in done]
        header = Header(design, len(done) + len(todo), skipped)
        if folder:
            require(journal.stored_header(folder) == stored, f"another comparison has just changed {folder}")
            journal.write_header(folder, header)
        bare = replace(design, instances={}, backends={})
        records = on_cluster(scheduler, todo, bare) if scheduler and todo else _here(todo, bare, options)
        try:
            with closing(records):
                for record in records:
                    if keep:
                        keep(record)
                    runs.append(record)
                    if progress:
                        progress(f"{len(runs):,} of {header.planned:,} runs")
        except KeyboardInterrupt:
            raise Interrupted(published(header, runs, folder)) from None
        return published(header, runs, folder)


def _continued(stored: Design, asked: Design, extend: bool, folder: Path | None) -> Design:
    if not extend and (unlike := ", ".join(stored.differences(asked))):
        advice = "to add to it use --extend, or choose another folder"
        raise InputError(f"{folder} holds a comparison with other settings ({unlike}); {advice}")
    with prefixing(f"cannot extend {folder}"):
        return stored.joined(asked)


def _here(trials: Sequence[Trial], limits: Design, options: Options) -> Generator[Record, None, None]:
    assert options.jobs and options.memory
    shared, cancel = replace(limits, memory=limits.memory or options.memory // options.jobs), threading.Event()
    return pool.as_finished(lambda trial: measure(trial, shared, cancel), trials, options.jobs, cancel)
