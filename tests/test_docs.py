"""Every `console` block in the docs is run, and must print what the docs show.

After changing an output, rewrite the blocks with `python tests/test_docs.py`.
"""

import io
import os
import re
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from perfcalc.cli.main import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"```console\n\$ perfcalc ([^\n]*)\n.*?```", re.DOTALL)


def refreshed(match):
    printed = io.StringIO()
    with chdir(ROOT), redirect_stdout(printed), redirect_stderr(printed):
        run(shlex.split(match[1]))
    return f"```console\n$ perfcalc {match[1]}\n{printed.getvalue()}```"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_sample_output_is_real(page, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = page.read_text(encoding="utf-8")
    assert BLOCK.sub(refreshed, text) == text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


if __name__ == "__main__":
    os.environ["COLUMNS"] = "80"
    for path in PAGES:
        path.write_text(BLOCK.sub(refreshed, path.read_text(encoding="utf-8")), encoding="utf-8")
