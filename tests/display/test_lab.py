"""`clusterbook lab` on the loopback interface, used in Chromium as a person uses it. One server serves every test."""

from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import pytest
from playwright.sync_api import expect

from clusterbook import ask, load, workbook
from clusterbook.scenario import fmt
from jupyter_lab import command, lab_page, run_all
from workbooks import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lab")]
MINE = "extends: textbook\nvalues:\n  # our own\n  failures.repair: {value: 2 d, range: [1 d, 4 d], why: swaps}\n"
TOUR = ["!clusterbook list cost", 'from clusterbook import load\ns = load("textbook", {"job.gpus": 640})\ns', ""]


class Lab(NamedTuple):
    page: Any
    notebooks: Path


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("workbook"), tmp_path_factory.mktemp("home")
    workbook.copy_to(folder)
    notebooks = folder / "notebooks"
    (notebooks / "mine.yaml").write_text(MINE)
    (notebooks / "broken.yaml").write_text("extends: textbook\nvalues: {job.gpu: 5}")
    tour = nbformat.read(notebooks / "explore.ipynb", 4)
    tour.cells = [nbformat.v4.new_code_cell(source) for source in TOUR]
    nbformat.write(tour, notebooks / "start.ipynb")

    with lab_page(browser, folder, home) as page:
        yield Lab(page, notebooks)


def test_the_tour_opens_and_has_the_command_a_table_and_completion(lab):
    page = lab.page
    run_all(page, "start.ipynb")
    expect(page.locator(".jp-OutputArea-output").first).to_contain_text("cost.electricity")
    expect(page.get_by_role("row", name="job.gpus job size 640")).to_contain_text("yours")
    cell = page.locator(".jp-Cell .cm-content").nth(2)
    cell.click()
    page.keyboard.type('s["spares.res')
    page.keyboard.press("Tab")
    expect(
        page.locator(".jp-Completer").get_by_text("spares.reserve").or_(cell.get_by_text("spares.reserve"))
    ).to_be_visible()
    page.keyboard.press("Escape")


def test_the_terminal_has_the_command(lab):
    lab.page.wait_for_function("window.jupyterapp?.shell.currentWidget")
    command(lab.page, "terminal:create-new")
    lab.page.wait_for_function("window.jupyterapp.shell.currentWidget.content.session?.connectionStatus == 'connected'")
    lab.page.locator(".xterm-screen").click()
    lab.page.keyboard.type("clusterbook calc spares --out typed.csv\n")
    wait_until((lab.notebooks.parent / "typed.csv").exists)


@pytest.fixture(scope="module")
def opened(lab):
    lab.page.wait_for_function("window.jupyterapp?.shell.currentWidget")
    command(lab.page, "docmanager:open", path="notebooks/explore.ipynb")
    run_all(lab.page, "explore.ipynb")
    lab.page.get_by_text("goodput is ").wait_for()
    return lab.page


@pytest.fixture
def explorer(opened):
    """The page, on the textbook scenario. A test's changes are undone after it."""
    opened.get_by_label("Scenario").select_option("textbook")
    expect_goodput(opened, "textbook")
    yield opened
    undo = opened.get_by_role("button", name="Undo all changes")
    if undo.is_visible():
        undo.click()
        expect(undo).to_be_hidden()


def row(page, key):
    return page.locator(f".input-{key.replace('.', '-')}")


def type_in(page, key, text, then="Enter"):
    row(page, key).get_by_role("textbox").click()
    page.keyboard.press("Control+A")
    page.keyboard.type(text)
    if then:
        page.keyboard.press(then)


def expect_goodput(page, scenario, values=None):
    goodput = ask("goodput", load(scenario, values)).goodput.item()
    expect(page.get_by_text(f"goodput is {fmt(goodput, 'fraction')} for {Path(scenario).name}")).to_be_visible()


def test_a_typed_value_is_computed_or_refused_on_the_spot(explorer):
    type_in(explorer, "job.gpus", "4096")
    expect_goodput(explorer, "textbook", {"job.gpus": 4096})
    type_in(explorer, "recovery.restart", "1.5 h", then="Tab")
    expect_goodput(explorer, "textbook", {"job.gpus": 4096, "recovery.restart": "90 min"})
    for _ in range(2):  # the same slip twice is refused twice
        type_in(explorer, "recovery.restart", "20")
        expect(row(explorer, "recovery.restart").get_by_role("textbox")).to_have_value("1.5 h")
    expect(row(explorer, "recovery.restart")).to_contain_text("needs a unit")
    explorer.wait_for_function("document.querySelector('img.widget-image').naturalWidth > 0")


