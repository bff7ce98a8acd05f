"""The number of a board's layouts of each size, from one pass of the sweep."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Unpack, cast

from gridproof.certificates.check import layouts
from gridproof.certificates.make.stream import solve_and_file
from gridproof.contracts import Run
from gridproof.engine import stream, task
from gridproof.engine.attempts import blamed
from gridproof.engine.crosscheck import confirmed, second_options, solve_checked, unchecked
from gridproof.engine.options import Options, SolverChoices
from gridproof.engine.plan import Plan
from gridproof.errors import BackendError, KernelError, WrongAnswer, require
from gridproof.formats.boards import MAX_BOARDS
from gridproof.processes import pool
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Stopped, Usage
from gridproof.processes.signals import heeded_at_first, heeding_ctrl_c
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.puzzle import first_fault
from gridproof.result import Result, Status
from gridproof.support.files import PathLike


@heeding_ctrl_c()
def count_sizes(
    board: Diagonals, targets: Iterable[int], *, certificate: PathLike | None = None, **choices: Unpack[SolverChoices]
) -> Iterator[Result[Diagonals]]:
    """For each target in turn, a result with the `count` of the layouts that have so many diagonals.

    The certificate is complete once the results have run out.
    """
    require(isinstance(board, Diagonals), f"count_sizes takes a Diagonals board, not {type(board).__name__}")
    require(isinstance(targets, Iterable), f"the targets are several numbers, such as range(17), not {targets!r}")
    wanted = list(islice(targets, MAX_BOARDS + 1))
    require(len(wanted) <= MAX_BOARDS, f"there are more targets than the limit of {MAX_BOARDS:,}")
    require(None not in wanted, "a target is a whole number from 0 up, not None")
    options = Options.of(choices, SolverChoices, count=True)
    return heeded_at_first(stream.results(solve_targets([board], wanted, options, certificate)))


def solve_targets(
    boards: Iterable[Diagonals], targets: Sequence[int | None], options: Options, certificate: PathLike | None
) -> Generator[tuple[stream.Piece, stream.Outcome], None, None]:
    """Each board with each target. What the sweep has not counted beforehand is solved by itself."""
    counted: dict[Diagonals, Result[Diagonals]] = {}

    def instances() -> Iterator[Diagonals]:
        for board in boards:
            aimed = [board.with_target(target) for target in targets]
            if len(aimed) > 1 and options.count and not options.distinct and not options.limit:
                counted.update(_in_one_pass([each for each in aimed if not any(each.clashes())], options))
            yield from aimed

    def solve(board: Any, plan: Plan, options: Options, usage: Usage | None = None) -> Result[Diagonals]:
        result = counted.pop(board, None)
        if result is None or (options.diagrams and result.status == Status.IMPOSSIBLE):  # its proof is a sweep's own
            return solve_checked(board, plan, options, usage)
        return _cross_checked(result, options) if options.cross_check else result

    return solve_and_file(instances(), options, certificate, solve=solve if len(targets) > 1 else None)


def _in_one_pass(boards: list[Diagonals], options: Options) -> dict[Diagonals, Result[Diagonals]]:
    """The boards differ only in their targets."""
    if not boards or (plan := options.plan(boards[0])).backend.solver_name != "sweep":
        return {}

    def tick(message: object) -> None:
        if options.progress:
            options.progress(f"counting {len(boards)} sizes")

    folder = None if options.checkpoint is None else Path(options.checkpoint).absolute()
    targets, usage = [board.target for board in boards], Usage()
    work = Call(_sweep, (plan, boards[0], targets, options.jobs, folder))
    try:
        counts = pool.run(work, options.limits, tick, prepare=Call(task.load, (plan, False)), usage=usage)
        results = [_result(board, *counts.get(board.target, (0, None))) for board in boards]
    except Stopped as stop:
        stopped, notes = stop.reason.value, (stop.reason.phrase,)
        results = [Result(board, Status.UNKNOWN, count=0, stopped=stopped, notes=notes) for board in boards]
    except KernelError:  # an ordinary solve knows what to do then
        return {}
    except BackendError as error:
        raise blamed(plan, error) from None
    return {each.puzzle: replace(each, backend=plan.backend.name, seconds=usage.seconds) for each in results}


def _result(board: Diagonals, count: int, layout: bytes | None) -> Result[Diagonals]:
    if layout is None:
        return Result(board, Status.IMPOSSIBLE, count=0, complete=True).with_score_bound(board.bound_if_impossible)
    if fault := first_fault(board, layout):
        raise WrongAnswer(fault)
    return Result(board, Status.FEASIBLE, (layout,), count=count, complete=True)


def _cross_checked(result: Result[Diagonals], options: Options) -> Result[Diagonals]:
    """A SAT solver would have to list the layouts, so the second opinion is that of the counter that `verify` uses."""
    if result.stopped:
        return unchecked(result, "the first solver did not finish")
    if not layouts.fits(result.puzzle):
        return unchecked(result, "it is too large for the trusted counter")
    try:
        number = pool.run(Call(_recount, (result.puzzle, options.jobs)), second_options(result, options).limits)
    except Stopped as stop:
        return unchecked(result, f"the trusted counter stopped ({stop.reason.phrase})")
    return confirmed(result, replace(result, count=number, backend="the trusted counter"))


def _sweep(plan: Plan, board: Diagonals, targets: list[int], threads: int, checkpoint: Path | None, send: Send) -> Any:
    return cast(Any, plan.backend).count_each(board, targets, Run(threads=threads, checkpoint=checkpoint))


def _recount(board: Diagonals, threads: int, send: Send) -> int:
    return layouts.count(board, threads)[1]
