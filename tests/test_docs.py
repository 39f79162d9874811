import doctest
import re
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import shutbox.rules
from tests.support.boxes import final

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("hw/**/*.md"))]


@pytest.mark.parametrize("page", ["api.md", "hacking.md"])
def test_the_python_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert (failed, tried > 0) == (0, True)


def test_the_public_api_is_the_documented_one():
    documented = re.findall(r"^\| `(\w+)[`(]", (ROOT / "docs/api.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(shutbox.rules.__all__)


def test_the_changelog_begins_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1] == version


def test_the_example_scenario_plays():
    steps = (ROOT / "docs/simulator.md").read_text().split("```")[1]
    assert final(steps)["player"] == "Maya"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def exists(name, heading):
        target = page.parent / name if name else page
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if heading else []
        anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        return heading in anchors if heading else target.exists()

    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text())
    assert [target for target in targets if not exists(*target)] == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("card", sorted(ROOT.glob("docs/staff-card*.md")), ids=lambda card: card.name)
def test_the_staff_card_prints_on_one_page(card, paper, browser):
    style = "<style>body { font: 11pt/1.3 sans-serif } td, th { padding: 3pt 6pt }</style>"
    with browser.new_page() as page:
        page.set_content(style + MarkdownIt("js-default").render(card.read_text()))
        printed = page.pdf(format=paper, margin=dict.fromkeys(("top", "bottom", "left", "right"), "12mm"))
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1
