import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import nimatron

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@named([page for page in PAGES if "```pycon" in page.read_text(encoding="utf-8")])
def test_the_python_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


@named(PAGES)
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manual_lists_every_ruleset_preset_and_bot():
    manual = (ROOT / "docs/games.md").read_text(encoding="utf-8")
    names = [*(ruleset.name for ruleset in nimatron.rulesets()), *nimatron.PRESETS, *nimatron.BOTS]
    assert [name for name in names if not re.search(f"`{name}[` (]", manual)] == []


def test_the_chomp_example_finds_the_known_openings():
    result = subprocess.run([sys.executable, ROOT / "examples/chomp.py"], capture_output=True, text=True)
    assert "5 x 5: leave (5, 1, 1, 1, 1)\n" in result.stdout and "2 x 7: leave (7, 6)\n" in result.stdout
