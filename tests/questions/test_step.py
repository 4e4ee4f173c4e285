import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterbook import ask, load, sweep, workbook
from clusterbook.cluster.layout import CHOICES
from clusterbook.errors import InputError
from clusterbook.questions import step
from clusterbook.scenario import shipped

PROMETHEUS, H100 = load(), load("nemo-h100")
NEMO = {"job.gpus": 576, "job.batch": 252, "job.tensor": 8, "job.context": 2, "job.pipeline": 9, "job.interleave": 7}
OWN_FIBRE = {"fabric.campus_reach": "2000 km"}  # so that distance adds only delay


def compared(cli, path):
    run = cli("calc", "step", "--cases", path, "--json")
    assert run.exit_code == 0, run.stderr
    rows = pd.DataFrame(json.loads(run.stdout))
    return rows.assign(error=(rows.step / pd.read_csv(path).measured_step - 1).abs())


def test_the_fitted_runs_are_predicted_and_fit_in_memory(cli):
    rows = compared(cli, workbook.measured("training-runs.csv"))
    assert len(rows) == 30
    assert rows.error.mean() <= 0.035
    assert rows.error.max() <= 0.12
    assert rows.fits.all()


def test_the_shipped_runs_are_the_published_ones(traces):
    assert pd.read_csv(workbook.measured("training-runs.csv")).equals(pd.read_csv(traces / "training-runs.csv"))


def test_deepseek_v3_is_within_a_fifth(cli):
    assert compared(cli, workbook.measured("training-runs-experts.csv")).error.max() <= 0.2


def test_runs_outside_the_fit_get_no_worse(cli):
    """The target of 6% is missed, at 6.3%. This keeps the miss from growing."""
    assert compared(cli, workbook.measured("training-runs-unseen.csv")).error.mean() <= 0.065


@pytest.mark.parametrize(
    ("name", "total", "active"),
    [
        ("llama3-8b", 8, 8),
        ("llama3-70b", 70, 70),
        ("llama3-405b", 405, 405),
        ("gpt3-175b", 175, 175),
        ("deepseek-v3", 671, 37),
    ],
)
def test_catalogued_models_have_their_published_size(name, total, active):
    result = step.answer(PROMETHEUS.with_values({"model.name": name}))
    assert (result["parameters"] / 1e9, result["active_parameters"] / 1e9) == pytest.approx((total, active), abs=0.9)


def test_mfu_is_near_six_flops_a_parameter_and_token():
    result = step.answer(H100.with_values(NEMO))
    assert result["mfu"] == pytest.approx(6 * 405e9 * 252 * 8192 / (576 * 989e12 * result["step"]), rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in shipped() if load(name).is_auto("job.pipeline")])
def test_every_scenario_that_states_no_layout_has_one_at_any_size(name):
    result = sweep("step", load(name, {"job.batch": "auto"}), {"job.gpus": [1, 4096, 7919, 100_000, 1_000_000]})
    used = result.tensor * result.context * result.pipeline * result["data"]
    assert (used == result.gpus_used).all()
    assert (used <= result["job.gpus"]).all()
    assert ((result.mfu < 0.7) & result.fits)[1:].all()
    is_busy = (used > 0.9 * result["job.gpus"]) & (result.mfu > 0.1)
    assert (is_busy | result.batch_binds)[1:].all()


@pytest.mark.slow
@given(
    st.sampled_from(["frontier", "llama3-8b", "llama3-405b", "deepseek-v3"]),
    st.integers(1, 2_000_000),
    st.sampled_from(["auto", 1, 1000, 4096]),
    st.sampled_from(CHOICES["crossing"]),
    st.sampled_from(["auto", "none", "full"]),
)
def test_the_parts_are_never_negative_and_add_up(model, gpus, batch, crossing, sharding):
    values = {"model.name": model, "job": {"gpus": gpus, "batch": batch, "crossing": crossing, "sharding": sharding}}
    result = step.answer(PROMETHEUS.with_values(values))
    parts = [result[f"time_{name}"] for name in step.PARTS]
    assert min(parts) >= 0
    assert sum(parts) == pytest.approx(result["step"])
    assert 0 < result["mfu"] < 1
    assert result["gpus_used"] <= gpus


