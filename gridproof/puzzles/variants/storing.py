"""Rules as JSON: `{"rule": name, ...}` with each of the rule's fields, and cells as lists of names."""

from dataclasses import fields
from typing import Any

from gridproof.errors import InputError, require
from gridproof.puzzles.variants import areas, custom, global_rules, lines, marks, outside, sums
from gridproof.puzzles.variants.layout import Cell, Layout
from gridproof.puzzles.variants.rule import Rule
from gridproof.support.stored import require_keys, require_same

KINDS: dict[str, Any] = {
    kind.name: kind for module in (areas, custom, global_rules, lines, marks, outside, sums) for kind in module.STORED
}


def to_stored(rule: Any, layout: Layout) -> dict[str, Any]:
    """A setter's own rule is stored as the table of what it allows, since code cannot be."""
    if KINDS.get(rule.name) is not type(rule):
        try:
            rule = custom.OneOf(*rule.tabulated(layout))
        except InputError as reason:
            raise InputError(f"the rule {rule.name} can be stored only as a table of its cells: {reason}") from None
    return {"rule": rule.name} | {field.name: _plain(getattr(rule, field.name)) for field in fields(rule)}


def from_stored(stored: Any, layout: Layout) -> Rule:
    require(isinstance(stored, dict) and isinstance(stored.get("rule"), str), "a stored rule is malformed")
    name = stored["rule"]
    require(name in KINDS, f"the stored rule {name[:40]!r} is unknown")
    keys = [field.name for field in fields(KINDS[name])]
    require_keys(stored, ["rule", *keys], f"the rule {name}")
    rule: Rule = KINDS[name](**{key: stored[key] for key in keys})
    require_same(stored, to_stored(rule, layout), f"the rule {name}")
    return rule


def _plain(value: Any) -> Any:
    if isinstance(value, Cell):
        return str(value)
    return list(map(_plain, value)) if isinstance(value, tuple) else value
