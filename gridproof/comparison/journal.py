"""A comparison's folder: `settings.json`, and `runs.jsonl`, which grows a line at a time."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from gridproof.comparison.design import Design
from gridproof.comparison.measured import VERSION, Record
from gridproof.errors import InputError, require
from gridproof.result import FIRST_OBJECTIVE_NAME
from gridproof.support.files import blaming, make_folder, read_text, replacing
from gridproof.support.stored import parse_json, require_keys

FORMAT = "gridproof-comparison"
SETTINGS, RUNS, TABLE, REPORT = "settings.json", "runs.jsonl", "runs.csv", "report.html"
INSTANCES, LATEX = "instances.csv", "tables.tex"
_PUBLISHED = (TABLE, REPORT, INSTANCES, LATEX)
_NONE = type(None)
_RUN: dict[str, Any] = {
    **dict.fromkeys(("instance", "backend", "solver", "status", "kind", "family", "message"), str),
    **dict.fromkeys(("seed", "cells", "solutions", "complete"), int),
    **dict.fromkeys(("objective", "upper_bound", "lower_bound"), (int, _NONE)),
    **dict.fromkeys(("machine", "statistics", "parameters"), dict),
    **dict.fromkeys(("encoding", "proof"), (str, _NONE)),
    "seconds": (int, float),
}
_DESIGN: dict[str, Any] = {"timeout": float, "memory": (int, _NONE), "first": bool, "check_proofs": bool}
_INSTANCE: dict[str, Any] = {
    **dict.fromkeys(("fingerprint", "family"), str),
    **dict.fromkeys(("maximises", "target", "maximum", "costs_from"), int),
    **dict.fromkeys(("stored", "expected", "scale"), dict),
}
_BACKEND: dict[str, Any] = {
    "name": str,
    "parameters": dict,
    **dict.fromkeys(("version", "package_version"), (str, _NONE)),
}


class Header(NamedTuple):
    design: Design
    planned: int
    skipped: list[dict[str, Any]]


def write_header(folder: Path, header: Header) -> None:
    fields = {"settings": vars(header.design), "planned": header.planned, "skipped": header.skipped}
    with replacing(folder / SETTINGS) as file:
        file.write(json.dumps({"format": FORMAT, "version": VERSION, **fields}) + "\n")


def stored_header(folder: Path) -> Header | None:
    """None if the folder is free for a new comparison."""
    if (folder / SETTINGS).exists():
        return read_header(folder)
    strangers = [name for name in (RUNS, *_PUBLISHED) if (folder / name).exists() and (folder / name).stat().st_size]
    require(not strangers, f"{folder} holds {', '.join(strangers)} but no {SETTINGS}; choose another folder")
    return None


def read_header(folder: Path) -> Header:
    text, damaged = read_text(folder / SETTINGS, 1 << 30), f"{folder / SETTINGS} is damaged, or is no comparison's"
    try:
        header = parse_json(text)
        require(header["format"] == FORMAT and type(header["version"]) is int, "it has another format")
        if 1 <= header["version"] <= VERSION:
            require_keys(header, ("format", "version", "settings", "planned", "skipped"), "it")
            design = _design(_from_version_1(header["settings"]) if header["version"] == 1 else header["settings"])
            return Header(design, int(header["planned"]), list(map(dict, header["skipped"])))
    except InputError as error:
        raise InputError(f"{damaged}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(damaged) from None
    raise InputError(f"{folder}: comparison version {header['version']} needs a newer gridproof")


def _from_version_1(settings: dict[str, Any]) -> dict[str, Any]:
    backends = {
        name: {"name": name, "parameters": {}, "package_version": v} for name, v in settings["backends"].items()
    }
    instances = {name: {"fingerprint": fingerprint} for name, fingerprint in settings["instances"].items()}
    widened = {"instances": instances, "backends": backends, "encodings": [settings["encodings"]]}
    return {"first": False, "check_proofs": False} | settings | widened


def _design(settings: dict[str, Any]) -> Design:
    require_keys(settings, [each.name for each in fields(Design)], "the settings")
    _require_types({name: settings[name] for name in _DESIGN}, _DESIGN, _DESIGN)
    for facts in settings["instances"].values():
        _require_types(facts, _INSTANCE, ["fingerprint"])
        _require_types(facts.get("scale", {}), {"sign": int, "zero": int}, [])
        if "expected" in facts:
            _require_types(facts["expected"], {"status": str, "objective": (int, _NONE)}, ["status", "objective"])
    for facts in settings["backends"].values():
        _require_types(facts, _BACKEND, ["name", "parameters"])
    encodings = [list(map(str, names)) for names in settings["encodings"]]
    return replace(Design(**settings), encodings=encodings, seeds=list(map(int, settings["seeds"])))


def _require_types(facts: dict[str, Any], kinds: dict[str, Any], needed: Iterable[str]) -> None:
    require_keys(facts, list(needed), "an entry", optional=kinds)
    for name, value in facts.items():
        require(isinstance(value, kinds[name]), f"an entry has a malformed {name!r}")


@contextmanager
def appending(folder: Path) -> Iterator[tuple[list[Record], Callable[[Record], None]]]:
    """The runs that the folder holds, and a way to add one. No other comparison can use it meanwhile."""
    make_folder(folder)
    with blaming(folder / RUNS, "write"), (folder / RUNS).open("a+b", buffering=0) as file:
        _lock(file, folder)
        records, whole = read_runs(folder)
        file.truncate(whole)

        def append(record: Record) -> None:
            line = json.dumps(record).encode() + b"\n"
            require(file.write(line) == len(line), f"cannot write {folder / RUNS}: the disk is full")

        yield records, append


def read_runs(folder: Path) -> tuple[list[Record], int]:
    """The records, and the length of the file without a last line that was cut off."""
    with blaming(folder / RUNS, "read"):
        data = (folder / RUNS).read_bytes()
    records, whole = [], data.rfind(b"\n") + 1
    for number, line in enumerate(data[:whole].splitlines(), 1):
        try:
            if (record := json.loads(line))["version"] == 1:
                added = {"objective": record[FIRST_OBJECTIVE_NAME], "family": record["kind"]}
                added["solver"] = str(record["backend"]).partition(" ")[0]
                record |= added | {"parameters": {}, "proof": None}
            if record["version"] < 3:
                record["lower_bound"] = None
            known = 1 <= record["version"] <= VERSION and all(isinstance(record[key], _RUN[key]) for key in _RUN)
            require(known and 0 <= record["seconds"] < 1e12, "a field is wrong")
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(f"{folder / RUNS}, line {number}: not a run; delete the line to redo it") from None
        records.append(record)
    return records, whole


def _lock(file: IO[bytes], folder: Path) -> None:
    if os.name == "posix":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another comparison is running in {folder}") from None