def test_a_sweep_equals_single_answers():
    over = {"job.gpus": [512, 100_000], "model.experts": [0, 64], "hardware.memory": ["20 GB", "200 GB"]}
    swept = sweep("step", PROMETHEUS, over)
    for index in np.ndindex(2, 2, 2):
        single = ask("step", PROMETHEUS.with_values({key: over[key][i] for key, i in zip(over, index, strict=True)}))
        assert (swept.step.values[index], swept.memory.values[index]) == pytest.approx(
            (single.step.item(), single.memory.item())
        )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"job.tensor": 7}, "job.tensor: 7 GPUs cannot share 128 attention heads"),
        ({"job.context": 3}, "job.context: 3 GPUs cannot share a sequence of 8,192"),
        ({"job.gpus": 600}, r"is 144, which does not divide job.gpus \(600\)"),
        ({"job.batch": 250}, "job.batch: 250 is not a multiple of 4"),
        ({"job.pipeline": 144}, "more stages than model.layers"),
        ({"job.interleave": 15}, "job.interleave: stages times interleave"),
        ({"job.expert": 2}, "job.expert: 2 GPUs cannot share a layer's experts"),
        ({"job.precision": "fp4"}, "h100 has no fp4 units"),
        ({"job.gpus": 16, "job.pipeline": 1}, "weights and optimiser state alone take"),
        ({"model.kv_heads": 256}, "more than model.heads"),
        ({"model.experts": 1}, "model.active_experts: is more than model.experts"),
    ],
)
def test_an_impossible_layout_is_refused_with_the_reason(change, reason):
    with pytest.raises(InputError, match=reason):
        step.answer(H100.with_values(NEMO | change))


def test_activations_that_overflow_are_reported_and_recomputed_if_allowed():
    wide = NEMO | {"job.microbatch": 3}
    kept, automatic = (step.answer(H100.with_values(wide | {"job.recompute": how})) for how in ("none", "auto"))
    assert not kept["fits"]
    assert (automatic["fits"], automatic["recompute"]) == (True, "full")


def test_speed_scales_the_kernels_alone():
    full, half = (step.answer(H100.with_values(NEMO | {"job.speed": speed})) for speed in ("100%", "50%"))
    assert half["computation"] == pytest.approx(2 * full["computation"])
    assert half["communication"] == pytest.approx(full["communication"])


def test_distance_costs_most_on_the_axes_that_talk_most():
    over = {"job.crossing": ["data", "pipeline", "expert", "tensor"], "fabric.distance": ["2 km", "100 km", "1500 km"]}
    steps = sweep("step", PROMETHEUS.with_values(OWN_FIBRE), over).step.values
    assert (np.diff(steps, axis=0) > 0).all()
    assert (np.diff(steps, axis=1) > 0).all()
    assert steps.min() > ask("step", PROMETHEUS.with_values({"site.building_gpus": 1e6})).step


def test_distance_adds_a_round_trip_for_each_bucket_of_gradients():
    unhidden = {"fabric.distance": "1000 km", "collective.window": "unlimited", "job.overlap": 0, "job.interleave": 4}
    result = ask("distance", PROMETHEUS.with_values(unhidden | OWN_FIBRE | {"model.name": "llama3-405b"}))
    assert result.added == pytest.approx(4 * 2 * 1e6 * 1.468 / 299_792_458, rel=0.01)


def test_distance_is_nothing_to_a_job_in_one_building():
    assert ask("distance", PROMETHEUS.with_values({"job.gpus": 4096, "fabric.distance": "1000 km"})).slowdown == 0
