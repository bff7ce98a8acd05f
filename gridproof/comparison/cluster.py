"""Trials on a Dask cluster. Each carries its puzzle, so no file system is shared."""

import logging
import time
from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import Any

import gridproof
from gridproof.comparison.design import Design
from gridproof.comparison.matrix import Trial
from gridproof.comparison.measured import Record, measure
from gridproof.errors import GaveUp, InputError, require

PATIENCE_SECONDS = 15
_AT_ONCE = 1000


def on_cluster(address: str, trials: Sequence[Trial], limits: Design) -> Generator[Record, None, None]:
    """Records as they finish. Dask gives a lost worker's trials to another."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'gridproof[dask]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters is raised, and reported once
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        waiting = (client.submit(measure, trial, limits, pure=False) for trial in trials)
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            versions = client.run(lambda: getattr(gridproof, "__version__", "0.1.0"))  # which lacked the attribute
            for worker, version in versions.items():
                _require_our_version(version, worker)
            finished = distributed.as_completed(list(islice(waiting, _AT_ONCE)), loop=client.loop)
            for future in _while_it_has_workers(finished, client, address):
                finished.update(list(islice(waiting, 1)))
                record = future.result()
                _require_our_version(record["machine"]["gridproof"], "a worker")  # it may have joined since
                yield record
        except (GaveUp, InputError):
            raise
        except Exception as error:  # whatever went wrong over there arrives as itself
            raise InputError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from None


def _while_it_has_workers(finished: Any, client: Any, address: str) -> Iterator[Any]:
    last_seen = time.monotonic()
    while not finished.is_empty():
        if finished.has_ready():
            yield next(finished)
        elif client.nthreads():
            time.sleep(0.05)
        elif time.monotonic() - last_seen < PATIENCE_SECONDS:
            time.sleep(0.25)
            continue
        else:
            raise GaveUp(f"the cluster at {address} has had no worker for {PATIENCE_SECONDS} s; finished runs are kept")
        last_seen = time.monotonic()


def _require_our_version(version: str, worker: str) -> None:
    ours = gridproof.__version__
    require(version == ours, f"{worker} has gridproof {version}, and this is {ours}; install the same on each")
