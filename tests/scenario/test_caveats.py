from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

from clusterbook import InputError, ask, load, sweep
from clusterbook.errors import AnswerWarning
from clusterbook.questions import interruptions
from clusterbook.record import Recorder

pytestmark = pytest.mark.filterwarnings("error")


def said(function, *arguments, **options):
    """What a call warns of, which its Dataset also keeps."""
    with pytest.warns(AnswerWarning) as caught:
        dataset = function(*arguments, **options)
    sentences = [str(each.message) for each in caught]
    assert dataset.attrs["warnings"] == sentences
    assert {each.filename for each in caught} == {__file__}
    return sentences


@pytest.fixture
def doubting(monkeypatch):
    """Makes `interruptions` doubt a job of over 1,000 GPUs."""
    answer = interruptions.answer

    def doubtful(s):
        s.quietly().doubt(True, "A what-if.")
        s.doubt(s["job.gpus"] > 1000, "{gpus} GPUs are many.", gpus=(s["job.gpus"], "count"))
        return answer(s)

    monkeypatch.setattr(interruptions, "answer", doubtful)


def test_a_doubt_reaches_python_the_command_line_and_netcdf(doubting, cli, tmp_path):
    assert said(ask, "interruptions", load("textbook", {"job.gpus": 2048})) == ["2,048 GPUs are many."]
    assert "warnings" not in ask("interruptions", load("textbook", {"job.gpus": 8})).attrs
    run = cli("calc", "interruptions", "textbook", "--set", "job.gpus=2048", "--json", "--out", tmp_path / "a.nc")
    assert (run.exit_code, run.stderr) == (0, "warning: 2,048 GPUs are many.\n")
    assert xr.load_dataset(tmp_path / "a.nc").attrs["warnings"] == "2,048 GPUs are many."


def test_a_sweep_says_a_doubt_once_and_where(doubting):
    over = {"job.gpus": np.array([10, 2000, 3000]), "model.name": ["llama3-70b", "llama3-405b"]}
    assert said(sweep, "interruptions", "textbook", over) == [
        "At 4 of 6 points, first at model.name = llama3-70b, job.gpus = 2,000: 2,000 GPUs are many.",
        "interruptions does not read model.name here (from over).",
    ]


def test_a_report_hears_of_its_own_scenario_and_nothing_is_issued(doubting):
    s = load("textbook", {"job.gpus": 2048, "cost.gpu": "1 USD"})
    s = replace(s, report=Recorder(s.entries))
    record = s.report.record
    ask("interruptions", s.with_values({"job.gpus": 5000}))
    assert (record.doubts, "job.gpus" in record.read, "failures.mtbi" in record.read) == ({}, False, True)
    ask("interruptions", s)
    ask("interruptions", s)
    assert [doubt.text for doubt in record.doubts.values()] == ["2,048 GPUs are many."]
    assert "job.gpus" in record.read


def test_unread_values_are_named_by_place_and_inherited_ones_are_not(empty_folder):
    (empty_folder / "base.yaml").write_text("extends: textbook\nvalues: {cost.gpu: 1 USD}")
    (empty_folder / "mine.yaml").write_text("extends: base.yaml\nvalues: {job.gpus: 8, storage.dataset: 1 PB}")
    assert said(ask, "interruptions", load("mine.yaml", {"power.dimmer": False, "model.name": "gpt3-175b"})) == [
        "interruptions does not read storage.dataset here (from mine.yaml).",
        "interruptions does not read power.dimmer, model.name here (from values).",
    ]


def test_a_platform_is_read_through_its_values_and_one_that_it_replaces_is_named(empty_folder):
    assert "warnings" not in ask("hardware", load("textbook", {"hardware.platform": "gb300"})).attrs
    (empty_folder / "mine.yaml").write_text("extends: textbook\nvalues: {hardware.memory: 1 TB}")
    [sentence] = said(ask, "hardware", load("mine.yaml", {"hardware.platform": "gb300"}))
    assert sentence.startswith("hardware.memory (from mine.yaml) is replaced by that of hardware.platform.")


def test_a_full_scenario_gets_one_short_sentence():
    s = load("textbook")
    everything = {key: entry.text for key, entry in s.entries.items() if isinstance(entry.value, float)}
    [sentence] = said(ask, "interruptions", s.with_values(everything))
    assert "storage.*" in sentence
    assert len(sentence) < 450


@pytest.mark.slow
def test_a_simulation_on_other_processes_names_what_it_did_not_read():
    s = load("textbook", {"simulation.runs": 2, "simulation.duration": "1 h", "storage.dataset": "1 PB"})
    assert said(sweep, "simulate", s, {"simulation.seed": [1, 2]}, workers=2) == [
        "simulate does not read storage.dataset here (from values)."
    ]


def test_a_key_that_only_some_points_read_is_not_named(monkeypatch):
    answer = interruptions.answer
    monkeypatch.setattr(interruptions, "answer", lambda s: [s["recovery.paft"] and s["cost.gpu"], answer(s)][1])
    s = load("textbook", {"cost.gpu": "1 USD"})
    assert "warnings" not in sweep("interruptions", s, {"recovery.paft": [False, True]}).attrs
    assert "cost.gpu" in said(sweep, "interruptions", s, {"recovery.paft": [False]})[0]


def test_the_doubts_stored_with_a_value_are_repeated_by_the_answers_that_read_it():
    fitted = {"value": "9000 h", "origin": "fitted", "doubts": ["The log is short."]}
    assert said(ask, "interruptions", load("textbook", {"failures.mtbi": fitted})) == [
        "failures.mtbi: The log is short."
    ]
    with pytest.raises(InputError, match="list of sentences"):
        load("textbook", {"failures.mtbi": fitted | {"doubts": {"a": "b"}}})
