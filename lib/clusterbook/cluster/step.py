"""One training step of the scenario's job: its layout, its time and its memory."""

import numpy as np

from clusterbook.cluster.checked import NOTHING, trust
from clusterbook.cluster.job import cluster, memory_limit, peak_flops
from clusterbook.cluster.layout import CHOICES, chosen_layout, launch_results, layout_problem
from clusterbook.cluster.links import doubt_carrier
from clusterbook.cluster.replicas import peers, synchronising
from clusterbook.cluster.results import Answer
from clusterbook.models.quantities import Count, Fraction
from clusterbook.models.training.error import error_factor
from clusterbook.models.training.layout import Layout, Workload
from clusterbook.models.training.memory import peak_memory
from clusterbook.models.training.step import step_times
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once

KERNELS = {
    "matmul": "matrix products",
    "attention": "attention",
    "memory": "kernels bound by memory bandwidth",
    "optimizer": "the optimiser",
}
TRANSFERS = {axis: f"exposed {axis}-parallel traffic" for axis in ("tensor", "context", "expert", "pipeline", "data")}
WAITS = {
    "bubble": "pipeline stages left idle",
    "stragglers": "waiting for the slowest GPU",
    "host": "waiting for the host",
}
PARTS = KERNELS | TRANSFERS | WAITS
UNLIKE = 2.5  # times the predicted step, beyond which a log is of another job
NOTABLY_IDLE = 0.02  # share of a job's GPUs from which every question that reads the step says so


@once
def training_step(s: Scenario) -> Answer:
    """The step of one job of `job.gpus`, under the names of the `step` question's results."""
    problem = layout_problem(s)
    result = describe(s, problem.job, chosen_layout(s, problem))
    doubt_carrier(s, (result["buildings"] > 1) | (peers(s) > 0))
    doubt_idle(s, result["gpus_idle"], NOTABLY_IDLE)
    return result if s.is_auto("job.logged_speed") else _as_logged(s, result)


def _as_logged(s: Scenario, predicted: Answer) -> Answer:
    """The step with all its parts stretched alike to `job.logged_speed`. Its range takes the place of the error."""
    rate = s.unless_auto("job.logged_speed", predicted["tokens_per_second"] / s["job.gpus"]) * s["job.gpus"]
    stretch = predicted["tokens_per_second"] / rate
    s.doubt(
        (stretch < 1 / UNLIKE) | (stretch > UNLIKE),
        "job.logged_speed is {ratio} times what the step model gives. Times follow the log, but for the MFU, the "
        "traffic and the checkpoint's size, describe your own model and platform.",
        ratio=(1 / stretch, "number"),
    )
    s.doubt(
        s.entry("job.logged_speed").origin == "assumed",
        "job.logged_speed was not measured on this platform, but still sets the step. Set it to auto.",
    )
    lengths = ("step", "computation", "communication", *(f"time_{name}" for name in PARTS))
    times = {name: stretch * predicted[name] for name in lengths}
    ends = {"step_low": times["step"], "step_high": times["step"], "unchecked": NOTHING}
    return predicted | times | ends | {"tokens_per_second": rate, "mfu": predicted["mfu"] / stretch}


@derived
def describe(s: Scenario, job: Workload, layout: Layout) -> Answer:
    """The results for one layout, or for arrays of them."""
    model, gpus = job.model, s["job.gpus"]
    machine = cluster(s).holding(layout.gpus)
    predicted = step_times(job, layout, machine)
    sync_time, sync_wait = synchronising(s, model, layout.gpus, sum(predicted.values()))
    predicted["data"] = predicted["data"] + sync_wait
    central = sum(predicted.values())
    below, above, unchecked = trust(s, job, layout, machine.buildings)
    drawn = error_factor(below, above, s["job.step_quantile"])
    times = {name: drawn * predicted[name] for name in PARTS}

    step = drawn * central
    rate = layout.batch * job.sequence / step
    memory, limit = peak_memory(job, layout), memory_limit(s)
    others = [name for name in PARTS if name != "matmul"]
    return {
        "step": step,
        "step_low": central / (1 + below),
        "step_high": central * (1 + above),
        "unchecked": unchecked,
        "mfu": rate * model.flops_per_token(job.sequence) / (gpus * peak_flops(s)),
        "tokens_per_second": rate,
        "memory": memory,
        "memory_limit": limit,
        "fits": memory <= limit,
        "limit": np.take(others, np.argmax(np.broadcast_arrays(*(times[name] for name in others)), axis=0)),
        "computation": sum(times[name] for name in KERNELS),
        "communication": sum(times[name] for name in TRANSFERS),
        **{f"time_{name}": time for name, time in times.items()},
        "sync_time": sync_time,
        "replicas": 1 + peers(s),
        "parameters": np.round(model.total_parameters),
        "active_parameters": np.round(model.parameters(model.active_experts, s["model.active_embeddings"])),
        **layout._asdict(),
        **{name: np.take(words, np.int64(getattr(layout, name))) for name, words in CHOICES.items()},
        **launch_results(s, job, layout),
        "buildings": machine.buildings,
        "gpus_used": layout.gpus,
        "gpus_idle": gpus - layout.gpus,
        "idle_share": 1 - layout.gpus / gpus,
    }


@derived
def doubt_idle(s: Scenario, idle: Count, worth_saying: Fraction = 0.0) -> None:
    """Say that GPUs are left idle, if they are more than this share of the job."""
    gpus = s["job.gpus"]
    s.doubt(
        idle > worth_saying * gpus,
        "The fastest layout leaves {idle} of the job's GPUs idle, which wastes {share} of what its GPUs cost. "
        "To use them, try another job.batch; or set job.gpus to {used}.",
        idle=(idle, "count"),
        share=(idle / gpus, "fraction"),
        used=(gpus - idle, "count"),
    )
