"""`fit steps`, and the errors of the step model by stack."""

import json

import numpy as np
import pandas as pd
import pytest

from clusterbook import load, step_accuracy, step_runs, workbook
from clusterbook.questions import step
from clusterbook.validation.step_accuracy import error_quantiles

NEUTRAL = load("h100-cluster")
TRUTH = {"job.speed": "62%", "job.attention_efficiency": "50%", "job.step_overhead": "0.2 s"}
COLUMNS = ["model.name", "job.gpus", "job.sequence", "job.batch", "job.tensor", "job.pipeline"]
JOBS = [
    ("llama3-8b", 8, 2048, 32, 2, 1),
    ("llama3-8b", 64, 8192, 512, 2, 1),
    ("llama3-8b", 32, 32768, 32, 8, 1),
    ("llama3-70b", 64, 4096, 128, 8, 4),
    ("llama3-70b", 512, 8192, 512, 8, 4),
    ("gpt3-175b", 256, 2048, 512, 8, 8),
    ("llama3-8b", 16, 4096, 16, 4, 2),
    ("llama3-405b", 1024, 8192, 256, 8, 16),
]
FIXED = {"job.context": 1, "job.microbatch": 1, "job.interleave": 1, "job.recompute": "none"}
OTHER = dict(zip(COLUMNS, ("llama3-70b", 256, 16384, 256, 8, 8), strict=True)) | FIXED


@pytest.fixture(scope="module")
def synthetic():
    """Synthetic runs of a stack whose constants are known."""
    rows = [dict(zip(COLUMNS, job, strict=True)) | FIXED for job in JOBS]
    steps = [step.answer(NEUTRAL.with_values(row | TRUTH))["step"] for row in rows]
    return pd.DataFrame(rows).assign(measured_step=steps)


@pytest.fixture
def fit(cli, tmp_path):
    def run(table, *options):
        table.to_csv(tmp_path / "runs.csv", index=False)
        return cli("fit", "steps", tmp_path / "runs.csv", "--out", tmp_path / "stack.yaml", "--json", *options)

    return run


def answer(folder, values):
    return step.answer(load(folder / "stack.yaml", values))


def test_a_known_stack_is_recovered_and_the_interval_narrows(fit, synthetic, tmp_path):
    found = json.loads(fit(synthetic).stdout)
    assert max(abs(run["error_left_out"]) for run in found["runs"]) < 0.08
    assert "job.routing_efficiency" in found["unfixed"]
    assert "job.speed" not in found["unfixed"]
    assert load(tmp_path / "stack.yaml").entry("job.speed").origin == "fitted"

    near, far = answer(tmp_path, OTHER), answer(tmp_path, OTHER | {"model.name": "deepseek-v3", "job.gpus": 8192})
    assert near["step"] == pytest.approx(step.answer(NEUTRAL.with_values(OTHER | TRUTH))["step"], rel=0.02)
    assert near["step_high"] / near["step_low"] < 1.3 < far["step_high"] / far["step_low"]
    assert (near["unchecked"], far["unchecked"]) == ("nothing", "job size, model size, experts")


def test_one_run_helps(fit, synthetic, tmp_path):
    assert fit(synthetic.iloc[[3]]).exit_code == 0
    truth, before = (step.answer(NEUTRAL.with_values(OTHER | each))["step"] for each in (TRUTH, {}))
    assert abs(answer(tmp_path, OTHER)["step"] - truth) < 0.4 * abs(before - truth)


def test_fitting_again_changes_nothing(fit, synthetic, tmp_path):
    fit(synthetic)
    first = (tmp_path / "stack.yaml").read_text()
    fit(synthetic)
    assert (tmp_path / "stack.yaml").read_text() == first


def test_a_run_and_its_repeat_do_not_reach_the_fit_that_leaves_them_out(fit, synthetic):
    def predicted(factor):
        twice = synthetic.iloc[[0, 0]].assign(measured_step=synthetic.measured_step[0] * factor)
        run = json.loads(fit(pd.concat([twice, synthetic.iloc[1:]])).stdout)["runs"][0]
        return run["measured_step"] * (1 + run["error_left_out"])

    assert predicted(1.4) == pytest.approx(predicted(1), rel=1e-6)


@pytest.mark.parametrize("form", ["unit", "rate", "rate with unit", "rate of a GPU"])
def test_steps_and_rates_in_any_form_are_the_same_runs(fit, synthetic, form):
    runs = synthetic.iloc[:2]
    rate = runs["job.batch"] * runs["job.sequence"] / runs.measured_step
    column = {
        "unit": {"measured_step": [f"{1000 * each} ms" for each in runs.measured_step]},
        "rate": {"tokens_per_second": rate},
        "rate with unit": {"measured_step": [f"{each} tokens/s" for each in rate]},
        "rate of a GPU": {"measured_tokens_per_second_per_gpu": rate / runs["job.gpus"]},
    }[form]
    found = json.loads(fit(runs.drop(columns="measured_step").assign(**column)).stdout)
    assert [run["measured_step"] for run in found["runs"]] == pytest.approx(list(runs.measured_step))


