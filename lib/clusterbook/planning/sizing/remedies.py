"""For a deadline that is out of reach: what binds, and the smallest changes that would meet it."""

from typing import Any, NamedTuple

import numpy as np

from clusterbook.cluster.odds import odds_of
from clusterbook.cluster.run import training_run
from clusterbook.cluster.schedule import Schedule
from clusterbook.errors import InputError
from clusterbook.models.quantities import TINY, Seconds
from clusterbook.models.training.waterfall import time_to_train
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.planning.sizing.trials import batch_binds, job_of, rounded
from clusterbook.questions import cluster
from clusterbook.scenario import Scenario, fmt, schema

WHY = {  # a larger job is no faster
    "power ceiling": "the power that the site may draw is used up",
    "batch": "the batch leaves more GPUs too little work, and a larger one would teach less",
    "faults": "a larger job loses more to faults and checkpoints than it gains",
    "storage": "a larger job waits longer for its data",
    "network": "a larger job loses more to traffic and waiting than it gains",
    "size": "no larger job is considered",
}
LEVERS = {  # the keys that ease each, and whether they must rise (1) or fall (-1)
    "power ceiling": {"power.ceiling": 1, "site.feed": 1},
    "batch": {"job.batch": 1},
    "faults": {"failures.mtbi": 1, "spares.reserve": 1},
    "storage": {"storage.bandwidth": 1},
    "network": {"fabric.oversubscription": -1},
    "size": {},
}
RESHAPING = ("job.batch", "fabric.oversubscription")  # each value needs new layouts
SAFETY = 0.97  # of the time that the draws point to, so that few rounds of them are needed
DOUBLINGS = 2.0 ** np.arange(1, 7)
FACTORS = 2 ** np.array([0.125, 0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 20])


class Change(NamedTuple):
    """One value with which a job meets the deadline."""

    key: str
    value: str
    factor: float  # by which it rises or falls
    job: Scenario

    @property
    def values(self) -> dict[str, Any]:
        """To lay over those of the design."""
        tokens = written("job.tokens", self.job["job.tokens"])
        return {self.key: self.value} | {"job.gpus": int(self.job["job.gpus"]), "job.tokens": tokens}


def what_binds(sizer: Sizer, fastest: int) -> str:
    """The loss that grows most from the fastest job to one of twice its size."""
    jobs = job_of(sizer.scenario, sizer.at_least(fastest * np.array([1, 2])))
    is_held = not jobs.is_auto("job.batch") or np.any(batch_binds(jobs))
    if fastest == sizer.sizes[-1]:
        return "batch" if is_held else "size"
    kept = training_run(jobs).kept
    in_step = kept["network"] * kept["bubbles"] * kept["kernels"]
    shares = {
        "power ceiling": kept["power"],
        "faults": kept["downtime"],
        "storage": kept["data"],
        "batch" if is_held else "network": in_step / jobs["job.tokens"],
    }
    pairs = {name: np.broadcast_to(share, 2) for name, share in shares.items()}
    return min(pairs, key=lambda name: pairs[name][1] / (pairs[name][0] + TINY))


def changes(sizer: Sizer, fastest: int, binds: str, schedule: Schedule) -> list[Change]:
    """Each single change that meets the deadline, the smallest factor first. Fewer tokens are tried too."""
    s = sizer.scenario
    levers = {key: way for key, way in LEVERS[binds].items() if 0 < s[key] < np.inf}
    if np.isfinite(sizer.search.time_of(fastest)):
        levers["job.tokens"] = -1
    found = [_confirmed_change(sizer, fastest, key, way, schedule) for key, way in levers.items()]
    return sorted((change for change in found if change), key=lambda change: change.factor)


def _confirmed_change(sizer: Sizer, fastest: int, key: str, way: int, schedule: Schedule) -> Change | None:
    """At a confidence, aim the central estimate ever earlier, until the draws confirm the change."""
    aim, time = schedule.window, sizer.search.time_of(fastest)
    if sizer.confidence is not None and np.isfinite(time):
        aim = SAFETY * time / schedule.speedup_needed(sizer.odds(fastest), sizer.confidence)
    for _ in range(3):
        change = _least_change(sizer, fastest, key, way, aim) if aim > 0 else None
        if change is None or sizer.confidence is None:
            return change
        speedup = schedule.speedup_needed(odds_of(cluster.answer, change.job), sizer.confidence)
        if speedup <= 1:
            return change
        aim = SAFETY * float(_times(change.job)) / speedup
    return None


def _least_change(sizer: Sizer, fastest: int, key: str, way: int, deadline: Seconds) -> Change | None:
    """The first of some factors to meet the deadline, and then the first of those between it and the one before."""
    s = sizer.scenario
    if key in RESHAPING:
        return _first_to_meet(s, key, way, DOUBLINGS, _larger_jobs(sizer, fastest, deadline, 4), deadline)
    if key == "job.tokens":
        gpus = np.array([fastest])
    elif key in LEVERS["power ceiling"]:
        gpus = _unlimited_jobs(sizer, key, deadline)
    else:
        gpus = _larger_jobs(sizer, fastest, deadline, 16)
    coarse = _first_to_meet(s, key, way, FACTORS, gpus, deadline)
    if coarse is None:
        return None
    too_little = max(FACTORS[coarse.factor / 1.02 > FACTORS], default=1.0)
    return _first_to_meet(s, key, way, np.geomspace(too_little, coarse.factor, 32)[1:], gpus, deadline) or coarse


def _first_to_meet(
    s: Scenario, key: str, way: int, factors: np.ndarray, gpus: np.ndarray, deadline: Seconds
) -> Change | None:
    values = s[key] * factors**way
    if key not in RESHAPING:
        values = rounded(values, way)
    values = values[schema()[key].allows(values)]
    if not len(values):
        return None
    try:
        in_time = _times(job_of(s, gpus, {key: values[:, None]})) <= deadline
    except InputError:  # the stated layout rules the change out
        return None
    rows, columns = np.nonzero(np.broadcast_to(in_time, (len(values), len(gpus))))
    if not len(rows):
        return None
    value = values[rows[0]].item()
    return Change(key, written(key, value), (value / s[key]) ** way, job_of(s, gpus[columns[0]], {key: value}))


def _unlimited_jobs(sizer: Sizer, key: str, deadline: Seconds) -> np.ndarray:
    """The job that it would take with no such limit on power, and larger ones, which may need less under a cap."""
    needed = Sizer(sizer.scenario.with_values({key: "auto"})).within(deadline).gpus
    return sizer.at_least(needed * np.geomspace(1, 1.4, 8))


def _larger_jobs(sizer: Sizer, fastest: int, deadline: Seconds, count: int) -> np.ndarray:
    """Sizes from the fastest up to several times that which the deadline would take if jobs scaled perfectly."""
    shortfall = min(max(sizer.search.time_of(fastest) / (deadline + TINY), 1), 1e4)
    return sizer.at_least(fastest * np.geomspace(max(shortfall / 4, 1), shortfall * 3, count))


def _times(s: Scenario) -> np.ndarray:
    run = training_run(s)
    return np.where(run.fits, time_to_train(s["job.tokens"], run.rate), np.inf)


def written(key: str, value: float) -> str:
    """As a scenario takes it, with nothing lost to rounding."""
    if key == "job.tokens" and value >= 1e9:
        return f"{value / 1e12:g}T" if value >= 1e12 else f"{value / 1e9:g}B"
    if key == "failures.mtbi":
        return f"{rounded(value / 3600, 1):,.10g} GPU-hours"
    return fmt(value, schema()[key].unit, digits=6)
