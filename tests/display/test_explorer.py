"""The explorer through its widgets. test_lab.py drives it in a browser."""

import html
import re
from pathlib import Path

import numpy as np
import pytest

from clusterbook import ask, load
from clusterbook.display.explorer import Explorer
from clusterbook.display.explorer.round_values import has_choices, stops
from clusterbook.display.explorer.trials import Trial, by_effect, nearest_allowed, try_each
from clusterbook.questions import Question
from clusterbook.scenario import fmt, schema

pytestmark = pytest.mark.usefixtures("empty_folder")
MINE = """\
# my cluster
extends: textbook
values:
  job.gpus: 640  # as ordered
  failures.repair: {value: 2 d, range: [1 d, 4 d], origin: assumed, why: vendor swaps}
"""


def words(widget):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", widget.value)).split())


def sliders(explorer):
    return {row.key.name: row.slider for row in explorer.panel.children if row.slider}


def enter(explorer, key, text):
    explorer.rows[key].box.value = text


def save(explorer, name):
    explorer.save_bar.file.value = name
    explorer.save_bar.save.click()
    return words(explorer.save_bar.notice)


def as_said(explorer, result):
    return f"{explorer.result.label} is {fmt(result.item(), result.units)} "


def assert_the_answer_is_for_the_values_shown(explorer):
    shown = {row.key.name: row.box.value for row in explorer.panel.children}
    assert all(slider.value == shown[key] for key, slider in sliders(explorer).items())
    result = ask(explorer.question.value, load(explorer.scenario.value, shown))[explorer.result.value]
    assert words(explorer.status).startswith(as_said(explorer, result))


@pytest.mark.slow
def test_every_stop_loads_as_the_value_that_it_stands_for():
    s = load("h100-cluster")
    for name, key in schema().items():
        if key.numeric or has_choices(key):
            offered = stops(s, name)
            assert s.text(name) in offered
            assert len(offered) > 1, name
            for text, value in offered.items():
                entry = key.entry(text, "slider")
                assert entry.text == text, name
                np.testing.assert_equal(entry.value, value)


def test_stops_are_round():
    s = load("prometheus")
    assert {"4,096", "100,000", "1,000,000"} <= set(stops(s, "job.gpus"))
    assert {"90%", "99.9%"} <= set(stops(s, "spares.target"))
    assert {"12 h", "1 d", "7 d", "30 d"} <= set(stops(s, "failures.repair"))
    for gpus in stops(s, "job.gpus").values():
        assert gpus.bit_count() == 1 or len(str(gpus).rstrip("0")) == 1


def test_the_answer_follows_whatever_is_typed_or_slid():
    explorer, rng = Explorer("prometheus", {"job": {"gpus": 4096}}, "spares"), np.random.default_rng(0)
    explorer.result.value = "availability"
    for _ in range(12):
        key = rng.choice(list(sliders(explorer)))
        if rng.random() < 0.5:
            sliders(explorer)[key].index = int(rng.integers(len(sliders(explorer)[key].options)))
        else:
            enter(explorer, key, str(rng.choice(["7", "3 h", "12%", "lots", "-1", "", "1e9"])))
        assert_the_answer_is_for_the_values_shown(explorer)


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [("failures.repair", "3", "needs a unit"), ("spares.slice", "73", "72"), ("job.gpus", "<b>", "'<b>' is not")],
)
def test_a_typed_value_is_refused_on_the_spot_and_not_kept(key, text, message):
    explorer = Explorer("prometheus", question="spares")
    enter(explorer, key, text)
    assert message in words(explorer.rows[key].message)
    assert (explorer.rows[key].box.value, explorer.changes) == (load().text(key), {})


def test_a_slider_stops_at_the_last_value_that_the_scenario_allows():
    explorer = Explorer("prometheus", question="spares")
    slider = sliders(explorer)["spares.slice"]
    slider.index = len(slider.options) - 1
    assert slider.value == "72"
    assert_the_answer_is_for_the_values_shown(explorer)
    slider.value = "64"
    assert explorer.changes == {}


def made_up(answer):
    return Question("made up", "", {}, lambda s: {"y": answer(s)}, broadcasts=True)


def test_a_slider_steps_over_a_gap():
    def even_only(s):
        s.require(s["job.gpus"] % 2 == 0, "job.gpus", "is odd.")
        return s["job.gpus"]

    s, question = load("textbook", {"job.gpus": 4}), made_up(even_only)
    assert try_each(question, s, "y", [Trial("job.gpus", n) for n in (2, 3, 8)]) == [2, None, 8]
    assert [nearest_allowed(question, s, "y", "job.gpus", stops(s, "job.gpus"), text) for text in "53"] == ["6", "2"]


def test_inputs_are_ordered_by_their_effect():
    question = made_up(lambda s: s["job.gpus"] ** 2 * s["failures.repair"] * (1.1 if s["recovery.paft"] else 1))
    keys = ["cost.gpu", "recovery.paft", "failures.repair", "job.gpus"]
    assert by_effect(question, load("textbook"), "y", keys) == keys[::-1]
    assert "job.gpus" in [row.key.name for row in Explorer("prometheus").panel.children[:5]]


