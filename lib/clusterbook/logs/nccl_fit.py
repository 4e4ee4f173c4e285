"""Latency and bandwidth from nccl-tests: of each run, and of each tier of the collective model."""

import re
from typing import NamedTuple

import numpy as np
from scipy import optimize

from clusterbook.logs.nccl import CollectiveRun
from clusterbook.logs.result import Estimate, Figure, Fit
from clusterbook.questions import collective
from clusterbook.scenario import Scenario, fmt, schema

SMALL = 65_536  # bytes; up to here the time of a collective is nearly all latency
MEDIUM = 2**20  # up to here it is mostly latency
LARGE = 2**26  # above this it is nearly all transfer
WORST_MISS = 0.35  # of the typical time, or of a run's time at its largest size


class Case(NamedTuple):
    """A run that the model can predict."""

    run: CollectiveRun
    tier: str
    scenario: Scenario
    times: np.ndarray


def fit_runs(runs: list[CollectiveRun], s: Scenario, gpus_per_node: int | None) -> Fit:
    """What each run measured, and the efficiency and hop latency of each tier that best give the logged times."""
    fit, cases = Fit({}, listed=True), []
    for run in runs:
        per_host = run.gpus // run.hosts if run.hosts else gpus_per_node or 0
        rack_scale = s["hardware.domain_gpus"] > s["hardware.tray_gpus"]
        in_domain = min(run.gpus, s["hardware.domain_gpus"] if rack_scale else per_host)
        tier = "unknown" if not in_domain else "network" if run.gpus > in_domain else "nvlink"
        fit.rows.append(_describe(run, tier))
        if tier == "unknown":
            fix = "Add --gpus-per-node, the ranks on each node," if run.gpus else "Give the log with that list"
            fit.warnings.append(f"{run.file} does not list its ranks. {fix} to tell its tier.")
        elif run.operation in schema()["collective.operation"].choices and run.gpus > 1:
            size, time = run.rows.query("size > 0")[["size", "time"]].to_numpy().T
            case = {
                "collective.operation": run.operation,
                "collective.size": size,
                "collective.gpus": run.gpus,
                "collective.gpus_per_domain": in_domain,
            }
            if len(size):
                cases.append(Case(run, tier, s.with_si(case), time))
    keys = _keys_shown(fit, cases)
    if keys and sum(len(case.times) for case in cases) > len(keys):
        _fit_keys(keys, cases, fit)
    gpu = re.match(r"[a-z]+\d{3}", s["hardware.platform"])  # a rack, or the user's own platform, may have any name
    for model in dict.fromkeys(run.gpu_model for run in runs if run.gpu_model):
        if gpu and not re.search(rf"\b{gpu[0]}", model.lower()):
            fit.doubt(
                f"The log is from {model}, but hardware.platform is {s['hardware.platform']}, whose line rates were "
                "used. Set the platform in the file that --out names, and fit again."
            )
    return fit


def _shows_bandwidth(run: CollectiveRun) -> bool:
    return bool(run.rows["size"].max() >= LARGE or run.rows["time"].max() > 5 * run.rows["time"].median())


def _describe(run: CollectiveRun, tier: str) -> dict[str, Figure]:
    size, time = run.rows["size"], run.rows["time"]
    latency = time[size.between(1, SMALL)].median()
    if np.isnan(latency) and size.nunique() > 3 and size.min() <= LARGE:  # follow the line down to no bytes
        latency = np.polyfit(size, time, 1, w=1 / time)[1]
    return {
        "file": Figure("file", run.file),
        "operation": Figure("operation", run.operation),
        "gpus": Figure("GPUs", run.gpus or np.nan),
        "tier": Figure("tier", tier),
        "latency": Figure("latency", latency if latency > 0 else np.nan, "s"),
        "peak_bus_bandwidth": Figure("peak bus bandwidth", run.rows["busbw"].max(), "B/s"),
    }


