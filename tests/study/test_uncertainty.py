import numpy as np
import pytest

from clusterbook import InputError, draws, load, uncertainty
from clusterbook.scenario.ranges import draw, unit_cube
from clusterbook.study.break_even import break_even


def ranged(value, low, high):
    return {"value": value, "range": [low, high]}


def test_ranges_are_uniform_unless_they_span_a_factor_of_ten():
    ranges = {"failures.repair": (1, 9), "failures.mtbi": (1, 100), "hardware.tray_gpus": (2, 4)}
    narrow, wide, counts = draw(ranges, unit_cube(4096, 3)).values()
    assert [np.median(narrow), np.median(wide)] == pytest.approx([5, 10], rel=0.01)
    assert np.bincount(counts.astype(int))[2:] / 4096 == pytest.approx([1 / 3] * 3, abs=0.01)


@pytest.mark.slow
def test_a_sum_of_two_uniforms_has_known_indices_and_quantiles():
    """before = set-up + dataset / bandwidth, here U(0, 2) + U(1, 2) seconds, with variances 4 to 1."""
    storage = {"ingest_setup": ranged("1 s", "0 s", "2 s"), "dataset": ranged("1 GB", "1 GB", "2 GB")}
    before = uncertainty("ingestion", load("textbook", {"storage": storage | {"copy_bandwidth": "1 GB/s"}}))
    before = before.sel(result="before")
    for indices in (before.sobol_first, before.sobol_total):
        ranked = indices.to_series().nlargest(3)
        assert list(ranked.index[:2]) == ["storage.ingest_setup", "storage.dataset"]
        assert list(ranked) == pytest.approx([0.8, 0.2, 0], abs=0.02)
    assert [before.low, before["median"], before.high] == pytest.approx([1 + 0.2**0.5, 2.5, 4 - 0.2**0.5], abs=0.02)


def test_without_ranges_there_is_no_spread():
    domains = uncertainty("spares", "textbook").sel(result="domains")
    assert domains.low == domains.high == domains.central == 523


def test_the_sample_count_is_checked():
    with pytest.raises(InputError, match="power of two"):
        uncertainty("spares", samples=1000)


def test_the_step_models_error_is_drawn_as_often_slow_as_fast():
    quantiles = draws("step", "h100-cluster", 64)["job.step_quantile"]
    assert quantiles.median().item() == pytest.approx(0.5, abs=0.02)


def doubled_repair(s):
    return {"twice": 2 * s["failures.repair"]}


def test_a_readers_own_question_is_sampled_and_solved_like_ours():
    s = load("textbook", {"failures.repair": ranged("5 s", "1 s", "9 s")})
    spread = uncertainty(doubled_repair, s, samples=64).sel(result="twice")
    assert [spread.low, spread["median"], spread.high] == pytest.approx([2.8, 10, 17.2], abs=0.3)
    drawn = draws(doubled_repair, s, 8)
    assert drawn.twice.values == pytest.approx(2 * drawn["failures.repair"].values)
    found = break_even(doubled_repair, s, "failures.repair", "twice", lambda twice: twice <= 12)
    assert (found.low, found.high) == (None, pytest.approx(6, rel=1e-3))
