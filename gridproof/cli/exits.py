"""The exit codes. With several answers, the highest wins."""

from typing import Any

from gridproof.result import Result, Status

ANSWERED, NO, BAD_INPUT, LEFT_OPEN, BACKEND_FAULT, INTERRUPTED = 0, 1, 2, 3, 4, 130
_BY_STATUS = {Status.IMPOSSIBLE: NO, Status.MULTIPLE: NO, Status.INVALID: BAD_INPUT, Status.UNKNOWN: LEFT_OPEN}


def code_of(result: Result[Any]) -> int:
    if result.stopped:
        return INTERRUPTED if result.stopped == "interrupt" else LEFT_OPEN
    return _BY_STATUS.get(result.status, ANSWERED)
