"""Inference against posteriors that are known exactly."""

import json

import numpy as np
import pytest
from scipy import stats

from clusterbook import InputError, ask, infer, judge, load
from clusterbook.study.inference.sampler import sample_region

# A job of 1,000 GPUs is interrupted every mtbi / 1,000, which is here uniform from 1 to 3 hours.
# The cut is 1 - baseline / mtbi, and the baseline is uniform from 100 to 300 GPU-hours.
RANGED = {
    "job.gpus": 1000,
    "failures.mtbi": {"value": "2000 h", "range": ["1000 h", "3000 h"]},
    "failures.baseline_mtbi": {"value": "200 h", "range": ["100 h", "300 h"]},
}
PRIOR = load("h100-cluster", RANGED)
HOUR = 3600


def test_a_corner_of_one_part_in_a_million():
    """Six coordinates sum to under t in t^6 / 6! of the cube, and each is then t times a Beta(1, 6)."""
    edge = (720e-6) ** (1 / 6)
    region = sample_region(lambda points, _: np.maximum(points[:6].sum(axis=0) - edge, 0), 10, 4096, seed=0)
    assert region.share == pytest.approx(1e-6, rel=0.35)
    assert np.quantile(region.points[0], [0.5, 0.95]) == pytest.approx(
        edge * stats.beta(1, 6).ppf([0.5, 0.95]), rel=0.15
    )
    assert np.quantile(region.points[9], [0.05, 0.5, 0.95]) == pytest.approx([0.05, 0.5, 0.95], abs=0.05)


def test_a_thin_diagonal_keeps_its_whole_length():
    """|x - y| < w holds in 2w - w^2 of the square, all along which x is even."""
    region = sample_region(lambda xy, _: np.maximum(abs(xy[0] - xy[1]) - 5e-7, 0), 2, 4096, seed=0)
    assert region.share == pytest.approx(1e-6, rel=0.35)
    assert np.quantile(region.points[0], [0.05, 0.5, 0.95]) == pytest.approx([0.05, 0.5, 0.95], abs=0.05)


def test_a_window_on_one_input():
    found = infer(PRIOR, "interruptions.job_mtbi=1.5..2 h")
    assert found.share == pytest.approx(0.25, abs=0.01)
    percentiles = found.inputs.loc["failures.mtbi", ["p05", "p50", "p95"]] / HOUR
    assert list(percentiles) == pytest.approx([1525, 1750, 1975], abs=15)
    assert (found.narrowed, found.trades, found.warnings) == (["failures.mtbi"], [], [])
    assert "failures.baseline_mtbi" in found.left_alone
    doubled = found.predict("interruptions.job_mtbi when job.gpus=2000").max("sample") / HOUR
    assert list(doubled.values) == pytest.approx([1.5, 1], abs=0.01)


def test_two_inputs_that_trade():
    """The ratio is from 0.099 to 0.101 in a wedge of the rectangle, in which mtbi has a density that rises with it."""
    found = infer(PRIOR, "interruptions.cut=89.9%..90.1%")
    assert found.share == pytest.approx(0.002 * (3000**2 - 1000**2) / 2 / (2000 * 200), rel=0.15)
    assert found.inputs.p50["failures.mtbi"] / HOUR == pytest.approx(np.sqrt((3000**2 + 1000**2) / 2), rel=0.03)
    assert found.trades == [("failures.mtbi", "failures.baseline_mtbi", pytest.approx(1, abs=0.01))]


def test_each_observation_has_its_own_conditions():
    both = ["interruptions.job_mtbi=1.5 h..", "interruptions.job_mtbi=..1 h when job.gpus=2000"]
    found = infer(PRIOR, both, samples=1024)
    assert found.share == pytest.approx(0.25, abs=0.04)

    first = found.left_out().loc[both[0]]  # the second alone leaves 1 to 2 hours, of which half meets the first
    assert [first.p05, first.p95, first.prior_p95] == pytest.approx(HOUR * np.array([1.05, 1.95, 2.9]), rel=0.03)
    assert (first.prior_chance, first.chance) == pytest.approx((0.75, 0.5), abs=0.07)


