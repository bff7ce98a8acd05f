"""The one rule for whatever is read and not used: it is known to state no rule, or it stops its entry.

A key or a column is judged by its name and its value. Text without a name, such as a title or the rest of a puzzle's
line, is judged as the value of the key `TEXT`.
"""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from gridproof.formats.sudoku.entries import Entries, Entry, FastBlock, Fault, Flush, Found, Reading, Unused, Variant
from gridproof.formats.sudoku.keys import PUZZLE_NAMES, TEXT
from gridproof.formats.variants.signs import variant_in

LINK = re.compile(r"\b(?:https?://|www\.)(?P<site>[^\s/?#]*)\S*")
_LABEL = re.compile(r"(?:^|[,;|\t])[\s\"\[]*(\w+)[ \"\]]*(?=[,;|\t:=]|$)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CELL_NAME = re.compile(r"(?<![a-z])r\d\d?c\d\d?", re.IGNORECASE)
#: Text without any of these is no more than numbers and hashes, which is the usual case and needs no closer look.
_BEYOND_NUMBERS = re.compile("[g-zG-Z<^~]")

_VARIANTS = (
    r"cage|killer|jigsaw|irregular|thermo(meter)?|arrow|kropki|diagonal|anti ?(knight|king)|(non)?consecutive"
    r"|inequalit(y|ie)|sandwich(e)?|whisper|renban|palindrome|windoku|hyper|disjoint|xv|samurai"
)
#: Names of rules in running text. A diagonal symmetry, an X-wing and the technique skyscraper are none.
_RULE_NAMED = re.compile(
    rf"(?<!symmetry )\b({_VARIANTS}|(knight|king)( ?s)? move|skyscrapers? sudoku)s?\b(?! symmetr)"
    r"|\bx sudoku|sudoku x\b(?! (wing|chain|cycle))"
)
#: A key with one of these words states a rule, unless it is empty.
_RULE_WORD = re.compile(rf"({_VARIANTS}|knight|king|skyscraper|regions|areas|sums|odd|even)s?")
#: One with these does, unless its value only describes the classic rules.
_RULES_WORD = re.compile(r"(rule|ruleset|constraint|variant)s?")
#: One with these does if its value names a variant, or is a list of something.
_VAGUE_WORD = re.compile(r"(type|kind|mode|region)s?")
_EVERYDAY_WORDS = {"odd", "even", "king", "knight", "skyscraper"}
_STATISTIC_WORDS = {"symmetry", "symmetric", "num", "count", "n"}
#: Keys with these words tell where a puzzle is from or how it was solved, in whatever terms.
_HARMLESS_WORD = re.compile(
    r"(id|author|source|url|difficulty|level|rating|symmetry|step|move|history|note|hint|technique|trace|hardest"
    r"|strategy|strategie|reasoning|explanation|output|response|completion|solution|answer|prediction)s?"
)
_MOST_SUSPECTS = 16
_HOLDS_VARIANT = "holds a variant of its own"
_NOTHING = {"", "0", "0.0", "false", "no", "none", "null", "nan", "[]", "{}"}
_CLASSIC_WORD = re.compile(
    r"(row|col|column|box|boxe|block|subgrid|grid|cell|empty|classic|classical|standard|normal|regular|vanilla|plain"
    r"|default|basic|sudoku|rule|apply|fill|place|put|in|with|so|that|each|every|all|and|or|the|a|of|from|to|through"
    r"|digit|number|must|contain|appear|has|exactly|only|once|no|without|repeat|repetition|x)s?"
)
#: The rules that bear out a word, where their names do not contain its stem.
_SYNONYMS = {
    **dict.fromkeys(("cag", "sum"), "killer|sum|cage"),
    **dict.fromkeys(("irregular", "region", "area"), "jigsaw|region"),
    **dict.fromkeys(("windoku", "hyper"), "extra-region"),
    "jigsaw": "jigsaw|extra-region",  # beside boxes, its pieces are extra regions
    "kropki": "difference|ratio",
}


def objection(unused: Mapping[str, Any], reading: Reading) -> str | None:
    """Why a puzzle that has these keys beside it cannot be solved as a classic one."""
    for name, value in unused.items():
        if isinstance(value, dict) and not may_name_rule(name):
            cause = None if name in reading.ignored else objection(value, reading)
        else:
            cause = _refusal(name, value, sign, reading) if (sign := rule_sign(name, value)) else None
        if cause:
            return cause
        is_table = isinstance(value, list) and value and isinstance(value[0], list | dict)
        if is_table and name not in reading.ignored and not _is_harmless(name) and name.lower() not in PUZZLE_NAMES:
            reading.note_once(f"{name[:40]!r} was not read; if it holds a rule, the answers ignore that rule")
    return None


def objection_beside_variant(unused: Mapping[str, Any], in_force: Collection[str], reading: Reading) -> str | None:
    """A key or a title may describe the rules that the puzzle states itself, but may not add one."""
    for name, value in unused.items():
        if (name == TEXT or may_name_rule(name)) and (sign := rule_sign(name, value)):
            is_prose = isinstance(value, str) and not value.startswith("[")
            named = " ".join(match[0] for match in _RULE_NAMED.finditer(_spaced(value))) if is_prose else value
            words = filter(_RULE_WORD.fullmatch, _spaced(f"{name} {named}").split())
            stems = (re.sub("^(anti|non)|(meter|e)?s?$", "", word) for word in words)
            unmet = [stem for stem in stems if not re.search(_SYNONYMS.get(stem, stem), " ".join(in_force))]
            has_clues = re.match(r"\{|\[\s*[\[{\d]", str(value)) or (name == TEXT and _CELL_NAME.search(value))
            if (unmet or has_clues) and (cause := _refusal(name, value, sign, reading)):
                return cause
    return None


def rule_sign(name: str, value: Any) -> str | None:
    """What in this key suggests a rule, as the predicate of a sentence."""
    if may_name_rule(name):
        return "states a rule" if _states_rule(name, value) else None
    return _sign_in_text(name, str(value)) if isinstance(value, str | list) else None


@lru_cache(maxsize=256)
def may_name_rule(name: str) -> bool:
    words = _spaced(name).split()
    suspect = any(pattern.fullmatch(word) for word in words for pattern in (_RULE_WORD, _RULES_WORD, _VAGUE_WORD))
    return suspect and _STATISTIC_WORDS.isdisjoint(words)


def names_rule(name: str) -> bool:
    """Whether whatever goes by this name is a rule."""
    return may_name_rule(name) and _has_word(name, _RULE_WORD)


@lru_cache(maxsize=256)
def _is_harmless(name: str) -> bool:
    return _has_word(name, _HARMLESS_WORD)


def _states_rule(name: str, value: Any) -> bool:
    text = str(value).strip()
    if text.lower() in _NOTHING:
        return False
    words = _spaced(text)
    is_named = words in ("x", "knight", "king", "skyscraper") or bool(_RULE_NAMED.search(words))
    is_classic = bool(words) and not is_named and all(map(_CLASSIC_WORD.fullmatch, words.split()))
    if text.startswith(("[", "{")):
        return not is_classic or bool(re.search(r"\d|\b[xX]\b", text))
    if _has_word(name, _RULES_WORD):
        return bool(words) and (not is_classic or bool(_CELL_NAME.search(text)))
    return is_named or names_rule(name)


@lru_cache(maxsize=256)
def _sign_in_text(name: str, text: str) -> str | None:
    """A link under a name of its own, such as `image`, is what that name says, unless it is a variant's."""
    if not _BEYOND_NUMBERS.search(text):
        return None
    if variant_in(text):
        return _HOLDS_VARIANT
    if _is_harmless(name):
        return None
    if _CELL_NAME.search(text):
        return "names cells"
    if named := _RULE_NAMED.search(_spaced(text)):
        return f"names a rule ({named[0]})"
    if name != TEXT:
        return None
    return "holds a link" if LINK.search(text) else _sign_in_labels(text)


def _sign_in_labels(text: str) -> str | None:
    """A word that stands alone may be a header's column, or start a line such as `Variant: X`."""
    for label in _LABEL.finditer(text):
        word, rest = label[1].lower(), text[label.end() :].strip(",;|\t:= ")
        if may_name_rule(word) and word not in _EVERYDAY_WORDS and _states_rule(word, rest or "unread"):
            return f"states a rule ({word})"
    return None


def _refusal(name: str, value: Any, sign: str, reading: Reading) -> str | None:
    """None if the user has asked to go without it."""
    if name in reading.ignored:
        reading.note_once(f"{name!r} is ignored, as asked")
        return None
    subject = f"the text {' '.join(str(value).split())[:60]!r}" if name == TEXT else repr(name[:40])
    way_round = f"go without it by --ignore-rule {name[:40]}"
    if sign == _HOLDS_VARIANT:
        return f"{subject} {sign}, beside the puzzle; {way_round}"
    return f"{subject} {sign}, which is not read here; state the rules in a link or in ISS's text, or {way_round}"


def _has_word(name: str, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, _spaced(name).split()))


