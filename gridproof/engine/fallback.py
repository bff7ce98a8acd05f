"""Going on without the backends whose compiled code cannot be built or run here."""

from collections.abc import Callable
from typing import TypeVar

from gridproof.engine.plan import Plan
from gridproof.errors import KernelError
from gridproof.support.waiting import tell_user

T = TypeVar("T")

#: The backends that have failed in this process, each with the note that says so. `auto` passes them over.
FAILED: dict[str, str] = {}


def with_fallback(work: Callable[[Plan], T], plan: Plan, choose_again: Callable[[], Plan]) -> T:
    """Work with this plan, or else with the next that can run. A backend that the user named is chosen again."""
    if plan.backend.name in FAILED:  # it was chosen before that was known
        plan = choose_again()
    while True:
        try:
            return work(plan)
        except KernelError as error:
            cause = str(error).rstrip(".")
            note = next(iter(FAILED.values()), f"{cause}; auto goes on with other solvers, which may be slower")
            FAILED[plan.backend.name] = note  # the failures have one cause, so the user hears of the first alone
            if (plan := choose_again()).backend.name in FAILED:
                raise
            tell_user(note)
