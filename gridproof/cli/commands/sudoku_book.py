"""`gridproof sudoku book`."""

from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.terminal import PROGRESS, say, show_json
from gridproof.pictures.pages import PAPERS, PER_PAGE


def declare(flag: flags.Flag) -> None:
    flag("sources", nargs="+", metavar="SOURCE", help=flags.SOURCE)
    flag("-o", "--output", required=True, metavar="FILE", help="the PDF to write")
    flag("--title", default="Sudoku", metavar="TEXT", help="for the title page")
    flag("--paper", default="a4", type=str.lower, choices=list(PAPERS), help="default: a4")
    flag("--per-page", type=int, choices=PER_PAGE, help="default: up to 4, as the grids' size allows")
    flags.reading(flag)
    flags.solving(flag, certificate=False, picture=False)


def run(arguments: Namespace) -> int:
    from gridproof.sudoku.books.book import save_book  # it loads ReportLab

    choices = flags.picked(arguments, "title", "paper", "per_page") | flags.source_choices(arguments)
    pages = save_book(arguments.sources, arguments.output, progress=PROGRESS, **choices)
    if arguments.json:
        show_json({"file": arguments.output, "pages": pages})
    else:
        say(f"wrote {arguments.output}: {pages:,} pages")
    return exits.ANSWERED
