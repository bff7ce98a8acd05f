"""Rounds over all cores, handed out in order, checked and without repeats."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from math import ceil, inf
from typing import NamedTuple

from gridproof.engine.options import Options
from gridproof.errors import GaveUp, WrongAnswer
from gridproof.processes import pool
from gridproof.processes.process import Call, Stopped
from gridproof.result import plural
from gridproof.sudoku.generation import rounds
from gridproof.sudoku.generation.batches import GeneratedBatch, Seen
from gridproof.sudoku.generation.recipe import Recipe

#: Fewer tries than this cost hardly less.
_FEWEST_TRIES = 16


class _Chunk(NamedTuple):
    """Some tries of one round."""

    number: int
    tries: range


class Scheduler:
    """The seed's sequence of puzzles from `skip` on: `count` of them, or endlessly many."""

    def __init__(self, recipe: Recipe, skip: int, count: int | None, options: Options) -> None:
        self._recipe, self._options, self._seen = recipe, options, Seen()
        self._first_try = skip if recipe.never_misses else 0
        self._skip = skip - self._first_try
        self._wanted = inf if count is None else self._skip + count
        self._made = self._tried = 0

    def crops(self) -> Generator[GeneratedBatch, None, None]:
        for method in self._recipe.methods:
            yield from self._crops_by(method)
            if self._made >= self._wanted:
                return
        tries = "searches" if method.searching else "tries"
        barren = f"{method.effort.patience * method.tries:,} {tries} in a row gave no new one of this kind"
        raise GaveUp(f"stopped at the effort limit after {self._so_far}: {barren}")

    def _crops_by(self, method: Recipe) -> Iterator[GeneratedBatch]:
        """Until there are enough, or its patience runs out."""
        limits = replace(self._options.limits, cancel=threading.Event())
        if here := method.runs_in_process and limits.seconds is None:
            rounds.make(method, 0, range(0))  # any compiling is done in this thread, where Ctrl-C can stop it

        def work(stint: _Chunk) -> tuple[_Chunk, GeneratedBatch]:
            if here:
                return stint, rounds.make(method, *stint)
            try:
                return stint, pool.run(Call(rounds.make, (method, *stint)), limits, self._show_progress)
            except Stopped as stop:
                raise GaveUp(f"{stop.reason.phrase} after {self._so_far}") from None

        self._tried, fruitful = 0, self._first_try // method.tries - 1
        with closing(pool.in_order(work, self._stints(method), self._options.jobs or 1, limits.cancel)) as done:
            for (number, tries), crop in done:
                if not crop.obeys_the_rules():
                    raise WrongAnswer("the generator made a grid that breaks the rules")
                new = self._seen.admit(crop.keys())[: int(min(self._wanted - self._made, len(crop)))]
                kept = new[max(self._skip - self._made, 0) :]
                self._made, self._tried = self._made + len(new), self._tried + len(tries)
                fruitful = number if len(new) else fruitful
                if len(kept):
                    yield crop.take(kept)
                self._show_progress()
                barren = number - fruitful if tries.stop == method.tries else 0
                if self._made >= self._wanted or barren == method.effort.patience:
                    return

    def _stints(self, method: Recipe) -> Iterator[_Chunk]:
        """No more is begun than looks to be needed, so a small job takes one core and leaves nothing to be killed."""
        begun, made_before = 0, self._made
        while True:
            # Of an endless stream, as many again as have been taken.
            missing = max(self._made, 1) if self._wanted == inf else self._wanted - self._made
            needed = ceil(missing * (self._tried + 1) / (self._made - made_before + 1))
            if begun - self._tried >= needed:
                yield pool.PAUSE
                continue
            number, start = divmod(self._first_try + begun, method.tries)
            size = needed if method.never_misses and self._wanted != inf else max(needed, _FEWEST_TRIES)
            tries = range(start, min(start + size, method.tries))
            begun += len(tries)
            yield _Chunk(number, tries)

    @property
    def _so_far(self) -> str:
        return plural(max(self._made - self._skip, 0), "puzzle")

    def _show_progress(self, tick: object = None) -> None:
        if self._options.progress:
            skipping = self._made < self._skip
            self._options.progress(f"{self._made:,} skipped" if skipping else f"{self._made - self._skip:,} made")
