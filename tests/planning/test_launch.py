"""`launch` on random jobs. The printed command is read back as each trainer's source reads it."""

import json
import math
import re
import shlex

import numpy as np
import pytest
from typer.testing import CliRunner

from clusterbook import AnswerWarning, InputError, ask, load
from clusterbook.cli import app
from clusterbook.models.training.layout import Layout
from clusterbook.planning.launch import launch
from clusterbook.planning.launch.megatron import pipeline_layout

FEWEST_GPUS = {"llama3-8b": 8, "llama3-70b": 64, "gpt3-175b": 256, "llama3-405b": 512, "deepseek-v3": 512}
H100 = load("h100-cluster").quietly()


def random_job(seed):
    rng = np.random.default_rng(seed)
    model = list(FEWEST_GPUS)[seed % 5]
    values = {
        "model.name": model,
        "job.gpus": round(FEWEST_GPUS[model] * 2 ** rng.uniform(0, 6)),
        "job.batch": str(rng.choice(["auto", "768", "1000", "1536"])),
        "job.sequence": int(rng.choice([2048, 5000, 8192])),
        "job.precision": str(rng.choice(["bf16", "fp8"])),
    }
    return load(str(rng.choice(["h100-cluster", "gb300-cluster"])), values).quietly()


def flags(text):
    """Each flag as a shell would hand it over."""
    words = shlex.split(text.replace("\\\n", ""), comments=True)
    found = {}
    for word, following in zip(words, [*words[1:], "--"], strict=True):
        if word.startswith("--"):
            found[word[2:].split(".")[-1]] = int(following) if following.isdigit() else following
    return found


def chunks_of(written):
    for repeated in (r"\((.+?)\)\*(\d+)", r"(t)\*(\d+)"):
        written = re.sub(repeated, lambda match: match[1] * int(match[2]), written)
    return written.split("|")


@pytest.mark.parametrize("seed", range(15))
def test_megatrons_degrees_multiply_to_the_gpus_and_its_batch_divides(seed):
    s = random_job(seed)
    found = launch(s, "megatron")
    given = flags(found.text)
    gpus, stages = given["nnodes"] * given["nproc-per-node"], given["pipeline-model-parallel-size"]
    tensor, context = given["tensor-model-parallel-size"], given["context-parallel-size"]
    assert 0.5 * s["job.gpus"] < gpus == tensor * context * stages * found.layout["data"] <= s["job.gpus"]
    assert gpus % (stages * given.get("expert-model-parallel-size", 1)) == 0
    assert given["seq-length"] % (2 * context) == given["seq-length"] // context % tensor == 0
    microbatches, left = divmod(given["global-batch-size"], found.layout["data"] * given["micro-batch-size"])
    assert left == 0
    if "pipeline-model-parallel-layout" in given:
        chunks = len(chunks_of(given["pipeline-model-parallel-layout"]))
    else:
        chunks = stages * given.get("num-virtual-stages-per-pipeline-rank", 1)
        assert s["model.layers"] % chunks == 0
    assert chunks == stages * found.layout["interleave"]
    assert chunks == stages or microbatches % stages == 0


@pytest.mark.parametrize("seed", range(15))
def test_torchtitans_degrees_multiply_to_the_gpus_and_its_batch_divides(seed):
    s = random_job(seed)
    found = launch(s, "torchtitan")
    given = flags(found.text)
    data = given["data_parallel_replicate_degree"] * given["data_parallel_shard_degree"]
    tensor, context, stages = (given[f"{axis}_parallel_degree"] for axis in ("tensor", "context", "pipeline"))
    assert data * tensor * context * stages == given["nnodes"] * given["nproc-per-node"] <= s["job.gpus"]
    assert given["data_parallel_shard_degree"] * context * tensor % given.get("expert_parallel_degree", 1) == 0
    assert given["global_batch_size"] % (data * given["local_batch_size"]) == 0
    assert given["seq_len"] % (2 * context * tensor) == s["model.kv_heads"] % tensor == 0
    if stages > 1:
        assert given["local_batch_size"] / given["pipeline_parallel_microbatch_size"] >= stages
    if "pipeline_parallel_layers_per_stage" in given:
        units = s["model.layers"] + 2 * given["pipeline_parallel_first_stage_less_layers"]
        assert math.ceil(units / given["pipeline_parallel_layers_per_stage"]) == stages * found.layout["interleave"]