@pytest.mark.slow
def test_the_smallest_set_that_conflicts_is_the_answer():
    clash = ["interruptions.job_mtbi=..1.5 h", "interruptions.cut=96%.."]  # which needs 2,500 GPU-hours
    found = infer(PRIOR, ["interruptions.job_mtbi=1.1 h..", *clash], samples=256)
    assert (found.share, found.conflict, found.record()["inputs"]) == (0, clash, {})
    assert infer("prometheus", claims=["spare-racks", "blog-speedup"], samples=64).conflict == ["blog-speedup"]


def test_a_seed_repeats_and_few_samples_are_owned_up_to():
    one, same, other = (infer(PRIOR, "interruptions.cut=89%..91%", samples=64, seed=seed) for seed in (1, 1, 2))
    assert one.record() == same.record() != other.record()
    assert "rough" in one.warnings[0]


@pytest.mark.slow
def test_the_written_scenario_meets_the_observations_and_judges_none(cli, tmp_path):
    out, observed = tmp_path / "inferred.yaml", "goodput.goodput=86..86.5%"
    result = cli("infer", "prometheus", "--observe", observed, "--samples", 256, "--json", "--out", out)
    assert {"inputs", "share", "effective_samples"} <= json.loads(result.stdout).keys()
    assert 0.86 <= ask("goodput", out).goodput <= 0.865
    assert judge("goodput-pretraining", load(out)).verdict == "fitted"


def test_kept_samples_are_reused_until_a_range_or_a_bound_changes(tmp_path):
    observed, path = "interruptions.job_mtbi=1.5..2 h", tmp_path / "kept.yaml"
    first = infer(PRIOR, observed, samples=256)
    first.keep(path.with_suffix(".nc"))
    again = infer(PRIOR, observed, samples=64, reuse=path)
    assert again.reused
    assert np.allclose(again.samples, first.samples, rtol=1e-4)
    assert again.left_out().to_dict() == first.left_out().to_dict()

    wider = PRIOR.with_values({"failures.mtbi": {"value": "2000 h", "range": ["1000 h", "4000 h"]}})
    assert not infer(wider, observed, samples=64, reuse=path).reused
    assert not infer(PRIOR.with_values({"job.gpus": 1100}), observed, samples=64, reuse=path).reused
    assert not infer(PRIOR, "interruptions.job_mtbi=1.5..2.1 h", samples=64, reuse=path).reused


def test_a_replaced_formula_is_followed_and_never_meets_kept_samples(tmp_path):
    observed, path = "interruptions.job_mtbi=1.5..2 h", tmp_path / "kept.yaml"
    theirs = PRIOR.with_formulas({"per_8k_gpu_day": lambda mtbi: 4 * HOUR * 1000 / mtbi})
    infer(PRIOR, observed, samples=64).keep(path.with_suffix(".nc"))
    assert not infer(theirs, observed, samples=64, reuse=path).reused
    assert infer(theirs, "interruptions.per_8k_gpu_day=2..", samples=256).share == pytest.approx(0.5, abs=0.01)


def test_a_bound_and_a_value_of_one_quantity_are_left_out_together():
    both = ["interruptions.job_mtbi=..2 h", "interruptions.job_mtbi=1.5..2 h"]
    assert list(infer(PRIOR, both, samples=256).left_out().chance) == pytest.approx([0.5, 0.25], abs=0.01)


def test_a_file_of_the_users_is_never_replaced(cli, tmp_path):
    (mine := tmp_path / "mine.yaml").write_text("extends: h100-cluster\n")
    assert cli("infer", mine, "--observe", "goodput.goodput=80%..", "--out", mine).exit_code == 2
    assert mine.read_text() == "extends: h100-cluster\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goodput=80%", "is not QUESTION.RESULT=LOW..HIGH"),
        ("goodput.godput=1%..2%", "Did you mean goodput"),
        ("goodput.interval=10..20", "needs a unit"),
        ("goodput.goodput=90%..80%", "Swap them"),
        ("simulate.goodput=80%..90%", "Observe a closed form"),
    ],
)
def test_a_bad_observation_gets_its_fix(text, message):
    with pytest.raises(InputError, match=message):
        infer(PRIOR, text)
