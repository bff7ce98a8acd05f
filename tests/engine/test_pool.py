"""Keeping several threads busy."""

import threading

import pytest

from gridproof.processes.pool import as_finished, in_order


def test_a_slow_task_holds_back_the_order_but_not_the_others():
    def first_waits_for_last(item):
        (last_is_done.wait if item == 0 else last_is_done.set)()
        return item

    last_is_done = threading.Event()
    assert list(in_order(first_waits_for_last, [0, 1], 2, threading.Event())) == [0, 1]
    released = threading.Event()
    outcomes = as_finished(lambda item: item or released.wait(), [0, 2, 3], 2, threading.Event())
    assert [next(outcomes), next(outcomes)] == [2, 3]
    released.set()
    assert list(outcomes) == [True]


@pytest.mark.parametrize("items", [lambda: [1, 2, 0, 4], lambda: map(int, ["1", "2", "bad", "4"])])
def test_a_failed_task_or_bad_input_costs_nothing_that_came_before(items):
    outcomes, cancel = [], threading.Event()
    with pytest.raises((ZeroDivisionError, ValueError)):
        outcomes.extend(in_order(lambda item: 4 // item, items(), 2, cancel))
    assert outcomes == [4, 2]
    assert cancel.is_set()
