"""Copies of a report that a user has edited, published by name and by path."""

import json
import os
import shlex

import nbformat
import pytest
import xarray as xr

from clusterbook import InputError, ask, load, workbook
from clusterbook.cli.common import changes
from clusterbook.publish.notebooks import find_notebook
from clusterbook.publish.orders import cases_on, own_case
from clusterbook.scenario.stated import as_options, plain_values
from clusterbook.study.records import describe_inputs
from workbooks import ROOT, run, write_notebook

OWN = 'extends = "h100-cluster"\nvalues = {"job.gpus": 4096}'
ENDINGS = ("html", "json", "ipynb", "nc")


@pytest.fixture
def notebooks(empty_folder):
    workbook.copy_to(empty_folder)
    return empty_folder / "notebooks"


@pytest.mark.slow
def test_a_copy_keeps_its_parameters_and_its_command_gives_the_same_bytes(notebooks, empty_folder, cli):
    """The second run has a foreign kernel and a personal matplotlibrc, neither of which may show."""
    own = 'extends = "h100-cluster"\nvalues = {"job.gpus": 4096, "failures.repair": "9 d", "power.duty": 0.5}'
    copy = nbformat.read(notebooks / "spares.ipynb", 4)
    copy.cells[1].source = own
    copy.cells.insert(-1, nbformat.v4.new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"))
    nbformat.write(copy, notebooks / "acme.ipynb")
    first = cli("report", "acme", "--set", "failures.repair=2 d")
    folder = (empty_folder / first.stdout.strip()).parent
    record = json.loads((folder / "acme.json").read_text())
    assert folder.parent == empty_folder / "reports/runs"
    assert record["results"]["domains"] == ask("spares", load("h100-cluster", {"job.gpus": 4096})).domains
    assert (record["report"], record["inputs"]["failures.repair"]) == ("acme", 2 * 86_400)
    assert record["command"].startswith("clusterbook report acme h100-cluster --set job.gpus=4096 ")
    assert xr.load_dataset(folder / "acme.nc").domains == record["results"]["domains"]
    assert "spare-overhead" in {claim["id"] for claim in record["claims"]}
    assert "warning: This report does not read power.duty" in first.stderr
    assert "does not read power.duty" in (folder / "acme.html").read_text()

    foreign = empty_folder / "jupyter/kernels/python3/kernel.json"
    foreign.parent.mkdir(parents=True)
    foreign.write_text(json.dumps({"argv": ["false"], "display_name": "another", "language": "python"}))
    for place in (empty_folder, notebooks):
        (place / "matplotlibrc").write_text("text.usetex: True\nlines.linewidth: 9\naxes.facecolor: black\n")
    personal = {"JUPYTER_PATH": str(empty_folder / "jupyter"), "MATPLOTLIBRC": str(empty_folder), "MPLBACKEND": "pdf"}
    again = run(*shlex.split(record["command"])[1:], "--out", "{again}", env=os.environ | personal)
    assert again.returncode == 0, again.stderr
    for name in (f"acme.{ending}" for ending in ENDINGS):
        assert (folder / name).read_bytes() == (empty_folder / "{again}" / name).read_bytes(), name


@pytest.mark.slow
def test_a_notebook_elsewhere_may_calculate_its_parameters_from_files_beside_it(empty_folder, cli):
    (drafts := empty_folder / "my drafts").mkdir()
    (drafts / "base.yaml").write_text("extends: textbook\nvalues: {failures.repair: 5 d}")
    own = '# Parameters\nracks = 10\nextends = "base.yaml"\nvalues = {"job.gpus": 72 * racks}'
    write_notebook(drafts / "draft.ipynb", parameters=own)
    result = cli("report", "my drafts/draft.ipynb", "--out", "out")
    assert result.exit_code == 0, result.stderr
    record = json.loads((empty_folder / "out/draft.json").read_text())
    assert (record["inputs"]["job.gpus"], record["inputs"]["failures.repair"]) == (720, 5 * 86_400)
    assert shlex.split(record["command"])[2:4] == ["my drafts/draft.ipynb", "my drafts/base.yaml"]


@pytest.mark.parametrize("name", ["acme", "acme.ipynb", "notebooks/acme.ipynb", "./notebooks/acme"])
def test_a_notebook_is_found_by_name_or_path(notebooks, name):
    write_notebook(notebooks / "acme.ipynb", parameters=OWN)
    found = find_notebook(name)
    assert (found.name, found.address, own_case(found, {}, 60).scenario["job.gpus"]) == ("acme", "acme", 4096)


def test_the_notebooks_own_values_lie_under_a_table_of_cases(notebooks, empty_folder):
    write_notebook(notebooks / "acme.ipynb", parameters=OWN)
    (table := empty_folder / "cases.csv").write_text("case,failures.repair,job.gpus\nslow,9 d,\nlarge,,8192\n")
    slow, large = cases_on(own_case(find_notebook("acme"), {}, 60), table, {})
    assert (slow.scenario["job.gpus"], slow.scenario["failures.repair"]) == (4096, 9 * 86_400)
    assert large.scenario["job.gpus"] == 8192


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ('extends = "h100-clutser"\nvalues = {}', "h100-cluster"),
        ('extends = None\nvalues = {"job.gpu": 8}', "job.gpus"),
        ('extends = None\nvalues = {"job.gpus": -8}', "job.gpus"),
        ("extends = 7\nvalues = {}", "must set two names"),
        ("extends = None\nvalues = [8]", "values"),
    ],
)
def test_a_fault_in_the_parameters_cell_is_placed_there(notebooks, cell, message):
    write_notebook(notebooks / "acme.ipynb", parameters=cell)
    with pytest.raises(InputError, match=rf"acme.ipynb, parameters.*{message}"):
        own_case(find_notebook("acme"), {}, 60)


