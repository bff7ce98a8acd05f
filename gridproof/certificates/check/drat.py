"""A forward checker for DRAT proofs.

Each lemma must follow by unit propagation (RUP) or be a resolution asymmetric tautology on its first literal
(RAT), and propagation must end in a conflict. As in drat-trim, a fixed literal stays fixed when its reason is
deleted. The literal v is stored as 2v and -v as 2v + 1, so `literal ^ 1` negates.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from gridproof.certificates.check.claim import Refused, demand
from gridproof.certificates.check.steps import Steps, read_steps
from gridproof.kernels.kernel import Array, checked_kernel, inline, warm_up
from gridproof.models.cnf import Cnf

_CONFLICT = _END = -1


def check(cnf: Cnf, proof: bytes) -> None:
    """Refuse a proof that does not refute this formula."""
    try:
        premises, steps = len(cnf.clauses), _as_steps(cnf).followed_by(read_steps(proof))
        index = _Index.for_clauses(len(steps.deletions))
        failed = _first_failure(_State.before(steps), index, steps.deletions, premises)
    except IndexError:
        raise Refused("its proof has a number that is out of range") from None
    demand(failed != len(steps.deletions), "the proof ends before it reaches a contradiction")
    demand(failed == _CONFLICT, f"step {failed - premises + 1} of the proof does not follow")


@warm_up
def _warm_up() -> None:
    for proof in (b"0\n", b"a\0"):  # as text, and in binary
        check(Cnf(1, [[1], [-1]]), proof)


def _as_steps(cnf: Cnf) -> Steps:
    signed = np.fromiter(chain.from_iterable(cnf.clauses), np.int32)
    starts = np.cumsum([0, *map(len, cnf.clauses)], dtype=np.int64)
    return Steps(2 * np.abs(signed) + (signed < 0), starts, np.zeros(len(cnf.clauses), np.bool_))


class _State(NamedTuple):
    """A clause watches its first two literals. Watch 2c + k, of clause c, is on that literal's linked list."""

    literals: Array
    starts: Array
    alive: Array
    first_watch: Array
    next_watch: Array
    true: Array
    trail: Array

    @classmethod
    def before(cls, steps: Steps) -> "_State":
        clauses, size = len(steps.deletions), int(steps.literals.max(initial=0)) + 2
        watches = np.full(size, _END, np.int32), np.empty(2 * clauses, np.int32)
        assignment = np.zeros(size, np.bool_), np.empty(size, np.int32)
        return cls(steps.literals, steps.starts, np.zeros(clauses, np.bool_), *watches, *assignment)


class _Index(NamedTuple):
    """A hash table of the living clauses. Deleting any clause is sound, so a fingerprint is enough to find one.

    `following[clause]` is the next in its bucket, and the entries past the clauses' are the first of each bucket.
    """

    fingerprints: Array
    following: Array

    @classmethod
    def for_clauses(cls, clauses: int) -> "_Index":
        return cls(np.empty(clauses, np.int64), np.full(2 * clauses, _END, np.int64))


@checked_kernel
def _first_failure(state: _State, index: _Index, deletions: Array, premises: int) -> int:
    """`_CONFLICT` for a refutation; else the clause that does not follow, or the number of clauses."""
    clauses, fixed = len(deletions), 0
    for clause in range(clauses):
        fingerprint = _fingerprint(state.literals[state.starts[clause] : state.starts[clause + 1]])
        bucket = clauses + (fingerprint >> 16) % clauses
        if deletions[clause]:
            copy = _unlink(index, bucket, fingerprint)
            if copy != _END:
                state.alive[copy] = False
            continue
        if clause >= premises and not _follows(state, clause, fixed):
            return clause
        index.fingerprints[clause] = fingerprint
        index.following[clause], index.following[bucket] = index.following[bucket], clause
        fixed, conflict = _adopt(state, clause, fixed)
        if conflict:
            return _CONFLICT
    return clauses