@pytest.mark.parametrize("layers", [7, 61, 80, 126])
def test_a_written_layout_is_the_split_that_the_step_model_times(layers):
    for stages in range(2, layers + 1):
        for interleave in range(1, (layers + 2) // stages + 1):
            chunks = chunks_of(
                pipeline_layout(layers, Layout(*[1] * 11)._replace(pipeline=stages, interleave=interleave))
            )
            assert "".join(chunks) == "E" + "t" * layers + "L"
            assert len(chunks) == stages * interleave
            assert all(chunks)
            in_stages = ["".join(chunks[stage::stages]).count("t") for stage in range(stages)]
            assert (max(in_stages), in_stages[-1]) == (math.ceil(layers / stages), layers // stages)


def test_the_design_is_launched_as_it_is_with_its_checkpoints_in_steps():
    found, step = launch(H100), ask("step", H100)
    assert found.layout == {name: step[name].item() for name in found.layout}
    assert found.slowdown == 0
    assert found.arguments["--save-interval"] == round(ask("goodput", H100).interval.item() / step.step.item())
    assert found.arguments["--train-iters"] == math.ceil(15e12 / (step.batch.item() * 8192))


def test_a_layout_that_would_not_launch_is_replaced_and_the_cost_is_said():
    stated = {"gpus": 512, "batch": 48, "tensor": 8, "context": 1, "pipeline": 8, "interleave": 5, "microbatch": 1}
    s = H100.with_values({"job": stated})
    found = launch(s)
    assert (found.layout["pipeline"], found.layout["interleave"]) == (8, 1)
    plain = ask("step", s.with_values({"job.interleave": 1}))
    assert found.slowdown == pytest.approx(plain.step.item() / ask("step", s).step.item() - 1)
    assert "interleave 1 (not 5)" in " ".join(found.notes)
    assert "would not launch" in " ".join(found.warnings)


@pytest.mark.parametrize(
    ("model", "precision", "lacked"),
    [("deepseek-v3", "fp8", "pipeline"), ("deepseek-v3", "bf16", "context"), ("llama3-70b", "mxfp8", "tensor")],
)
def test_torchtitan_is_given_no_parallelism_that_its_source_refuses(model, precision, lacked):
    job = {"gpus": 1024, "precision": precision, "sharding": "full", lacked: 2}
    found = launch(load("gb300-cluster", {"model.name": model, "job": job}).quietly(), "torchtitan")
    assert flags(found.text)[f"{lacked}_parallel_degree"] == 1
    assert f"{lacked} 1 (not 2)" in " ".join(found.notes)


def test_experts_get_the_kernels_that_the_step_was_timed_with():
    s = H100.with_values({"model.name": "deepseek-v3", "job.gpus": 2048, "job.precision": "fp8"})
    assert flags(launch(s).text)["moe-token-dispatcher-type"] == "alltoall"
    assert launch(s, "torchtitan").arguments["--quantize.grouped_mm.float8.fqns"] == "experts"


def test_a_stated_value_that_no_argument_carries_is_named():
    with pytest.warns(AnswerWarning, match="launch does not read recovery.shortage"):
        launch(load(["h100-cluster", "elastic"]))


def test_a_job_that_cannot_fit_and_an_unknown_trainer_are_refused():
    with pytest.raises(InputError, match="Add GPUs"):
        launch(H100.with_values({"job.gpus": 8}))
    with pytest.raises(InputError, match="torchtitan"):
        launch(H100, "titan")


def test_the_command_prints_the_same_as_text_and_as_json():
    command = ["launch", "h100-cluster", "--for", "torchtitan", "--with", "fp8"]
    text, as_json = (CliRunner().invoke(app, command + more).stdout for more in ([], ["--json"]))
    assert json.loads(as_json)["command"] == text.strip()
    assert flags(text)["converters"] == "quantize.linear.float8"
