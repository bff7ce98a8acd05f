"""The certificate file: a zip archive of `certificate.json`, and for each claim `N/claim.json` and its proof.

It is written as a draft, `NAME.part`, which takes its name at the end. A killed run's draft still opens.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from gridproof.certificates.check import formulas
from gridproof.certificates.check.checking import has_objective
from gridproof.certificates.check.claim import Claim, Proof, Refused, demand
from gridproof.certificates.members import Member, listed, refusing_damage, salvaged
from gridproof.errors import GaveUp, require
from gridproof.processes.signals import uninterrupted
from gridproof.support.files import PathLike, blaming
from gridproof.support.stored import parse_json, require_keys

FORMAT, VERSION = "gridproof-certificate", 3
MAX_UNPACKED, MAX_MEMBER, MAX_JSON = 4 << 30, 1 << 30, 16 << 20
DRAFT, DRAT_FILE = ".part", "proof.drat"
_MANIFEST = "certificate.json"
_MANIFEST_ROOM = 100


def version_for(claim: Claim) -> int:
    """The oldest format that can hold a claim. A reader of version 1 ignores what it does not know."""
    formula = formulas.writer_version(claim.puzzle)
    says_more = (claim.count, claim.candidates, claim.alternatives) != (None, None, None) or len(claim.witnesses) > 2
    lacks_its_bound = claim.upper_bound is None and has_objective(claim.puzzle)
    if says_more or (claim.proof == Proof.DRAT and (formula == 3 or lacks_its_bound)):
        return 3
    return 1 if formula == 1 and claim.proof not in (Proof.THEOREM, Proof.WEIGHTS) else 2


class Writer:
    """It writes the oldest version that holds its claims, and nothing that a `Reader` would refuse for its size."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._archive = file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)
        self.claims, self._version, self._unpacked = 0, 1, _MANIFEST_ROOM

    def add(self, claim: Claim, proof_files: list[Path]) -> None:
        text = json.dumps(claim.to_stored(), separators=(",", ":"))
        sizes = [file.stat().st_size for file in proof_files]
        unpacked = self._unpacked + len(text) + sum(sizes)
        if len(text) > MAX_JSON:
            raise GaveUp(f"its claim is past the limit of {MAX_JSON >> 20} MiB")
        if max(sizes, default=0) > MAX_MEMBER:
            raise GaveUp(f"a file of its proof is past the limit of {MAX_MEMBER >> 20} MiB")
        if unpacked > MAX_UNPACKED:
            raise GaveUp(f"the certificate would pass the limit of {MAX_UNPACKED >> 30} GiB")
        with uninterrupted():
            number = self.claims + 1
            for file in proof_files:
                self._archive.write(file, f"{number}/{file.name}")
            self._archive.writestr(f"{number}/claim.json", text)  # last, so that a whole one has its whole proof
            self._file.flush()
            self.claims, self._version, self._unpacked = number, max(self._version, version_for(claim)), unpacked

    def close(self) -> None:
        with self._file, self._archive:
            if self.claims:
                manifest = {"format": FORMAT, "version": self._version, "claims": self.claims}
                self._archive.writestr(_MANIFEST, json.dumps(manifest))


@contextmanager
def writing(path: PathLike) -> Iterator[Writer]:
    """However the work ends, the claims that were finished are kept; with none, no file is written."""
    target, draft, writer = Path(path), None, None
    with blaming(path, "write"):
        try:
            with uninterrupted():
                if target.exists() and not target.is_file():  # renaming over a device or a pipe would destroy it
                    writer = Writer(target.open("wb"))
                else:
                    draft = _new_draft(target := target.resolve())
                    writer = Writer(draft.open("wb"))
            yield writer
        finally:
            with uninterrupted():
                _finish(writer, draft, target)


def _new_draft(target: Path) -> Path:
    """An earlier draft may hold a killed run's claims, so it is never overwritten."""
    for number in count(1):
        draft = target.with_name(target.name[:200] + (f".{number}" if number > 1 else "") + DRAFT)
        try:
            draft.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return draft


def _finish(writer: Writer | None, draft: Path | None, target: Path) -> None:
    """If the disk is full, the draft stays as a killed run's would."""
    try:
        if writer:
            writer.close()
        if draft and writer and writer.claims:
            draft.replace(target)
    finally:
        if draft and not (writer and writer.claims):
            draft.unlink(missing_ok=True)


class Reader:
    def __init__(self, members: list[Member], *, draft: bool) -> None:
        self._members = {member.name: member for member in members}
        demand(len(self._members) == len(members), "two of its files share a name")
        unpacked = sum(member.size for member in members)
        demand(unpacked <= MAX_UNPACKED, f"it would unpack past the limit of {MAX_UNPACKED >> 30} GiB")
        held = sum(bool(re.fullmatch(r"\d+/claim\.json", name)) for name in self._members)
        self.version, claims = (VERSION, held) if draft else self._manifest()
        demand(claims > 0, "it holds no finished claim")
        spare = int(self.version == 1)  # the first release could be interrupted between writing a claim and counting it
        demand(claims <= held <= claims + spare, f"it announces {claims} claims but holds {held}")
        self.numbers = range(1, claims + 1)

    def claim(self, number: int) -> Claim:
        claim = Claim.from_stored(self._json(f"{number}/claim.json"))
        demand(version_for(claim) <= self.version, f"a certificate of version {self.version} cannot hold it")
        return claim

    def read(self, name: str, limit: int | None = None) -> bytes:
        if (member := self._members.get(name)) is None:
            raise Refused(f"it lacks the file {name}")
        limit = limit or MAX_MEMBER
        demand(member.size <= limit, f"{name} would unpack past the limit of {limit >> 20} MiB")
        with refusing_damage():
            return member.read()

    def _manifest(self) -> tuple[int, int]:
        match manifest := self._json(_MANIFEST):
            case {"format": name, "version": version} if name == FORMAT and type(version) is int and version > 0:
                require(version <= VERSION, f"certificate version {version} needs a newer gridproof")
            case _:
                raise Refused("it is not a gridproof certificate")
        with refusing_damage():
            require_keys(manifest, ("format", "version", "claims"), _MANIFEST)
        demand(type(manifest["claims"]) is int, "its number of claims is malformed")
        return version, manifest["claims"]

    def _json(self, name: str) -> Any:
        with refusing_damage():
            return parse_json(self.read(name, MAX_JSON))


@contextmanager
def opened(path: PathLike) -> Iterator[Reader]:
    if not Path(path).exists() and Path(draft := f"{path}{DRAFT}").is_file():
        require(False, f"there is no {path}, but an unfinished run has its finished claims in {draft}; verify that")
    with blaming(path, "read"):
        file = Path(path).open("rb")  # noqa: SIM115
    with file:
        is_draft = Path(path).suffix == DRAFT
        with refusing_damage():
            members = list(salvaged(file) if is_draft else listed(file))
        yield Reader(members, draft=is_draft)
