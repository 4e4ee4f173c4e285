"""Megatron-LM. Its flags are in `training/arguments.py`, or are made there from the fields of its configurations."""

from itertools import groupby

from clusterbook.layouts import rules
from clusterbook.layouts.options import AUTO
from clusterbook.models.quantities import Number
from clusterbook.models.training.layout import RECOMPUTE, SHARDING, Layout, Workload
from clusterbook.planning.launch.trainer import Arguments, Run, Trainer

PRECISIONS: dict[str, Arguments] = {
    "fp16": {"--fp16": True},
    "bf16": {"--bf16": True},
    "fp8": {"--bf16": True, "--fp8-format": "hybrid", "--fp8-recipe": "tensorwise"},
    "mxfp8": {"--bf16": True, "--fp8-format": "e4m3", "--fp8-recipe": "mxfp8"},
    "fp4": {"--bf16": True, "--fp4-format": "e2m1", "--fp4-recipe": "nvfp4"},
}
# Its defaults gather every token on every GPU, and run the experts one by one. The step model does neither.
EXPERTS = {"--expert-tensor-parallel-size": 1, "--moe-token-dispatcher-type": "alltoall", "--moe-grouped-gemm": True}
RECOMPUTATIONS: dict[str, Arguments] = {
    "none": {},
    "selective": {"--recompute-granularity": "selective"},
    "full": {"--recompute-granularity": "full", "--recompute-method": "uniform", "--recompute-num-layers": 1},
}
SHARDINGS: dict[str, Arguments] = {
    "none": {},
    "optimizer": {"--use-distributed-optimizer": True, "--overlap-param-gather": True},
    "full": {
        "--use-distributed-optimizer": True,
        "--use-megatron-fsdp": True,
        "--data-parallel-sharding-strategy": "optim_grads_params",
        "--ckpt-format": "fsdp_dtensor",
    },
}


def launches(job: Workload, layout: Layout) -> Number:
    """Its full sharding is documented only without a pipeline, and experts need sequence parallelism beside tensor."""
    shards = (layout.sharding != SHARDING.index("full")) | (layout.pipeline == 1)
    routes = (layout.tensor == 1) | (job.model.experts == 0) | job.sequence_parallel
    return rules.launches(job, layout) & shards & routes


def arguments(run: Run) -> Arguments:
    job, layout = run.job, run.layout
    found: Arguments = {
        "--tensor-model-parallel-size": layout.tensor,
        "--context-parallel-size": layout.context,
        "--pipeline-model-parallel-size": layout.pipeline,
    }
    if not rules.divides_evenly(job, layout):
        found["--pipeline-model-parallel-layout"] = pipeline_layout(int(job.model.layers), layout)
    elif layout.interleave > 1:
        found["--num-virtual-stages-per-pipeline-rank"] = layout.interleave
    if job.model.experts:
        found |= {"--expert-model-parallel-size": layout.expert} | EXPERTS
    if layout.tensor > 1 and job.sequence_parallel:
        found |= {"--sequence-parallel": True, "--tp-comm-overlap": True}
    found |= {
        "--micro-batch-size": layout.microbatch,
        "--global-batch-size": layout.batch,
        "--seq-length": run.sequence,
    }
    found |= PRECISIONS[job.precision]
    if job.gradient_bytes < 4 and job.precision != "fp16":
        found["--grad-reduce-in-bf16"] = True
    found |= RECOMPUTATIONS[RECOMPUTE[layout.recompute]] | SHARDINGS[SHARDING[layout.sharding]]
    if run.shard_groups > 1:
        found["--num-distributed-optimizer-instances"] = run.shard_groups
    return found | {"--overlap-grad-reduce": True, "--train-iters": run.steps, "--save-interval": run.checkpoint_steps}


def pipeline_layout(layers: int, layout: Layout) -> str:
    """The chunks in order, between bars: E is the embedding, t a layer and L the loss.

    Neighbouring chunks lie on different stages, so the spare layers go to a run of them. The run leaves out the first
    chunk, unless that would burden the last stage, which has the loss.
    """
    chunks = layout.pipeline * layout.interleave
    each, spare = divmod(layers, chunks)
    first = 0 if spare % layout.pipeline == layout.pipeline - 1 else 1
    sizes = [each + (first <= chunk < first + spare) for chunk in range(chunks)]
    written = [f"t*{size}" if size > 1 else "t" * size for size in sizes]

    middle = ""
    for chunk, alike in groupby(written[1:-1]):
        count = len(list(alike))
        middle += f"({chunk}|)*{count}" if count > 1 else f"{chunk}|"
    return f"E{written[0]}|{middle}{written[-1]}L"


MEGATRON = Trainer(
    version="Megatron-LM d98e8a64 (Megatron-Core 0.20)",
    program="pretrain_gpt.py",
    yours=(
        "Add your rendezvous, the model's shape, the data, the optimiser and --save. Before Blackwell, tensor or "
        "context parallelism needs CUDA_DEVICE_MAX_CONNECTIONS=1, unless sharding is full."
    ),
    stand_ins={"job.schedule": {"dualpipe": "overlapped"}},
    sharding=AUTO,
    launches=launches,
    arguments=arguments,
)
