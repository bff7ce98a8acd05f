"""Changing a certificate, and hearing why it is then refused."""

import json
import zipfile

from gridproof.certificates.verifying import _verify_all


def changed(path, name, change):
    """A copy in which one file has been changed, or with None left out."""
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(copy := path.with_name("changed.zip"), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for each in old.namelist():
            if (data := change(old.read(each)) if each == name else old.read(each)) is not None:
                new.writestr(each, data)
    return copy


def with_claim(path, **fields):
    return changed(path, "1/claim.json", lambda data: json.dumps(json.loads(data) | fields))


def verdicts_in_process(path):
    verdicts = []
    _verify_all(path, None, 1, verdicts.append)
    return verdicts


def reason(path):
    (verdict,) = verdicts_in_process(path)
    assert not verdict.valid
    assert verdict.claim is None or not verdict.claim.found
    return verdict.reason


def lrat_refutes(clauses, text):
    """The definition of LRAT, on sets. As the strictest checkers ask, no hint may be true already."""
    alive = {number: set(clause) for number, clause in enumerate(clauses, 1)}

    def conflicts(false, hints):
        for hint in hints:
            if not (rest := alive[hint] - false):
                return True
            if len(rest) > 1 or -min(rest) in false:
                return False
            false = false | {-min(rest)}
        return any(-literal in false for literal in false)

    for number, *words in map(str.split, text.splitlines()):
        if words[0] == "d":
            for deleted in words[1:-1]:
                del alive[int(deleted)]
            continue
        lemma = list(map(int, words[: words.index("0")]))
        own, *others = (list(map(int, part.split())) for part in " ".join(words[len(lemma) + 1 : -1]).split("-"))
        if not conflicts(set(lemma), own):
            hints = {partner: rest for partner, *rest in others}
            partners = {each: clause - {-lemma[0]} for each, clause in alive.items() if lemma and -lemma[0] in clause}
            if not lemma or not all(conflicts({*lemma, *rest}, hints.get(each, [])) for each, rest in partners.items()):
                return False
        if not lemma:
            return True
        alive[int(number)] = set(lemma)
    return False
