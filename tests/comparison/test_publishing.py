"""Scores, and what a comparison's folder shows of them."""

import csv
import shutil
import subprocess

import pytest
from faulty import Segfaults

import gridproof as gp
from gridproof.comparison.outcome import Comparison

SLY = "=cmd|</script><script>$x^$ [é数]"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    class Sly(Segfaults):
        name = SLY

    folder = tmp_path_factory.mktemp("published")
    (folder / "50%&up.cnf").write_text("p cnf 1 1\n1 0\n")
    gp.compare(["diagonals:2..4", folder / "50%&up.cnf"], backends=[Sly(), "a_b=glucose4", "backtrack"], out=folder)
    return folder


def test_scores():
    def run(backend, instance, seconds, value):
        status, bound = ("optimal", value) if seconds else ("timeout", None)
        answer = {"status": status, "objective": value, "upper_bound": bound, "solutions": 1, "complete": False}
        what = {
            "instance": instance,
            "family": "f",
            "backend": backend,
            "solver": backend,
            "encoding": None,
            "seed": 0,
            "proof": None,
        }
        return what | answer | {"seconds": seconds or 10, "message": ""}

    runs = [run("a", "x", 1, 9), run("a", "y", 3, 9), run("a", "z", None, 4)]
    runs += [run("b", "x", 2, 9), run("b", "y", None, 9), run("b", "z", 4, 9)]
    ((_, _, scores),) = Comparison(runs, [], 10, 6, {name: {"maximises": True} for name in "xyz"}).rankings()
    assert [score.cells() for score in scores] == [
        ["virtual best", "3/3", "2.67 s", "1 s to 4 s", "3 s", "1.5 s", "-", "1.0000", "2", ""],
        ["a", "2/3", "8 s", "1 s to 20 s", "2 s", "1 s", "1", "0.8333", "1", "1 timeout"],
        ["b", "2/3", "8.67 s", "2 s to 20 s", "3 s", "1 s", "1", "1.0000", "1", "1 timeout"],
    ]


def test_names_stay_text_in_a_spreadsheet(folder):
    with (folder / "runs.csv").open() as runs, (folder / "instances.csv").open() as instances:
        assert {row["backend"] for row in csv.DictReader(runs)} == {f"'{SLY}", "a_b", "backtrack"}
        table = {row.pop("instance"): row for row in csv.DictReader(instances)}
    assert (table["diagonals:2"][f"'{SLY}"], table[str(folder / "50%&up.cnf")]["backtrack"]) == ("crashed", "")


def test_each_plot_is_a_pdf_and_an_svg(folder):
    stems = [{path.stem for path in folder.glob(f"figures/*.{ending}")} for ending in ("pdf", "svg")]
    assert stems[0] == stems[1] >= {"diagonals--cactus", "diagonals--scatter", "formula--cactus"}


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and Poppler")
@pytest.mark.parametrize("name", ["tables", "paper"])
def test_the_tables_compile_alone_and_in_a_paper(folder, name):
    paper = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{tables}\end{document}"
    (folder / "paper.tex").write_text(paper)
    subprocess.run(["pdflatex", "-halt-on-error", name], cwd=folder, capture_output=True, check=True)
    text = subprocess.run(
        ["pdftotext", f"{name}.pdf", "-"], cwd=folder, capture_output=True, text=True, check=True
    ).stdout
    assert "50%&up.cnf" in text
    assert "</script>" in text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_sorts_filters_and_plots_any_pair(folder):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        page, complaints, requests = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(), [], []
        for event, heard in (("console", complaints), ("pageerror", complaints), ("request", requests)):
            page.on(event, _appending_to(heard))
        page.goto((folder / "report.html").as_uri())

        def first_column(table):
            return page.locator(table).first.locator("tbody tr:visible td:first-child").all_inner_texts()

        page.locator("table.ranking th").first.click()
        assert first_column("table.ranking") == [SLY, "a_b + classes", "backtrack", "virtual best"]
        page.locator("#instances th").first.click(click_count=2)
        assert first_column("#instances")[:3] == ["diagonals:4", "diagonals:3", "diagonals:2"]
        for across, points in (("a_b", 4), (SLY, 3)):
            page.select_option("#across", label=across), page.select_option("#up", label="a_b")
            labels = page.locator("#scatter circle").all_text_contents()
            assert sum(1 + int(label.partition(", and ")[2][:1] or 0) for label in labels) == points
        page.fill("#filter", "diagonals:3")
        page.locator("#scatter circle").hover()
        assert page.inner_text("#pointed").startswith("diagonals:3: crashed against ")
        assert first_column("#instances") == ["diagonals:3"]
        assert not complaints
        assert [each.url for each in requests if not each.url.startswith("data:")] == [page.url]


def _appending_to(heard):
    """Older releases of Playwright take no built-in method as a listener."""
    return lambda event: heard.append(event)