def _keys_shown(fit: Fit, cases: list[Case]) -> dict[str, str]:
    """The keys that these sizes can fix, each with its doubt if it has one.

    A latency needs small messages, and an efficiency large ones.
    """
    tiers = {
        "nvlink": ("collective.nvlink_efficiency", "collective.nvlink_latency"),
        "network": ("collective.network_efficiency", "collective.network_latency"),
    }
    keys = {}
    for tier, (efficiency, latency) in tiers.items():
        runs = [case.run for case in cases if case.tier == tier]
        if not runs:
            continue
        sizes = np.concatenate([run.rows["size"] for run in runs])
        if any(map(_shows_bandwidth, runs)):
            keys[efficiency] = ""
        else:
            largest = fmt(sizes.max(), "B")
            fit.warnings.append(f"{efficiency} is not fitted: messages up to {largest} show no bandwidth. Use -e 8G.")
        smallest = sizes[sizes > 0].min()
        reason = f"messages from {fmt(smallest, 'B')} up hardly show a latency. Run with -b 8."
        if smallest > LARGE:
            fit.warnings.append(f"{latency} is not fitted: {reason}")
        else:
            keys[latency] = f"{latency} is extrapolated: {reason}" if smallest > MEDIUM else ""
    return keys


def _fit_keys(keys: dict[str, str], cases: list[Case], fit: Fit) -> None:
    """Robust least squares on the logarithms of the times, so that one slow run does not set a whole tier."""

    def misses_by_run(logs: np.ndarray) -> list[np.ndarray]:
        trial = dict(zip(keys, np.exp(logs), strict=True))
        return [np.log(collective.answer(case.scenario.with_si(trial))["time"] / case.times) for case in cases]

    def misses(logs: np.ndarray) -> np.ndarray:
        return np.concatenate(misses_by_run(logs))

    guess = np.log([1e-6 if schema()[key].unit == "s" else 0.1 for key in keys])  # start slow, so that every tier binds
    best = optimize.least_squares(misses, guess, bounds=(-25, 0), loss="soft_l1", f_scale=0.1)
    covariance = np.linalg.inv(best.jac.T @ best.jac + 1e-12 * np.eye(len(keys))) * 2 * best.cost
    margins = 2 * np.sqrt(np.diag(covariance) / (len(best.fun) - len(keys)))
    typical = np.expm1(np.median(abs(best.fun)))
    why = f"least squares on {len(best.fun):,} times, typically {typical:.0%} off"
    for key, log, margin in zip(keys, best.x, margins, strict=True):
        if margin < 1 and log < -1e-3:
            interval = np.exp(log - margin), np.exp(min(log + margin, 0))
            fit.values[key] = Estimate(np.exp(log), why, interval, keys[key])
            fit.add(key, schema()[key].label, np.exp(log), schema()[key].unit)
        elif log >= -1e-3:
            fit.warnings.append(f"{key} is not fitted: the runs reach or pass the platform's line rate.")
        else:
            fit.warnings.append(f"{key} is not fitted: the runs do not fix it within a factor of 2.7.")
    _judge(fit, cases, misses_by_run(best.x), typical)


def _judge(fit: Fit, cases: list[Case], misses: list[np.ndarray], typical: float) -> None:
    """Doubt the values if the curves miss most times. Name each run that they miss at its largest size."""
    at_largest = [miss[case.scenario["collective.size"].argmax()] for case, miss in zip(cases, misses, strict=True)]
    missed = [(case, miss) for case, miss in zip(cases, at_largest, strict=True) if abs(miss) > np.log1p(WORST_MISS)]
    for case, miss in missed[:3]:
        fit.warnings.append(
            f"{case.run.file}: at its largest size, {case.run.operation} on {case.run.gpus:,} GPUs takes "
            f"{np.exp(-miss):.2g} times as long as the fitted model says."
        )
    if typical > WORST_MISS:
        problem = f"The fitted curves are typically {typical:.0%} off the logged times"
    elif 2 * len(missed) >= len(cases):
        problem = (
            f"The fitted curves miss {len(missed)} of {len(cases)} runs by over {WORST_MISS:.0%} at the largest size"
        )
    else:
        return
    fit.doubt(f"{problem}. Check hardware.platform, and fit runs of one operation on a quiet, healthy network.")
