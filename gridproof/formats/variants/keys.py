"""Which key of f-puzzles JSON states which rule. Reading and writing share this table."""

from typing import Any

from gridproof import rules
from gridproof.rules import Rule

#: A key that is true.
FLAGS: dict[str, Rule] = {
    "diagonal+": rules.Diagonal("rising"),
    "diagonal-": rules.Diagonal("falling"),
    "antiknight": rules.AntiKnight(),
    "antiking": rules.AntiKing(),
    "disjointgroups": rules.DisjointGroups(),
    "nonconsecutive": rules.NonConsecutive(),
}
#: A word in the list `negative`.
NEGATIVES: dict[str, Rule] = {"ratio": rules.NegativeRatio(), "xv": rules.NegativeXV()}

#: A key that lists clues: the rule, and for each key of a clue the rule's field. `lines` makes a rule of each line.
CLUES: dict[str, tuple[Any, dict[str, str]]] = {
    "extraregion": (rules.ExtraRegion, {"cells": "cells"}),
    "killercage": (rules.Cage, {"cells": "cells", "value": "total"}),
    "odd": (rules.Odd, {"cell": "cells"}),
    "even": (rules.Even, {"cell": "cells"}),
    "minimum": (rules.Minimum, {"cell": "cells"}),
    "maximum": (rules.Maximum, {"cell": "cells"}),
    "difference": (rules.Difference, {"cells": "cells", "value": "value"}),
    "ratio": (rules.Ratio, {"cells": "cells", "value": "value"}),
    "xv": (rules.XV, {"cells": "cells", "value": "total"}),
    "quadruple": (rules.Quadruple, {"cells": "cells", "values": "digits"}),
    "clone": (rules.Clone, {"cells": "cells", "cloneCells": "copies"}),
    "arrow": (rules.Arrow, {"cells": "circle", "lines": "cells"}),
    "littlekillersum": (rules.LittleKiller, {"cell": "at", "direction": "direction", "value": "total"}),
    "sandwichsum": (rules.Sandwich, {"cell": "at", "value": "total"}),
    "xsum": (rules.XSum, {"cell": "at", "value": "total"}),
    "skyscraper": (rules.Skyscraper, {"cell": "at", "value": "count"}),
    "rowindexer": (rules.RowIndexer, {"cells": "cells"}),
    "columnindexer": (rules.ColumnIndexer, {"cells": "cells"}),
    "boxindexer": (rules.BoxIndexer, {"cells": "cells"}),
    "thermometer": (rules.Thermo, {"lines": "cells"}),
    "slowthermometer": (rules.SlowThermo, {"lines": "cells"}),
    "palindrome": (rules.Palindrome, {"lines": "cells"}),
    "whispers": (rules.Whispers, {"lines": "cells", "value": "gap"}),
    "renban": (rules.Renban, {"lines": "cells"}),
    "nabner": (rules.Nabner, {"lines": "cells"}),
    "betweenline": (rules.Between, {"lines": "cells"}),
    "lockout": (rules.Lockout, {"lines": "cells"}),
    "entropicline": (rules.Entropic, {"lines": "cells"}),
    "modularline": (rules.Modular, {"lines": "cells"}),
    "regionsumline": (rules.RegionSum, {"lines": "cells"}),
    "zipperline": (rules.Zipper, {"lines": "cells"}),
    "doublearrow": (rules.DoubleArrow, {"lines": "cells"}),
}
KEY_OF = {kind: key for key, (kind, _) in CLUES.items()}
#: Without a value these have a meaning of their own. Any other clue that lacks its value states nothing.
VALUE_IS_OPTIONAL = ("killercage", "difference", "ratio", "whispers")

DRAWINGS = ("line", "rectangle", "circle", "text", "cage")
#: These state no rule, and are written back as they came.
NOTES = (
    *DRAWINGS, "title", "author", "ruleset", "solution", "successMessage", "disabledlogic", "truecandidatesoptions",
    "fogofwar", "foglight", "triggereffect", "metadata",
)  # fmt: skip
PLAYER_NOTES = ("centerPencilMarks", "cornerPencilMarks", "c", "cArray", "highlight", "highlightArray")
LOOKS = ("outlineC", "fontC", "baseC", "width")
METADATA = ("title", "author", "source", "url", "date", "license", "difficulty", "solution", "msgcorrect", "rules")
DRAWN_BY_SUDOKUPAD = (
    "extraregion", "killercage", "odd", "even", "minimum", "maximum", "difference", "ratio", "xv", "quadruple", "clone",
    "arrow", "littlekillersum", "sandwichsum", "thermometer", "palindrome", "betweenline",
)  # fmt: skip
