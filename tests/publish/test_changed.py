"""`build --changed`: a workbook's reports are stamped as built, and each test edits it and asks which are stale."""

import shutil

import pytest

from clusterbook import workbook
from clusterbook.publish.freshness import ENDINGS, Stamps
from clusterbook.publish.notebooks import report_notebooks
from clusterbook.publish.orders import Order, new_case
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
def built(empty_folder):
    """Two shipped notebooks, on a scenario file that names a trace."""
    workbook.copy_to(empty_folder)
    for path in (empty_folder / "notebooks").iterdir():
        if path.stem not in BOTH:
            path.unlink()
    (empty_folder / "reads.csv").write_text("key\n1\n")
    (empty_folder / "mine.yaml").write_text("extends: textbook\nvalues: {job.gpus: 1000, storage.trace: reads.csv}")
    stamp(empty_folder)
    return empty_folder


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


def test_a_notebook_of_the_users_is_always_rebuilt_since_it_may_read_anything(built):
    write_notebook(built / "notebooks/own.ipynb", "open('racks' + '.csv')")
    stamp(built)
    assert stale(built) == {"own"}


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
