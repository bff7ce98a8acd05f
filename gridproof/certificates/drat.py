"""From a solver's DRAT proof to a refutation with hints. None of this is trusted: `check/lrat.py` has the last word.

A forward pass takes every lemma on trust until propagation meets a conflict. A backward pass then takes the steps back,
and finds hints only for the lemmas that have been used, which are the core. It propagates over the core first, so that
the core stays small. Each literal that the forward pass fixed becomes a lemma too, so that one hint stands for it.
"""

from typing import NamedTuple

import numpy as np

from gridproof.certificates.check import lrat
from gridproof.certificates.check.claim import Refused, demand
from gridproof.certificates.check.lrat import Lists, Refutation, contains, span
from gridproof.certificates.check.running import proof_kernel
from gridproof.certificates.steps import Steps, read_steps
from gridproof.kernels.kernel import Array, inline, kernel, warm_up
from gridproof.models.cnf import Cnf

#: So that a place in the arena fits 32 bits.
MAX_LITERALS = 1 << 29
#: For hints. Pages that are never touched cost nothing, so this is generous.
_ROOM_PER_LITERAL = 16
_NONE, _NO_ROOM = -1, -2
#: The words of a clause in the arena: its number, its size, and its literals, of which the first two are watched.
_SIZE, _LITERALS = 1, 2
#: The entries of `_Log.totals`.
_HINTS, _LEMMAS, _TRIALS = range(3)


def check(cnf: Cnf, proof: bytes) -> None:
    """Refuse a DRAT proof, as text or in binary, that does not refute this formula."""
    formula = lrat.packed(cnf.clauses)
    lrat.check(formula, with_hints(formula, proof))


def with_hints(formula: Lists, proof: bytes) -> Refutation:
    """The part of a DRAT proof that its conflict needs."""
    premises, later = len(formula.starts) - 1, read_steps(proof)
    steps = Steps(formula.followed_by(later.clauses), np.append(np.zeros(premises, np.bool_), later.deletions))
    demand(len(steps.clauses.items) + len(steps.deletions) <= MAX_LITERALS, "the proof is too long")
    room = _ROOM_PER_LITERAL * len(steps.clauses.items) + len(steps.deletions)
    while True:
        state = _State.before(steps)
        last, height, conflict = _forward(steps, state, _Index.empty(len(steps.deletions), len(state.true)))
        demand(conflict != _NONE, "the proof ends before it reaches a contradiction")
        log = _Log.with_room(room, len(steps.deletions), len(state.reason))
        if (failed := _backward(steps, premises, state, log, last, height, conflict)) == _NONE:
            return _renumbered(steps, premises, log)
        if failed != _NO_ROOM:
            raise Refused(f"step {failed - premises + 1} of the proof does not follow")
        room *= 4


@warm_up
def _warm_up() -> None:
    for proof in (b"0\n", b"a\0"):  # as text, and in binary
        check(Cnf(1, [[1], [-1]]), proof)


class _State(NamedTuple):
    """The clauses, and unit propagation over them. A clause is known by its place in the `arena`.

    Literal l has the watch lists 2l and, for the core, 2l + 1: `watches[first[list]:end[list]]`. A watch is another
    literal of the clause, then 32 bits of its place. `heights` has the length of the trail before each step.
    """

    arena: Array
    places: Array  # of the clause that each step adds or deletes
    watched: Array
    watches: Array
    first: Array
    end: Array
    true: Array
    reason: Array
    position: Array
    trail: Array
    heights: Array

    @classmethod
    def before(cls, steps: Steps) -> "_State":
        literals, count = steps.clauses.items, len(steps.deletions)
        variables = int(literals.max(initial=0)) // 2 + 1
        capacities = np.bincount(literals, minlength=2 * variables).astype(np.uint32).repeat(2)
        first = np.cumsum(capacities, dtype=np.uint32) - capacities
        return cls(
            arena=np.empty(len(literals) + _LITERALS * count, np.uint32),
            places=np.empty(count, np.int64),
            watched=np.zeros(count, np.bool_),
            watches=np.empty(2 * len(literals), np.int64),
            first=first,
            end=first.copy(),
            true=np.zeros(2 * variables, np.bool_),
            reason=np.empty(variables, np.int64),
            position=np.empty(variables, np.uint32),
            trail=np.empty(variables, np.uint32),
            heights=np.empty(count, np.int64),
        )


