import doctest
import re
from pathlib import Path

import pytest

import shutbox.rules
from tests.support.boxes import final

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("hw/*.md"))]


def test_the_api_examples_run():
    failed, tried = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False)
    assert (failed, tried > 0) == (0, True)


def test_the_public_api_is_the_documented_one():
    documented = re.findall(r"^\| `(\w+)[`(]", (ROOT / "docs/api.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(shutbox.rules.__all__)


def test_the_example_scenario_plays():
    steps = (ROOT / "docs/simulator.md").read_text().split("```")[1]
    assert final(steps)["player"] == "Maya"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http|#)([^)"#]+)', page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
