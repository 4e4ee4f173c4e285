import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from clusterbook.models.failure.goodput import (
    best_interval,
    fault_by_fault,
    in_good_and_bad_weeks,
    kept_share,
    replica_drops,
    time_shares,
)
from clusterbook.models.failure.recovery import BUILDING, TRAY, RecoveryPlan, Tier, delta_costs, drained_tier

seconds = st.floats(1e-2, 1e5)


def plain(interval, pause, restart, **changes):
    tiers = (Tier(BUILDING, interval + pause, 0, 0),)
    return RecoveryPlan(interval, pause, tiers, 0, restart, (0, 0, 0, 0), 1, 0, 0, 0, np.inf, 0)._replace(**changes)


def daly(mtbi, interval, pause, restart):
    return interval / (mtbi * np.exp(restart / mtbi) * np.expm1((interval + pause) / mtbi))


@given(st.floats(1e3, 1e8), seconds, seconds, seconds)
def test_one_tier_is_dalys_exact_result(mtbi, interval, pause, restart):
    shares = time_shares(plain(interval, pause, restart), (0, 1 / mtbi, 0, 0))
    assert shares["goodput"] == pytest.approx(daly(mtbi, interval, pause, restart), rel=1e-9, abs=1e-90)


@given(st.lists(st.floats(1e-9, 10), min_size=4, max_size=4), seconds, seconds, seconds, st.integers(1, 11))
def test_shares_are_finite_and_sum_to_one(rates, interval, pause, restart, droppable):
    cycle = interval + pause
    tiers = (drained_tier(TRAY, 0, 3, 3, cycle, pause), drained_tier(BUILDING, 3600, 200, 90, cycle, pause))
    job = RecoveryPlan(interval, pause, tiers, 30, restart, (0.9, 0.9, 0.9, 0), 12, droppable, 180, restart, 86400, 900)
    shares = in_good_and_bad_weeks(job, tuple(rates), 1.1, 0.97, 0.99)
    assert min(shares.values()) >= 0
    assert sum(shares.values()) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize(("mtbi", "pause"), [(5163.6, 10), (169, 5), (60, 300), (1e7, 1)])
def test_best_interval_is_what_a_search_finds(mtbi, pause):
    found = optimize.minimize_scalar(lambda t: -np.log(daly(mtbi, t, pause, 60)), bounds=(1, mtbi), method="bounded")
    assert best_interval(mtbi, pause) == pytest.approx(found.x, rel=1e-3)


def test_a_slow_tier_costs_its_extra_age_for_each_fault_that_needs_it():
    job = plain(90, 10, 0, tiers=(Tier(TRAY, 100, 0, 0), Tier(BUILDING, 3000, 400, 0)))
    rate = 1e-8
    assert 1 - kept_share(job, (0, rate, 0, 0)) == pytest.approx(rate * 100 / 2, rel=1e-3)
    assert 1 - kept_share(job, (0, 0, rate, 0)) == pytest.approx(rate * (3000 / 2 + 400), rel=1e-3)


def test_rare_faults_cost_what_counting_them_one_by_one_says():
    job = plain(1e-3, 0, 600, absorbed=(1, 1, 1, 0), replicas=12, droppable=3, stall=180, rejoin=600)
    lost = 1 - time_shares(job, (1e-7, 0, 0, 0))["goodput"]
    assert lost == pytest.approx(1 - fault_by_fault(1e7, 180, 600, 12), rel=1e-3)


def test_swamped_replicas_roll_back_at_every_fault_past_those_that_may_drop():
    job = plain(60, 1, 600, absorbed=(1, 1, 1, 0), replicas=1000, droppable=4, stall=1, rejoin=600)
    rollbacks, *_ = replica_drops(job, (10, 0, 0, 0))
    assert rollbacks[0] == pytest.approx(10 / 5)


def test_bad_weeks_are_close_to_the_integral_over_the_gamma():
    weather = stats.gamma(1.1**-2, scale=1.1**2)
    exact, _ = integrate.quad(lambda x: weather.pdf(x) * daly(1 / (1e-4 + x * 1e-3), 100, 5, 600), 0, 40)
    shares = in_good_and_bad_weeks(plain(100, 5, 600), (1e-4, 1e-3, 0, 0), 1.1, 1, 1)
    assert shares["goodput"] == pytest.approx(exact, abs=0.005)


def test_a_drain_that_falls_behind_skips_checkpoints():
    assert drained_tier(BUILDING, 100, 250, 7, cycle=100, pause=10) == (BUILDING, 300, 240, 7)
    assert drained_tier(BUILDING, 1000, 250, 7, cycle=100, pause=10).period == 1000


def test_deltas_cost_what_a_chain_adds_up_to():
    chain = [1, 0.2, 0.2, 0.2]
    assert delta_costs(3, 0.2) == pytest.approx((np.mean(chain), np.mean(np.cumsum(chain))))
