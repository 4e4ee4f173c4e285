import numpy as np
import pytest
from scipy import stats

from clusterbook.models.failure.fleet import faults_until_retired, pod_upgrade, spread_of_hosts


@pytest.mark.parametrize("strikes", [1, 2, 5, np.inf])
@pytest.mark.parametrize("expected", [0.1, 3, 40])
def test_faults_until_retired_is_the_capped_poisson_mean(expected, strikes):
    counts = np.arange(300)
    exact = np.minimum(counts, strikes) @ stats.poisson.pmf(counts, expected)
    assert faults_until_retired(expected, strikes) == pytest.approx(exact)


def test_pod_upgrade_matches_drawn_pods():
    pods = np.sort(2700 * np.random.default_rng(0).lognormal(0, 0.8, (40_000, 36)))
    waits_for_all, leaves_three = np.quantile(pods[:, [-1, -4]], 0.9, axis=0)
    assert pod_upgrade(2700, spread_of_hosts(2700, waits_for_all, 36), 36, 3) == pytest.approx(leaves_three, rel=0.01)