def test_a_broken_file_leaves_no_old_answer_and_loses_no_change():
    Path("<i>.yaml").write_text("extends: textbook\nvalues: {job.gpu: 5}")
    explorer = Explorer("textbook", question="spares")
    enter(explorer, "job.gpus", "640")
    explorer.scenario.value = "<i>.yaml"
    assert words(explorer.status).startswith("No answer: <i>.yaml, line 2")
    assert (explorer.panel.children, explorer.plot.value) == ((), b"")
    assert save(explorer, "a.yaml").startswith("Not saved")
    explorer.scenario.value = "h100-cluster"
    assert "Your changes to h100-cluster, not yet saved: job size 640, in place of 4,096" in words(explorer.changed)
    assert_the_answer_is_for_the_values_shown(explorer)


@pytest.mark.parametrize("way_back", ["mend", "undo"])
def test_there_is_a_way_back_from_values_that_clash(way_back):
    explorer = Explorer("prometheus", {"spares.slice": 70}, "spares")
    explorer.scenario.value = "h100-cluster"
    assert (words(explorer.status)[:10], explorer.plot.value) == ("No answer:", b"")
    assert (save(explorer, "a.yaml")[:9], Path("a.yaml").exists()) == ("Not saved", False)
    if way_back == "mend":
        enter(explorer, "spares.slice", "7")
    else:
        explorer.reset_button.click()
    assert_the_answer_is_for_the_values_shown(explorer)


def test_a_new_file_keeps_the_starting_values_whole():
    repair = {"value": "2 d", "range": ["1 d", "4 d"], "why": "swaps, mostly"}
    Path("base.yaml").write_text("extends: textbook")
    explorer = Explorer("base.yaml", {"failures": {"repair": repair}, "storage.trace": "t.csv"}, "spares")
    enter(explorer, "job.gpus", "4096")
    assert save(explorer, "sub/new.yaml").startswith("Saved sub/new.yaml.")
    saved = load("sub/new.yaml")
    assert (saved["job.gpus"], saved.entry("failures.repair").range_text) == (4096, "1 d to 4 d")
    assert Path(saved["storage.trace"]).resolve() == Path("t.csv").resolve()
    assert (explorer.scenario.value, explorer.changes) == ("sub/new.yaml", {})


def test_saving_into_the_open_file_says_what_is_lost_and_waits_for_consent():
    Path("mine.yaml").write_text(MINE)
    explorer = Explorer("mine.yaml", question="spares")
    enter(explorer, "failures.repair", "36 h")
    assert "36 h, in place of 2 d (assumed; range 1 d to 4 d; vendor swaps)" in words(explorer.changed)
    assert "mine.yaml exists" in save(explorer, "mine.yaml")
    assert Path("mine.yaml").read_text() == MINE
    explorer.save_bar.overwrite.click()
    assert Path("mine.yaml").read_text() == re.sub(r"\{value.*", "36 h", MINE)


def test_consent_is_to_one_save_and_never_to_a_file_that_the_scenario_needs():
    Path("mine.yaml").write_text(MINE)
    Path("top.yaml").write_text("extends: mine.yaml")
    Path("other.yaml").write_text(MINE)
    explorer = Explorer("top.yaml", question="spares")
    assert "top.yaml is built on mine.yaml" in save(explorer, "mine.yaml")
    assert all(save(explorer, name).startswith("Not saved") for name in ("", "notes.txt", "x" * 300 + ".yaml"))
    assert "replaces all of it" in save(explorer, "other.yaml")
    enter(explorer, "job.gpus", "64")
    explorer.save_bar.overwrite.click()  # the offer was for other values
    assert Path("other.yaml").read_text() == Path("mine.yaml").read_text() == MINE
    explorer.save_bar.overwrite.click()
    assert Path("other.yaml").read_text() == "extends: top.yaml\nvalues:\n  job.gpus: 64\n"


def test_save_does_not_pass_over_a_value_that_was_just_refused():
    explorer = Explorer("textbook", question="spares")
    enter(explorer, "failures.repair", "3")
    notice = save(explorer, "a.yaml")
    assert (notice[:9], "needs a unit" in notice, Path("a.yaml").exists()) == ("Not saved", True, False)
    enter(explorer, "failures.repair", "5 d")
    assert save(explorer, "a.yaml").startswith("Saved")
    assert load("a.yaml").text("failures.repair") == "5 d"


def test_a_file_that_changes_on_disk_is_read_again():
    Path("mine.yaml").write_text(MINE)
    explorer = Explorer("mine.yaml", question="spares")
    Path("mine.yaml").write_text(MINE.replace("640", "6400"))
    enter(explorer, "failures.repair", "36 h")
    assert explorer.rows["job.gpus"].box.value == "6,400"
    assert_the_answer_is_for_the_values_shown(explorer)


def test_results_are_named_in_words():
    explorer = Explorer("textbook", question="spares")
    explorer.result.value = "overhead_of_active"
    assert words(explorer.status).startswith("spare GPUs as a share of those in the jobs is ")


@pytest.mark.slow
def test_every_question_plots():
    explorer = Explorer("small-cluster")
    for question in explorer.question.options:
        explorer.question.value = question
        result = ask(question, "small-cluster")[explorer.result.value]
        assert words(explorer.status).startswith(as_said(explorer, result)), question
        assert b"<svg" in bytes(explorer.plot.value)
