"""Rounds over all cores, handed out in order, checked and without repeats."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from gridproof.engine.options import Options
from gridproof.errors import GaveUp, WrongAnswer
from gridproof.processes import pool
from gridproof.processes.process import Call, Stopped
from gridproof.result import plural
from gridproof.sudoku.generation import rounds
from gridproof.sudoku.generation.batches import GeneratedBatch, Seen
from gridproof.sudoku.generation.request import Request

#: Fewer tries than this cost hardly less.
_FEWEST_TRIES = 16


class _Chunk(NamedTuple):
    """Some tries of one round."""

    number: int
    tries: range


class Scheduler:
    """The seed's sequence of puzzles from `skip` on: `count` of them, or endlessly many."""

    def __init__(self, skip: int, count: int | None, options: Options) -> None:
        self._options, self._seen, self._tried = options, Seen(), 0
        #: Places in the sequence: the first to hand out, the first past those, and the next to be made.
        self._start, self._stop, self._next = skip, inf if count is None else skip + count, 0

    def batches(self, request: Request) -> Generator[GeneratedBatch, None, None]:
        if request.never_misses:
            self._next = self._start
        yield from self._until_stuck(request, first_try=self._next)
        if self._next < self._stop and request.clues and request.runs_in_process:
            request = replace(request, searching=True)  # where removal finds no more with so few clues, a search may
            yield from self._until_stuck(request, first_try=0)
        if self._next < self._stop:
            tries = f"{request.effort.patience * request.tries:,} {'searches' if request.searching else 'tries'}"
            reason = f"{tries} in a row gave no new one of this kind"
            raise GaveUp(f"stopped at the effort limit after {self._so_far}: {reason}")

    def _until_stuck(self, request: Request, first_try: int) -> Iterator[GeneratedBatch]:
        """Until there are enough, or too many rounds in a row have brought nothing new."""
        limits = replace(self._options.limits, cancel=threading.Event())
        if in_process := request.runs_in_process and limits.seconds is None:
            rounds.make(request, 0, range(0))  # any compiling is done in this thread, where Ctrl-C can stop it

        def work(chunk: _Chunk) -> tuple[_Chunk, GeneratedBatch]:
            if in_process:
                return chunk, rounds.make(request, *chunk)
            try:
                return chunk, pool.run(Call(rounds.make, (request, *chunk)), limits, self._show_progress)
            except Stopped as stop:
                raise GaveUp(f"{stop.reason.phrase} after {self._so_far}") from None

        self._tried, last_useful_round = 0, first_try // request.tries - 1
        chunks = self._chunks(request, first_try)
        with closing(pool.in_order(work, chunks, self._options.jobs or 1, limits.cancel)) as done:
            for chunk, batch in done:
                if not batch.obeys_the_rules():
                    raise WrongAnswer("the generator made a grid that breaks the rules")
                if len(new := self._seen.admit(batch.keys())):
                    last_useful_round = chunk.number
                places = self._next + np.arange(len(new))
                self._next, self._tried = self._next + len(new), self._tried + len(chunk.tries)
                if len(wanted := new[(self._start <= places) & (places < self._stop)]):
                    yield batch.take(wanted)
                self._show_progress()
                ends_round = chunk.tries.stop == request.tries
                is_stuck = ends_round and chunk.number - last_useful_round == request.effort.patience
                if self._next >= self._stop or is_stuck:
                    return

    def _chunks(self, request: Request, first_try: int) -> Iterator[_Chunk]:
        """No more is begun than looks to be needed, so a small job takes one core and leaves nothing to be killed."""
        begun, first_place, endless = 0, self._next, self._stop == inf
        least = 1 if request.never_misses and not endless else _FEWEST_TRIES
        while True:
            made = self._next - first_place
            missing = max(made, 1) if endless else self._stop - self._next
            tries_per_puzzle = (self._tried + 1) / (made + 1)
            needed, under_way = ceil(missing * tries_per_puzzle), begun - self._tried
            if under_way >= needed:
                yield pool.PAUSE
                continue
            number, start = divmod(first_try + begun, request.tries)
            tries = range(start, min(start + max(needed, least), request.tries))
            begun += len(tries)
            yield _Chunk(number, tries)

    @property
    def _so_far(self) -> str:
        return plural(max(self._next - self._start, 0), "puzzle")

    def _show_progress(self, tick: object = None) -> None:
        if self._options.progress:
            made = min(self._next, self._stop) - self._start
            self._options.progress(f"{self._next:,} skipped" if made < 0 else f"{made:,} made")
