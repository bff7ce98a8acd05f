"""Rules as JSON: `{"rule": name, ...}` with each of the rule's fields, and cells as lists of names."""

from dataclasses import MISSING, fields, replace
from typing import Any

from gridproof.errors import InputError, require
from gridproof.modelling import all_of
from gridproof.modelling import stored as stored_model
from gridproof.puzzles.variants import (
    areas,
    blocks,
    connected,
    counting,
    custom,
    global_rules,
    lines,
    marks,
    outside,
    patterns,
    sums,
)
from gridproof.puzzles.variants.layout import Cell, Layout
from gridproof.puzzles.variants.rule import Rule
from gridproof.puzzles.variants.variables import Variables
from gridproof.support.stored import require_keys, require_same

_MODULES = (areas, blocks, connected, counting, custom, global_rules, lines, marks, outside, patterns, sums)
KINDS: dict[str, Any] = {kind.name: kind for module in _MODULES for kind in module.STORED}


def to_stored(layout: Layout) -> list[dict[str, Any]]:
    """Code cannot be stored, so a setter's own rule is kept as the table of what it allows, or as its constraints."""
    storable = tuple(_storable(rule, layout) for rule in layout.rules)
    if storable != layout.rules:
        # A rule may look at others, as a negative constraint looks at dots. A table is no dot.
        before, after = Variables.of(layout), Variables.of(replace(layout, rules=storable))
        for rule in (rule for rule, kept in zip(layout.rules, storable) if rule == kept):
            is_unchanged = _definition(rule, before) == _definition(rule, after)
            require(is_unchanged, f"{rule} depends on a rule of your own, which can be stored only as a table")
    return list(map(_fields_of, storable))


def from_stored(stored: Any, nesting: int = 0) -> Rule:
    require(isinstance(stored, dict) and isinstance(stored.get("rule"), str), "a stored rule is malformed")
    name = stored["rule"]
    require(name in KINDS, f"the stored rule {name[:40]!r} is unknown")
    needed = [field.name for field in fields(KINDS[name]) if field.default is MISSING]
    require_keys(stored, ["rule", *needed], f"the rule {name}", [field.name for field in fields(KINDS[name])])
    given = {key: value for key, value in stored.items() if key != "rule"}
    if issubclass(KINDS[name], blocks.Block):
        require(nesting < blocks.MAX_NESTING, f"rules nest at most {blocks.MAX_NESTING} deep")
        given["rules"] = [from_stored(inner, nesting + 1) for inner in given["rules"]]
    rule: Rule = KINDS[name](**given)
    require_same(stored, _fields_of(rule), f"the rule {name}")
    return rule


def _storable(rule: Rule, layout: Layout) -> Rule:
    if KINDS.get(rule.name) is not type(rule):
        return _as_data(rule, layout)
    return type(rule)(_storable(inner, layout) for inner in rule.rules) if isinstance(rule, blocks.Block) else rule


def _as_data(rule: Rule, layout: Layout) -> Rule:
    try:
        return custom.OneOf(*rule.tabulated(layout))
    except InputError as no_table:
        try:
            return custom.Modelled.of(rule, layout)
        except InputError as reason:
            reasons = "; ".join(dict.fromkeys(map(str, (no_table, reason))))
            raise InputError(f"the rule {rule.name} cannot be stored: {reasons}") from None


def _definition(rule: Rule, grid: Variables) -> Any:
    return stored_model.written(all_of(grid.stated_by(rule)))


def _fields_of(rule: Any) -> dict[str, Any]:
    """A field at its default is left out, so a rule that gains one is stored as before unless it uses it."""
    stated = (field.name for field in fields(rule) if getattr(rule, field.name) != field.default)
    return {"rule": rule.name} | {name: _plain(getattr(rule, name)) for name in stated}


def _plain(value: Any) -> Any:
    if isinstance(value, Cell):
        return str(value)
    if isinstance(value, Rule):
        return _fields_of(value)
    return list(map(_plain, value)) if isinstance(value, tuple) else value
