"""What came with a puzzle in its file, beside the rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Origin:
    """`notes` are the keys that state no rule, such as the title. `solution` is the setter's, with 0 for no digit.

    `remarks` say how the file was read, where it could have been read otherwise.
    """

    notes: Mapping[str, Any] = field(default_factory=dict)
    solution: bytes | None = None
    has_prose: bool = False
    remarks: tuple[str, ...] = ()
    #: Whether the file had drawings that `notes` cannot hold.
    lacks_drawings: bool = False

    def caveats(self, found: Sequence[bytes], *, is_sound: bool) -> Iterator[str]:
        """Why an answer may not be about the puzzle that the setter meant."""
        yield from self.remarks
        stated = self.solution or b""
        differs = is_sound and any(digit not in (0, ours) for grid in found for digit, ours in zip(stated, grid))
        if differs:
            yield "the solution stored with the puzzle differs from this one"
        if self.has_prose and (differs or not is_sound):
            yield "the puzzle's ruleset prose and drawings were not read, and may hold a rule of the setter's own"
