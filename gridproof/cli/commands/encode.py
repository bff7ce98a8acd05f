"""`gridproof encode`."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path

from gridproof.cli import exits, flags
from gridproof.cli.terminal import say, show_json
from gridproof.engine import exporting
from gridproof.errors import prefixing, require
from gridproof.formats.models.table import FORMATS, by_ending
from gridproof.instances import Instance, read_instances
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.files import make_folder, require_apart


def declare(flag: flags.Flag) -> None:
    flag("instances", nargs="+", metavar="INSTANCE", help=flags.INSTANCE)
    flag("-o", "--output", required=True, metavar="PATH", help="a file, whose ending picks the format; or a folder")
    flag("--format", choices=list(FORMATS), metavar="NAME", help=f"for a folder: {', '.join(FORMATS)}")
    flag("--encoding", metavar="NAME", help="see gridproof backends")
    flag("--target", type=int, metavar="K", help="exactly K diagonals")
    flags.reading(flag)


def run(arguments: Namespace) -> int:
    how = flags.reading_choices(arguments)
    instances = chain.from_iterable(read_instances(each, **how) for each in arguments.instances)
    if arguments.format and (Path(arguments.output).is_dir() or not by_ending(arguments.output)):
        for path, (name, puzzle, _) in _filed(
            instances, make_folder(arguments.output), FORMATS[arguments.format].suffix
        ):
            with prefixing(name):
                require_apart(path, arguments.instances)
                _write(name, puzzle, str(path), arguments)
    else:
        first = list(islice(instances, 2))
        advice = "for several instances, give a folder and --format"
        require(len(first) == 1, f"{arguments.output} can hold one instance only; {advice}")
        _write(first[0].name, first[0].puzzle, arguments.output, arguments)
    return exits.ANSWERED


def _filed(instances: Iterable[Instance], folder: Path, suffix: str) -> Iterator[tuple[Path, Instance]]:
    """A file for each instance, named after it. Names stay distinct where the file system ignores case."""
    taken = set()
    for instance in instances:
        stem = re.sub(r"[^\w.=]+", "-", Path(instance.name).name)[:100].strip("-.") or instance.puzzle.kind
        numbered = chain([stem], (f"{stem}-{number}" for number in count(2)))
        free = next(each for each in numbered if each.casefold() not in taken)
        taken.add(free.casefold())
        yield folder / f"{free}{suffix}", instance


def _write(name: str, puzzle: Puzzle, path: str, arguments: Namespace) -> None:
    if arguments.target is not None:
        require(puzzle.maximises or puzzle.objective_target is not None, f"a {puzzle.kind} instance takes no target")
        require(puzzle.objective_target in (None, arguments.target), f"{name} has another target already")
        puzzle = puzzle.with_objective_target(arguments.target)
    variables, constraints = exporting.encode(puzzle, path, encoding=arguments.encoding, format=arguments.format)
    if arguments.json:
        show_json({"file": path, "variables": variables, "constraints": constraints, "instance": name})
    else:
        say(f"wrote {path}: {variables:,} variables, {constraints:,} constraints")
