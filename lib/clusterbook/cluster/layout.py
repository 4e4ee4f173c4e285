"""The layout of a scenario's job: what is stated is checked and kept, and the rest is the fastest that fits."""

import numpy as np

from clusterbook.cluster.batch import batch_results, job_batch
from clusterbook.cluster.job import cluster, memory_limit, training_job
from clusterbook.cluster.results import Answer
from clusterbook.layouts.options import AUTO, FREE, Problem, grid_is_stated, least_layout
from clusterbook.layouts.rules import can_interleave, divides_evenly, launches, refusals
from clusterbook.layouts.samples import layouts_for
from clusterbook.models.quantities import Count
from clusterbook.models.training.layout import CROSSING, RECOMPUTE, SHARDING, Layout, Workload
from clusterbook.models.training.memory import state_memory
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once
from clusterbook.scenario.units import fmt

CHOICES = {"recompute": RECOMPUTE, "sharding": SHARDING, "crossing": CROSSING}


@once
def layout_problem(s: Scenario) -> Problem:
    """All that the choice of a layout depends on. Only what was stated can be refused."""
    job = training_job(s)
    given = _stated(s)
    _check_model(s, job, given)
    _check_gpus(s, given)
    given = given._replace(batch=job_batch(s, given))
    return Problem(job, given, cluster(s), s["job.gpus"], memory_limit(s))


@derived
def free_problem(s: Scenario) -> Problem:
    """The same with every choice on auto, apart from the batch and a stated sharding."""
    job = training_job(s)
    given = FREE._replace(batch=job_batch(s, FREE), sharding=_position(s, "job.sharding", SHARDING))
    return Problem(job, given, cluster(s), s["job.gpus"], memory_limit(s))


@derived
def chosen_layout(s: Scenario, problem: Problem) -> Layout:
    """The layout with `auto` filled in. A stated one whose state alone overflows the GPU is refused."""
    layout = layouts_for(problem)
    state = np.where(grid_is_stated(problem.given), state_memory(problem.job, layout), 0)
    memory = s["hardware.memory"]
    if np.any(state > memory):
        sizes = f"{fmt(np.max(state), 'B')} of a GPU's {fmt(np.min(memory), 'B')}"
        problem_text = (
            f"weights and optimiser state alone take {sizes}. Raise it, job.tensor or job.gpus, or shard more."
        )
        s.require(False, "job.pipeline", problem_text)
    return layout


@derived
def launch_results(s: Scenario, job: Workload, layout: Layout) -> Answer:
    """What a trainer would make of a layout and its batch. One that it would refuse is doubted."""
    microbatches, stages = (layout.microbatches, "count"), (layout.pipeline, "count")
    for reason, holds in refusals(job, layout).items():
        s.doubt(holds, f"This layout would not launch: {reason}", microbatches=microbatches, stages=stages)
    uneven = np.logical_not(divides_evenly(job, layout))
    return {"launches": launches(job, layout), "written_layout": uneven} | batch_results(s, layout.batch)


def _position(s: Scenario, key: str, words: tuple[str, ...]) -> float:
    return AUTO if s.is_auto(key) else words.index(s[key])


def _stated(s: Scenario) -> Layout:
    return Layout(
        tensor=s.unless_auto("job.tensor", AUTO),
        context=s.unless_auto("job.context", AUTO),
        pipeline=s.unless_auto("job.pipeline", AUTO),
        expert=s.unless_auto("job.expert", AUTO),
        data=AUTO,
        interleave=s.unless_auto("job.interleave", AUTO),
        microbatch=s.unless_auto("job.microbatch", AUTO),
        batch=s.unless_auto("job.batch", AUTO),
        recompute=_position(s, "job.recompute", RECOMPUTE),
        sharding=_position(s, "job.sharding", SHARDING),
        crossing=_position(s, "job.crossing", CROSSING),
    )


def _check_model(s: Scenario, job: Workload, given: Layout) -> None:
    model, least = job.model, least_layout(given)
    _require_divides(s, "job.tensor", least.tensor, model.heads, "{part} GPUs cannot share {whole} attention heads")
    padded = (np.log2(least.context) % 1 == 0) & (least.context <= job.sequence)
    sharing = "{part} GPUs cannot share a sequence of {whole} tokens"
    _require_divides(s, "job.context", np.where(padded, 1, least.context), job.sequence, sharing)
    experts = np.maximum(model.experts, 1)
    _require_divides(s, "job.expert", least.expert, experts, "{part} GPUs cannot share a layer's experts ({whole})")
    s.require(least.pipeline <= model.layers, "job.pipeline", "there are more stages than model.layers. Lower it.")
    too_many = "stages times interleave is more than model.layers, even with the embedding and the head. Lower it."
    s.require(can_interleave(least.pipeline, least.interleave, model.layers), "job.interleave", too_many)


def _check_gpus(s: Scenario, given: Layout) -> None:
    gpus, least = s["job.gpus"], least_layout(given)
    replica = least.tensor * least.context * least.pipeline
    blamed = "job.context"
    if np.any(least.tensor > 1):
        blamed = "job.tensor"
    if np.any(least.pipeline > 1):
        blamed = "job.pipeline"
    uneven = "tensor x context x pipeline is {part}, which does not divide job.gpus ({whole})"
    _require_divides(s, blamed, replica, gpus, uneven)
    stage = gpus / least.pipeline
    _require_divides(s, "job.expert", least.expert, stage, "{part} does not divide the {whole} GPUs of a stage")

    share = np.where(grid_is_stated(given), gpus / replica, 1) * least.microbatch
    share = np.where(given.batch == AUTO, 1, share)
    _require_divides(s, "job.batch", share, least.batch, "{whole} is not a multiple of {part}, replicas x microbatch")


def _require_divides(s: Scenario, key: str, part: Count, whole: Count, problem: str) -> None:
    wrong = np.asarray(whole % part != 0)
    if np.count_nonzero(wrong):
        part, whole = (np.broadcast_to(number, wrong.shape)[wrong][0] for number in (part, whole))
        s.require(False, key, problem.format(part=f"{part:,.0f}", whole=f"{whole:,.0f}") + ". Change it, or use auto.")
