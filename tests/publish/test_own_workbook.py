"""Anyone's claims: a workbook of the user's own files alone."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from clusterbook import InputError, ask, judge, load, workbook
from clusterbook.publish.notebooks import find_notebook, report_notebooks
from clusterbook.study.ledger import claims_of, ledger
from pages import dead_links
from workbooks import ROOT

OUR_SUBJECT = re.compile(r"\bMeta\b|[\"']meta[\"']|(?i:prometheus)")
EXAMPLE = ROOT / "docs/deepseek-v3/params"


@pytest.fixture
def params(empty_folder, cli):
    assert cli("new", ".", "--empty").exit_code == 0
    return empty_folder / "params"


def test_the_library_knows_no_claimant_and_no_cluster():
    """logs/ reads the exports of the monitoring system that is also called Prometheus."""
    found = []
    for path in workbook.PACKAGE.rglob("*.*"):
        place = path.relative_to(workbook.PACKAGE)
        if path.suffix in (".py", ".yaml", ".j2", ".css", ".ipynb") and place.parts[0] != "logs":
            found += [f"{place}: {line}" for line in path.read_text().splitlines() if OUR_SUBJECT.search(line)]
    assert found == []


def test_an_empty_workbook_has_three_files_and_finds_the_rest_by_name(params):
    files = sorted(path.name for path in params.parent.rglob("*") if path.is_file())
    assert files == ["claims.yaml", "sources.yaml", "workbook.yaml"]
    assert (list(ledger()), list(report_notebooks()), load().name) == (["example"], ["checks"], "h100-cluster")
    assert find_notebook("spares").address == "spares"
    assert [claim.id for claim in claims_of("spares")][:2] == ["spare-overhead", "spare-racks"]
    assert judge("spare-racks", "prometheus").verdict == "consistent"


def test_a_file_of_the_users_wins_and_can_be_the_default(params):
    (params / "llama3.yaml").write_text("extends: textbook\nvalues: {job.gpus: 640}")
    (params / "workbook.yaml").write_text("scenario: llama3")
    assert ask("spares").domains_needed == ask("spares", load("textbook", {"job.gpus": 640})).domains_needed


def test_new_overwrites_nothing(params, cli):
    (params / "claims.yaml").write_text("[]")
    assert cli("new", ".", "--empty").exit_code == 2
    assert (params / "claims.yaml").read_text() == "[]"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("claims", "tolerance:", "tolerence:", "claims.yaml, line 2: tolerence: .* Did you mean tolerance?"),
        ("claims", "time_to_train", "time_to_trian", "claims.yaml, line 2: .* Did you mean time_to_train?"),
        ("claims", "7 d", "7 GB", "claims.yaml, line 2: "),
        ("claims", "- id", "  id", "must be a list"),
        ("workbook", "title:", "titel:", "workbook.yaml: titel: .* Did you mean title?"),
        ("workbook", "h100-cluster", "h100-clutser", "workbook.yaml.* Did you mean h100-cluster?"),
    ],
)
def test_a_slip_is_named_before_any_notebook_runs(params, cli, name, old, new, message):
    path = params / f"{name}.yaml"
    path.write_text(path.read_text().replace(old, new))
    result = cli("build")
    assert (result.exit_code, "Building" in result.stderr) == (2, False)
    assert re.search(message, result.stderr), result.stderr


def test_a_mistaken_result_is_refused_by_the_judge(params):
    with pytest.raises(InputError, match="Did you mean time_to_train"):
        judge(ledger()["example"].model_copy(update={"result": "time_to_trian"}))


def test_the_manual_shows_the_example_that_is_published_in_under_30_lines():
    files = {path.name: path.read_text() for path in EXAMPLE.iterdir()}
    assert sum(len(text.splitlines()) for text in files.values()) < 30
    manual = (ROOT / "docs/verdicts.md").read_text()
    assert [name for name, text in files.items() if f"```yaml deepseek/params/{name}\n{text}```" not in manual] == []


@pytest.mark.slow
def test_a_site_is_built_with_no_notebook(params, cli, browser):
    hostile = "<script>x()</script> *$5* {{ 1 }}"
    more = [
        {"id": "sum", "text": hostile, "question": "spares", "result": "domains", "comparator": "at most"}
        | {"reported": 10, "by": hostile},
        {"id": "secret", "text": "It is cheap.", "needs": "the price", "by": "Acme"},
    ]
    with (params / "claims.yaml").open("a") as file:
        file.writelines(f"- {json.dumps(row | {'source': 'EXAMPLE'})}\n" for row in more)
    assert cli("build").exit_code == 0
    site = params.parent / "reports"
    assert [claim["id"] for claim in json.loads((site / "claims.json").read_text())["claims"]] == list(ledger())
    for name in ("index", "checks"):
        page = BeautifulSoup((site / f"{name}.html").read_text(), "html.parser")
        assert (page.script, dead_links(site / f"{name}.html")) == (None, [])
        assert hostile in page.main.get_text()
        assert not OUR_SUBJECT.search(page.get_text())
    assert page.select_one(".cb-figure")
    assert "with_reserve" in page.select_one("details.code details").get_text()

    reader = browser.new_page(offline=True)
    reader.goto((site / "checks.html").as_uri())
    reader.get_by_text("The formulas that this page used").click()
    links = reader.eval_on_selector_all(".cb-models code", "all => all.map(e => [e.textContent, e.parentNode.href])")
    assert len(links) == len(json.loads((site / "checks.json").read_text())["formulas"]) > 20
    for name, address in links:
        reader.goto(address)
        assert f"def {name}(" in reader.inner_text(":target")
    reader.close()

    pages = {path: path.read_bytes() for path in site.rglob("*.*")}
    assert cli("build", "--changed").stderr == "Keeping 1 report that nothing has changed\n"
    (site / "index.html").unlink()
    assert "Building" not in cli("build", "--changed").stderr
    assert {path: path.read_bytes() for path in site.rglob("*.*")} == pages
