"""One training step of the scenario's job: its layout, its time and its memory."""

from dataclasses import replace

import numpy as np

from clusterbook.cluster.checked import NOTHING, checked_only_on, trust
from clusterbook.cluster.job import cluster, memory_limit, peak_flops, training_job
from clusterbook.cluster.layout import CHOICES, chosen_layout, launch_results, layout_problem
from clusterbook.cluster.links import doubt_carrier
from clusterbook.cluster.logged import is_logged_job, logged_job
from clusterbook.cluster.replicas import peers, synchronising
from clusterbook.cluster.results import Answer
from clusterbook.models.quantities import Count, Fraction, Number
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
    result = _predicted(s) if s.is_auto("job.logged_speed") else _as_logged(s)
    doubt_carrier(s, (result["buildings"] > 1) | (peers(s) > 0))
    doubt_idle(s, result["gpus_idle"], NOTABLY_IDLE)
    return result


def _predicted(s: Scenario) -> Answer:
    problem = layout_problem(s)
    return describe(s, problem.job, chosen_layout(s, problem))


def _as_logged(s: Scenario) -> Answer:
    """The step with all its parts stretched alike by the logged job's ratio of predicted to logged speed.

    On the logged job that gives the logged speed, whose range takes the place of the error. On any other, the ratio is
    an assumption, and the error grows with the distance from that one checked job.
    """
    speed, here, then = s["job.logged_speed"], is_logged_job(s), logged_job(s)
    unlogged = s.where_auto("job.logged_speed")
    if np.any(unlogged):  # a sweep that also asks what we would predict
        filled = replace(s.entry("job.logged_speed"), value=np.nan_to_num(speed, nan=np.nanmax(speed)))
        mine = _as_logged(replace(s, entries=s.entries | {"job.logged_speed": filled}))
        return {name: np.where(unlogged, value, mine[name]) for name, value in _predicted(s).items()}

    predicted = _predicted(s.with_si(checked_only_on(then)))
    central = _predicted(then.with_si({"job.step_quantile": 0.5}))
    ratio = speed * then["job.gpus"] / central["tokens_per_second"]
    s.doubt(
        (ratio < 1 / UNLIKE) | (ratio > UNLIKE),
        "job.logged_speed is {ratio} times what the step model gives. Times follow the log, but for the MFU, the "
        "traffic and any other job, describe your own model and platform, and fit again.",
        ratio=(ratio, "number"),
    )
    s.doubt(
        ~here,
        "job.logged_speed is that of {model} on {gpus} {platform} GPUs. This job differs, and is assumed to run at the "
        "same {ratio} of the speed that we predict.",
        model=(then["model.name"], "text"),
        gpus=(then["job.gpus"], "count"),
        platform=(then["hardware.platform"], "text"),
        ratio=(ratio, "fraction"),
    )

    faster = np.where(here, speed * s["job.gpus"] / predicted["tokens_per_second"], ratio)
    result = _sped_up(predicted, faster)
    ends = {end: np.where(here, result["step"], result[end]) for end in ("step_low", "step_high")}
    return result | ends | {"unchecked": np.where(here, NOTHING, predicted["unchecked"])}


def _sped_up(predicted: Answer, faster: Number) -> Answer:
    lengths = ("step", "step_low", "step_high", "computation", "communication", *(f"time_{name}" for name in PARTS))
    times = {name: predicted[name] / faster for name in lengths}
    return predicted | times | {name: predicted[name] * faster for name in ("tokens_per_second", "mfu")}


@derived
def on_layout(s: Scenario, layout: Layout) -> Answer:
    """The job's step on some other layout than its own. A logged speed keeps its ratio to the prediction."""
    predicted = describe(s, training_job(s), layout)
    if s.is_auto("job.logged_speed"):
        return predicted
    return _sped_up(predicted, _predicted(s)["step"] / _as_logged(s)["step"])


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
        "step_low": central * error_factor(below, above, 0.05),
        "step_high": central * error_factor(below, above, 0.95),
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
