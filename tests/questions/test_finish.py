"""The `finish` question: against `cluster`, against formulas, and against the ends of simulated runs."""

from datetime import date, datetime, timedelta

import numpy as np
import pytest
from scipy import stats

from clusterbook import AnswerWarning, InputError, ask, load, run_status, size, timeline
from clusterbook.models.failure.luck import swing_after_watching
from made_runs import SEQUENCE, from_timeline, megatron

DAY = 86_400
WEEKS = {"alike": {"failures.bad_spread": 0}, "good and bad": {}}


@pytest.mark.parametrize("name", ["h100-cluster", pytest.param("prometheus", marks=pytest.mark.slow)])
def test_with_nothing_done_it_agrees_with_cluster(name):
    finish, cluster = ask("finish", name), ask("cluster", name)
    assert finish.remaining == pytest.approx(cluster.time_to_train.item())
    assert finish.remaining_cost == pytest.approx(cluster.cost.item())
    assert finish.remaining_p50 == pytest.approx(cluster.time_to_train.item(), rel=0.03)
    assert finish.remaining_p10 < finish.remaining_p50 < finish.remaining_p90


def test_a_measured_speed_gives_the_textbook_time_and_narrows_the_doubt():
    job = {"job.gpus": 32_768, "checkpoint.interval": "600 s", "checkpoint.pause": "10 s", "recovery.restart": "600 s"}
    s = load("textbook", job | {"job.tokens": "20T", "job.tokens_done": "5T"})
    before, after = ask("finish", s), ask("finish", s.with_values({"job.logged_speed": 500}))
    assert after.remaining == pytest.approx(15e12 / (500 * 32_768 * 0.8250), rel=1e-3)  # Daly's exact goodput
    assert after.remaining_p90 / after.remaining < 1.1 < before.remaining_p90 / before.remaining


def test_the_chance_of_a_deadline_is_the_inverse_of_the_quantiles():
    s = load("h100-cluster", {"job.tokens_done": "5T", "job.elapsed": "30 d"})
    p90 = ask("finish", s).remaining_p90.item()
    assert ask("finish", s.with_si({"job.deadline": 30 * DAY + p90})).deadline_chance == pytest.approx(0.9, abs=0.01)
    assert ask("finish", s.with_values({"job.deadline": "29 d"})).deadline_chance == 0


def test_a_run_under_way_has_from_today_until_its_date():
    s = load("h100-cluster", {"job.tokens_done": "5T", "job.elapsed": "30 d"}).quietly()
    dated, timed = (s.with_values({"job.deadline": each}) for each in (str(date.today() + timedelta(50)), "80 d"))
    assert 0.1 < ask("finish", dated).deadline_chance == ask("finish", timed).deadline_chance < 0.9


@pytest.mark.parametrize(("due", "route"), [("2030-03-01", "rent"), ("2031-04-01", "buy")])
def test_a_new_run_waits_for_its_gpus_as_size_says(due, route):
    job = {"model.name": "llama3-8b", "job.tokens": "500B", "cost.order_date": "2030-01-01", "job.deadline": due}
    (design,) = size(load("h100-cluster", job).quietly(), platforms="h100")
    with pytest.warns(AnswerWarning, match=f"to {route} the GPUs"):
        finish = ask("finish", load("h100-cluster", job | design.values))
    assert (design.route, design.chance) == (route, pytest.approx(finish.deadline_chance.item()))


def test_a_logged_run_has_from_its_last_step_until_the_end_of_its_date():
    run = run_status(load("h100-cluster", {"job.deadline": "2025-07-13"}))
    left = (datetime(2025, 7, 14) - run.logged_until).total_seconds()
    assert run.fitted["job.deadline"] - run.fitted["job.elapsed"] == pytest.approx(left)
    assert 0.1 < ask("finish", run.fitted.quietly()).deadline_chance < 0.9


def test_doubt_about_the_inputs_does_not_narrow_the_luck_of_faults():
    """The example's speed is measured, and its failures.bad_spread lies near the top of its range."""
    finish = ask("finish", run_status(load("h100-cluster")).fitted)
    assert finish.remaining_p90 >= finish.remaining_p90_luck


@pytest.mark.slow
def test_the_chance_is_the_one_that_size_gives():
    s = load("h100-cluster", {"model.name": "llama3-8b", "job.tokens": "200B", "job.deadline": "10 d"})
    design = size(s, platforms=["h100"])["h100"]
    finish = ask("finish", s.with_values({"job.gpus": int(design.gpus)}))
    assert finish.deadline_chance == pytest.approx(float(design.chance))


