"""Predicted GPU time against published runs, and what narrows its interval."""

import numpy as np
import pytest

from clusterbook import ask, draws, load
from clusterbook.validation.real_runs import bare_runs, fit_losses, real_runs
from clusterbook.validation.whole_runs import goodput_by_size

JOB = {"job.gpus": 1024, "job.tokens": "2T", "job.sequence": 4096}
LAYOUT = {"job.tensor": 8, "job.pipeline": 2}
STEPS = {"job.step_error": {"value": "10%", "origin": "fitted", "why": "measured steps"}}
LOG = {"job.logged_speed": {"value": 800, "range": [790, 810]}}


def width(values):
    run = ask("cluster", load("h100-cluster", JOB | values))
    return (run.gpu_time_high / run.gpu_time_low).item()


@pytest.mark.slow
def test_the_shipped_constants_are_those_of_the_fit():
    s = load("h100-cluster")
    for key, value in fit_losses(bare_runs()).items():
        assert 1 + s[key] == pytest.approx(1 + value, rel=0.05 if key == "job.loss_spread" else 0.01), key


@pytest.mark.slow
@pytest.mark.parametrize("columns", [["predicted", "low", "high"], ["left_out", "left_out_low", "left_out_high"]])
def test_published_runs_are_predicted_better_than_by_6nd(columns):
    runs = real_runs()
    plain = runs[runs.plain]
    ours, low, high = (plain[name] for name in columns)
    assert (runs[columns[0]] / runs.measured).median() == pytest.approx(1, abs=0.1)
    assert np.log(ours / plain.measured).abs().mean() < min(0.28, np.log(plain.envelope / plain.measured).abs().mean())
    assert plain.measured.between(low, high).mean() >= 0.8
    assert (plain.high / plain.low).median() <= 2.8


def test_goodput_is_within_5_points_of_small_teams_and_large_operators():
    assert goodput_by_size().miss.mean() < 0.05


def test_gpu_time_leaves_out_spares_and_the_queue():
    s = load("textbook", {"recovery.time_limit": "6 h", "recovery.queue_wait": "2 h"})
    run = ask("cluster", s)
    assert run.gpu_time == pytest.approx(32_768 * run.time_to_train.item() * 6 / 8)


def test_each_thing_that_is_known_narrows_the_interval():
    assert width({}) > width(LAYOUT) > 1.4 > max(width(STEPS), width(LOG))
    advice = [ask("cluster", load("h100-cluster", JOB | known)).narrowed_by.item() for known in ({}, STEPS, LOG)]
    assert "fit steps" in advice[0]
    assert all("fit run" in each for each in advice[1:])


@pytest.mark.parametrize(("known", "charged"), [(LAYOUT, ["job.software_loss"]), (STEPS, []), (LOG, [])])
def test_what_is_known_is_not_charged_again(known, charged):
    s = load("h100-cluster", JOB | known | {"storage.slow_share": 0})
    steps_and_stops = 2e12 / (ask("step", s).tokens_per_second * ask("goodput", s).goodput).item()
    expected = steps_and_stops * np.prod([1 + s[key] for key in charged])
    assert ask("cluster", s).time_to_train == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("known", [{}, LAYOUT, LOG, {"job.gpus": 8192, "job.tokens": "15T"}])
def test_sampling_the_inputs_gives_the_stated_interval(known):
    s = load("h100-cluster", JOB | known)
    run, sampled = ask("cluster", s), draws("cluster", s).gpu_time.quantile([0.05, 0.95])
    assert list(sampled) == pytest.approx([run.gpu_time_low.item(), run.gpu_time_high.item()], rel=0.12)


def test_the_doubt_about_automation_reaches_the_interval():
    s = load("textbook", {"job.gpus": 4096, "recovery.manual_share": "auto", **STEPS})
    unsure = s.with_values({"recovery.automated_from": {"value": 1400, "range": [400, 4000]}})
    sure = s.with_values({"recovery.automated_from": 1400})
    assert ask("cluster", unsure).gpu_time == ask("cluster", sure).gpu_time
    assert ask("cluster", unsure).gpu_time_high > 1.01 * ask("cluster", sure).gpu_time_high
