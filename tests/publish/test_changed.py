"""`build --changed`: a workbook's reports are stamped as built, and each test edits it and asks which are stale."""

import hashlib
import shutil

import pytest

from clusterbook import RunError, workbook
from clusterbook.publish import notebooks, reports
from clusterbook.publish.freshness import ENDINGS, Stamps
from clusterbook.publish.notebooks import report_notebooks
from clusterbook.publish.orders import Order, new_case
from clusterbook.study.batch import Pool
from workbooks import write_notebook

BOTH = {"spares", "power"}


def orders(folder):
    return [Order(each, new_case("mine.yaml", {}), folder / "reports") for each in report_notebooks().values()]


def stamp(folder):
    (folder / "reports").mkdir(exist_ok=True)
    for order in (built := orders(folder)):
        for ending in ENDINGS:
            order.path(ending).write_text("built")
    Stamps(folder / "reports", built).save(built)


def stale(folder):
    stamps = Stamps(folder / "reports", built := orders(folder))
    return {order.notebook.name for order in built if not stamps.fresh(order)}


@pytest.fixture
def built(empty_folder, monkeypatch):
    """Two shipped notebooks, on a scenario file that names a trace."""
    workbook.copy_to(empty_folder)
    for path in (empty_folder / "notebooks").iterdir():
        if path.stem not in BOTH:
            path.unlink()
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (empty_folder / "notebooks").iterdir()]
    (empty_folder / "shipped").write_text("\n".join(digests))
    monkeypatch.setattr(notebooks, "SHIPPED_DIGESTS", empty_folder / "shipped")
    (empty_folder / "reads.csv").write_text("key\n1\n")
    (empty_folder / "mine.yaml").write_text("extends: textbook\nvalues: {job.gpus: 1000, storage.trace: reads.csv}")
    stamp(empty_folder)
    return empty_folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("mine.yaml", "1000", "1000", set()),
        ("mine.yaml", "1000", "2000", BOTH),
        ("reads.csv", "1", "2", BOTH),
        ("params/prometheus.yaml", "32768", "16384", BOTH),
        ("params/claims.yaml", "- id: spare-racks", "- id: spare-racks-2", BOTH),
        ("params/measured/power.yaml", "\n", "\n\n", BOTH),
        ("notebooks/spares.ipynb", "# ", "# Ours: ", {"spares"}),
        ("reports/power.html", "built", "edited", {"power"}),
    ],
)
def test_an_edit_makes_stale_every_report_that_could_depend_on_it(built, name, old, new, expected):
    (built / name).write_text((built / name).read_text().replace(old, new, 1))
    assert stale(built) == expected


@pytest.mark.parametrize(("name", "in_a_checkout"), [("own", False), ("own", True), ("spares", True)])
def test_a_new_or_edited_notebook_is_always_rebuilt_since_it_may_read_anything(built, monkeypatch, name, in_a_checkout):
    if in_a_checkout:
        monkeypatch.setattr(workbook, "SHIPPED", built)
    write_notebook(built / f"notebooks/{name}.ipynb", "open('racks' + '.csv')")
    stamp(built)
    assert stale(built) == {name}


@pytest.mark.parametrize(("resume_edited", "again"), [(False, ["own", "power"]), (True, ["power"])])
def test_after_a_failed_build_it_runs_again_too(built, monkeypatch, resume_edited, again):
    ran = []

    def render(scenario, notebook, *_):
        ran.append(notebook.name)
        return RunError("failed") if notebook.name == "power" else {"json": "{}"}

    monkeypatch.setattr(reports, "_render", render)
    write_notebook(built / "notebooks/own.ipynb")
    for expected in (["own", "power", "spares"], again):
        ran.clear()
        list(reports.publish(orders(built), Pool(1), 60, resume_edited))
        assert sorted(ran) == expected


@pytest.mark.parametrize(("logs", "file"), [("logs", "new.out"), ("logs/*.out", "new.out"), ("l*", "first.out")])
def test_a_log_counts_that_is_named_by_its_folder_or_by_a_pattern(built, logs, file):
    (built / "logs").mkdir()
    (built / "logs/first.out").write_text("step 1")
    (built / "mine.yaml").write_text(f"extends: textbook\nvalues: {{job.logs: ['{logs}']}}")
    stamp(built)
    assert stale(built) == set()
    (built / "logs" / file).write_text("step 2")
    assert stale(built) == BOTH


def test_the_inputs_under_which_a_wait_was_observed_count(built):
    """The link on top is the same both times, but the dataset is worked back from the one beneath it."""
    base = "extends: textbook\nvalues: {storage.ingest_before: 10 h, storage.dataset: auto, storage.bandwidth: %s}"
    (built / "base.yaml").write_text(base % "1 GB/s")
    (built / "mine.yaml").write_text("extends: base.yaml\nvalues: {storage.bandwidth: 5 GB/s}")
    stamp(built)
    (built / "base.yaml").write_text(base % "2 GB/s")
    assert stale(built) == BOTH


def test_library_code_counts(built, monkeypatch):
    package = shutil.copytree(workbook.PACKAGE, built / "package", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(workbook, "PACKAGE", package)
    stamp(built)
    (package / "models/quantities.py").write_text("")
    assert stale(built) == BOTH


def test_a_file_that_is_edited_during_a_build_counts_as_changed(built):
    stamps = Stamps(built / "reports", started := orders(built))
    (built / "reads.csv").write_text("key\n2\n")
    stamps.save(started)
    assert stale(built) == BOTH
