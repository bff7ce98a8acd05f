"""Opening comparison folders, and joining them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gridproof.comparison import journal
from gridproof.comparison.expected import with_expected
from gridproof.comparison.journal import Header
from gridproof.comparison.matrix import Key
from gridproof.comparison.measured import Record, key_of, solver_of
from gridproof.comparison.outcome import Comparison
from gridproof.comparison.publishing import publish
from gridproof.errors import prefixing, require
from gridproof.support.files import PathLike


def published(header: Header, runs: list[Record], folder: Path | None) -> Comparison:
    """The comparison, with its tables, plots and report written if there is a folder."""
    comparison = Comparison(runs, header.skipped, header.design.timeout, header.planned, header.design.instances)
    if folder is not None:
        publish(comparison, folder)
    return comparison


def load_comparison(folder: PathLike, *, rebuild: bool = False, expected: PathLike | None = None) -> Comparison:
    """The runs kept in a folder, judged against `expected` too. With `rebuild`, all else in it is written afresh."""
    header, (runs, _) = journal.read_header(Path(folder)), journal.read_runs(Path(folder))
    if expected is not None:
        header = header._replace(design=with_expected(header.design, expected))
        if rebuild:
            with journal.appending(Path(folder)):  # so that no comparison is under way
                journal.write_header(Path(folder), header)
    return published(header, runs, Path(folder) if rebuild else None)


def merge_comparisons(folders: Sequence[PathLike], out: PathLike) -> Comparison:
    """Join folders into `out`, which is new or one of them. Unlike limits and clashing runs are refused."""
    require(isinstance(folders, list | tuple) and len(folders) >= 2, "merging takes two folders or more")
    paths, target = list(map(Path, folders)), Path(out)
    header, runs = _merged(paths)
    is_one_of_them = target.exists() and any(map(target.samefile, paths))
    require(is_one_of_them or not journal.stored_header(target), f"{out} holds another comparison; merge that one too")
    with journal.appending(target) as (held, keep):
        journal.write_header(target, header)
        for key in sorted(runs.keys() - map(key_of, held), key=repr):
            keep(runs[key])
        return published(header, list(runs.values()), target)


def _merged(folders: list[Path]) -> tuple[Header, dict[Key, Record]]:
    design, lacking, skipped = journal.read_header(folders[0]).design, 0, dict[str, Any]()
    runs, origins = dict[Key, Record](), dict[Key, Path]()
    for place, folder in enumerate(folders):
        header, (own, _) = journal.read_header(folder), journal.read_runs(folder)
        with prefixing(f"cannot merge {', '.join(map(str, folders[:place]))} with {folder}"):
            design = design.joined(header.design)
        for run in own:
            origin = origins.setdefault(key := key_of(run), folder)
            what = f"{solver_of(run)} on {run['instance']} with seed {run['seed']}"
            require(runs.setdefault(key, run) == run, f"cannot merge {origin} with {folder}: both ran {what}")
        lacking += max(header.planned - len(own), 0)
        skipped |= {repr(each): each for each in header.skipped}
    return Header(design, len(runs) + lacking, list(skipped.values())), runs
