"""The spread of one run's length, against sampling and against the simulator."""

import numpy as np
import pytest
from scipy import stats

from clusterbook import load
from clusterbook.cluster.odds import run_luck
from clusterbook.models.failure.luck import Luck, chance_within, time_at, variance_of_spells, variance_of_stops
from clusterbook.models.failure.runs import repeated
from clusterbook.questions.simulate import kernel_inputs

DAY = 86400.0


def test_stops_have_the_variance_of_a_compound_poisson_sum():
    rng = np.random.default_rng(0)
    lost = rng.gamma(rng.poisson(30, 100_000), 7.0)  # so many exponential stops of 7 s
    assert variance_of_stops(210, 7, 1) == pytest.approx(lost.var(), rel=0.02)


def test_a_short_run_has_one_spell_and_a_long_one_averages_many():
    assert variance_of_spells(1, 0.1, 1e4) == pytest.approx(0.1**2, rel=1e-3)
    assert variance_of_spells(1e6, 0.1, 10) == pytest.approx(2 * 0.1**2 * 10 * 1e6, rel=1e-3)


def test_the_loss_is_gamma_distributed():
    luck = Luck(mean=100.0, lost=20.0, variance=80.0)
    assert chance_within(luck, 110) == pytest.approx(stats.gamma(5, scale=4).cdf(30))
    assert chance_within(luck, 79) == 0
    assert time_at(luck, chance_within(luck, 110)) == pytest.approx(110)


def test_a_run_without_faults_is_certain_and_an_endless_one_is_late():
    luck = Luck(np.array([5.0, 15.0, np.inf]), np.array([0, 0, np.inf]), np.array([0, 0, np.nan]))
    assert chance_within(luck, 10).tolist() == [1, 0, 0]
    assert time_at(luck, 0.9).tolist() == [5, 15, np.inf]


@pytest.mark.parametrize("name", ["textbook", "h100-cluster", "llama3"])
def test_the_spread_is_within_a_half_of_the_simulated_one(name):
    s = load(name)
    progress = repeated(*kernel_inputs(s), 60 * DAY, 100, seed=1)["progress"]
    spread = np.sqrt(run_luck(s, 60 * DAY).variance) / (60 * DAY)
    assert spread == pytest.approx(progress.std() / progress.mean(), rel=0.5)