def test_rows_take_the_scenario_in_out_as_their_base(fit, synthetic, tmp_path):
    (tmp_path / "stack.yaml").write_text("extends: h100-cluster\nvalues:\n  hardware.flops_bf16: 500 TFLOP/s  # mine\n")
    found = json.loads(fit(synthetic).stdout)
    assert found["job.speed"] > 1
    assert "# mine" in (tmp_path / "stack.yaml").read_text()


def test_a_new_file_extends_the_scenario_that_the_rows_name(fit, synthetic, tmp_path):
    fit(synthetic.iloc[:2].assign(scenario="nemo-h100"))
    assert (tmp_path / "stack.yaml").read_text().startswith("extends: nemo-h100")


def test_milliseconds_taken_for_seconds_are_doubted_and_not_stored(fit, synthetic, tmp_path):
    runs = synthetic.iloc[:3].assign(measured_step=1000 * synthetic.measured_step)
    assert "Check the unit" in fit(runs).stderr
    assert not (tmp_path / "stack.yaml").exists()
    assert json.loads(fit(runs, "--time-unit", "ms").stdout)["warnings"] == []


def test_a_refused_run_is_named_and_counted(fit, synthetic):
    found = json.loads(fit(synthetic.iloc[:3].assign(**{"job.tensor": [2, 7, 8]})).stdout)
    assert (found["refused"], len(found["runs"])) == (1, 2)
    assert "case-2" in found["warnings"][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda runs: runs.rename(columns={"measured_step": "seconds"}), "No column is called measured_step"),
        (lambda runs: runs.assign(measured_step=[1, 0]), "run case-2: measured_step: must be more than zero"),
        (lambda runs: runs.assign(measured_step=[1, "3 GB"]), "run case-2: measured_step"),
        (lambda runs: runs.assign(measured_step=np.nan), "No run can be fitted"),
        (lambda runs: runs.assign(measured_step="9 tokens/s").drop(columns="job.batch"), "Add a column job.batch"),
        (lambda runs: runs.assign(**{"job.gpus": "many"}), "line 2: job.gpus"),
    ],
)
def test_bad_tables_are_refused(fit, synthetic, tmp_path, change, message):
    run = fit(change(synthetic.iloc[:2]))
    assert run.exit_code == 2
    assert message in run.stderr
    assert not (tmp_path / "stack.yaml").exists()


@pytest.mark.parametrize("name", ["bridge", "simumax-b200", "foundry-a100", "torchtitan-h100"])
def test_the_shipped_runs_are_the_published_ones(traces, name):
    ours = pd.read_csv(workbook.measured(f"training-runs-{name.split('-')[0]}.csv")).drop(columns=["stack", "source"])
    assert ours.equals(pd.read_csv(traces / f"steps/{name}.csv")[ours.columns])


@pytest.mark.xdist_group("stacks")
@pytest.mark.slow
class TestPublishedRuns:
    def test_the_interval_holds_on_stacks_that_did_not_set_it(self):
        assert step_runs().inside.mean() >= 0.8
        assert step_runs().inside_fitted.mean() >= 0.85

    def test_the_default_error_is_that_of_the_stacks(self):
        low, high = error_quantiles(step_runs())
        shipped = step.answer(NEUTRAL)
        assert 0.95 * low <= shipped["step_low"] / shipped["step"] <= low
        assert high <= shipped["step_high"] / shipped["step"] <= 1.05 * high

    def test_eight_runs_teach_a_dense_stack(self):
        """The target of 7% is missed on torchtitan, at 15%. This keeps the miss from growing."""
        errors = step_accuracy().xs(False, level="experts").error_fitted.dropna()
        assert len(errors) == 6
        assert errors.drop("torchtitan").max() <= 0.07
        assert errors["torchtitan"] <= 0.16

    def test_one_expert_model_teaches_another(self):
        """The target of 8% is missed on Megatron-Bridge, at 11%. This keeps the miss from growing."""
        errors = step_accuracy().xs(True, level="experts").error_fitted
        assert errors["Megatron-LM without overlap"] <= 0.08
        assert errors["Megatron-Bridge"] <= 0.12

    def test_megatrons_measured_memory(self):
        assert step_accuracy().memory_error["Megatron-LM without overlap"].max() <= 0.02
