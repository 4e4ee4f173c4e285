"""`fit steps` reads a table under the headings that people give it, and names what it passes over."""

import pytest

from clusterbook import InputError
from clusterbook.study.run_tables import MOST_RUNS, read_runs
from clusterbook.tables import Notes, Reading


def read(tmp_path, text, **reading):
    (path := tmp_path / "runs.csv").write_text(text)
    notes = Notes()
    return read_runs([path], "h100-cluster", Reading(**reading), notes), notes


def test_usual_headings_are_keys_and_the_rest_are_named(tmp_path):
    [run], notes = read(tmp_path, "Model,# GPUs,TP,GBS,owner,measured_step\nllama3-8b,64,2,128,me,5\n")
    assert run.values == {"model.name": "llama3-8b", "job.gpus": "64", "job.tensor": "2", "job.batch": "128"}
    assert "passed over owner." in notes.remarks[0]


def test_a_key_wins_over_a_usual_heading_and_column_over_both(tmp_path):
    text = "job.batch,batch,cards,secs\n128,4,64,5\n"
    [run], notes = read(tmp_path, text, columns={"job.gpus": "cards", "measured_step": "secs"})
    assert (run.values, run.columns["measured_step"]) == ({"job.batch": "128", "job.gpus": "64"}, 5)
    assert "passed over batch." in notes.remarks[0]
    with pytest.raises(InputError, match="no column 'card'"):
        read(tmp_path, text, columns={"job.gpus": "card"})


def test_too_many_rows_are_refused_before_any_is_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr("clusterbook.study.run_tables.cases_of", None)
    with pytest.raises(InputError, match="a fit takes"):
        read(tmp_path, "job.gpus,measured_step\n" + "64,5\n" * (MOST_RUNS + 1))
