"""The manual's papermill command for each headline claim reproduces it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from clusterbook import ask, load
from clusterbook.study.records import REPORT_TYPE
from workbooks import ROOT

HOUR = 3600
CLAIMED = {
    "spares": ("spares.md", "overhead_of_provisioned", pytest.approx(0.13, rel=0.05)),
    "interruptions": ("interruptions.md", "after_masking", pytest.approx(192_000 / 47_000, rel=0.05)),
    "ingestion": ("storage.md", "after", pytest.approx(3 * HOUR, rel=0.05)),
}


@pytest.mark.parametrize(("old", "new"), [("89 h", 3 * HOUR), ("150 min", 600)])
def test_one_set_of_inputs_gives_both_pairs_of_waits(old, new):
    waits = ask("ingestion", load("prometheus-reproduced", {"storage.ingest_before": old}))
    assert waits.after == pytest.approx(new, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMED)
def test_stock_papermill_reproduces_the_claim_with_the_documented_command(name, tmp_path):
    page, result, claimed = CLAIMED[name]
    [command] = re.findall(r"`(papermill .*?)`", (ROOT / "docs/models" / page).read_text())
    (tmp_path / "notebooks").symlink_to(ROOT / "notebooks")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(shlex.split(command), cwd=tmp_path, env=environment, check=True, capture_output=True)

    closing = nbformat.read(tmp_path / "out.ipynb", 4).cells[-1].outputs[-1]
    record = json.loads(closing.data[REPORT_TYPE]["json"])
    assert record["results"][result] == claimed
    assert record["answer"].startswith("**Reproduced")
    assert record["formulas_changed"] == []
    assert {claim["verdict"] for claim in record["claims"] if claim["headline"]} <= {"fitted", "consistent"}