def _spaced(text: str) -> str:
    """The words in lower case, however they were joined: `antiKing`, `anti_king`, `killersudoku`."""
    words = " ".join(_WORD.findall(text)).lower()
    return " ".join(words.replace("sudoku", " sudoku ").split())


def without_unused(entries: Entries, reading: Reading) -> Entries:
    """The entries alone. Text between two may belong to the one above, or to those below up to the next title."""
    above: list[Entry | FastBlock | Variant | Fault] = []
    suspects: list[Unused] = []
    is_between = has_stopped = False
    for found in chain(entries, [Flush()]):
        if isinstance(found, Unused):
            if not is_between:
                suspects, is_between, has_stopped = [], True, False
            if objection(found.fields, reading) and len(suspects) < _MOST_SUSPECTS:
                suspects.append(found)
            continue
        if isinstance(found, Entry) and found.beside and (cause := objection({TEXT: found.beside}, reading)):
            found = Fault(found.line, cause)
        below = [] if isinstance(found, Flush) else [found]
        if suspects and (above or below):
            yield from (each for entry in above + below for each in _stopped(entry, suspects, reading))
            above, has_stopped = [], True
        else:
            yield from above
            above = below
        if below:
            is_between = False
        else:
            yield found
    if suspects and not has_stopped:
        yield from _stopped(Fault(suspects[0].line, ""), suspects, reading)


def _stopped(entry: Entry | FastBlock | Variant | Fault, suspects: list[Unused], reading: Reading) -> list[Found]:
    """A variant is judged later, once its own rules are known."""
    if isinstance(entry, Variant):
        return [entry._replace(unused=[*entry.unused, *(each.fields for each in suspects)])]
    cause = f"on line {suspects[0].line}, {objection(suspects[0].fields, reading)}"
    return [Fault(line, cause) for line in (entry.lines.tolist() if isinstance(entry, FastBlock) else [entry.line])]