class _Index(NamedTuple):
    """A hash table of the living clauses: the first step in each bucket, and the one that follows each step."""

    buckets: Array
    following: Array
    latest_step: Array  # in which each literal was seen

    @classmethod
    def empty(cls, steps: int, literals: int) -> "_Index":
        return cls(np.full(steps, _NONE), np.empty(steps, np.int64), np.zeros(literals, np.uint32))


class _Log(NamedTuple):
    """The refutation, back to front. A lemma's number is its step's; a fixed variable v has `units + v`.

    There is no variable 0, so the empty lemma has the number `units`.
    """

    hints: Array
    lemmas: Array
    hint_ends: Array
    last_use: Array
    totals: Array
    seen_in: Array  # the trial in which each variable was last met
    fixed_variables: Array  # those that the current trial needs
    unit_literals: Array
    units: int

    @classmethod
    def with_room(cls, hints: int, steps: int, variables: int) -> "_Log":
        return cls(
            hints=np.empty(hints, np.int32),
            lemmas=np.empty(steps + variables, np.int64),
            hint_ends=np.empty(steps + variables, np.int64),
            last_use=np.full(steps + variables, _NONE, np.int32),
            totals=np.zeros(3, np.int64),
            seen_in=np.zeros(variables, np.int64),
            fixed_variables=np.empty(variables, np.uint32),
            unit_literals=np.zeros(variables, np.uint32),
            units=steps,
        )


def _renumbered(steps: Steps, premises: int, log: _Log) -> Refutation:
    """Front to back, with the lemmas numbered on from the premises."""
    lemmas, hints = log.lemmas[: log.totals[_LEMMAS]][::-1], log.hints[: log.totals[_HINTS]][::-1]
    kept = np.append(np.arange(premises), lemmas)
    number = np.zeros(len(log.last_use), np.int32)
    number[kept] = np.arange(len(kept))
    number = np.append(number, ~number[::-1])  # so that index ~n has ~number[n]
    hint_starts = len(hints) - np.append(log.hint_ends[: len(lemmas)][::-1], 0)
    last_use = np.where(log.last_use[kept] == _NONE, _NONE, number[log.last_use[kept]])
    units = Lists(log.unit_literals[1:], np.append(0, np.arange(len(log.unit_literals))))
    return Refutation(_selected(steps.clauses.followed_by(units), lemmas), Lists(number[hints], hint_starts), last_use)


def _selected(lists: Lists, indices: Array) -> Lists:
    sizes = lists.starts[indices + 1] - lists.starts[indices]
    starts = np.append(0, np.cumsum(sizes))
    return Lists(lists.items[np.arange(starts[-1]) + (lists.starts[indices] - starts[:-1]).repeat(sizes)], starts)


@proof_kernel
def _forward(steps: Steps, state: _State, index: _Index) -> tuple[int, int, int]:
    """The step that brings the conflict, the length of the trail then, and the clause that is false."""
    free = height = 0
    for step in range(len(steps.deletions)):
        bucket = _copy(steps.clauses.items[span(steps.clauses, step)], step, state, free, index) % len(index.buckets)
        state.heights[step] = height
        if steps.deletions[step]:
            state.places[step] = clause = _unlink(state, index, bucket, step, state.arena[free + _SIZE])
            if clause != _NONE:
                _detach(state, clause, False)
            continue
        state.places[step] = clause = free
        free += _LITERALS + state.arena[clause + _SIZE]
        index.following[step], index.buckets[bucket] = index.buckets[bucket], step
        height, conflict = _adopt(state, clause, height)
        if conflict != _NONE:
            return step, height, conflict
    return _NONE, height, _NONE


@inline
def _copy(literals: Array, step: int, state: _State, place: int, index: _Index) -> int:
    """Put a clause in the arena without its repeats. Its hash is the same in any order."""
    size = total = 0
    for literal in literals:
        if index.latest_step[literal] != step + 1:
            index.latest_step[literal], state.arena[place + _LITERALS + size] = step + 1, literal
            mixed = literal * 0x9E3779B1 & 0xFFFFFFFF
            size, total = size + 1, total + (mixed ^ mixed >> 15)
    state.arena[place], state.arena[place + _SIZE] = step, size
    return total


@inline
def _unlink(state: _State, index: _Index, bucket: int, deletion: int, size: int) -> int:
    """Take the clause that a step deletes out of its bucket."""
    previous, step = _NONE, index.buckets[bucket]
    while step != _NONE:
        clause: int = state.places[step]
        same = state.arena[clause + _SIZE] == size
        for literal in state.arena[_members(state, clause)]:
            same = same and index.latest_step[literal] == deletion + 1
        if same:
            if previous == _NONE:
                index.buckets[bucket] = index.following[step]
            else:
                index.following[previous] = index.following[step]
            return clause
        previous, step = step, index.following[step]
    return _NONE


