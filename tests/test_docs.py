"""The manual's examples run, its links lead somewhere, and its reference is the schema's."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from workbooks import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|yaml|csv)\b *(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.stem)
def test_examples_run_in_order_in_an_empty_folder(page, tmp_path):
    """A block that is followed by a file name is saved under it. Python blocks run together, after the rest."""
    shell, python = ["set -eu"], []
    for language, name, code in BLOCK.findall(page.read_text()):
        if name:
            shell.append(f"cat > {name} <<'END_OF_BLOCK'\n{code}END_OF_BLOCK")
        elif language in ("sh", "python"):
            (shell if language == "sh" else python).append(code)
    script = "\n".join([*shell, "python - <<'END_OF_BLOCK'", *python, "END_OF_BLOCK"])
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_links_lead_to_files_and_every_page_is_linked():
    linked = set()
    for page in PAGES:
        prose = re.sub(r"`[^`\n]+`", "", page.read_text())  # a link inside code is an example
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            linked.add((page.parent / target).resolve())
    assert set(PAGES[1:]) <= linked


def test_links_lead_to_headings():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#([^)]+)\)", page.read_text()):
            headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name}: {target}#{anchor}"


def test_the_reference_is_current():
    """If this fails, run `python docs/reference.py`."""
    for name, text in runpy.run_path(str(ROOT / "docs/reference.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == text
