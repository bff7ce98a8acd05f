"""`gridproof diagonals` on a range of boards or of targets."""

from argparse import Namespace
from contextlib import closing

from gridproof.cli import exits
from gridproof.cli.flags import picked, solver_choices
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.terminal import PROGRESS, say, show, show_json
from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.errors import require
from gridproof.formats.board_tables import CSV_HEADER, BoardTable
from gridproof.formats.boards import is_range, read_boards
from gridproof.pictures.saving import capacity
from gridproof.result import plural
from gridproof.sizes import solve_targets


def tabulate(arguments: Namespace) -> int:
    """JSON and CSV come a board at a time, and the other forms at the end, even after Ctrl-C."""
    form = "json" if arguments.json else arguments.format or "table"
    require(not arguments.every and form not in ("board", "list"), "a table shows no layouts; ask for one board")
    require(form != "bfile" or arguments.count or arguments.target is None, "with --target, a b-file needs --count")
    by_target = isinstance(arguments.target, range)
    if by_target:
        require(not arguments.plot, "a plot is of a range of boards, with one target or none")
        require(
            form != "bfile" or not is_range(arguments.board), "a b-file has a range of boards or of targets, not both"
        )
    if arguments.plot:
        capacity(arguments.plot)
    boards, targets = read_boards(arguments.board), arguments.target if by_target else [arguments.target]
    options = Options(**solver_choices(arguments) | picked(arguments, "count", "distinct", "limit", "checkpoint"))
    table, code = BoardTable(), exits.ANSWERED
    try:
        with (
            PictureQueue(arguments.picture) as pictures,
            closing(solve_targets(boards, targets, options, arguments.certificate)) as done,
        ):
            for result in stream.results(done):
                row = table.add(result)
                if form == "json":
                    show_json(result.to_json())
                elif form == "csv":
                    show(row.csv() if len(table.rows) > 1 else f"{CSV_HEADER}\n{row.csv()}")
                if form != "json":
                    for remark in result.notes if result.stopped else result.caveats:
                        target = f", target {result.puzzle.target}" if by_target else ""
                        say(f"{row.rows}x{row.columns}{target}: {remark}")
                pictures.add([result])
                code = max(code, exits.code_of(result))
                PROGRESS(plural(len(table.rows), "board"))
    finally:
        if table.rows and form in ("table", "bfile"):
            show(f"{table}\n" if form == "table" else table.bfile(), end="")
        if table.rows and arguments.plot:
            table.save_plot(arguments.plot)
    return code
