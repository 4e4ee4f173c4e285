"""A measurement holds for what it was measured on, and elsewhere only as a ratio."""

import numpy as np
import pytest
from pytest import approx

from clusterbook import ask, load, sweep
from clusterbook.cluster.draw import mean_gpu
from clusterbook.cluster.logged import logged_on
from clusterbook.questions import step

pytestmark = pytest.mark.filterwarnings("ignore::clusterbook.errors.AnswerWarning")
SPEED = 'job.logged_speed: {value: 500, range: [495, 505], origin: fitted, platform: h100, why: "a log"}'
OTHER_JOBS = [{"hardware.platform": "gb300"}, {"model.name": "llama3-8b"}, {"job.gpus": 1024}, {"job.precision": "fp8"}]


def stored(folder, *lines):
    (folder / "real.yaml").write_text("extends: h100-cluster\nvalues:\n" + "".join(f"  {line}\n" for line in lines))
    return load(folder / "real.yaml")


def rate(s):
    return ask("step", s).tokens_per_second.item()


def carried_over(change):
    return rate(load("h100-cluster", change)) * 500 * 4096 / rate(load("h100-cluster"))


@pytest.mark.parametrize(
    "change", [{}, {"hardware.platform": "h100"}, {"job.speed": "70%"}, {"job.step_quantile": 0.9}]
)
def test_the_logged_job_has_the_logged_speed_and_no_error(tmp_path, change):
    found = ask("step", stored(tmp_path, SPEED).with_values(change))
    assert found.tokens_per_second.item() == approx(500 * 4096)
    assert found.step_low == found.step == found.step_high


@pytest.mark.parametrize("change", OTHER_JOBS)
def test_another_job_keeps_only_the_ratio_to_the_prediction_and_says_so(tmp_path, change):
    found = ask("step", stored(tmp_path, SPEED).with_values(change))
    assert found.tokens_per_second.item() == approx(carried_over(change))
    assert found.step_high / found.step_low > 1.3
    assert any("llama3-70b on 4,096 h100" in warning for warning in found.warnings)


def test_a_sweep_gives_the_same(tmp_path):
    s = stored(tmp_path, SPEED)
    by_size = sweep("step", s, {"job.gpus": [1024, 4096]}).tokens_per_second.values
    assert by_size == approx([carried_over({"job.gpus": 1024}), 500 * 4096])
    by_speed = sweep("step", s, {"job.logged_speed": ["auto", 400]}).tokens_per_second.values
    assert by_speed == approx([rate(load("h100-cluster")), 400 * 4096])


def test_a_sample_of_the_speed_is_still_of_the_logged_job(tmp_path):
    s = stored(tmp_path, SPEED, "job.gpus: 512", "job.batch: 512")
    other = s.with_values({"hardware.platform": "gb300"})
    sampled = step.answer(other.with_samples({"job.logged_speed": np.array([495, 505])}))
    assert sampled["tokens_per_second"] == approx(np.array([0.99, 1.01]) * rate(other))


def test_the_speed_stays_with_its_job_when_the_file_itself_is_edited(tmp_path):
    assert rate(stored(tmp_path, SPEED, "hardware.platform: gb300")) == approx(carried_over(OTHER_JOBS[0]))
    job = list(logged_on(load("h100-cluster", {"model.name": "llama3-70b"}), 4096))
    edited = stored(tmp_path, SPEED, f"job.logged_on: {job}", "model.name: llama3-8b", "job.gpus: 1024")
    assert rate(edited) == approx(carried_over(OTHER_JOBS[1] | OTHER_JOBS[2]))


def test_a_metered_draw_keeps_its_share_of_the_rating_on_another_platform(tmp_path):
    s = stored(tmp_path, "power.high: {value: 630 W, origin: fitted, platform: h100}")
    assert mean_gpu(s).high == approx(630)
    assert mean_gpu(s.with_values({"hardware.platform": "gb300"})).high == approx(0.9 * 1400)
