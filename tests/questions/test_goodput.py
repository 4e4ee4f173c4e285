import numpy as np
import pytest
from scipy import stats

from clusterbook import ask, load, sweep
from clusterbook.cluster.supply import domain, supply
from clusterbook.models.failure.supply import usable as chance_usable


def textbook(gpus, interval, pause, restart, values=None):
    times = {"checkpoint.interval": interval, "checkpoint.pause": pause, "recovery.restart": restart}
    return load("textbook", {"job.gpus": gpus} | times | (values or {}))


@pytest.mark.parametrize(
    ("case", "exact"),
    [
        ((32_768, "600 s", "10 s", "600 s"), 0.8250),
        ((100_000, "120 s", "5 s", "180 s"), 0.8316),
        ((1_000_000, "40 s", "5 s", "600 s"), 0.0224),
    ],
)
def test_reference_cases(case, exact):
    assert ask("goodput", textbook(*case)).goodput == pytest.approx(exact, abs=5e-5)


def test_best_interval_of_the_reference_case():
    assert ask("goodput", textbook(32_768, "auto", "10 s", "600 s")).interval == pytest.approx(314.7, abs=0.05)


@pytest.mark.parametrize(("interval", "reported"), [("60 min", 0.70), ("5 min", 0.93)])
def test_rscs_check_points_with_a_free_checkpoint_and_a_quick_restart(interval, reported):
    s = textbook(16_384, interval, "0 s", "5 min", {"failures.mtbi": f"{8 * 24 * 1000 / 6.5} GPU-hours"})
    assert ask("goodput", s).goodput == pytest.approx(reported, abs=0.02)


def test_fts_arithmetic():
    s = textbook(100_000, "auto", "0 s", "10 min", {"failures.mtbi": "30,000 GPU-hours"})
    answer = ask("paft", s)
    assert (answer.with_restarts, answer.with_paft) == pytest.approx((8 / 18, (8 + 7 * 11 / 12) / 18))


def test_llama3_keeps_its_published_effective_time():
    assert ask("goodput", "llama3").goodput > 0.90  # the Llama 3 paper, section 3.3.4


@pytest.mark.parametrize("name", ["prometheus", "h100-cluster", "gb300-cluster", "textbook"])
def test_losses_make_up_the_rest_over_extreme_inputs(name):
    over = {
        "job.gpus": [1, 4096, 1_000_000, 100_000_000],
        "failures.mtbi": ["1 h", "192 h", "47000 h", "1e15 h"],
        "checkpoint.pause": ["0 s", "auto", "1 d"],
        "checkpoint.interval": ["1 ms", "auto", "1 year"],
    }
    with np.errstate(invalid="raise", divide="raise", over="raise"):
        swept = sweep("goodput", load(name), over)
    shares = swept[["goodput", *(result for result in swept if result.startswith("lost_"))]].to_dataarray()
    assert shares.min() >= 0
    np.testing.assert_allclose(shares.sum("variable", skipna=False), 1, atol=1e-9)


def test_an_automatic_pause_lasts_the_whole_write():
    s = load("h100-cluster", {"checkpoint.size": "2.3 TB", "checkpoint.durable_bandwidth": "57.5 GB/s"})
    answer = ask("goodput", s.with_values({"checkpoint.pause": "auto"}))
    assert answer.pause == pytest.approx(40)
    assert answer.recovery == pytest.approx(s["recovery.detection"] + s["recovery.restart"] + 4096 * 0.002 + 40)


def test_save_time_can_come_from_the_storage_model():
    s = load("llama3", {"storage.bandwidth": "100 GB/s", "storage.save_efficiency": "50%"})
    assert ask("goodput", s).pause == pytest.approx(ask("startup", s).save_time.item())
    assert ask("goodput", s).pause == pytest.approx(405.85e9 * 14 / 50e9, rel=0.01)


