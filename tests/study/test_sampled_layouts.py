"""The layouts of samples of uncertain inputs, beside a search for each."""

import numpy as np
import pytest

from clusterbook import draws, load
from clusterbook.questions import find_question
from clusterbook.scenario.ranges import draw, unit_cube
from clusterbook.study.sampling import evaluate, evaluate_exactly, evaluate_one, ranges_of

STEP = find_question("step")
FIXED_SHAPE = {"job.sequence": 8192, "job.batch": 2048, "job.gpus": 1024}
SLOW = pytest.mark.slow


def samples_of(s, count):
    ranges = ranges_of(STEP, s)
    return draw(ranges, unit_cube(count, len(ranges)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("h100-cluster", {}),
        ("gb300-cluster", {"model.name": "deepseek-v3"}),
        pytest.param("prometheus", {}, marks=SLOW),
        pytest.param("h100-cluster", {"job.gpus": 50_000}, marks=SLOW),
        pytest.param("h100-cluster", {"job.gpus": 200_000}, marks=SLOW),
    ],
)
def test_percentiles_are_within_two_per_cent_of_the_exact_ones(name, values):
    s = load(name, values)
    samples = samples_of(s, 256)
    quick, exact = evaluate(STEP, s, samples), evaluate_exactly(STEP, s, samples)
    for result in ("step", "mfu", "tokens_per_second"):
        shares = [0.05, 0.5, 0.95]
        assert np.quantile(quick[result], shares) == pytest.approx(np.quantile(exact[result], shares), rel=0.02)


def test_a_job_of_fixed_shape_keeps_its_layout_wherever_that_fits():
    s = load("h100-cluster", FIXED_SHAPE)
    stated, samples = STEP.answer(s), samples_of(s, 64)
    names = ("tensor", "context", "pipeline", "interleave", "microbatch", "recompute", "sharding")
    held = evaluate_exactly(STEP, s.with_si({f"job.{name}": stated[name] for name in names}), samples)
    found = evaluate(STEP, s, samples)
    assert held["fits"].sum() > 16
    assert found["step"][held["fits"]] == pytest.approx(held["step"][held["fits"]], rel=1e-12)


def test_a_sample_with_too_little_memory_for_that_layout_gets_another():
    s = load("h100-cluster", FIXED_SHAPE | {"hardware.memory": {"value": "80 GB", "range": ["30 GB", "80 GB"]}})
    found = draws("step", s, 32)
    assert found.fits.all()
    assert found.memory.min() < 0.6 * STEP.answer(s)["memory"]


def test_a_sample_does_not_depend_on_the_others_beside_it():
    s = load("h100-cluster")
    samples = samples_of(s, 64)
    part = evaluate(STEP, s, {key: values[1::7] for key, values in samples.items()})
    assert part["step"] == pytest.approx(evaluate(STEP, s, samples)["step"][1::7], rel=1e-12)


def test_samples_follow_a_replaced_formula_after_ours_were_used():
    s = load("h100-cluster", {"job.gpus": 64})
    theirs = s.with_formulas({"tensor_traffic": lambda job, layout, cluster, span: 1.0 * (layout.tensor > 1)})
    assert draws("step", s, 8).tensor.max() > 1
    assert draws("step", theirs, 8).tensor.max() == 1


@pytest.mark.parametrize("result", ["served_flash", "read_rate"])
def test_holding_the_step_changes_no_result_whether_it_depends_on_the_step_or_not(result):
    question, s = find_question("tiers"), load("h100-cluster")
    ranges = ranges_of(question, s)
    samples = draw(ranges, unit_cube(256, len(ranges)))
    np.testing.assert_allclose(evaluate_one(question, s, samples, result), evaluate(question, s, samples)[result])
