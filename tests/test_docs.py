"""Runs the examples in the README and the docs: `console` blocks, `python` blocks and docstrings.

Output shown under a command must appear in what it prints, in order; `...` skips any text.
"""

import doctest
import importlib
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import subdue_dist.cli
import treemine.cli

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
PROGRAMS = {"subdue": subdue_dist.cli.main, "treemine": treemine.cli.main}
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.M | re.S)


def pages_with_examples():
    for page in PAGES:
        if blocks := BLOCK.findall(page.read_text(encoding="utf-8")):
            starts_ranks = any(re.search("--ranks|ranks=", code) for _, code in blocks)
            yield pytest.param(blocks, id=page.name, marks=[pytest.mark.ranks] * starts_ranks)


@pytest.mark.parametrize("blocks", list(pages_with_examples()))
def test_examples_run_as_written(blocks, tmp_path, monkeypatch, capfd):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M):
            program, *arguments = shlex.split(command, comments=True)
            capfd.readouterr()
            assert PROGRAMS[program](arguments) == 0, command
            expected = ".*".join(map(re.escape, shown.split("...\n")))
            assert re.search(expected, output := capfd.readouterr().out, re.S), (command, output)


@pytest.mark.parametrize(
    "module",
    [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for package in ("subdue_dist", "treemine")
        for path in sorted((ROOT / package).rglob("*.py"))
        if ">>> " in path.read_text(encoding="utf-8")
    ],
)
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(
        importlib.import_module(module), optionflags=doctest.ELLIPSIS
    )
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_api_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write-api-reference"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["page"](), "run scripts/write-api-reference"
