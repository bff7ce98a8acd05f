"""Another program as a solver: splitting its command, telling which build it is, and running it on a file."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, CompletedProcess, Popen, TimeoutExpired
from typing import TYPE_CHECKING

from gridproof.errors import BackendError, InputError
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.support.files import blaming, is_file

if TYPE_CHECKING:
    from gridproof.formats.models.format import TextFormat

INPUT, OUTPUT, SEED, PROOF = "{input}", "{output}", "{seed}", "{proof}"
#: 10 is a model and 20 a refutation. clasp adds 20 to the 10 once its search is exhausted, and 1 if it was cut short.
_CODES_WITH_MODEL = (0, 10, 11, 30)
_SCRIPTS = (".py", ".sh", ".jar", ".pl", ".js")
_SECONDS_FOR_VERSION = 3


def split_command(command: str, *, windows: bool = os.name == "nt") -> list[str]:
    """Words as a POSIX shell finds them, except that the backslashes of a Windows path stay."""
    if windows:
        shielded = command.replace("\\", "\0")
    else:
        shielded = re.sub(r"(\\\\)|\\(?=[\w.])", lambda backslash: backslash[1] or "\0", command)
    try:
        return [word.replace("\0", "\\") for word in shlex.split(shielded)]
    except ValueError as error:
        raise InputError(f"cannot split the command of exec:{command}: {error}") from None


def build_of(words: Sequence[str]) -> str:
    """What the program says to `--version`, and the checksum of each program or script that the command names."""
    named = (shutil.which(word) or (word if word.endswith(_SCRIPTS) else "") for word in words)
    files = [Path(name).absolute() for name in named if is_file(name)]
    return _build(tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files))


@cache
def _build(files: tuple[tuple[Path, int, int], ...]) -> str:
    from hashlib import file_digest

    facts = [_stated_version(files[0][0])] if files else ["absent"]
    for path, *_ in files:
        with blaming(path, "read"), path.open("rb") as file:
            facts.append(f"{path.name} sha256 {file_digest(file, 'sha256').hexdigest()}")
    return ", ".join(filter(None, facts))


def _stated_version(program: Path) -> str:
    """Nothing, for a program that takes the flag for a file or ignores it."""
    from gridproof.processes.cleanup import end_sessions, temporary_folder

    with temporary_folder() as folder, suppress(OSError), Path(folder, "said").open("w+", errors="replace") as said:
        command = [str(program), "--version"]
        with Popen(command, stdin=DEVNULL, stdout=said, stderr=DEVNULL, cwd=folder, start_new_session=True) as asked:
            try:
                with suppress(TimeoutExpired):
                    asked.wait(_SECONDS_FOR_VERSION)
            finally:
                end_sessions([asked.pid])
        said.seek(0)
        if asked.returncode == 0 and re.search(r"\d", line := said.readline(100).strip()):
            return line.removeprefix("c ")
    return ""


def run_program(
    words: Sequence[str], form: "TextFormat", model: object, seed: int | None, seconds: float | None = None
) -> tuple[Answer, bytes]:
    """Its answer to the model, and its proof if the command asks for one.

    After so many `seconds` it gets the signal at which an anytime solver prints its best model.
    """
    with tempfile.TemporaryDirectory() as folder:
        file, answer, proof = (Path(folder, name) for name in (f"model{form.suffix}", "answer.txt", "proof.drat"))
        file.write_text(text := form.text(model), newline="\n")
        fillings = {INPUT: file, OUTPUT: answer, PROOF: proof, SEED: seed or 0}
        command = [re.sub(r"\{\w+\}", lambda place: str(fillings.get(place[0], place[0])), word) for word in words]
        ended, cut_short = _run(command, seconds, form.stop_signal)
        output = answer.read_text(errors="replace") if answer.exists() and answer.stat().st_size else ended.stdout
        written_proof = proof.read_bytes() if proof.exists() else b""
    ending = f"signal {-ended.returncode}" if ended.returncode < 0 else f"exit code {ended.returncode}"
    try:
        said = form.answer(output, "its output", text)
    except InputError as error:
        if cut_short:
            return Answer(Verdict.TIMEOUT), b""
        last_words = (ended.stderr.strip() or ended.stdout.strip()).rpartition("\n")[2][:200]
        raise BackendError(f"{ending}; {error}" + (f": {last_words}" if last_words else "")) from None
    if cut_short:
        return said._replace(verdict=Verdict.TIMEOUT), b""
    fitting = form.refuting_codes if said.verdict == Verdict.UNSATISFIABLE else _CODES_WITH_MODEL
    if said.verdict != Verdict.UNKNOWN and ended.returncode not in fitting:
        raise BackendError(f"it said {said.verdict} but ended with {ending}")
    return said, written_proof


def _run(command: list[str], seconds: float | None, signal: int) -> tuple[CompletedProcess[str], bool]:
    """How it ended, and whether it was asked to."""
    with Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, text=True, errors="replace") as program:
        try:
            printed, cut_short = program.communicate(timeout=seconds), False
        except TimeoutExpired:
            program.send_signal(signal) if os.name == "posix" else program.terminate()
            printed, cut_short = program.communicate(), True
    return CompletedProcess(command, program.returncode, *printed), cut_short