def test_a_slider_stops_at_round_values_within_the_scenario(explorer):
    row(explorer, "job.gpus").get_by_role("slider").press("ArrowRight")
    expect(row(explorer, "job.gpus").get_by_role("textbox")).to_have_value("50,000")
    expect_goodput(explorer, "textbook", {"job.gpus": 50_000})

    explorer.get_by_label("Question").select_option("spares")
    slices = row(explorer, "spares.slice")
    slices.get_by_role("slider").drag_to(slices.get_by_role("textbox"))  # past the end of its track
    expect(slices.get_by_role("textbox")).to_have_value("72")
    expect(slices).to_contain_text("Not ")
    explorer.get_by_label("Question").select_option("goodput")


def test_a_broken_file_leaves_nothing_standing_and_there_is_a_way_back(explorer):
    type_in(explorer, "job.gpus", "100k")
    explorer.get_by_label("Scenario").select_option("broken.yaml")
    expect(explorer.get_by_text("No answer: broken.yaml, line 2")).to_be_visible()
    for old in (explorer.get_by_text("goodput is "), explorer.locator("img.widget-image"), row(explorer, "job.gpus")):
        expect(old).to_be_hidden()
    explorer.get_by_label("Scenario").select_option("h100-cluster")
    expect_goodput(explorer, "h100-cluster", {"job.gpus": 100_000})
    expect(explorer.get_by_text("job size 100k, in place of 4,096")).to_be_visible()


def test_no_label_is_cut(explorer, tmp_path):
    explorer.get_by_label("Scenario").select_option("prometheus")
    expect_goodput(explorer, "prometheus")
    labels = explorer.locator("[class*=' input-'] > .widget-html:first-child .widget-html-content > div")
    overflows = labels.evaluate_all("all => all.map(label => label.scrollWidth - label.parentNode.clientWidth)")
    assert len(overflows) > 20
    assert max(overflows) <= 0
    explorer.screenshot(path=tmp_path / "explorer.png")


def test_save_asks_before_it_overwrites(explorer, lab, tmp_path):
    explorer.get_by_label("Scenario").select_option("mine.yaml")
    expect_goodput(explorer, lab.notebooks / "mine.yaml")
    explorer.get_by_label("File", exact=True).and_(explorer.get_by_role("textbox")).fill("mine.yaml")
    type_in(explorer, "recovery.restart", "never")
    type_in(explorer, "job.gpus", "640", then=None)  # and straight to the button
    expect(explorer.get_by_role("button", name="Overwrite")).to_be_hidden()
    explorer.locator("button.widget-button", has_text="Save").click()
    expect(explorer.get_by_text("mine.yaml exists")).to_be_visible()
    assert (lab.notebooks / "mine.yaml").read_text() == MINE
    explorer.screenshot(path=tmp_path / "saving.png")
    explorer.get_by_role("button", name="Overwrite").click()
    expect(explorer.get_by_text("Saved mine.yaml")).to_be_visible()
    assert (lab.notebooks / "mine.yaml").read_text() == MINE + "  job.gpus: 640\n"


def test_a_renamed_copy_prints_its_own_command(lab):
    copy = nbformat.read(lab.notebooks / "explore.ipynb", 4)
    source = (
        "from clusterbook.display.parameters import find_run\nprint('called', find_run('spares', None, {}).address)"
    )
    copy.cells = [nbformat.v4.new_code_cell(source)]
    nbformat.write(copy, lab.notebooks / "spares-Copy1.ipynb")
    lab.page.wait_for_function("window.jupyterapp?.shell.currentWidget")
    command(lab.page, "docmanager:open", path="notebooks/spares-Copy1.ipynb")
    run_all(lab.page, "spares-Copy1.ipynb")
    expect(lab.page.get_by_text("called spares-Copy1")).to_be_visible()
    lab.page.evaluate("window.jupyterapp.shell.currentWidget.context.rename('acme.ipynb')")
    run_all(lab.page, "acme.ipynb")
    expect(lab.page.get_by_text("called acme")).to_be_visible()
