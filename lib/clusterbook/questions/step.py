"""Time, breakdown and memory of one training step."""

from clusterbook.cluster.checked import doubt_unchecked
from clusterbook.cluster.jobs import jobs, largest_job, stated_gpus
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.step import PARTS, doubt_idle, training_step
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "step": Result("s", "time of one step", evidence="measured"),
    "step_low": Result(
        "s",
        "low end of the step's 90% interval, from the model's error on runs that it had not seen",
        evidence="measured",
    ),
    "step_high": Result("s", "high end of that interval", evidence="measured"),
    "unchecked": Result("text", "ways in which the job lies outside the checked runs, which widen the interval"),
    "mfu": Result(
        "fraction",
        "model FLOPs over the dense peak of all the job's GPUs, in the job's precision",
        better="higher",
        evidence="measured",
    ),
    "tokens_per_second": Result(
        "number", "tokens that all the jobs together train on in a second", better="higher", evidence="measured"
    ),
    "memory": Result("B", "memory in use on the fullest GPU", evidence="measured"),
    "memory_limit": Result("B", "most that can be in use, after the runtime's reserve and the allocator's waste"),
    "fits": Result("flag", "whether the memory in use is within that limit", better="higher", evidence="measured"),
    "limit": Result("text", "largest part of the step apart from matrix products"),
    "computation": Result("s", "time in kernels of all kinds"),
    "communication": Result("s", "time in exposed traffic of all kinds"),
    **{f"time_{name}": Result("s", meaning) for name, meaning in PARTS.items()},
    "sync_time": Result(
        "s", "time to synchronise replicas that train apart, of which the exposed part is in time_data"
    ),
    "replicas": Result("count", "replicas that train apart, each with this layout and batch"),
    "parameters": Result("count", "parameters of the model"),
    "active_parameters": Result("count", "parameters that one token uses"),
    **{
        axis: Result("count", f"degree of {axis} parallelism")
        for axis in ("tensor", "context", "pipeline", "expert", "data")
    },
    "interleave": Result("count", "chunks of layers in each pipeline stage"),
    "microbatch": Result("count", "sequences in a microbatch"),
    "batch": Result("count", "sequences in a step"),
    "critical_batch": Result(
        "count", "sequences in a step at which a token teaches half of what it does in a small one"
    ),
    "batch_binds": Result("flag", "whether the critical batch keeps the automatic batch too small for the GPUs"),
    "launches": Result("flag", "whether Megatron-Core runs the layout on its defaults", better="higher"),
    "written_layout": Result("flag", "whether the layers divide unevenly, so that a pipeline layout must be written"),
    "recompute": Result("text", "what is recomputed in the backward pass"),
    "sharding": Result("text", "what is sharded among replicas"),
    "crossing": Result("text", "axis that crosses buildings"),
    "buildings": Result("count", "buildings that the job spans"),
    "gpus_used": Result("count", "GPUs in whole replicas; any others are idle"),
    "gpus_idle": Result("count", "GPUs of the job that the layout leaves idle"),
    "idle_share": Result("fraction", "their share of the job's GPUs, and so of what those cost"),
}


@derived
def answer(s: Scenario) -> Answer:
    return with_other_jobs(s, training_step(largest_job(s)))


def with_other_jobs(s: Scenario, largest: Answer) -> Answer:
    """The largest job's step. With several jobs, `tokens_per_second` and `mfu` are those of all together."""
    groups = jobs(s)
    steps = [largest, *(training_step(group.scenario) for group in groups[1:])]
    doubt_idle(groups[0].scenario, largest["gpus_idle"])
    doubt_unchecked(s, largest["unchecked"])

    gpus = stated_gpus(s)
    rate = sum(group.number * step["tokens_per_second"] for group, step in zip(groups, steps, strict=True))
    mfu = sum(group.number * group.gpus / gpus * step["mfu"] for group, step in zip(groups, steps, strict=True))
    return largest | {"tokens_per_second": rate, "mfu": mfu}
