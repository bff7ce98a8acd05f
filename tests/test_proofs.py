"""`proofs/check` refuses what is not the theorem. CI runs it on the real proofs; here they are left out, for speed."""

import re
import shutil
import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("coqc"), reason="needs Coq")


def audit_of_bare_statements(folder, old="", new=""):
    """Run the check on the real specification and statements, with `old` replaced and every proof admitted."""
    sources = {path.stem: path.read_text().replace(old, new) for path in (ROOT / "proofs").glob("*.v")}
    for name, source in sources.items():
        if name == "Diagonals":
            parts = [source.partition("(** * Finite sums *)")[0]]
        else:
            parts = ["Require Import Arith Diagonals.", *re.findall(r"Definition A264041 .*?\.\n", source, re.DOTALL)]
        if name != "Weave":
            statements = re.findall(r"^(?:Theorem|Corollary) .*?\.\n", source, re.DOTALL | re.MULTILINE)
            parts += [f"{statement}Admitted." for statement in statements]
        (folder / f"{name}.v").write_text("\n".join(parts))
    return subprocess.run([ROOT / "proofs/check", folder], capture_output=True, text=True, check=False)


def test_the_audit_names_every_admitted_theorem(tmp_path):
    ran = audit_of_bare_statements(tmp_path)
    assert (ran.returncode, ran.stdout, "not fully proved" in ran.stderr) == (1, "", True)
    named = set(re.findall(r"^(?:\w+\.)?(\w+)\s+:", ran.stderr, re.MULTILINE))
    assert named == {"upper_bound", "attained", "squares", "recurrence", "A260708", "A264938", "A299017"}


@pytest.mark.parametrize(
    ("theorem", "old", "new"),
    [
        ("Attained.attained", "count m n l = bound m n", "count m n l <= bound m n"),
        ("Squares.squares", "(n * (3 * n + 4) + 1) / 6", "bound n n"),
    ],
)
def test_the_audit_refuses_another_statement(tmp_path, theorem, old, new):
    ran = audit_of_bare_statements(tmp_path, old, new)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert f'The term "{theorem}" has type' in " ".join(ran.stderr.split())
