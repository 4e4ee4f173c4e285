import numpy as np
import pytest
import xarray as xr

from clusterbook import InputError, ask, load, sweep
from clusterbook.questions import NAMES, find_question
from clusterbook.scenario.ranges import draw, unit_cube
from clusterbook.study.batch import Pool
from clusterbook.study.sampling import evaluate_exactly, ranges_of
from clusterbook.study.sweep import sweep_each


def test_a_sweep_is_the_answers_one_by_one():
    over = {
        "failures.repair": ["1 d", "30 d"],
        "hardware.platform": ["catalina", "gb300"],
        "spares.slice": [68, "auto"],
    }
    swept = sweep("spares", "prometheus", over)
    assert swept.availability.dims == tuple(over)
    for index in np.ndindex(2, 2, 2):
        single = ask("spares", load("prometheus", {key: over[key][n] for key, n in zip(over, index, strict=True)}))
        assert swept.availability[index] == pytest.approx(single.availability)


def test_a_closed_form_is_called_once(monkeypatch):
    from clusterbook.questions import interruptions

    calls, answer = [], interruptions.answer
    monkeypatch.setattr(interruptions, "answer", lambda s: calls.append(s) or answer(s))
    swept = sweep("interruptions", "textbook", {"job.gpus": np.arange(1, 101), "failures.mtbi": np.array([1e4, 1e5])})
    assert (len(calls), swept.job_mtbi[99, 1]) == (1, 1000)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_question_that_broadcasts_gives_for_arrays_what_it_gives_for_each(name):
    question, s = find_question(name), load()
    if not question.broadcasts:
        s = load("small-cluster", {"simulation.runs": 2, "power.duration": "5 min"})
        assert set(question.answer(s)) == set(question.results)
        return
    ranges = ranges_of(question, s)
    samples = draw(ranges, unit_cube(4, len(ranges)))
    together = evaluate_exactly(question, s, samples)
    alone = question.answer(s.with_samples({key: values[-1].item() for key, values in samples.items()}))
    assert set(alone) == set(question.results)
    for result, value in alone.items():
        expected = value if question.results[result].unit == "text" else pytest.approx(value, rel=1e-6, nan_ok=True)
        assert together[result][-1] == expected, result


@pytest.mark.parametrize(
    ("over", "message"),
    [
        ({"job.gpu": [1]}, "Did you mean job.gpus"),
        ({"job.gpus": []}, "one or more"),
        ({"job.gpus": "4096"}, "a list"),
        ({"failures.repair": [3]}, "needs a unit"),
        ({"job.gpus": np.array([1.5])}, "whole"),
        ({"spares.reserve": np.array([0.1, np.nan])}, "at most 100%"),
        ({"job.gpus": range(1, 10**9)}, "past the limit"),
        ({"job.gpus": np.arange(1, 5000), "spares.reserve": np.linspace(0, 1, 5000)}, "past the limit"),
    ],
)
def test_bad_axes(over, message):
    with pytest.raises(InputError, match=message):
        sweep("spares", "prometheus", over)


def test_a_point_that_fails_is_reported_and_the_rest_go_on():
    with pytest.warns(UserWarning, match="1 point"):
        swept = sweep("spares", "prometheus", {"hardware.platform": ["h100", "catalina"]})
    assert np.isnan(swept.domains[0])
    assert (swept.domains[1], swept.error[1]) == (523, "")
    assert "spares.slice" in swept.error[0].item()


def test_an_impossible_number_fails_alone():
    s = load("h100-cluster").quietly()
    with pytest.warns(UserWarning, match="2 point"):
        swept = sweep("step", s, {"job.tensor": [3, 8], "job.gpus": [1024, 2048]})
    assert swept.step[0].isnull().all()
    assert "attention heads" in swept.error[0, 1].item()
    assert swept.step[1, 1] == ask("step", s.with_values({"job.tensor": 8, "job.gpus": 2048})).step


def test_a_long_sweep_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("clusterbook.study.sweep.LONG", 0)
    sweep("hardware", "h100-cluster", {"hardware.platform": ["h100", "b200"]})
    assert capsys.readouterr().err == "1 of 2 done\n2 of 2 done\n"


def test_a_grid_that_is_cut_into_pieces_gives_the_same_answers_and_doubts(monkeypatch):
    s = load("h100-cluster", {"model.name": "llama3-8b", "site.gpus": 64})
    over = {"failures.repair": ["1 d", "9 d"], "job.gpus": [16, 32, 64, 128]}
    whole = sweep("cluster", s, over)
    monkeypatch.setattr("clusterbook.study.pieces.JOBS_IN_A_PIECE", 2)
    steps = []
    pieces, _ = sweep_each(find_question("cluster"), [s], over, Pool(1, None, lambda *step: steps.append(step)))
    assert steps == [(1, 2), (2, 2)]
    xr.testing.assert_allclose(pieces.isel(case=0), whole)
    assert sorted(pieces.attrs["warnings"]) == sorted(whole.attrs["warnings"])
