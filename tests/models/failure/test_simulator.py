from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clusterbook.models.failure import simulator
from clusterbook.models.failure.bursts import Clustering
from clusterbook.models.failure.recovery import BUILDING, DOMAIN, LOSSES, SOFTWARE, TRAY, RecoveryPlan, Tier
from clusterbook.models.failure.simulator import DOMAIN_BACK, REDONE, RUN, TRAY_BACK, Pool
from simpy_twin import Twin

# A small, sickly cluster, in which every rule comes into play many times a day.
TIERS = tuple(map(Tier._make, np.array([[TRAY, 300, 20, 10], [DOMAIN, 900, 350, 40], [BUILDING, 2700, 1000, 150.0]])))
JOB = RecoveryPlan(270.0, 30.0, TIERS, 40.0, 120.0, (0.8, 0.8, 0.5, 0.0), 4.0, 1.0, 50.0, 400.0, 20_000.0, 600.0)
RATES = (4e-4, 8e-4, 2e-4, 4e-5)
POOL = Pool(
    domains=12,
    needed=10,
    least=8,
    trays=4,
    spare_trays=1,
    buildings=2,
    fault_rates=RATES,
    interruption_rates=(4e-4, 5e-4, 1.6e-4, 4e-5),
    repairs=(0.0, 4000.0, 3000.0, 1000.0),
    clustering=Clustering(1.8, 0.6, 10_000.0, 1.5),
)
TROUBLES = {"catch_up": 150.0, "manual_share": 0.2, "manual_wait": 900.0, "evaluation": 0.05}
TROUBLES |= {"divergence_interval": 15_000.0, "divergence_loss": 1000.0}
TWO_ZONES = ((1.0, 5.0, 1.0), (0.0, 5.0, 0.0), (0.0, 5.0, 0.0), (1.0, 5.0, 0.0))  # the twelfth domain is stranded


def simulate(job, pool, duration, seed, traced=False):
    run = np.zeros(1, RUN)[0]
    return run, *simulator.simulate(job, pool, float(duration), run, np.random.default_rng(seed), traced)


@st.composite
def clusters(draw):
    scale = draw(st.floats(0.01, 30))
    job = JOB._replace(droppable=float(draw(st.integers(0, 3))), restart=draw(st.floats(0, 2000)))
    job = job._replace(**draw(st.sampled_from([{}, TROUBLES])))
    pool = POOL._replace(
        zones=draw(st.sampled_from([POOL.zones, TWO_ZONES])),
        least=draw(st.integers(0, 10)),
        spare_trays=draw(st.integers(0, 3)),
        buildings=draw(st.integers(1, 12)),
        fault_rates=tuple(scale * rate for rate in POOL.fault_rates),
        interruption_rates=tuple(scale * rate for rate in POOL.interruption_rates),
        clustering=Clustering(draw(st.floats(1, 10)), draw(st.sampled_from([0.0, 1.5])), 5e3, draw(st.floats(1, 10))),
    )
    return job, pool, draw(st.floats(1, 2e5)), draw(st.integers(0, 2**32))


@given(clusters())
def test_time_is_conserved(cluster):
    run, *_ = simulate(*cluster)
    assert run["progress"] + run["lost"].sum() == pytest.approx(cluster[2], rel=1e-9)
    assert min(run["progress"], *run["lost"]) > -1e-6


@given(clusters())
def test_no_part_is_lost_or_counted_twice(cluster):
    job, pool = cluster[:2]
    run, _, down, due = simulate(*cluster, traced=True)
    returning = Counter((domain, kind) for _, kind, domain in due if kind in (TRAY_BACK, DOMAIN_BACK))
    assert returning == {part: count for part, count in np.ndenumerate(down) if count}
    assert np.all(down[:, TRAY_BACK] <= pool.trays)
    assert run["usable"] == pool.domains - np.sum((down[:, TRAY_BACK] > pool.spare_trays) | (down[:, DOMAIN_BACK] > 0))
    assert 0 <= run["replicas_out"] <= job.droppable