def test_a_forecast_goes_from_the_pace_so_far_by_named_reasons():
    rate = 500 * 32_768
    past = {"job.tokens_done": 5e12, "job.elapsed": 5e12 / (1.1 * rate * 0.7), "job.stopped_so_far": 0.3}
    finish = ask("finish", load("textbook", {"job.tokens": "20T", "job.logged_speed": 500}).with_si(past))
    assert finish.remaining_at_pace == pytest.approx(3 * past["job.elapsed"])
    assert finish.remaining_at_pace + finish.added_by_stops == pytest.approx(15e12 / (1.1 * rate * 0.8250), rel=1e-3)
    assert finish.added_by_speed == pytest.approx(finish.remaining.item() / 11, rel=1e-3)
    assert "17.5% of the time, against 30% so far; the latest steps take 10% more" in finish.differs_because.item()


def test_a_finished_run_has_nothing_left_and_more_is_refused():
    ended = ask("finish", load("h100-cluster", {"job.tokens": "2T", "job.tokens_done": "2T"}))
    assert ended.remaining_p90 == ended.remaining_cost == 0
    with pytest.raises(InputError, match=r"more than job\.tokens"):
        ask("finish", load("h100-cluster", {"job.tokens": "2T", "job.tokens_done": "3T"}))


def ends_by(seed, folder, weeks, logged=7 * DAY, work=24 * DAY, pace=60.0):
    """Fit the first week of a run whose faults and restarts the fit is not told.

    Gives whether it ends by the P50 and by the P90, and the P90 over the time that it took.
    """
    rng = np.random.default_rng(seed)
    known = {"job.gpus": 4096, "recovery.evaluation": 0, "recovery.divergence_interval": "never"} | WEEKS[weeks]
    hidden = {
        "failures.mtbi": 3600 * rng.uniform(20_000, 100_000),
        "recovery.restart": rng.uniform(300, 1800),
        "checkpoint.interval": pace * rng.integers(15, 60),
        "checkpoint.pause": rng.uniform(10, 90),
        "recovery.manual_share": 0.02,
    }
    truth = load("h100-cluster", known | {"simulation.seed": seed, "simulation.duration": "120 d"}).with_si(hidden)
    run = timeline(truth)
    attempts = from_timeline(run[run["end"] < logged], pace).attempts
    log = folder / "first-week.log"
    log.write_text("".join(megatron(each, every=5, total=round(work / pace), gpus=4096) for each in attempts))
    status = run_status(load("h100-cluster", known | {"job.logs": [str(log)], "job.sequence": SEQUENCE}))
    finish = ask("finish", status.fitted)
    last = run[run["progress"] >= work].iloc[0]
    left = last["end"] - (last["progress"] - work) - status.measured.span.item()
    return left <= finish.remaining_p50.item(), left <= finish.remaining_p90.item(), finish.remaining_p90.item() / left


@pytest.mark.parametrize("weeks", WEEKS)
@pytest.mark.slow
def test_it_is_calibrated(weeks, tmp_path, runs=40):
    ends = np.array([ends_by(seed, tmp_path, weeks) for seed in range(1000, 1000 + runs)])
    by_p50, by_p90, reach = int(ends[:, 0].sum()), int(ends[:, 1].sum()), np.median(ends[:, 2])
    print(f"Of {runs} runs with weeks {weeks}, {by_p50} ended by the P50 and {by_p90} by the P90, at {reach:.3f}x")
    assert stats.binomtest(by_p50, runs, 0.5).pvalue > 0.001
    # The P90 is known to be cautious. It must not be early, nor far late.
    assert stats.binomtest(by_p90, runs, 0.9, "less").pvalue > 0.01
    assert reach < 1.1


def test_the_swing_after_watching_matches_a_sampled_process():
    rng, days = np.random.default_rng(0), np.arange(240) / 10
    spell = np.cumsum(rng.random((20_000, 240)) < 0.1 / 21, axis=1)
    rate = np.take_along_axis(rng.normal(size=(20_000, 240)), spell, axis=1)
    past, future = rate[:, days < 7].mean(axis=1), rate[:, days >= 7].mean(axis=1)
    assert swing_after_watching(7, 17, 21) == pytest.approx(np.std(future - past) / future.std(), rel=0.03)