@inline
def _unlink(index: _Index, link: int, fingerprint: int) -> int:
    """Take the latest clause with this fingerprint out of its bucket, and return it."""
    while index.following[link] != _END:
        clause: int = index.following[link]
        if index.fingerprints[clause] == fingerprint:
            index.following[link] = index.following[clause]
            return clause
        link = clause
    return _END


@inline
def _fingerprint(clause: Array) -> int:
    total = 0
    for literal in clause:
        mixed = literal * -0x61C8864680B583EB
        total += (mixed ^ mixed >> 29) * mixed
    return total


@inline
def _follows(state: _State, lemma: int, fixed: int) -> bool:
    assigned, conflict = _falsify(state, lemma, -1, fixed)
    start = state.starts[lemma]
    # A fixed literal counts as a unit clause, whose resolvent is the lemma that has just failed.
    if not conflict and start < state.starts[lemma + 1]:
        opposite = state.literals[start] ^ 1
        conflict = not _contains(state.trail[:fixed], opposite)
        for clause in range(lemma):
            members = state.literals[state.starts[clause] : state.starts[clause + 1]]
            if conflict and state.alive[clause] and _contains(members, opposite):
                further, conflict = _falsify(state, clause, opposite, assigned)
                _undo(state, assigned, further)
    _undo(state, fixed, assigned)
    return conflict


@inline
def _falsify(state: _State, clause: int, spared: int, assigned: int) -> tuple[int, bool]:
    """Make every literal of a clause but one false, and propagate."""
    before = assigned
    for literal in state.literals[state.starts[clause] : state.starts[clause + 1]]:
        if literal != spared and not state.true[literal ^ 1]:
            if state.true[literal]:
                return assigned, True
            assigned = _assign(state, literal ^ 1, assigned)
    return _propagate(state, before, assigned)


@inline
def _adopt(state: _State, clause: int, fixed: int) -> tuple[int, bool]:
    """Add a clause for good, with two different literals that are not false at its front."""
    members, found = state.literals[state.starts[clause] : state.starts[clause + 1]], 0
    state.alive[clause] = True
    for i in range(len(members)):
        if found < 2 and not state.true[members[i] ^ 1] and (found == 0 or members[i] != members[0]):
            members[found], members[i] = members[i], members[found]
            found += 1
    if found == 2:
        _watch(state, 2 * clause, members[0])
        _watch(state, 2 * clause + 1, members[1])
    elif found == 1 and not state.true[members[0]]:
        return _propagate(state, fixed, _assign(state, members[0], fixed))
    return fixed, found == 0


@inline
def _propagate(state: _State, done: int, assigned: int) -> tuple[int, bool]:
    """The length of the trail after unit propagation, and whether that met a conflict."""
    literals, true, conflict = state.literals, state.true, False
    while done < assigned and not conflict:
        falsified = state.trail[done] ^ 1
        done += 1
        following, state.first_watch[falsified] = state.first_watch[falsified], _END
        while following != _END:
            watch, following = following, state.next_watch[following]
            if not state.alive[watch >> 1]:
                continue
            start = state.starts[watch >> 1]
            own, other = start + (watch & 1), literals[start + (~watch & 1)]
            if not conflict and not true[other]:
                for spare in range(start + 2, state.starts[(watch >> 1) + 1]):
                    if not true[literals[spare] ^ 1] and literals[spare] != other:
                        literals[own], literals[spare] = literals[spare], falsified
                        break
                else:
                    if true[other ^ 1]:
                        conflict = True
                    else:
                        assigned = _assign(state, other, assigned)
            _watch(state, watch, literals[own])
    return assigned, conflict


@inline
def _watch(state: _State, watch: int, literal: int) -> None:
    state.next_watch[watch], state.first_watch[literal] = state.first_watch[literal], watch


@inline
def _assign(state: _State, literal: int, assigned: int) -> int:
    state.true[literal], state.trail[assigned] = True, literal
    return assigned + 1


@inline
def _undo(state: _State, kept: int, assigned: int) -> None:
    for literal in state.trail[kept:assigned]:
        state.true[literal] = False


@inline
def _contains(literals: Array, wanted: int) -> bool:
    for literal in literals:  # noqa: SIM110
        if literal == wanted:
            return True
    return False
