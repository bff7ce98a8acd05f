"""`gridproof backends`."""

import textwrap
from argparse import Namespace
from collections import defaultdict

from gridproof.cli import exits, flags
from gridproof.cli.terminal import show, show_json
from gridproof.engine import catalog


def declare(flag: flags.Flag) -> None:
    flag("--compile", action="store_true", help="compile every kernel now, so that no later run has to")


def run(arguments: Namespace) -> int:
    if arguments.compile:
        from gridproof.kernels.precompile import compile_kernels

        folder = compile_kernels()
        show_json({"cache": str(folder)}) if arguments.json else show(f"every kernel is compiled, in {folder}")
    else:
        _list(arguments)
    return exits.ANSWERED


def _list(arguments: Namespace) -> None:
    """Entries that would read the same share a line."""
    sections: dict[str, dict[str, list[str]]] = {"backend": defaultdict(list), "encoding": defaultdict(list)}
    for each in catalog.inventory():
        if arguments.json:
            show_json(each)
        elif "backend" in each:
            takes, abilities = ", ".join(each["takes"]), ", ".join(each["abilities"])
            facts = f"{each['version'] or 'not installed'}; takes {takes}; {abilities}"
            sections["backend"][facts].append(each["backend"] + "COMMAND" * each["backend"].endswith(":"))
        else:
            facts = f"{each['puzzle']} as {', '.join(each['needs'])}" + "; breaks symmetry" * (
                not each["keeps_every_solution"]
            )
            variants = f"; variants {', '.join(each['variants'])}" * bool(each["variants"])
            sections["encoding"][facts + variants].append(each["encoding"])
    for title, groups in {} if arguments.json else sections.items():
        show(f"{title}s:")
        for facts, names in groups.items():
            for text, indent in ((", ".join(names), "  "), (facts, "      ")):
                show(textwrap.fill(text, 79, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False))