@given(clusters())
def test_a_seed_repeats_exactly(cluster):
    assert simulate(*cluster)[0].tobytes() == simulate(*cluster)[0].tobytes()


@given(clusters())
def test_stepping_through_every_checkpoint_gives_what_arithmetic_does(cluster):
    (quick, *_), (stepped, timeline, *_) = simulate(*cluster), simulate(*cluster, traced=True)
    assert stepped["lost"] == pytest.approx(quick["lost"], abs=1e-3)
    starts, ends, *_ = zip(*timeline, strict=True)
    assert (*starts, cluster[2]) == (0, *ends)


@pytest.mark.parametrize(
    ("seconds", "reach", "checkpoints_kept", "load"),
    [
        (3950, TRAY, 13, 10),
        (3910, TRAY, 12, 10),  # the 13th, taken at 3,900 s, is not yet safe in memory
        (3960, DOMAIN, 12, 40),
        (3940, DOMAIN, 9, 40),  # the 12th reaches flash at 3,950 s
        (3960, BUILDING, 9, 150),
        (3690, BUILDING, 0, 150),  # the 9th is durable at 3,700 s
    ],
)
def test_a_rollback_goes_to_the_newest_checkpoint_that_landed_and_survived(seconds, reach, checkpoints_kept, load):
    run = np.zeros(1, RUN)[0]
    for part in (0.3, 0.45, 0.25):
        simulator._train(JOB, run, part * seconds, 0.5)
    worked = run["progress"]
    simulator._roll_back(JOB, run, reach)
    assert (run["progress"], run["load"]) == pytest.approx((checkpoints_kept * 270 * 0.5, load))
    assert run["lost"][REDONE] == pytest.approx(worked - run["progress"])


def test_a_small_fault_during_recovery_cannot_use_a_tier_that_a_wide_one_destroyed():
    run = np.zeros(1, RUN)[0]
    simulator._train(JOB, run, 3960.0, 1.0)
    simulator._roll_back(JOB, run, BUILDING)
    simulator._roll_back(JOB, run, SOFTWARE)
    assert run["load"] == 150


def test_runs_start_with_the_negative_binomial_number_of_trays_down():
    rates, clustering = (0.0, 1e-3, 0.0, 0.0), Clustering(3.0, 0.0, 1e9, 6.5)
    pool = POOL._replace(domains=500, trays=36, fault_rates=rates, interruption_rates=rates, clustering=clustering)
    mean = 1e-3 * 4000 * 2 / np.log(3)
    for duration in (1, 20_000):
        down = [simulate(JOB, pool, duration, seed)[2].sum() for seed in range(1500)]
        assert (np.mean(down), np.var(down)) == pytest.approx((mean, 3 * mean), rel=0.12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "pool"),
    [
        (JOB, POOL),
        (JOB._replace(droppable=0.0), POOL._replace(least=10)),
        (JOB._replace(**TROUBLES), POOL._replace(zones=TWO_ZONES)),
    ],
    ids=["drops replicas and shrinks", "restarts and waits", "has zones, hangs and diverges"],
)
def test_simpy_loses_the_same_time_to_each_cause(job, pool):
    duration = 3e5
    twins = [Twin(job, pool, seed).run(duration) for seed in range(30)]
    runs = [simulate(job, pool, duration, seed)[0] for seed in range(300)]
    ours = {name: [run["lost"][i] / duration for run in runs] for i, name in enumerate(LOSSES)}
    for name, shares in (ours | {"goodput": [run["progress"] / duration for run in runs]}).items():
        theirs = [twin.get(name, 0.0) for twin in twins]
        error = np.hypot(stats.sem(shares), stats.sem(theirs))
        assert np.mean(shares) == pytest.approx(np.mean(theirs), abs=3.5 * error + 1e-9), name
