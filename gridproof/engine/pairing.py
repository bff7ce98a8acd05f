"""Whether a backend and an encoding can take on a question. Whatever they do not declare, they refuse."""

from collections.abc import Iterable

from gridproof.contracts import Ability, Backend, Encoder, Question
from gridproof.engine import catalog
from gridproof.engine.plan import Encoding, Plan
from gridproof.errors import InputError, require
from gridproof.puzzles.puzzle import Puzzle


def pair(
    puzzle: Puzzle, question: Question, backend: Backend, encoding: Encoding | None, needs: Iterable[Ability] = ()
) -> Plan:
    """The plan for this backend, or an error that says why there is none."""
    if encoding is None and puzzle.forms.isdisjoint(backend.takes):
        encoding = default_encoding(puzzle, backend.takes)
        require(encoding, f"{backend.name} cannot solve a {puzzle.kind} instance")
    if encoding:
        encoding = encoding.fitted_to(backend.takes)
        _require_feeds(encoding, backend, puzzle, question)
    else:
        _require_rules(backend.name, backend, puzzle)
    _require_abilities(backend, puzzle, question, needs)
    if refusal := backend.refusal(puzzle, question):
        raise InputError(f"{backend.name} cannot do this: {refusal}")
    return Plan(backend, encoding)


def default_encoding(puzzle: Puzzle, takes: frozenset[str]) -> Encoding | None:
    """One that would refuse the puzzle comes only if all would, so that its refusal can be shown."""
    kept = (each for each in catalog.encoders().values() if each.kind in puzzle.forms and each.keeps_every_solution)
    # An encoder that makes just what is taken comes before one whose formula has to be converted.
    ranked = sorted(kept, key=lambda encoder: (not encoder.needs <= takes, -encoder.rank))
    fitted = (catalog.find_encoding(encoder).fitted_to(takes) for encoder in ranked)
    fitting = [encoding for encoding in fitted if encoding.encoder.needs <= takes]
    for encoding in fitting:
        if not _unknown_rules(encoding.encoder, puzzle) and not encoding.encoder.refusal(puzzle):
            return encoding
    return next(iter(fitting), None)


def require_fit(encoding: Encoding, puzzle: Puzzle) -> None:
    encoder = encoding.encoder
    require(encoder.kind in puzzle.forms, f"the encoding {encoder.name} is for {encoder.kind}, not {puzzle.kind}")
    _require_rules(f"the encoding {encoder.name}", encoder, puzzle)
    if refusal := encoder.refusal(puzzle):
        raise InputError(f"the encoding {encoder.name} cannot do this: {refusal}")


def _require_feeds(encoding: Encoding, backend: Backend, puzzle: Puzzle, question: Question) -> None:
    require_fit(encoding, puzzle)
    if lacking := encoding.encoder.needs - backend.takes:
        takes, needs = (", ".join(sorted(each)) for each in (backend.takes, lacking))
        raise InputError(f"{backend.name} does not fit the encoding {encoding.name}: it takes {takes}, not {needs}")
    require(
        encoding.encoder.keeps_every_solution or question.limit == 1,
        f"the encoding {encoding.name} breaks symmetry, so it cannot count, list or settle uniqueness",
    )


def _require_abilities(backend: Backend, puzzle: Puzzle, question: Question, needs: Iterable[Ability]) -> None:
    needed = {*needs, Ability.MAXIMISE} if puzzle.maximises else set(needs)
    if question.limit != 1 and not (question.counting and Ability.COUNT in backend.abilities):
        require(Ability.LIST in backend.abilities or not question.counting, f"{backend.name} cannot count")
        needed.add(Ability.LIST)
    lacking = sorted(needed - backend.abilities)
    require(not lacking, f"{backend.name} cannot do this: it lacks the ability '{', '.join(lacking)}'")


def _require_rules(name: str, plugin: Backend | Encoder, puzzle: Puzzle) -> None:
    if unknown := _unknown_rules(plugin, puzzle):
        noun = "rule" if len(unknown) == 1 else "rules"
        raise InputError(f"{name} does not know the {noun} {', '.join(sorted(unknown))}")


def _unknown_rules(plugin: Backend | Encoder, puzzle: Puzzle) -> frozenset[str]:
    extra = puzzle.extra_rules
    return extra and extra - plugin.honours(puzzle)
