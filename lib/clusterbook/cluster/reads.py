"""How fast one job reads, who reads, and how long one read takes. Everything here broadcasts."""

import numpy as np

from clusterbook.cluster.step import training_step
from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Fraction, Number, Seconds
from clusterbook.models.storage.latency import Tail, hedged_load, held_up, lognormal, under_load
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def read_rate(s: Scenario) -> BytesPerSecond:
    """Rate at which a job reads new data while it is not stalled."""
    return s.unless_auto("storage.consumption", lambda: _tokens_per_second(s) * s["job.bytes_per_token"])


@derived
def step_time(s: Scenario) -> Seconds:
    """Length of a step that waits for no data."""
    return s.unless_auto("storage.step_time", lambda: training_step(s)["step"])


def _tokens_per_second(s: Scenario) -> Number:
    return training_step(s)["tokens_per_second"]


@derived
def bytes_read(s: Scenario) -> Bytes:
    """What the whole run reads: its tokens, at job.bytes_per_token or at what a stated read rate implies."""
    if s.is_auto("storage.consumption"):
        return s["job.tokens"] * s["job.bytes_per_token"]
    return s["job.tokens"] * read_rate(s) / _tokens_per_second(s)


@derived
def at_pace(s: Scenario, pace: Number = 1.0) -> Scenario:
    """The scenario with its read rate and step time worked out, for a job that runs at this share of its speed."""
    pace = np.maximum(pace, 1e-6)  # a job that is capped to a halt still has a step of finite length
    return s.with_si({"storage.consumption": read_rate(s) * pace, "storage.step_time": step_time(s) / pace})


@derived
def hosts(s: Scenario) -> Count:
    return np.ceil(s["job.gpus"] / s["hardware.tray_gpus"])


@derived
def readers(s: Scenario) -> Count:
    return s.unless_auto("storage.readers", s["job.gpus"])


@derived
def objects_opened(s: Scenario) -> Count:
    """Reads of a step that can miss a cache. A reader that is still working through its last object makes none."""
    opened = read_rate(s) * step_time(s) / s["storage.object_size"]
    return s.unless_auto("storage.readers", np.minimum(s["job.gpus"], opened))


@derived
def window(s: Scenario) -> Seconds:
    return s.unless_auto("storage.prefetch_window", lambda: step_time(s))


@derived
def spread(s: Scenario) -> Number:
    """The p99 over the median. A sample from the range of one may cross the other, and then has no spread."""
    ratio = s["storage.latency_p99"] / s["storage.latency_median"]
    if s.entry("storage.latency_p99").place and s.entry("storage.latency_median").place:
        s.require(ratio >= 1, "storage.latency_p99", "is below storage.latency_median. Raise it, or lower the median.")
    return np.maximum(ratio, 1)


@derived
def single_read(s: Scenario) -> Tail:
    """One read from a storage node under load, hedges' load included, before any hedge of its own."""
    median = s["storage.latency_median"]
    load = hedged_load(_storage_read(s, median), s["storage.load"], s["storage.hedge_after"])
    return _storage_read(s, median, load)


@derived
def disk_read(s: Scenario) -> Tail:
    """One read that misses every cache."""
    return _storage_read(s, s["storage.disk_latency"])


def _storage_read(s: Scenario, median: Seconds, load: Fraction = 0) -> Tail:
    ordinary = lognormal(under_load(median, load), spread(s))
    return held_up(ordinary, s["storage.slow_share"], under_load(s["storage.slow_time"], load))