@inline
def _adopt(state: _State, clause: int, height: int) -> tuple[int, int]:
    """Add a clause for good. One that is true, or becomes so at once, needs no watches."""
    members, not_false = state.arena[_members(state, clause)], 0
    for i in range(len(members)):
        if state.true[members[i]]:
            return height, _NONE
        if not state.true[members[i] ^ 1]:
            members[not_false], members[i] = members[i], members[not_false]
            not_false += 1
    if not_false == 0:
        return height, clause
    if not_false == 1:
        return _propagate(state, height, _assign(state, members[0], clause, height))
    state.watched[state.arena[clause]] = True
    _attach(state, clause, False)
    return height, _NONE


@proof_kernel
def _backward(steps: Steps, premises: int, state: _State, log: _Log, last: int, height: int, conflict: int) -> int:
    """The step that does not follow, if any."""
    log.totals[_TRIALS] += 1
    if not _explain(state, log, log.units, conflict, height, height):
        return _NO_ROOM
    _close(log, log.units)
    for step in range(last, -1, -1):
        fixed, clause = state.heights[step], state.places[step]
        for position in range(height - 1, fixed - 1, -1):
            if not _unfix(state, log, position):
                return _NO_ROOM
        height = fixed
        if steps.deletions[step] and clause != _NONE:
            _attach(state, clause, False)
        elif not steps.deletions[step] and step >= premises:
            in_core = log.last_use[step] != _NONE
            _detach(state, clause, in_core)
            failure = _justify(steps, state, log, step, fixed) if in_core else _NONE
            if failure != _NONE:
                return failure
    return _NONE


@inline
def _unfix(state: _State, log: _Log, position: int) -> bool:
    """Take a literal off the trail, and log it as a lemma if it has been used and there is room."""
    literal = state.trail[position]
    state.true[literal], variable = False, literal >> 1
    if log.last_use[log.units + variable] == _NONE:
        return True
    log.totals[_TRIALS] += 1
    log.unit_literals[variable], log.seen_in[variable] = literal, log.totals[_TRIALS]
    has_room = _explain(state, log, log.units + variable, state.reason[variable], position, position)
    _close(log, log.units + variable)
    return has_room


@inline
def _justify(steps: Steps, state: _State, log: _Log, lemma: int, fixed: int) -> int:
    """Log a lemma with its hints: by propagation alone, or else resolvent by resolvent."""
    literals = steps.clauses.items[span(steps.clauses, lemma)]
    failure = _refute(state, log, lemma, lemma, _NONE, fixed)
    # A fixed literal counts as a unit clause, whose resolvent is the lemma that has just failed.
    if failure == lemma and len(literals) and not state.true[literals[0] ^ 1]:
        opposite, failure = literals[0] ^ 1, _NONE
        for partner in range(lemma - 1, -1, -1):
            if (
                failure == _NONE
                and log.last_use[partner] != _NONE
                and contains(steps.clauses.items[span(steps.clauses, partner)], opposite)
            ):
                failure = _refute(state, log, lemma, partner, opposite, fixed)
                if failure == _NONE:
                    _hint(log, ~partner)
    _close(log, lemma)
    return failure


@kernel
def _refute(state: _State, log: _Log, lemma: int, partner: int, spared: int, fixed: int) -> int:
    """Make a lemma false, and its partner but for one literal, and log the way to the conflict."""
    log.totals[_TRIALS] += 1
    height, is_tautology = fixed, False
    for step in (lemma, partner):
        for literal in state.arena[_members(state, state.places[step])]:
            if literal != spared:
                log.seen_in[literal >> 1] = log.totals[_TRIALS]
                if state.true[literal]:
                    is_tautology = True
                elif not state.true[literal ^ 1]:
                    height = _assign(state, literal ^ 1, _NONE, height)
    failure = _NONE if log.totals[_HINTS] < len(log.hints) else _NO_ROOM
    if not is_tautology:
        height, conflict = _propagate(state, fixed, height)
        if conflict == _NONE:
            failure = lemma
        elif not _explain(state, log, lemma, conflict, fixed, height):
            failure = _NO_ROOM
    for literal in state.trail[fixed:height]:
        state.true[literal] = False
    return failure


