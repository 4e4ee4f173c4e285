"""The job on which a speed was logged, and the platform on which a draw was metered. Each holds only there."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np

from clusterbook.cluster.jobs import largest_job
from clusterbook.models.quantities import Number, Watts
from clusterbook.scenario import Scenario
from clusterbook.scenario.layers import named_files
from clusterbook.scenario.recording import derived, once
from clusterbook.scenario.schema import schema

SPEED = "job.logged_speed"
# What makes a job another job. Every other key is of its software, its faults or its site, and the log holds those.
OF_THE_JOB = (
    *("hardware", "model", "fabric", "site.building_gpus", "site.jobs", "spares.slice", "job.gpus", "job.mix"),
    *("job.sequence", "job.batch", "job.tokens_per_gpu", "job.microbatch", "job.precision", "job.gradient_bytes"),
    *("job.tensor", "job.context", "job.pipeline", "job.expert", "job.interleave", "job.recompute", "job.sharding"),
    *("job.crossing", "job.schedule", "job.fused_attention", "job.sequence_parallel"),
    *("job.sync_steps", "job.sync_replicas", "job.sync_peers", "job.sync_bits", "job.sync_overlap"),
)


def logged_on(s: Scenario, gpus: float) -> tuple[str, ...]:
    """The value of `job.logged_on` for a log of this scenario. What was only assumed may yet be corrected."""
    known = {"job.gpus": f"{gpus:.0f}"}
    if s.entry("model.name").origin != "assumed" and s["model.name"] in named_files("catalog/models"):
        known["model.name"] = s["model.name"]
    if s.entry("job.precision").origin != "assumed":
        known["job.precision"] = s["job.precision"]
    return tuple(f"{key} = {value}" for key, value in known.items())


@derived
def measured_on(s: Scenario, key: str) -> Scenario:
    """The scenario that stated a measurement, on the platform that it names if its file has been edited since."""
    then = s.as_stated(key)
    platform = then.entry(key).platform
    if platform != then["hardware.platform"] and platform in named_files("catalog/platforms"):
        return then.with_values({"hardware.platform": platform, "spares.slice": "auto"})
    return then


@once
def logged_job(s: Scenario) -> Scenario:
    """This scenario with the logged job in place of its own, and no speed."""
    then = measured_on(s, SPEED)
    if s.entry(SPEED).platform:  # a speed that is typed over a fitted one is of the job as it stands
        then = then.with_values(_edited_since(then), "job.logged_on")
    of_the_job = {key: entry for key, entry in then.entries.items() if _is_of_the_job(key)}
    return largest_job(replace(s, entries=s.entries | of_the_job).with_si({SPEED: np.nan}).quietly())


def _edited_since(s: Scenario) -> dict[str, str]:
    """The items of `job.logged_on` that the scenario no longer has."""
    edited = {}
    for item in s["job.logged_on"]:
        key, _, value = (part.strip() for part in item.partition("="))
        s.require(key in schema() and value, "job.logged_on", f"write {item[:60]!r} like 'job.gpus = 4096'.")
        if not np.all(_equal(s.with_values({key: value}, "job.logged_on")[key], s[key])):
            edited[key] = value
    return edited


@derived
def is_logged_job(s: Scenario) -> Number:
    """Whether this one job has a logged speed, and is the job that was logged."""
    if s.is_auto(SPEED):
        return np.False_
    then = logged_job(s).entries
    changed = [key for key in s if _is_of_the_job(key) and s.entries[key] is not then[key]]
    same = [_equal(s.entries[key].value, then[key].value) for key in changed]
    return reduce(np.logical_and, same, ~s.where_auto(SPEED))


def _is_of_the_job(key: str) -> bool:
    return key in OF_THE_JOB or key.partition(".")[0] in OF_THE_JOB


def _equal(one: Number, other: Number) -> Number:
    if isinstance(one, str | tuple):
        return one == other
    return (one == other) | (np.isnan(one) & np.isnan(other))


@derived
def metered_draw(s: Scenario, key: str, automatic: Callable[[], Watts]) -> Watts:
    """A GPU's stated draw. On another platform than it was stated for, it keeps its share of the GPU's rating."""
    if s.is_auto(key):
        return automatic()
    then = measured_on(s, key)
    is_moved = then["hardware.platform"] != s["hardware.platform"]
    scale = s["hardware.gpu_power"] / then["hardware.gpu_power"] if is_moved else 1
    return scale * s.unless_auto(key, lambda: automatic() / scale)
