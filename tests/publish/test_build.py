"""The main job: one build of the whole workbook, read as its users would."""

import json
import os
import re

import nbformat
import pytest
import xarray as xr

from clusterbook.publish.notebooks import find_notebook, report_notebooks
from clusterbook.study.judgement import VERDICTS
from clusterbook.study.ledger import GENERAL_PAGE, ledger
from workbooks import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("build")]
REPORTS = list(report_notebooks())
before_publishing = pytest.mark.skipif(
    not os.environ.get("CLUSTERBOOK_CHECK_PUBLISHED"), reason="CLUSTERBOOK_CHECK_PUBLISHED is unset"
)


def leaves(item, path=""):
    if isinstance(item, dict | list):
        for key, each in item.items() if isinstance(item, dict) else enumerate(item):
            yield from leaves(each, f"{path}/{key}")
    else:
        yield path, item


def test_every_claim_has_a_verdict_on_the_index(built):
    stored = json.loads((built / "claims.json").read_text())
    assert (stored["format"], {claim["id"] for claim in stored["claims"]}) == (1, set(ledger()))
    assert {claim["verdict"] for claim in stored["claims"]} <= VERDICTS.keys() - {"what-if"}
    index = (built / "index.html").read_text()
    for claim in stored["claims"]:
        assert f'id="claim-{claim["id"]}"' in index
        low, high = claim["interval"] or (None, None)
        assert low is None or high is None or low <= claim["shown"] <= high


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_stores_its_results_and_warns_of_nothing(built, name):
    results = json.loads((built / f"{name}.json").read_text())["results"]
    assert results
    assert set(xr.load_dataset(built / f"{name}.nc").variables) == set(results)
    cells = nbformat.read(built / f"{name}.ipynb", 4).cells
    assert [output.text for cell in cells for output in cell.get("outputs", []) if output.get("name") == "stderr"] == []


@before_publishing
def test_the_shipped_notebooks_are_listed_as_such():
    """If this fails, run `make shipped` and commit. Until then `build --changed` rebuilds these every time."""
    assert [name for name in [*REPORTS, GENERAL_PAGE] if not find_notebook(name).is_as_shipped] == []


@before_publishing
@pytest.mark.parametrize("name", ["claims", *REPORTS])
def test_the_committed_results_match_the_code(built, name):
    """If this fails, run `make reports` and commit. Processors differ in the last digits, hence the tolerance."""
    committed, fresh = (dict(leaves(json.loads((f / f"{name}.json").read_text()))) for f in (ROOT / "reports", built))
    numbers = {path: pytest.approx(x, rel=1e-3, abs=1e-9) for path, x in fresh.items() if isinstance(x, float)}
    assert committed == fresh | numbers


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_store_no_outputs_and_take_the_same_two_parameters(path):
    cells = nbformat.read(path, 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    [parameters] = [cell.source for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    assert re.findall(r"^(\w+) =", parameters, re.MULTILINE) == ["extends", "values"]
