import numpy as np
import pytest
from scipy import stats

from clusterbook.logs import fault_statistics as statistics
from clusterbook.models.failure.fault_log import Outages


def test_nested_touching_and_open_records_merge_but_other_nodes_do_not():
    rows = [(0, 0, 10), (1, 1, 2), (0, 2, 3), (0, 5, 6), (0, 10, 12), (0, 13, np.inf), (0, 20, 21)]
    merged = statistics.merge_overlaps(Outages(*np.array(rows).T))
    assert list(zip(*merged, strict=True)) == [(0, 0, 12), (1, 1, 2), (0, 13, np.inf)]


def test_survival_matches_scipy_with_ties_and_censoring():
    rng = np.random.default_rng(0)
    lengths, done = rng.integers(1, 20, 200).astype(float), rng.random(200) < 0.7
    ordered, outlasting = statistics.survival(lengths, done)
    last = np.r_[np.diff(ordered) > 0, True]
    expected = stats.ecdf(stats.CensoredData.right_censored(lengths, ~done)).sf.evaluate(ordered[last])
    assert outlasting[last] == pytest.approx(expected)


@pytest.mark.parametrize("tick", [1, 900, 3600, 86_400])
def test_a_coarse_clock_is_not_mistaken_for_bursts(tick):
    starts = np.sort(np.random.default_rng(0).uniform(0, 3e7, 20_000)) // tick * tick
    assert statistics.burst_size(starts)[0] == 1


def test_bursts_of_four_are_found_under_a_changing_rate():
    starts = np.sort(np.random.default_rng(0).triangular(0, 0, 3e7, 2000)).repeat(4)
    size, low, high = statistics.burst_size(starts)
    assert size == pytest.approx(4, rel=0.05)
    assert low < 4 < high
