"""What may be claimed, as a table."""

import pytest

from gridproof.engine.conclusion import Bounds, Goal, conclude
from gridproof.errors import Stop

ONE, TWO, ALL = Goal(1), Goal(2), Goal(None)
BEST, ALL_BEST, TARGET = Goal(1, maximises=True), Goal(None, maximises=True), Goal(1, target=5)
TIMEOUT, INTERRUPT = Stop.TIMEOUT, Stop.INTERRUPT

# fmt: off
TABLE = [
    # goal     solutions, best, bound  stop        status        number complete bound stopped
    (ONE,      (0,),                   None,      ("impossible", 0,     True,    None, None)),
    (ONE,      (0,),                   TIMEOUT,   ("unknown",    0,     False,   None, "timeout")),
    (ONE,      (1,),                   None,      ("solved",     1,     False,   None, None)),
    (TWO,      (1,),                   None,      ("unique",     1,     True,    None, None)),
    (TWO,      (1,),                   TIMEOUT,   ("solved",     1,     False,   None, "timeout")),
    (TWO,      (2,),                   None,      ("multiple",   2,     False,   None, None)),
    (TWO,      (9,),                   None,      ("multiple",   2,     False,   None, None)),
    (ALL,      (9,),                   None,      ("multiple",   9,     True,    None, None)),
    (ALL,      (9,),                   INTERRUPT, ("multiple",   9,     False,   None, "interrupt")),
    (TARGET,   (1,),                   None,      ("feasible",   1,     False,   None, None)),
    (TARGET,   (0,),                   None,      ("impossible", 0,     True,    None, None)),
    (TARGET,   (0,),                   TIMEOUT,   ("unknown",    0,     False,   None, "timeout")),
    (BEST,     (0, None, -1),          None,      ("impossible", 0,     True,    None, None)),
    (BEST,     (0, None, 7),           TIMEOUT,   ("unknown",    0,     False,   7,    "timeout")),
    (BEST,     (0, None, None),        None,      ("unknown",    0,     False,   None, "effort")),
    (BEST,     (1, 5, 7),              TIMEOUT,   ("feasible",   0,     False,   7,    "timeout")),
    (BEST,     (1, 5, 7),              None,      ("feasible",   0,     False,   7,    "effort")),
    (BEST,     (1, 5, None),           None,      ("feasible",   0,     False,   None, "effort")),
    (BEST,     (1, 5, 5),              None,      ("optimal",    1,     False,   5,    None)),
    (BEST,     (1, 0, 0),              None,      ("optimal",    1,     False,   0,    None)),
    (BEST,     (1, 5, 5),              TIMEOUT,   ("optimal",    1,     False,   5,    None)),
    (BEST,     (1, 5, 5),              INTERRUPT, ("optimal",    1,     False,   5,    "interrupt")),
    (ALL_BEST, (4, 5, 5),              None,      ("optimal",    4,     True,    5,    None)),
    (ALL_BEST, (1, 5, 5),              TIMEOUT,   ("optimal",    1,     False,   5,    "timeout")),
]
# fmt: on


@pytest.mark.parametrize(("goal", "bounds", "stop", "conclusion"), TABLE)
def test_conclusion(goal, bounds, stop, conclusion):
    assert conclude(goal, Bounds(*bounds), stop) == conclusion
