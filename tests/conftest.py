import json
import signal
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from gridproof.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def objects(self):
        return list(map(json.loads, self.lines))


@pytest.fixture
def cli(capsys):
    """Run the command in this process, so that its warm solver processes serve every test."""

    def run(*arguments):
        capsys.readouterr()
        return Ran(main(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def to_file(content, name="input.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return to_file
