import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterbook.models.power.kernels import PAUSED, STOPPED, TRAINING, Dimmer, Jobs, run_jobs, run_stores
from plain_waveform import plain_jobs, plain_stores

GPU = (600.0, 200.0, 1200.0, 1 - np.linspace(1, 0, 101) ** 2)  # low, idle, top, speeds
STEPS = 4000


def one_job(states=None, jitter=1):
    states = np.full(STEPS, TRAINING) if states is None else states
    return Jobs(states.astype(np.int8)[:, None], np.zeros(1), np.array([1 / 128]), 0.75, jitter)


def dimmer(target, delay=20, restore=5.0):
    return Dimmer(np.broadcast_to(target, STEPS).astype(float), 50, delay, restore)


def test_each_state_has_its_draw():
    draw, _ = run_jobs(one_job(np.repeat([TRAINING, PAUSED, STOPPED], [1280, 1000, 1720])), dimmer(np.inf), *GPU)
    assert draw[:1280].mean() == pytest.approx(0.75 * 1200 + 0.25 * 600)
    assert draw[1280:] == pytest.approx(np.repeat([600, 200], [1000, 1720]))


def test_jitter_is_the_mean_of_delayed_hosts():
    host, _ = run_jobs(one_job(), dimmer(np.inf), *GPU)
    draw, _ = run_jobs(one_job(jitter=40), dimmer(np.inf), *GPU)
    assert draw[40:] == pytest.approx(np.mean([np.roll(host, delay) for delay in range(40)], axis=0)[40:])


@pytest.mark.parametrize(("delay", "acts"), [(0, 50), (49, 50), (50, 100), (170, 200)])
def test_the_dimmer_acts_at_the_first_poll_after_the_delay(delay, acts):
    draw, limit = run_jobs(one_job(), dimmer(1000, delay, restore=1e-9), *GPU)
    assert np.argmax(limit < 1200) == acts
    assert draw[acts:].max() == pytest.approx(1000)


def test_a_limit_stretches_the_steps():
    draw, _ = run_jobs(one_job(), dimmer(np.inf), 600.0, 200.0, 700.0, np.array([0, 0.75]))
    assert np.diff(np.flatnonzero(np.diff(draw) > 50)).mean() == pytest.approx(128 / 0.75, rel=1e-3)


def test_the_dimmer_restores_the_limit_at_its_rate():
    _, limit = run_jobs(one_job(), dimmer(np.repeat([1000, 2000], [500, 3500])), *GPU)
    assert np.diff(limit).max() == pytest.approx(5)
    assert limit[-1] == 1200


def test_a_target_below_idle_stops_the_job_and_is_missed():
    draw, limit = run_jobs(one_job(), dimmer(100), *GPU)
    assert (draw[-1], limit[-1]) == pytest.approx((200, 200))


@given(seed=st.integers(0, 99), count=st.integers(1, 4), jitter=st.integers(1, 60), delay=st.integers(0, 120))
def test_jobs_match_the_plain_loop(seed, count, jitter, delay):
    rng = np.random.default_rng(seed)
    states = np.repeat(rng.choice(3, (20, count), p=[0.7, 0.1, 0.2]), STEPS // 20, axis=0).astype(np.int8)
    jobs = Jobs(states, rng.random(count), rng.uniform(0.005, 0.02, count), 0.8, jitter)
    control = dimmer(rng.uniform(500, 1300), delay)
    assert run_jobs(jobs, control, *GPU)[0] == pytest.approx(plain_jobs(jobs, control, *GPU))


@given(
    seed=st.integers(0, 99),
    size=st.floats(0, 1e6),
    power=st.floats(0, 2000),
    way=st.floats(0.1, 1),
    lag=st.floats(20, 1000),
    ceiling=st.floats(100, 1500),
)
def test_a_store_keeps_its_bounds_and_its_energy_balances(seed, size, power, way, lag, ceiling):
    load, ceilings = np.repeat(np.random.default_rng(seed).uniform(200, 1200, 20), 50), np.full(1000, ceiling)
    store = np.array([[size, power, way, lag]])
    drawn, charges = run_stores(load, ceilings, 200.0, 1200.0, store)
    flow, charge = drawn - load, charges[:, 0]
    taken, given_back = flow[1:].clip(min=0).sum(), -flow[1:].clip(max=0).sum()
    assert -1e-6 <= charge.min() <= charge.max() <= size + 1e-6
    assert np.abs(flow).max() <= power + 1e-6
    assert charge[-1] - charge[0] == pytest.approx(taken * way - given_back / way, abs=1e-4)
    assert np.all(drawn <= np.maximum(load, ceiling) + 1e-6)
    chain = (load, ceilings, 200.0, 1200.0, np.vstack([store, 0.9 * store]))
    assert run_stores(*chain)[0] == pytest.approx(plain_stores(*chain))


def test_a_large_lossless_store_is_a_first_order_lag():
    load = np.repeat([1200.0, 200.0], 5000)
    drawn, _ = run_stores(load, load + np.inf, 200.0, 1200.0, np.array([[1e9, 1e9, 1.0, 300.0]]))
    assert drawn[5000:] == pytest.approx(200 + 1000 * np.exp(-np.arange(5000) / 300), abs=1)
