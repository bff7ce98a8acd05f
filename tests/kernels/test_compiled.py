"""What a kernel may take, do and return."""

import struct
import threading
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest

from gridproof.errors import KernelError
from gridproof.kernels.fingerprint import fingerprint
from gridproof.kernels.kernel import bit_count, checked_kernel, highest_bit, inline, kernel, lowest_bit

SQUARES = np.arange(7) ** 2
LARGE = np.arange(400_000)[::2]  # Numba would rather keep the address of such an array than its contents


@pytest.fixture(autouse=True, scope="module")
def cold_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIDPROOF_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


class Scaled(NamedTuple):
    values: np.ndarray
    factor: float


class Summary(NamedTuple):
    total: float
    size: int
    is_empty: bool


@inline
def plus(value, amount=1):
    return value + amount


@kernel
def summary(scaled, doubled) -> Summary:
    total = 0
    for row in range(scaled.values.shape[0]):
        for column in range(scaled.values.shape[1]):
            total += scaled.values[row, column] * plus(row)
    return Summary(total * scaled.factor * plus(1, amount=doubled), scaled.values.size, scaled.values.size == 0)


GRID = np.arange(12, dtype=np.int16).reshape(3, 4) - 5


@pytest.mark.parametrize("values", [GRID, GRID[::-1, 1::2], GRID.T, GRID[:0], np.broadcast_to(GRID[0], (2, 4))])
@pytest.mark.parametrize("doubled", [True, np.False_])
def test_arrays_of_any_layout_numbers_and_tuples_go_in_and_come_out(values, doubled):
    total = (values * np.arange(1, len(values) + 1)[:, None]).sum() * 0.5 * (1 + doubled)
    result = summary(Scaled(values, 0.5), doubled)
    assert result == (total, values.size, not values.size)
    assert [type(each) for each in (result, *result)] == [Summary, float, int, bool]


def test_bits_and_constants():
    bits = kernel(lambda word: (bit_count(word), lowest_bit(word), highest_bit(word), LARGE[word & 0xFFFF]))
    assert bits(0b101100) == (3, 2, 5, 88)
    assert bits(np.int8(-1)) == (64, 0, 63, 2 * 0xFFFF)
    assert kernel(lambda word: word)(np.uint64(2**64 - 1)) == 2**64 - 1


@kernel
def linked(cells, case):
    """It calls the C library, reads constants, and jumps through a table."""
    cells[:] = 0
    if case == 0:
        cells[3] = 5
    elif case == 1:
        cells[1] = SQUARES[len(cells) % 7]
    elif case == 2:
        cells[4] = 100 * np.sin(len(cells))
    elif case == 3:
        cells[0] = cells[2] = 9
    elif case == 4:
        cells[5] = len(cells)


def test_linked_code_gives_what_python_does():
    for case in range(6):
        compiled, plain = np.ones((2, 1000), np.int64)
        linked(compiled, case)
        linked.__wrapped__(plain, case)
        assert (compiled == plain).all()


def test_what_does_not_fit_is_refused():
    assert plus(2**62, 1) == 2**62 + 1
    with pytest.raises(struct.error):
        plus(2**63, 1)
    with pytest.raises(TypeError, match="not list"):
        plus([1], 1)


def test_a_kernel_that_allocates_is_refused():
    with pytest.raises(KernelError, match=r"empty\(int64\)"):
        kernel(lambda size: len(np.empty(size)))(3)


def test_an_exception_is_not_lost():
    @kernel
    def fussy(value):
        if value:
            raise ValueError

    assert fussy(0) is None
    with pytest.raises(RuntimeError, match="fussy raised"):
        fussy(1)


@inline
def item(values, index):
    return values[index]


@kernel
def store(values, index):
    values[index] = 7


def test_a_checked_kernel_checks_all_that_it_calls_and_no_other_kernel_pays():
    def read_and_write(values, source, target):
        store(values, target)
        return item(values, source) + values[source - 1]

    whole = np.arange(9)
    middle = whole[3:6]  # so that an index out of its bounds does no harm
    assert kernel(read_and_write)(middle, 3, 0) == 6 + 5
    checked = checked_kernel(read_and_write)
    assert checked(middle, 2, 0) == 5 + 4
    for source, target in [(3, 0), (-3, 0), (0, 3), (0, -4), (2**40, 0)]:
        with pytest.raises(IndexError, match="out of bounds"):
            checked(middle, source, target)
    assert whole.tolist() == [0, 1, 2, 7, 4, 5, 6, 7, 8]
    assert kernel(lambda values: item(values, 4))(middle) == 7


def test_other_threads_run_meanwhile():
    from gridproof.solvers.sweep.atomics import fetch_add

    @kernel
    def meet(flags, mine):
        fetch_add(flags, mine, 1)
        for _ in range(10**9):  # noqa: SIM110
            if fetch_add(flags, 1 - mine, 0):
                return True
        return False

    assert meet(np.ones(2, np.int64), 0)
    flags, met = np.zeros(2, np.int64), []
    other = threading.Thread(target=lambda: met.append(meet(flags, 1)))
    other.start()
    met.append(meet(flags, 0))
    other.join()
    assert met == [True, True]


SOURCE = """
class Pair(NamedTuple):
    left: int
    right: int
Colour = IntEnum("Colour", "RED GREEN")
TABLE, LIMITS = np.array([1, 2, 3], np.int32), (4, 5)
settings = type(np)("settings")
settings.inner = type(np)("inner")
settings.inner.STEP = 6
@inline
def helper(value, extra=7):
    return Pair(value + TABLE[0] + LIMITS[1] + settings.inner.STEP + Colour.RED, extra).left
@kernel
def outer(value):
    return helper(value)
"""


def fingerprint_of(source):
    names = {"__name__": "made", "np": np, "NamedTuple": NamedTuple, "IntEnum": IntEnum}
    exec(source, names := names | {"inline": inline, "kernel": kernel})
    return fingerprint(names["outer"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("value + T", "value - T"),
        ("[1, 2, 3]", "[1, 2, 4]"),
        ("np.int32", "np.uint32"),
        ("(4, 5)", "(4, 5.0)"),
        ("STEP = 6", "STEP = 8"),
        ("extra=7", "extra=8"),
        ("RED GREEN", "GREEN RED"),
        ("left: int\n    right: int", "right: int\n    left: int"),
        ("@inline", "@kernel"),
    ],
)
def test_the_fingerprint_covers_all_that_a_callee_reads(before, after):
    assert fingerprint_of(SOURCE.replace(before, after)) != fingerprint_of(SOURCE)


def test_the_fingerprint_ignores_comments():
    assert fingerprint_of(f"# moved down a line\n{SOURCE}") == fingerprint_of(SOURCE)
