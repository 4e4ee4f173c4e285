"""What users stored with format 1 opens whole."""

import io
import json
import subprocess
import tarfile
from pathlib import Path

import pytest
import xarray as xr

from clusterbook import ask, judge, load
from clusterbook.questions import RENAMED, find_question
from clusterbook.scenario import schema, shipped
from clusterbook.study.ledger import ledger, sources
from workbooks import ROOT

STORED = Path(__file__).parent / "fixtures/format-1"
RECORD = json.loads((STORED / "spares.json").read_text())
NAMES = json.loads((STORED / "names.json").read_text())


def test_the_scenario_gives_the_stored_inputs_and_results():
    scenario = load(STORED / "scenario.yaml")
    for key in ("job.gpus", "spares.slice", "spares.reserve", "failures.mtbi", "failures.repair"):
        assert scenario.plain(key) == RECORD["inputs"][key]
        assert scenario.entry(key).origin == RECORD["origins"][key]["origin"]
    # The stored order is for job.gpus. The file also has a job.mix, which `spares` reads in its place.
    one_job = scenario.with_values({"job.mix": []})
    assert ask("spares", one_job).domains == RECORD["results"]["domains"] == 162  # 10,000 / 64 is 157, plus 3%
    assert ask("spares", scenario).domains == 99  # (4,096 + 2,048) / 64 is 96, plus 3%


def test_the_stored_inputs_still_load():
    load(None, {key: origin["text"] for key, origin in RECORD["origins"].items() if origin["text"]})
    assert RECORD["inputs"].keys() <= schema().keys()


@pytest.mark.slow
def test_a_new_report_has_every_field_of_the_stored_one(cli, tmp_path):
    assert cli("report", "spares", STORED / "scenario.yaml", "--out", tmp_path).exit_code == 0
    fresh = json.loads((tmp_path / "spares.json").read_text())
    for part in (lambda r: r, lambda r: r["results"], lambda r: r["claims"][0], lambda r: r["origins"]["job.gpus"]):
        assert part(RECORD).keys() <= part(fresh).keys()


def test_the_netcdf_opens_whole():
    stored = xr.load_dataset(STORED / "sweep.nc")
    assert (stored.format, json.loads(stored.inputs)["spares.slice"]) == (1, 64)
    assert list(stored.domains.values) == [17, 162]


def test_released_keys_and_results_keep_their_units():
    assert {key: schema()[key].unit for key in NAMES["keys"]} == NAMES["keys"]
    for question, units in NAMES["results"].items():
        results = find_question(question).results
        assert {name: results[RENAMED.get(f"{question}.{name}", name)].unit for name in units} == units


def test_released_scenarios_are_still_shipped():
    assert set(NAMES["scenarios"]) <= shipped().keys()


@pytest.fixture(params=["4ac1e99", "9ad4b89"])
def stored_workbook(request, empty_folder):
    """The params and results of a release, as `clusterbook new` and `build` left them with its users."""
    command = ["git", "archive", request.param, "params", "reports"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy has no git history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(empty_folder, filter="data")
    return empty_folder


@pytest.mark.slow
def test_a_stored_workbook_opens_whole(stored_workbook):
    for path in (stored_workbook / "params").glob("*.yaml"):
        if path.stem not in ("claims", "sources"):
            assert ask("cluster", load(path)).time_to_train > 0, path.name
    judged = json.loads((stored_workbook / "reports/claims.json").read_text())["claims"]
    assert ledger().keys() == {claim["id"] for claim in judged}
    assert {claim.source for claim in ledger().values()} <= sources().keys()
    assert judge("spare-overhead").verdict == "consistent"
    for path in (stored_workbook / "reports").glob("*.json"):
        origins = json.loads(path.read_text()).get("origins", {})
        load(None, {key: origin["text"] for key, origin in origins.items() if origin["text"]})
