"""`gridproof backends`."""

import re
import textwrap
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from gridproof.cli import exits, flags
from gridproof.cli.terminal import show, show_json
from gridproof.engine import catalog

Entry = dict[str, Any]


def declare(flag: flags.Flag) -> None:
    flag("--compile", action="store_true", help="compile every kernel now, so that no later run has to")


def run(arguments: Namespace) -> int:
    if arguments.compile:
        from gridproof.kernels.precompile import compile_kernels

        folder = compile_kernels()
        show_json({"cache": str(folder)}) if arguments.json else show(f"every kernel is compiled, in {folder}")
    elif arguments.json:
        for entry in catalog.inventory():
            show_json(entry)
    else:
        entries = list(catalog.inventory())
        _list(entries, "backend", _backend_facts)
        _list(entries, "encoding", _encoding_facts)
    return exits.ANSWERED


def _list(entries: list[Entry], kind: str, facts_of: Callable[[Entry], str]) -> None:
    """Entries that would read the same share a line."""
    names = defaultdict(list)
    for entry in entries:
        if name := entry.get(kind):
            names[facts_of(entry)].append({"exec:": "exec:COMMAND"}.get(name, re.sub(":$", ":NAME", name)))
    show(f"{kind}s:")
    for facts, alike in names.items():
        for text, indent in ((", ".join(alike), "  "), (facts, "      ")):
            show(textwrap.fill(text, 79, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False))


def _backend_facts(entry: Entry) -> str:
    return f"{entry['version'] or 'not installed'}; takes {', '.join(entry['takes'])}; {', '.join(entry['abilities'])}"


def _encoding_facts(entry: Entry) -> str:
    facts = f"{entry['puzzle']} as {', '.join(entry['needs'])}"
    if not entry["keeps_every_solution"]:
        facts += "; breaks symmetry"
    if entry["variants"]:
        facts += f"; variants {', '.join(entry['variants'])}"
    return facts