def test_values_lose_nothing_on_their_way_through_a_command_line():
    values = {
        "failures": {"repair": "100000.123 s", "mtbi": {"value": "9000 h", "range": ["1 h", "1e5 h"], "why": "a, b"}},
        "spares.reserve": 1.23456789e-5,
        "job.gpus": "3072",
        "job.mix": [2048, 1024],
        "job.tokens": 1.23456789e13,
        "recovery.paft": True,
        "checkpoint.interval": "auto",
    }
    base, *options = as_options("textbook", plain_values(values))
    direct, carried = load("textbook", values), load(base, changes(options[1::2]))
    assert describe_inputs(carried, direct) == describe_inputs(direct, direct)


@pytest.mark.parametrize("words", [["textbook"], ["--set", "job.gpus=8"]])
def test_a_scenario_for_a_notebook_with_no_parameters_cell_is_refused(notebooks, cli, words):
    notebook = nbformat.read(ROOT / "notebooks/spares.ipynb", 4)
    for cell in notebook.cells:
        cell.metadata.pop("tags", None)
    nbformat.write(notebook, notebooks / "acme.ipynb")
    result = cli("report", "acme", *words)
    assert result.exit_code == 2
    assert "acme.ipynb has no cell tagged `parameters`" in result.stderr


@pytest.mark.parametrize("content", ["", "{", "[]", '{"cells": [{"source": "Report("}]}'])
def test_a_damaged_notebook_gets_one_message(notebooks, cli, content):
    (notebooks / "acme.ipynb").write_text(content)
    result = cli("report", "acme")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert "acme.ipynb" in result.stderr


def test_a_report_never_replaces_its_own_notebook(notebooks, cli):
    before = (notebooks / "spares.ipynb").read_bytes()
    result = cli("report", "spares", "--out", notebooks)
    assert (result.exit_code, (notebooks / "spares.ipynb").read_bytes()) == (2, before)
