import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from clusterbook import ask, load, timeline
from clusterbook.errors import InputError
from clusterbook.models.failure.runs import mean_interval
from clusterbook.questions import simulate

KEYS = ("job.gpus", "checkpoint.interval", "checkpoint.pause", "recovery.restart")
CASES = [(32_768, 600, 10, 600), (100_000, 120, 5, 180), (1_000_000, 40, 5, 600)]
MID_2025 = {"job.gpus": "1M", "failures.mtbi": "192 GPU-hours"}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_interval_covers_the_exact_goodput_95_times_in_100(case):
    gpus, interval, pause, restart = case
    mtbi = 47_000 * 3600 / gpus
    exact = interval / (mtbi * np.exp(restart / mtbi) * np.expm1((interval + pause) / mtbi))
    s = load("textbook", {"simulation.runs": 8, "simulation.duration": "5 d"}).with_si(
        dict(zip(KEYS, case, strict=True))
    )
    answers = [simulate.answer(s.with_si({"simulation.seed": seed})) for seed in range(300)]
    assert 0.91 <= np.mean([a["goodput_low"] <= exact <= a["goodput_high"] for a in answers]) <= 0.985


def test_the_interval_allows_for_skew():
    samples = np.random.default_rng(0).exponential(1, (3000, 20))  # Student's interval alone covers 92% of these
    low, high = np.transpose([mean_interval(sample) for sample in samples])
    assert np.mean((low <= 1) & (high >= 1)) == pytest.approx(0.95, abs=0.017)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("prometheus", {}),
        ("prometheus", {"job.gpus": "300k", "failures.bad_length": "2 d"}),
        ("prometheus", {"spares.slice": 72, "spares.reserve": 0, "failures.bad_spread": 0}),
        ("prometheus", {"checkpoint.durable_bandwidth": "2 GB/s", "checkpoint.flash_survives": "unused"}),
        ("gb300-cluster", {"job.gpus": "50k", "checkpoint.size": "50 TB", "checkpoint.pause": "3 s"}),
        ("h100-cluster", {"spares.reserve": "1.5%", "failures.bad_spread": 0, "simulation.runs": 2000}),
        ("llama3", {}),
        ("h100-cluster", {"recovery": {"manual_share": "50%", "divergence_interval": "3 d", "evaluation": "5%"}}),
        ("h100-cluster", {"job.mix": [8192, 1024, 1024], "spares.reserve": "3%", "simulation.runs": 300}),
        ("gb300-cluster", {"job.gpus": "64k", "site.jobs": 4, "spares.zone_gpus": 4608, "spares.reserve": "3%"}),
    ],
)
def test_the_closed_form_agrees_on_every_share_to_two_points(name, values):
    s = load(name, {"simulation.runs": 100, "simulation.duration": "120 d"} | values)
    simulated, closed = ask("simulate", s), ask("goodput", s)
    shares = ["goodput", *(result for result in closed if result.startswith("lost_"))]
    assert sum(simulated[share] for share in shares) == pytest.approx(1)
    assert {k: simulated[k].item() for k in shares} == pytest.approx({k: closed[k].item() for k in shares}, abs=0.02)


@pytest.mark.parametrize("values", [{}, {"failures.mtbf": "10,000 GPU-hours", "failures.repair": "1 h"}])
def test_interruptions_come_at_the_stated_rate_however_often_hardware_fails(values):
    s = load("prometheus", values | {"failures.bad_spread": 0, "simulation.runs": 100})
    assert ask("simulate", s).interruptions == pytest.approx(32_768 * 720 / 47_000, rel=0.02)


def test_waiting_for_spares_matches_the_binomial():
    values = {"job.gpus": 7100, "spares.slice": 71, "recovery.shortage": "wait", "failures.repair_spread": 3}
    s = load("textbook", values | {"simulation.runs": 200, "simulation.duration": "1 year"})
    assert ask("simulate", s).lost_waiting == pytest.approx(1 - 0.9803, rel=0.1)


def test_the_seed_alone_decides_the_result():
    one, again, other = (ask("simulate", load("prometheus", {"simulation.seed": seed})) for seed in (7, 7, 8))
    assert one.identical(again)
    assert one.goodput != other.goodput


@pytest.mark.parametrize("name", ["prometheus", "textbook", "h100-cluster"])
def test_mid_2025_rates_at_a_million_gpus_give_nothing(name):
    answer = ask("simulate", load(name, MID_2025 | {"simulation.runs": 2, "simulation.duration": "6 h"}))
    assert 0 <= answer.goodput_low <= answer.goodput_high < 1e-3
    assert np.isfinite(answer.to_dataarray()).all()


def test_one_run_has_no_interval_to_speak_of():
    answer = ask("simulate", load("textbook", {"simulation.runs": 1}))
    assert (answer.goodput_low, answer.goodput_high) == (0, 1)


def test_too_many_events_are_refused_with_what_to_reduce():
    s = load("prometheus", MID_2025 | {"simulation.runs": 1000})
    with pytest.raises(InputError, match=r"limit is 1,000,000,000\. Reduce simulation\.runs, simulation\.duration"):
        ask("simulate", s)
    with pytest.raises(InputError, match=r"timeline.*Reduce simulation\.duration"):
        simulate.timeline(s)


def test_the_timeline_is_the_first_run():
    s = load("prometheus", {"simulation.runs": 1})
    rows, answer = simulate.timeline(s), ask("simulate", s)
    shares = (rows.end - rows.start).groupby(rows.activity).sum() / s["simulation.duration"]
    assert rows.progress.iloc[-1] / s["simulation.duration"] == pytest.approx(answer.goodput.item())
    for activity in ("checkpoint", "restart", "stall", "maintenance"):
        assert shares[activity] == pytest.approx(answer[f"lost_{activity}"].item(), rel=1e-4)
    assert ((rows.speed > 0) == (rows.activity == "training")).all()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_one_long_run():
    long_run = MID_2025 | {"simulation.runs": 1, "simulation.duration": "8 years"}  # minutes of work
    code = (
        "import signal, clusterbook as c; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"s = c.load('prometheus', {long_run}); c.ask('simulate'); print(flush=True); c.ask('simulate', s)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()


def test_a_timeline_takes_a_name_as_ask_does():
    assert timeline("textbook").equals(timeline(load("textbook")))
