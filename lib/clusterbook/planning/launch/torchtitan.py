"""torchtitan. Its flags are the fields of `config/job_config.py`."""

import math

import numpy as np

from clusterbook.layouts import rules
from clusterbook.models.quantities import Number
from clusterbook.models.training.layout import RECOMPUTE, SHARDING, Layout, Workload
from clusterbook.planning.launch.trainer import Arguments, Run, Trainer

CONVERTERS = {"fp8": "float8", "mxfp8": "mx"}


def launches(job: Workload, layout: Layout) -> Number:
    """It shards fully or not at all, never splits a key-value head, and needs a microbatch for each stage.

    More than two chunks a stage can only be asked for by the layers in each, which must give their number back.
    """
    units, chunks = job.model.layers + 2, layout.pipeline * layout.interleave
    gives_back = np.ceil(units / np.ceil(units / chunks)) == chunks
    splits = rules.divides_evenly(job, layout) | (layout.interleave <= 2) | gives_back
    is_plain = (layout.sharding == SHARDING.index("none")) & (layout.gpus == layout.data) & (layout.expert == 1)
    shards = (layout.sharding == SHARDING.index("full")) | is_plain
    fills = layout.microbatches >= layout.pipeline
    whole_heads = job.model.kv_heads % layout.tensor == 0
    return rules.launches(job, layout) & splits & shards & fills & whole_heads & _is_implemented(job, layout)


def _is_implemented(job: Workload, layout: Layout) -> Number:
    """Its expert models lack context parallelism, FP8 experts a pipeline, and compiled MXFP8 tensor parallelism."""
    is_dense = job.model.experts == 0
    context = is_dense | (layout.context == 1)
    pipeline = is_dense | (layout.pipeline == 1) | (job.precision != "fp8")
    return context & pipeline & ((layout.tensor == 1) | (job.precision != "mxfp8"))


def arguments(run: Run) -> Arguments:
    job, layout = run.job, run.layout
    replicated = run.shard_groups if SHARDING[layout.sharding] == "full" else layout.data
    found: Arguments = {
        "--parallelism.data_parallel_replicate_degree": replicated,
        "--parallelism.data_parallel_shard_degree": layout.data // replicated,
        "--parallelism.tensor_parallel_degree": layout.tensor,
        "--parallelism.context_parallel_degree": layout.context,
        "--parallelism.pipeline_parallel_degree": layout.pipeline,
    }
    if layout.pipeline > 1:
        found |= _pipeline(job, layout)
    if job.model.experts:
        found["--parallelism.expert_parallel_degree"] = layout.expert
        found["--parallelism.expert_tensor_parallel_degree"] = 1

    # A pipeline cuts the local batch into microbatches. With none, the local batch is one, and gradients accumulate.
    found["--training.local_batch_size"] = layout.batch // layout.data if layout.pipeline > 1 else layout.microbatch
    found |= {"--training.global_batch_size": layout.batch, "--training.seq_len": run.sequence}
    found["--training.mixed_precision_param"] = "bfloat16"
    if job.precision in CONVERTERS:
        linear, experts = (f"quantize.{each}.{CONVERTERS[job.precision]}" for each in ("linear", "grouped_mm"))
        found["--model.converters"] = f"{linear},{experts}" if job.model.experts else linear
        if job.model.experts:
            found[f"--{experts}.fqns"] = "experts"  # by default it converts none
    found |= {"--compile.enable": True, "--activation_checkpoint.mode": RECOMPUTE[layout.recompute]}
    if RECOMPUTE[layout.recompute] == "selective":
        found["--activation_checkpoint.selective_ac_option"] = "op"
    saving = {"--checkpoint.enable": True, "--checkpoint.interval": run.checkpoint_steps}
    return found | {"--training.steps": run.steps} | saving


def _pipeline(job: Workload, layout: Layout) -> Arguments:
    """Where the layers divide unevenly, the embedding and the head each count as one."""
    ends = 0 if rules.divides_evenly(job, layout) else 1
    found = {
        "--parallelism.pipeline_parallel_schedule": "Interleaved1F1B" if layout.interleave > 1 else "1F1B",
        "--parallelism.pipeline_parallel_microbatch_size": layout.microbatch,
        "--parallelism.pipeline_parallel_first_stage_less_layers": ends,
        "--parallelism.pipeline_parallel_last_stage_less_layers": ends,
    }
    if layout.interleave > 2:
        in_a_chunk = math.ceil((job.model.layers + 2 * ends) / (layout.pipeline * layout.interleave))
        found["--parallelism.pipeline_parallel_layers_per_stage"] = in_a_chunk
    return found


TORCHTITAN = Trainer(
    version="torchtitan 0.2.2",
    program="-m torchtitan.train",
    yours="Add your rendezvous, and --job.config_file with the model, the data and the optimiser.",
    stand_ins={
        "job.schedule": {"dualpipe": "overlapped"},
        "job.precision": {"fp16": "bf16", "fp4": "mxfp8"},
        "job.sequence_parallel": {False: True},
        "job.gradient_bytes": {2: "4 B"},
    },
    sharding=SHARDING.index("full"),
    launches=launches,
    arguments=arguments,
)
