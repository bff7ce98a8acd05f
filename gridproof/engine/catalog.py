"""Finding the backends and the encoders."""

import importlib
import pkgutil
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

from gridproof.contracts import Backend, Encoder
from gridproof.engine.plan import Encoding
from gridproof.errors import InputError, lookup_failure, require
from gridproof.support.plugins import with_installed

Plugin = TypeVar("Plugin", Backend, Encoder)

#: After a colon, brackets and equals signs are plain text.
_WRITTEN_BACKEND = re.compile(
    r"(?:(?P<label>[^=:\[]*)=)? (?P<name>[^=:\[\]]*) (?: :(?P<argument>.*) | \[(?P<pairs>[^\[\]]*)\]\s* )?",
    re.VERBOSE | re.DOTALL,
)


@cache
def backends() -> dict[str, Backend]:
    """Every known backend by name, installed or not."""
    return _discover("gridproof.solvers", "gridproof.backends", Backend)


@cache
def encoders() -> dict[str, Encoder]:
    """Every known encoder by name."""
    return _discover("gridproof.encodings", "gridproof.encodings", Encoder)  # type: ignore[type-abstract]


def inventory() -> list[dict[str, Any]]:
    """A record of each backend and each encoding, as `gridproof backends --json` prints them."""
    return [
        {
            "backend": name,
            "version": each.version(),
            "takes": sorted(each.takes),
            "abilities": sorted(map(str, each.abilities)),
        }
        for name, each in backends().items()
    ] + [
        {
            "encoding": name,
            "puzzle": each.kind,
            "needs": sorted(each.needs),
            "variants": list(each.variants),
            "keeps_every_solution": each.keeps_every_solution,
        }
        for name, each in encoders().items()
    ]


def find_backend(choice: str | Backend) -> Backend:
    """The backend that `[LABEL=]NAME[key=value,...]` or `[LABEL=]NAME:ARGUMENT` stands for."""
    if isinstance(choice, Backend):
        return choice
    if not (parts := _WRITTEN_BACKEND.fullmatch(written := str(choice))):
        raise InputError(f"a backend is written [LABEL=]NAME[key=value,...], not {written!r}")
    label, argument = parts["label"] and parts["label"].strip(), parts["argument"]
    name = parts["name"].strip() + ("" if argument is None else ":")
    parameters = _parameters(parts["pairs"] or "", written)
    require(name != "auto", "auto takes no label and no parameters; name a backend")
    if (backend := backends().get(name)) is None:
        raise lookup_failure("backend", name, ["auto", *backends()])
    require(installed(name), f"{name} is not installed: pip install {backend.distribution}")
    backend = backend if argument is None else backend.with_argument(argument)
    return backend.configured(parameters, label) if parameters or label is not None else backend


def _parameters(pairs: str, written: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for pair in filter(str.strip, pairs.split(",")):
        key, _, value = map(str.strip, pair.partition("="))
        require(key and value, f"in {written}, a parameter is written key=value, not {pair.strip()!r}")
        require(key not in parameters, f"{written} sets {key} twice")
        parameters[key] = value
    return parameters


def find_encoding(choice: str | Encoder) -> Encoding:
    if isinstance(choice, Encoder):
        return Encoding(choice, next(iter(choice.variants), ""))
    name, colon, variant = str(choice).partition(":")
    if (encoder := encoders().get(name)) is None:
        raise lookup_failure("encoding", name, encoders())
    if colon and variant not in encoder.variants:
        require(encoder.variants, f"the encoding {name} has no variants")
        raise lookup_failure(f"variant of {name}", variant, encoder.variants)
    return Encoding(encoder, variant) if colon else find_encoding(encoder)


@cache
def installed(name: str) -> bool:
    backend = backends()[name]
    is_built_in = backend.distribution == "gridproof" and type(backend).version is Backend.version
    return is_built_in or backend.version() is not None  # looking a version up takes longer than a small job


def _discover(package: str, group: str, contract: type[Plugin]) -> dict[str, Plugin]:
    def named(loaded: Any) -> tuple[str, Plugin]:
        plugin = loaded() if isinstance(loaded, type) else loaded
        require(isinstance(plugin, contract), f"it is no {contract.__name__}")
        return plugin.name, plugin

    return with_installed({plugin.name: plugin for plugin in _built_in(package)}, group, named)


def _built_in(package: str) -> Iterator[Any]:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if not module.name.startswith("_") and module.name != "auto":
            yield from importlib.import_module(f"{package}.{module.name}").PLUGINS
