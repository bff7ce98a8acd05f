"""How a race ends, with scripts in place of backends. No process is started."""

import threading
from functools import partial

import pytest
from support import UNIQUE, wait_until

from gridproof import BackendError, GaveUp, WrongAnswer, read_sudoku
from gridproof.contracts import Question
from gridproof.engine.attempts import Attempts
from gridproof.engine.ledger import BackendReports, Ledger
from gridproof.engine.messages import Effort
from gridproof.engine.options import Options
from gridproof.engine.plan import Turn
from gridproof.engine.portfolio import run_portfolio
from gridproof.errors import Stop
from gridproof.processes.process import Stopped, Usage

GRID = read_sudoku(UNIQUE)


def race(*rounds, jobs=2, **scripts):
    """Run these rounds of backends, each as its `script(watch)`, and give the names of those that had a turn."""
    options, ran = Options(jobs=jobs), []
    attempts = Attempts(Ledger(GRID, options.plan(GRID)), options, Usage())

    def run(plan, question, effort, is_due, lanes, watch):
        ran.append(plan.backend.name)
        scripts[plan.backend.name](partial(watch, plan))

    attempts.run = run
    run_portfolio(lambda *_: [map(Turn, names.split()) for names in rounds], attempts, Question())
    return ran


def answers(watch):
    pass


def raises(error):
    def script(watch):
        raise error

    return script


def overtaken_and_then(script):
    """A winner, and a rival that sees that it has lost before it does this."""
    begun = threading.Event()

    def rival(watch):
        begun.set()
        with pytest.raises(Exception, match=r"^$"):
            wait_until(watch)
        script(watch)

    return {"bitboard": lambda watch: begun.wait(60), "bitmask": rival}


@pytest.mark.parametrize("fault", [WrongAnswer("false"), BackendError("dead")])
def test_a_rivals_success_hides_no_fault(fault):
    with pytest.raises(type(fault)):
        race("bitboard bitmask", **overtaken_and_then(raises(fault)))


@pytest.mark.parametrize("stop", list(Stop))
def test_a_limit_beside_a_success_is_no_fault(stop):
    assert len(race("bitboard bitmask", **overtaken_and_then(raises(Stopped(stop))))) == 2


@pytest.mark.parametrize("error", [WrongAnswer("false"), Stopped(Stop.INTERRUPT)])
def test_a_fault_or_an_interrupt_ends_the_rivals(error):
    scripts = overtaken_and_then(raises(GaveUp()))
    begun = scripts["bitboard"]
    with pytest.raises(type(error)):
        race("bitboard bitmask", "cpsat", **scripts | {"bitboard": lambda watch: begun(watch) and raises(error)(watch)})


def test_turns_go_on_until_one_answers():
    scripts = {"bitboard": raises(GaveUp()), "bitmask": raises(Stopped(Stop.TIMEOUT)), "cpsat": answers}
    assert race("sweep bitboard", "bitmask cpsat propagate", "rc2", jobs=1, **scripts) == list(scripts)


def test_a_backend_that_ran_out_of_memory_comes_again_only_with_a_larger_share():
    turns = []

    def hungry(watch):
        turns.append(watch)
        raise Stopped(Stop.MEMORY)

    with pytest.raises(Stopped, match="memory"):
        race("bitboard bitmask", "bitboard bitmask", "bitboard", "bitboard", bitboard=hungry, bitmask=raises(GaveUp()))
    assert len(turns) == 2


@pytest.mark.parametrize(("backend", "reason"), [("sweep", "beyond the reach"), ("bitboard", "effort limit")])
def test_giving_up_says_why(backend, reason):
    with pytest.raises(GaveUp, match=reason):
        race(backend, bitboard=raises(GaveUp()))


def test_turns_that_share_one_core_are_both_alive_and_each_has_its_time():
    options, together, seen = Options(jobs=1), threading.Barrier(2), {}
    attempts = Attempts(Ledger(GRID, options.plan(GRID)), options, Usage())

    def run(plan, question, effort, is_due, lanes, watch):
        together.wait(60)
        answers = seen[plan.backend.name] = set()
        wait_until(lambda: answers.add(is_due()) or len(answers) == 2)
        together.wait(60)

    attempts.run = run
    run_portfolio(lambda *_: [[Turn(name, shares=True) for name in ("bitboard", "bitmask")]], attempts, Question())
    assert seen == {"bitboard": {True, False}, "bitmask": {True, False}}


@pytest.mark.parametrize("settles", [False, True])
def test_a_head_start_is_spent_before_the_next_turn_begins_and_the_leader_goes_on(settles):
    options, events, joined = Options(jobs=1), [], threading.Event()
    attempts = Attempts(Ledger(GRID, options.plan(GRID)), options, Usage())

    def run(plan, question, effort, is_due, lanes, watch):
        if plan.backend.name == "bitmask":
            events.append("follower")
            joined.set()
            raise GaveUp("")
        for spent in (0.5,) if settles else (0.5, 1.0):
            events.append(spent)
            attempts.ledger.enter(BackendReports(plan), Effort(spent))
            watch(plan)
        assert settles or joined.wait(60)

    attempts.run = run
    turns = [Turn("bitboard", shares=True, head_start=1), Turn("bitmask", shares=True)]
    run_portfolio(lambda *_: [turns], attempts, Question())
    assert events == ([0.5] if settles else [0.5, 1.0, "follower"])
