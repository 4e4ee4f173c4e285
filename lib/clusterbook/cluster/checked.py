"""How a job differs from the runs that the step model was checked on, and how far its step may therefore be off."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from clusterbook.cluster.job import training_job
from clusterbook.models.quantities import Count, Fraction, Number
from clusterbook.models.training.error import MOST_BELOW, doublings_outside, widened_error
from clusterbook.models.training.layout import FULL, Layout, Workload
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

NOTHING = "nothing"
ONE_JOB_ERROR = 0.15  # of the step of a job next to a logged one; about what is expected of a fitted stack


class Trust(NamedTuple):
    below: Fraction  # the step's 90% interval runs from step / (1 + below)
    above: Fraction  # to step x (1 + above)
    unchecked: Number  # text: what no run covers


@derived
def sizes(s: Scenario, job: Workload) -> dict[str, Count]:
    """The job's sizes, each by the key that holds the span that was checked."""
    return {
        "job.checked_gpus": s["job.gpus"],
        "job.checked_parameters": job.model.total_parameters,
        "job.checked_sequence": job.sequence,
    }


@derived
def checked_only_on(s: Scenario) -> dict[str, Any]:
    """The values that make this one job all that the step was checked on."""
    spans = {key: (np.min(size), np.max(size)) for key, size in sizes(s, training_job(s)).items()}
    return spans | {"job.checked_platforms": (s["hardware.platform"],), "job.step_error": ONE_JOB_ERROR}


def features(job: Workload, layout: Layout, buildings: Count) -> dict[str, Number]:
    """Whether the job has each feature that `job.checked_features` can name. Each brings constants of its own in."""
    narrow = job.precision not in ("fp16", "bf16")
    return {
        "16 bits": not narrow,
        "narrow formats": narrow,
        "experts": job.model.experts > 0,
        "tensor parallelism": layout.tensor > 1,
        "context parallelism": layout.context > 1,
        "pipelines": layout.pipeline > 1,
        "full sharding": layout.sharding == FULL,
        "distance": buildings > 1,
    }


SIZE_NAMES = {
    "job.checked_gpus": "job size",
    "job.checked_parameters": "model size",
    "job.checked_sequence": "sequence",
}


@derived
def trust(s: Scenario, job: Workload, layout: Layout, buildings: Count) -> Trust:
    """`job.step_error`, widened for all that the `job.checked_` keys do not cover."""
    doublings = {}
    for key, size in sizes(s, job).items():
        span = s[key]
        doublings[SIZE_NAMES[key]] = doublings_outside(size, min(span), max(span)) if span else 0.0
    checked = s["job.checked_features"]
    new_features = {name: has for name, has in features(job, layout, buildings).items() if name not in checked}
    new_platform = s["hardware.platform"] not in s["job.checked_platforms"]

    distance = np.sqrt(sum(each**2 for each in doublings.values()))
    count = sum(np.int64(has) for has in new_features.values())
    below = widened_error(np.minimum(s["job.step_error"], MOST_BELOW), distance, count, new_platform)
    above = widened_error(s["job.step_error"], distance, count, new_platform)
    outside = {name: each > 0 for name, each in doublings.items()} | {"hardware": new_platform} | new_features
    return Trust(below, above, _named(outside))


def _named(flags: dict[str, Number]) -> Number:
    """The names of the flags that are set, as text, for each element."""
    raised = {name: flag for name, flag in flags.items() if np.any(flag)}
    combination = sum(np.int64(flag) << place for place, flag in enumerate(raised.values()))
    return _texts(tuple(raised))[combination]


@cache
def _texts(names: tuple[str, ...]) -> np.ndarray:
    """Every combination of the names, at the position whose binary digits pick them."""
    picks = ([name for place, name in enumerate(names) if bits >> place & 1] for bits in range(2 ** len(names)))
    return np.array([", ".join(picked) or NOTHING for picked in picks])


@derived
def doubt_unchecked(s: Scenario, unchecked: Number) -> None:
    """Say that an answer rests on a step outside the checked runs."""
    sentence = "This job differs from the runs that the step time was checked on ({what}), so its interval is wider."
    s.doubt(unchecked != NOTHING, sentence, of_model=True, what=(unchecked, "text"))
