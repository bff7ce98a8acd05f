"""Every instance with every pair of backend and encoding that fits it, for every seed."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, product
from pathlib import PurePath
from typing import NamedTuple

from gridproof.comparison.design import LIMITS, Design, Facts, backend_facts, instance_facts
from gridproof.comparison.suite import MAX_RUNS, Suite
from gridproof.contracts import Backend
from gridproof.engine import catalog, pairing
from gridproof.engine.options import Options
from gridproof.engine.plan import Encoding, Plan
from gridproof.errors import InputError, require
from gridproof.instances import Instance, built_in_suite, read_instances
from gridproof.puzzles.kinds import from_stored
from gridproof.puzzles.puzzle import Puzzle

Key = tuple[str, str | None, str, int]
KEY_FIELDS = ("instance", "encoding", "backend", "seed")


class Trial(NamedTuple):
    instance: Instance
    plan: Plan
    seed: int

    @property
    def key(self) -> Key:
        return self.instance.name, self.plan.encoding_name, self.plan.backend.name, self.seed


class ResolvedSuite(NamedTuple):
    """A design, and the objects that its names stand for."""

    design: Design
    instances: dict[str, Instance]
    backends: dict[str, Backend]
    encodings: dict[str, Encoding]

    @classmethod
    def of(cls, suite: Suite, stored: Design | None, extend: bool) -> "ResolvedSuite":
        """What the suite names. A design that it extends supplies the limits, and takes no defaults."""
        base = stored if extend else None
        suite = suite if base else suite.completed()
        backends, instances = suite.named_backends(), suite.named_instances(or_built_in=not base)
        choices = chain(*(catalog.encoders() if each == "all" else [each] for each in suite.encodings or ()))
        encodings = {encoding.name: encoding for encoding in map(catalog.find_encoding, choices)}
        if stored:
            instances = _as_named_in(stored, instances)
        if stored and not extend:  # "all" means what it meant when the folder was begun
            if "all" in (suite.backends or ()):
                backends = {name: each for name, each in backends.items() if name in stored.backends}
            if "all" in (suite.encodings or ()):
                encodings = {name: each for name, each in encodings.items() if name in chain(*stored.encodings)}
        chosen = {name: value for name in LIMITS if (value := getattr(suite, name)) is not None}
        limits = {name: getattr(base, name) for name in LIMITS if base} | chosen
        limits["timeout"] = float(limits["timeout"])
        design = Design(
            **limits,
            instances={name: instance_facts(instance) for name, instance in instances.items()},
            backends={name: backend_facts(backend) for name, backend in backends.items()},
            encodings=[sorted(encodings)] if encodings or not base else [],
            seeds=sorted(set(suite.seeds or ())),
        )
        return cls(design, instances, backends, encodings)


def _as_named_in(stored: Design, instances: dict[str, Instance]) -> dict[str, Instance]:
    """A file that the folder knows under another spelling of its path keeps that name."""
    known = {(PurePath(name).name, facts["fingerprint"]): name for name, facts in stored.instances.items()}
    renamed = {}
    for name, instance in instances.items():
        if name not in stored.instances:
            earlier = known.get((PurePath(name).name, instance_facts(instance)["fingerprint"]), name)
            name = name if earlier in instances or earlier in renamed else earlier
        renamed[name] = instance._replace(name=name)
    return renamed


def matrix_of(design: Design, named: ResolvedSuite) -> tuple[list[Trial], list[Facts]]:
    """The trials, and what was skipped and why."""
    trials, skipped = list[Trial](), list[Facts]()

    def skip(reason: object, **names: object) -> None:
        skipped.append(dict.fromkeys(("instance", "encoding", "backend")) | names | {"reason": str(reason)})

    suite, options = _restored(design, named, skip), Options(first=design.first)
    choices = [[suite.encodings[name] for name in names if name in suite.encodings] for names in design.encodings]
    for instance in suite.instances.values():
        puzzle, plans = instance.puzzle, dict[str, Plan]()
        for backend, encodings in product(suite.backends.values(), choices):
            for encoding in _tried(puzzle, backend, encodings):
                try:
                    plan = pairing.pair(puzzle, options.question(puzzle), backend, encoding)
                    plans.setdefault(str(plan), plan)
                except InputError as reason:
                    skip(reason, instance=instance.name, encoding=encoding and encoding.name, backend=backend.name)
        trials += (Trial(instance, plan, seed) for plan in plans.values() for seed in design.seeds)
        require(len(trials) <= MAX_RUNS, f"past the limit of {MAX_RUNS:,} runs; take a sample")
    if not trials:
        raise InputError(f"nothing to run: {skipped[0]['reason']}")
    random.Random(0).shuffle(trials)  # so that a busy spell on the machine hits no solver more than another
    return trials, skipped


def _restored(design: Design, named: ResolvedSuite, skip: Callable[..., None]) -> ResolvedSuite:
    """What the design has and the user did not name again is found from the folder's facts, or else skipped."""
    instances, backends, encodings, read = {}, {}, dict(named.encodings), cache(_by_fingerprint)
    for name, facts in design.instances.items():
        if instance := named.instances.get(name) or _instance(name, facts, read):
            instances[name] = instance._replace(name=name, family=facts.get("family", instance.family))
        else:
            skip("an instance was not found again; name it to add runs on it", instance=name)
    for name, facts in design.backends.items():
        try:
            backends[name] = named.backends.get(name) or _backend(name, facts)
        except InputError as reason:
            skip(f"{name} gets no new runs: {reason}", backend=name)
    for name in set(chain(*design.encodings)) - encodings.keys():
        try:
            encodings[name] = catalog.find_encoding(name)
        except InputError as reason:
            skip(reason, encoding=name)
    return ResolvedSuite(design, instances, backends, encodings)


def _instance(name: str, facts: Facts, read: Callable[[str | None], dict[str, Instance]]) -> Instance | None:
    """One that is not stored is read again from where its name may point, and must be the same."""
    with suppress(KeyError, InputError):
        return Instance.alone(name, from_stored(facts["stored"]))
    sources = (name, name.rpartition(":")[0] or name, name.rpartition(" ")[2], None)
    return next(filter(None, (read(source).get(facts["fingerprint"]) for source in sources if source != "-")), None)


def _by_fingerprint(source: str | None) -> dict[str, Instance]:
    with suppress(InputError):
        instances = built_in_suite() if source is None else read_instances(source)
        return {instance_facts(instance)["fingerprint"]: instance for instance in instances}
    return {}


def _backend(name: str, facts: Facts) -> Backend:
    # A folder may be a stranger's.
    require(":" not in name + facts["name"], "a command is run only if it is named again")
    if name.partition("[")[0] == facts["name"]:
        backend = catalog.find_backend(name)
    else:
        backend = catalog.find_backend(facts["name"]).configured(facts["parameters"], label=name)
    for key, now in backend_facts(backend).items():
        require(facts.get(key, now) == now, f"its {key} is now {now}, not {facts.get(key)}")
    return backend


def _tried(puzzle: Puzzle, backend: Backend, encodings: Sequence[Encoding]) -> list[Encoding | None]:
    """A native backend needs none. If no encoding was named for this kind of puzzle, each backend gets its default."""
    named: list[Encoding | None] = [each for each in encodings if each.encoder.kind in puzzle.forms]
    return named if named and puzzle.forms.isdisjoint(backend.takes) else [None]
