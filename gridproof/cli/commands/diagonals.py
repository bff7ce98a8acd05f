"""`gridproof diagonals`."""

from argparse import Namespace

from gridproof.cli import flags
from gridproof.cli.solving import show_result, solve_and_show
from gridproof.cli.terminal import say, show
from gridproof.formats.boards import is_range, read_board, read_targets
from gridproof.puzzles.diagonals import Diagonals
from gridproof.result import Result

_TABLES = ("table", "csv", "bfile")


def declare(flag: flags.Flag) -> None:
    flag("board", metavar="BOARD", help="5, 7x9 (rows by columns), 1..15, 3..9x3..9, or a file drawn with . / \\ and #")
    flag("--target", metavar="K", help="exactly K diagonals, not the most; 0..16 asks for each")
    flag("--count", action="store_true", help="count the best layouts, or those with K")
    flag("--all", dest="every", action="store_true", help="list them")
    flag("--distinct", action="store_true", help="count or list up to the board's own rotations and reflections")
    flag("--limit", type=int, metavar="N", help="stop counting or listing at N")
    flag(
        "--format", choices=("board", "list", *_TABLES), help="list: 0, 1 and 2, bottom row first; bfile: for the OEIS"
    )
    flag("--plot", metavar="FILE", help="plot a range of boards as .svg, .png or .pdf")
    flag("--checkpoint", metavar="DIR", help="keep the sweep's finished rows here, and resume from them")
    flags.solving(flag)


def run(arguments: Namespace) -> int:
    if arguments.target is not None:
        arguments.target = read_targets(arguments.target)
    are_several = is_range(arguments.board) or isinstance(arguments.target, range)
    if are_several or arguments.format in _TABLES or arguments.plot:
        from gridproof.cli.tables import tabulate  # it loads NumPy

        return tabulate(arguments)
    board = read_board(arguments.board, target=arguments.target)
    as_text = _show_lists if arguments.format == "list" else show_result
    return solve_and_show(board, arguments, as_text, checkpoint=arguments.checkpoint, distinct=arguments.distinct)


def _show_lists(result: Result[Diagonals], listing: bool) -> None:
    for layout in map(result.puzzle.filled, result.found):
        show(layout.visiting_order())
    if result.found:
        say(str(result))  # so that the output holds only lists
    else:
        show(result)
