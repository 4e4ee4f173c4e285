"""In real JupyterLab, a reader edits a formula of each headline notebook and runs all the cells."""

import pytest
from playwright.sync_api import expect

from clusterbook import ask, workbook
from clusterbook.scenario import fmt
from jupyter_lab import command, lab_page, run_all

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lab")]


def without_listing():
    waits = ask("ingestion")
    return fmt(120 + waits.fetched_first.item() / waits.hydration_rate.item(), "s")


def with_half_the_fixes():
    return fmt(ask("interruptions").after_masking.item() / 0.87**6)


# The text to replace, its replacement, and the headline that must follow, worked out by other means.
EDITS = {
    "spares": ("N + sp.ceiling(r * N)", "N + sp.ceiling(2 * r * N)", lambda: f"{512 + 21} domains"),
    "interruptions": ("(1 - q) ** n", "(1 - q) ** (n / 2)", with_half_the_fixes),
    "ingestion": ("t + b * D + ", "t + ", without_listing),
}


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("workbook"), tmp_path_factory.mktemp("home")
    workbook.copy_to(folder)
    with lab_page(browser, folder, home) as page:
        page.set_viewport_size({"width": 1400, "height": 16_000})  # the lab draws only the cells that are in view
        page.wait_for_function("window.jupyterapp?.shell.currentWidget")
        yield page


def retype(page, notebook, old, new):
    line = notebook.locator(".jp-CodeCell .cm-line", has_text=old)
    edited = line.inner_text().replace(old, new)
    line.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text(edited)


@pytest.mark.parametrize("name", EDITS)
def test_the_headline_and_the_verdict_follow_an_edited_formula(page, name, tmp_path):
    old, new, headline = EDITS[name]
    command(page, "docmanager:open", path=f"notebooks/{name}.ipynb")
    notebook = page.get_by_role("tabpanel", name=f"{name}.ipynb")
    retype(page, notebook, old, new)
    run_all(page, f"{name}.ipynb")

    outputs = notebook.locator(".jp-OutputArea-output")
    expect(outputs.get_by_text(f"clusterbook report {name}").last).to_be_attached()  # the last cell has run
    page.screenshot(path=tmp_path / f"{name}.png")
    expect(outputs.locator("blockquote")).to_contain_text(headline())
    expect(outputs.filter(has_text="What-if: you changed")).to_contain_text("where the library gives")
    expect(outputs.filter(has_text="What would settle it:").first).to_contain_text("what-if")
    assert notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
