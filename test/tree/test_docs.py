"""The generated pages are current, and the others miss no name and no file."""

import re

import pytest

from support.tools import IS_MLIR_21, TESTS, run_tool
from tree import reference

ROOT = TESTS.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def test_the_reference_is_current():
    assert reference.PAGE.read_text() == reference.page(), "run ./dev reference"


@pytest.mark.skipif(IS_MLIR_21, reason="it lacks one op, and so one rule")
def test_the_catalogue_is_current():
    """The page has each rule's evidence too, which the prove and measure tests check."""
    rules = run_tool("upraise-tblgen", ROOT / "patterns/raise/Raise.td", "--emit=catalogue")
    stored = (ROOT / "docs/catalogue.md").read_text()
    for rule, written in zip(re.split("\n##? ", rules), re.split("\n##? ", stored), strict=True):
        assert written.startswith(rule.rstrip()), "run ./dev catalogue"


def test_no_two_entries_of_the_catalogue_have_one_pattern():
    page = (ROOT / "docs/catalogue.md").read_text()
    patterns = re.findall(r"^## .*?\n\n(    .*?)\n    -> ", page, re.DOTALL | re.MULTILINE)
    assert len(patterns) == len(set(patterns)) > 300


def test_the_manual_has_each_form_and_guard():
    language = "".join(
        (ROOT / "include/upraise" / name).read_text()
        for name in ("Language.td", "Guards.td", "Forms.td")
    )
    names = re.findall(r"^def (\w+) : (?:Form|BuiltinGuard)", language, re.MULTILINE)
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("rules.md", "linalg.md"))
    assert len(names) > 50
    assert set(names) <= set(re.findall(r"[(` ](\w+)", manual))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\(([\w./-]+\.\w+|LICENSE|(?=#))(?:#([\w-]+))?\)", page.read_text()
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles
            ]


def test_the_readme_leads_to_each_page():
    readme = ROOT / "README.md"
    linked = {ROOT / file for file in re.findall(r"\]\(([\w/-]+\.md)\)", readme.read_text())}
    assert linked == set(PAGES) - {readme}
