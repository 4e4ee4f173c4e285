"""A comparison says what differs and which case is better. Its records come from the questions, with no kernel."""

import io
import json
from base64 import b64decode
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from clusterbook import ask, load
from clusterbook.publish.comparison import write_comparison
from clusterbook.publish.notebooks import Notebook
from clusterbook.publish.orders import Order
from clusterbook.publish.ranking import deciding_measures, decision, side_by_side
from clusterbook.questions import find_question
from clusterbook.scenario import fmt
from clusterbook.study.cases import Case
from clusterbook.study.records import records
from pages import PAPER, PHONE, cut_off, dead_links, smallest_text

BASE = load("prometheus")


def compare(folder, question, cases, **more_results):
    notebook, outcomes = Notebook(question, '{"cells": []}', folder, question), []
    for name, values in cases.items():
        scenario = BASE.with_values(values)
        answer = ask(question, scenario)
        record = {
            "results": records(answer)[0] | more_results,
            "units": {key: each.units for key, each in answer.items()} | dict.fromkeys(more_results, "fraction"),
            "labels": {key: each.long_name for key, each in answer.items()},
            "inputs": {key: scenario.plain(key) for key in find_question(question).inputs(scenario)},
            "claims": [],
            "warnings": [f"A doubt about {name}."],
        }
        (folder / name).mkdir()
        (folder / name / f"{question}.html").write_text('<nav class="cb-site"></nav>')
        outcomes.append((Order(notebook, Case(name, "prometheus", values, scenario, {}), folder / name), record))
    write_comparison(folder, outcomes)
    return BeautifulSoup((folder / "index.html").read_text(), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


def said(units, **cases):
    labels = {"gpus_provisioned": "GPUs to install", "swing": "power swing, over the peak"}
    measures = deciding_measures([{"results": results, "units": units, "labels": labels} for results in cases.values()])
    return [sentence.striptags() for sentence in decision(list(cases), measures)]


def test_it_opens_with_what_differs_and_who_wins_by_how_much(tmp_path):
    cases = {"rare": {"checkpoint.interval": "12 h"}, "often": {"checkpoint.interval": "45 min"}}
    page = compare(tmp_path, "goodput", cases, planned_goodput=0.95)
    rare, often = (100 * ask("goodput", BASE.with_values(values)).goodput.item() for values in cases.values())
    opening = words(page.blockquote)
    assert opening.startswith("The 2 cases differ in checkpoint interval (12 h against 45 min). often is better.")
    assert f"{often:.3g}% for often, against {rare:.3g}% for rare, a gap of {often - rare:.3g} points" in opening
    rows = [words(row.td) for row in page.table.tbody("tr")]
    assert rows == ["Time to train", "Cost of the run", "Goodput, as you run it", "Goodput, as planned"]
    assert "rare: A doubt about rare." in words(page.main)
    assert "checkpoint.interval" not in page.main.get_text()
    saved = pd.read_csv(io.BytesIO(b64decode(page.select_one("a[download$='.csv']")["href"].partition(",")[2])))
    assert list(100 * saved["goodput (fraction)"]) == pytest.approx([rare, often])
    assert "../index.html" in (tmp_path / "rare/goodput.html").read_text()


def test_equal_rows_are_folded_and_an_input_that_is_not_read_is_named(tmp_path):
    cases = {"a": {"failures.repair": "1 h"}, "b": {"failures.repair": "60 min", "simulation.runs": 3}}
    page = compare(tmp_path, "spares", cases)
    assert "results are the same for all" in words(page.blockquote)
    [differing] = page.select("main > .cb-scroll tbody tr")
    assert words(differing.td).endswith("(not used by this report)")
    assert page.select(".cb-folded td[title='failures.repair']")


def test_a_trade_off_is_not_called_a_win():
    units = {"availability": "fraction", "gpus_provisioned": "count"}
    lean, safe = {"availability": 0.5, "gpus_provisioned": 1000}, {"availability": 0.99, "gpus_provisioned": 1100}
    assert said(units, lean=lean, safe=safe) == [
        "It is a trade-off: safe wins on availability, and lean on GPUs to install.",
        "Availability: 99% for safe, against 50% for lean, a gap of 49 points.",
        "GPUs to install: 1,000 for lean, against 1,100 for safe, a gap of 100.",
    ]


def test_a_loss_on_a_minor_measure_still_makes_a_trade_off():
    units = dict.fromkeys(["goodput", "availability", "mfu", "speed", "swing"], "fraction")
    opening = said(units, low=dict.fromkeys(units, 0.5), high=dict.fromkeys(units, 0.6))[0]
    assert opening == "It is a trade-off: high wins on goodput and availability, and low on power swing."


def test_the_cheaper_machine_does_not_win_without_the_time_and_cost_of_the_run(tmp_path):
    cases = {name: {"hardware.platform": name, "spares.slice": "auto", "job.gpus": 4096} for name in ("h100", "b200")}
    opening = words(compare(tmp_path, "pool", cases).blockquote)
    runs = {name: ask("cluster", BASE.with_values(values).quietly()) for name, values in cases.items()}
    assert "It is a trade-off: b200 wins on time to train and cost of the run, and h100 on" in opening
    assert f"Time to train: {fmt(runs['b200'].time_to_train.item(), 's')} for b200" in opening
    assert f"against {fmt(runs['h100'].cost.item(), 'USD')} for h100" in opening


def test_a_job_does_not_win_by_being_smaller_or_shorter(tmp_path):
    sizes = {"small": {"job.gpus": 1024}, "large": {"job.gpus": 2048}}
    page = compare(tmp_path, "interruptions", sizes)
    assert "It is a trade-off: large wins on time to train" in words(page.blockquote)
    runs = [{"results": {"cost": n}, "units": {"cost": "USD"}, "inputs": {"job.tokens": n}} for n in (1e12, 2e12)]
    outcome = decision(["short", "long"], deciding_measures(runs))[0].striptags()
    assert outcome == "It is a trade-off: short wins on cost of the run, and long on tokens trained on."


def test_a_stored_record_still_compares():
    stored = json.loads((Path(__file__).parents[1] / "fixtures/format-1/spares.json").read_text())
    worse = stored | {"results": stored["results"] | {"availability": stored["results"]["availability"] / 2}}
    assert decision(["a", "b"], deciding_measures([worse, stored]))[0].striptags() == "b is better."


def test_results_with_no_better_direction_are_drawn_and_not_ranked(tmp_path):
    cases = {"a": {"hardware.baseline": "a100"}, "b": {"hardware.baseline": "h100"}}
    page = compare(tmp_path, "generations", cases)
    assert "No case is better by this report's main measures" in words(page.blockquote)
    assert page.figure.img and "better" not in page.figure.img["alt"]


def test_ties_missing_figures_and_small_differences():
    units = {"cost": "USD"}
    assert said(units, a={"cost": 5.0}, b={"cost": 5.0}, c={"cost": 7.0})[0] == "a and b are best."
    assert (
        said(units, a={"cost": None}, b={"cost": 5.0})[1] == "Cost of the run: 5 USD for b; no other case has a figure."
    )
    assert said(units, **{"<u>": {"cost": 1}, "b": {"cost": 2}})[0] == "<u> is better."
    assert said(units, a={"cost": 5.0}, b={"cost": 5.0 + 1e-12}) == []
    close = {name: {"goodput": share} for name, share in zip("abc", [0.91239, 0.91231, 0.5], strict=True)}
    assert "91.24% for a, against 91.23% for b" in said({"goodput": "fraction"}, **close)[1]
    assert side_by_side([0.91231, 0.91239], "fraction") == ["91.23%", "91.24%"]


@pytest.mark.slow
@pytest.mark.parametrize("count", [4, 9, 50])
def test_many_cases_are_whole_on_a_phone_and_on_paper(tmp_path, browser, count):
    cases = {f"a-long-name-for-case-number-{n}": {"job.gpus": 1024 * n} for n in range(1, count + 1)}
    opening = words(compare(tmp_path, "spares", cases).blockquote)
    assert f"{1024 * count:,}). " in opening.partition("differ in job size (")[2][:40]
    assert dead_links(tmp_path / "index.html") == []
    page = browser.new_page(offline=True, viewport=PHONE)
    page.goto((tmp_path / "index.html").as_uri())
    assert (cut_off(page), smallest_text(page) >= 10) == ([], True)
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert cut_off(page) == []
    assert sorted(page.locator("table").first.locator("a").all_inner_texts()) == sorted(cases)
    page.close()