@kernel
def _explain(state: _State, log: _Log, lemma: int, clause: int, fixed: int, height: int) -> bool:
    """Log a false clause, the reasons that lead to it, and the fixed literals that they need, if there is room."""
    if log.totals[_HINTS] + height + 3 > len(log.hints):
        return False
    trial, units = log.totals[_TRIALS], 0
    while clause != _NONE:
        if log.last_use[state.arena[clause]] == _NONE:
            _detach(state, clause, False)
            _attach(state, clause, True)
        _use(log, state.arena[clause], lemma)
        for literal in state.arena[_members(state, clause)]:
            variable = literal >> 1
            if log.seen_in[variable] != trial:
                log.seen_in[variable] = trial
                if state.position[variable] < fixed:
                    log.fixed_variables[units] = variable
                    units += 1
        clause = _NONE
        while clause == _NONE and height > fixed:
            height -= 1
            if log.seen_in[state.trail[height] >> 1] == trial:
                clause = state.reason[state.trail[height] >> 1]
    for variable in log.fixed_variables[:units]:
        _use(log, log.units + variable, lemma)
    return True


@inline
def _use(log: _Log, number: int, lemma: int) -> None:
    _hint(log, number)
    if log.last_use[number] == _NONE:
        log.last_use[number] = lemma


@inline
def _hint(log: _Log, hint: int) -> None:
    log.hints[log.totals[_HINTS]] = hint
    log.totals[_HINTS] += 1


@inline
def _close(log: _Log, lemma: int) -> None:
    log.lemmas[log.totals[_LEMMAS]], log.hint_ends[log.totals[_LEMMAS]] = lemma, log.totals[_HINTS]
    log.totals[_LEMMAS] += 1


@kernel
def _propagate(state: _State, done: int, height: int) -> tuple[int, int]:
    """The length of the trail after unit propagation, and the clause that became false.

    A clause outside the core gets its turn only when the core can force nothing more.
    """
    arena, watches, true = state.arena, state.watches, state.true
    done_in_core, resume = done, 0
    while done < height:
        in_core = done_in_core < height
        falsified = state.trail[done_in_core if in_core else done] ^ 1
        own = 2 * falsified + in_core
        at, end, before = state.first[own] + (0 if in_core else resume), state.end[own] + 0, height
        while at < end and (in_core or height == before):
            if true[watches[at] >> 32]:
                at += 1
                continue
            clause = watches[at] & 0xFFFFFFFF
            start = clause + _LITERALS
            other = arena[start] ^ arena[start + 1] ^ falsified
            watches[at] = other << 32 | clause
            if true[other]:
                at += 1
                continue
            for spare in range(start + 2, start + arena[clause + _SIZE]):
                if not true[arena[spare] ^ 1]:
                    arena[start], arena[start + 1], arena[spare] = other, arena[spare], falsified
                    _watch(state, 2 * arena[start + 1] + in_core, watches[at])
                    state.end[own] = end = end - 1
                    watches[at] = watches[end]
                    break
            else:
                if true[other ^ 1]:
                    return height, clause
                height, at = _assign(state, other, clause, height), at + 1
        if in_core:
            done_in_core += 1
        elif at < end:
            resume = at - state.first[own]
        else:
            done, resume = done + 1, 0
    return height, _NONE


@inline
def _assign(state: _State, literal: int, reason: int, height: int) -> int:
    state.true[literal], state.trail[height] = True, literal
    state.reason[literal >> 1], state.position[literal >> 1] = reason, height
    return height + 1


@kernel
def _attach(state: _State, clause: int, in_core: bool) -> None:
    if state.watched[state.arena[clause]]:
        members = state.arena[_members(state, clause)]
        for i in range(2):
            _watch(state, 2 * members[i] + in_core, members[1 - i] << 32 | clause)


@kernel
def _detach(state: _State, clause: int, in_core: bool) -> None:
    if state.watched[state.arena[clause]]:
        for literal in state.arena[_members(state, clause)][:2]:
            own = 2 * literal + in_core
            state.end[own] -= 1
            at = state.end[own] + 0
            while state.watches[at] & 0xFFFFFFFF != clause:
                at -= 1
            state.watches[at] = state.watches[state.end[own]]


@inline
def _watch(state: _State, own: int, watch: int) -> None:
    state.watches[state.end[own]] = watch
    state.end[own] += 1


@inline
def _members(state: _State, clause: int) -> slice:
    return slice(clause + _LITERALS, clause + _LITERALS + state.arena[clause + _SIZE])
