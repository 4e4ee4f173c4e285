"""One report, through our command and through the stock tools."""

import json

import papermill
import pytest
import yaml
from nbconvert import HTMLExporter

from workbooks import ROOT, write_notebook

HOSTILE = "<script>alert(1)</script> $5 *and* $6 {braces}"


@pytest.mark.slow
def test_cases_get_a_folder_each_and_their_text_stays_text(empty_folder, browser, cli):
    why = {"failures.mtbi": {"value": "9000 h", "why": HOSTILE, "source": HOSTILE}}
    (empty_folder / "<b>.yaml").write_text(json.dumps({"extends": "textbook", "values": why}))
    (empty_folder / "cases.csv").write_text(f"case,job.gpus\n{HOSTILE},1000\n../up,2000\nbad,0\n")
    assert cli("report", "interruptions", "<b>.yaml", "--cases", "cases.csv", "--out", "out").exit_code == 2
    assert len(list(empty_folder.glob("out/*/interruptions.html"))) == 2
    page = browser.new_page(offline=True)
    page.goto((empty_folder / "out/index.html").as_uri())
    assert {"9 h", "4.5 h"} <= set(page.locator("td").all_inner_texts())
    assert "bad failed" in page.inner_text("main")
    page.get_by_role("link", name=HOSTILE).first.click()
    assert HOSTILE in page.inner_text(".cb-inputs")
    assert "Scenario: <b>" in page.inner_text("main")
    assert page.locator("script").count() == 0


def test_stock_papermill_and_nbconvert(tmp_path):
    parameters = yaml.safe_load((ROOT / "params/textbook.yaml").read_text())  # as `papermill -f` reads it
    papermill.execute_notebook(ROOT / "notebooks/spares.ipynb", tmp_path / "out.ipynb", parameters, progress_bar=False)
    page, _ = HTMLExporter().from_filename(tmp_path / "out.ipynb")
    assert "clusterbook report spares textbook" in page
    assert "<strong>523 domains, or 37,656 GPUs</strong>" in page


@pytest.mark.slow
def test_any_other_parameter_stops_the_notebook(tmp_path):
    write_notebook(tmp_path / "in.ipynb")
    kernel = {"kernel_name": "python3", "language": "python", "progress_bar": False}
    with pytest.raises(papermill.PapermillExecutionError, match=r"-y 'values: \{job.gpus: ...\}'"):
        papermill.execute_notebook(tmp_path / "in.ipynb", tmp_path / "out.ipynb", {"gpus": 4096}, **kernel)