def test_deltas_let_a_slow_drain_keep_up_and_lengthen_a_restore():
    slow = {"checkpoint.size": "1 TB", "checkpoint.durable_bandwidth": "1 GB/s", "checkpoint.delta_share": "10%"}
    full, chained = (ask("goodput", load("textbook", slow | {"checkpoint.deltas": n})) for n in (0, 9))
    assert (full.durable_period, chained.durable_period) == (2 * 610, 610)
    assert (full.recovery, chained.recovery) == pytest.approx((600 + 1000, 600 + 1450))


def test_a_shrinking_job_has_the_binomial_mean_of_its_domains():
    s = load("textbook", {"job.gpus": 72 * 40, "spares.slice": 72, "recovery.shortage": "shrink"})
    usable = np.arange(42)
    chance = stats.binom.pmf(usable, 41, chance_usable(domain(s))) * (usable >= 30)
    assert supply(s) == pytest.approx((chance.sum(), chance @ np.minimum(usable / 40, 1) / chance.sum()))


def test_a_waiting_job_loses_what_the_spares_question_says():
    s = load("textbook", {"job.gpus": 7100, "spares.slice": 71, "recovery.shortage": "wait"})
    assert ask("goodput", s).lost_waiting == pytest.approx(1 - 0.9803, abs=5e-5)


def test_a_wait_for_a_person_is_one_more_stop_in_the_renewal_cycle():
    s = textbook(32_768, "600 s", "10 s", "600 s", {"recovery.manual_share": "10%", "recovery.manual_wait": "5 h"})
    waits_an_hour_of_other_time = 32_768 / 47_000 * 0.1 * 5
    assert ask("goodput", s).goodput == pytest.approx(0.8250 / (1 + waits_an_hour_of_other_time), abs=5e-5)


def test_divergences_and_evaluation_take_their_shares_of_a_job_that_never_fails():
    troubles = {"divergence_interval": "9 d", "divergence_loss": "1 d", "evaluation": "2%"}
    answer = ask("goodput", textbook(8, "1 h", "0 s", "0 s", {"failures.mtbi": "1e15 h", "recovery": troubles}))
    assert (answer.lost_divergence, answer.lost_evaluation, answer.goodput) == pytest.approx((0.1, 0.018, 0.882), 3e-3)


@pytest.mark.parametrize("question", ["goodput", "simulate"])
def test_a_queue_takes_its_wait_and_a_restart_from_each_allocation(question):
    queue = {"failures.mtbi": "1e15 h", "recovery.time_limit": "2 h", "recovery.queue_wait": "30 min"}
    answer = ask(question, textbook(8, "1 h", "0 s", "15 min", queue))
    assert answer.goodput == pytest.approx((120 - 15) / (120 + 30), abs=1e-3)
    assert answer.lost_maintenance == pytest.approx(30 / 150, abs=1e-3)


def test_a_job_that_shrinks_loses_whole_replicas():
    job = {"job.gpus": 72 * 40, "spares.slice": 72, "recovery.shortage": "shrink", "recovery.shrink_gpus": 72 * 4}
    s, usable = load("textbook", job), np.arange(42)
    chance = stats.binom.pmf(usable, 41, chance_usable(domain(s))) * (usable >= 32)  # two replicas of ten may go
    running, size = supply(s)
    assert running == pytest.approx(chance.sum())
    assert size == pytest.approx(chance @ (usable // 4 / 10) / chance.sum(), abs=0.01)


@pytest.mark.parametrize("batch", ["auto", 1024])
def test_a_lost_server_costs_a_shrinking_job_what_its_layout_says(batch):
    job = {"job.gpus": 2048, "job.tensor": 8, "job.pipeline": 4, "job.context": 1, "job.batch": batch}
    s = load("h100-cluster", job | {"spares.reserve": "0%", "recovery.shortage": "shrink", "simulation.runs": 200})
    short = 1 - supply(s.with_values({"recovery.shortage": "wait"})).running
    least_cost = 1 / 64 if batch == "auto" else 3 / 64  # one replica; or those that 17 sequences each, for 16, free
    assert 1 - supply(s).size > short * least_cost
    assert ask("goodput", s).lost_degraded == pytest.approx(ask("simulate", s).lost_degraded.item(), rel=0.15)
