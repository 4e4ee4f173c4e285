"""Changes by name, on the command line and through stock papermill."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from clusterbook import ask, load
from clusterbook.cli import app

STEP = ["calc", "step", "h100-cluster", "--json"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(*words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def step(values):
    return ask("step", load("h100-cluster", values).quietly()).step.item()


def test_a_change_lies_over_the_scenario_and_under_set():
    Path("mine.yaml").write_text("values: {job.gpus: 512, job.batch: 512}")
    [row] = json.loads(printed(*STEP, "--set", "job.gpus=256", "--with", "fp8", "--with", "mine.yaml"))
    assert row["step"] == pytest.approx(step({"job.precision": "fp8", "job.gpus": 256, "job.batch": 512}))


def test_a_change_reaches_every_case_whatever_scenario_it_names():
    Path("cases.csv").write_text("scenario,job.gpus\n,256\nh100-cluster,512\n")
    rows = json.loads(printed(*STEP, "--with", "fp8", "--cases", "cases.csv"))
    expected = [step({"job.precision": "fp8", "job.gpus": gpus}) for gpus in (256, 512)]
    assert [row["step"] for row in rows] == pytest.approx(expected)


def test_list_finds_a_change_also_by_the_name_of_a_question():
    assert "elastic" in printed("list", "elastic training").split()
    assert "torchft" in printed("list", "paft")
    assert {"fp8", "elastic", "fast-restart"} <= set(printed("list", "changes").split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "precision"), [(["-p", "extends", "my.yaml"], "bf16"), (["-y", "extends: [my.yaml, fp8]"], "fp8")]
)
def test_the_manuals_papermill_form_keeps_a_files_values_and_further_ones(options, precision):
    Path("my.yaml").write_text("extends: h100-cluster\nvalues: {failures.repair: 5 s}")
    parameters = nbformat.v4.new_code_cell('extends = "textbook"\nvalues = {}', metadata={"tags": ["parameters"]})
    shown = nbformat.v4.new_code_cell(
        "from clusterbook.display import Report\n"
        's = Report("mine", extends, values).scenario\n'
        'print(int(s["failures.repair"]), int(s["job.gpus"]), s["job.precision"])'
    )
    nbformat.write(nbformat.v4.new_notebook(cells=[parameters, shown]), "in.ipynb")
    papermill = [sys.executable, "-m", "papermill", "in.ipynb", "out.ipynb", "-k", "python3", "-l", "python"]
    subprocess.run([*papermill, *options, "-y", "values: {job.gpus: 64}"], check=True, capture_output=True)
    assert nbformat.read("out.ipynb", 4).cells[-1].outputs[0].text == f"5 64 {precision}\n"
