"""Fitting the default efficiencies, each platform's among them, to NVIDIA's runs. `stacks` fits a user's software."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clusterbook.cluster.job import cluster, training_job
from clusterbook.cluster.layout import chosen_layout, layout_problem
from clusterbook.models.training.step import whole_step
from clusterbook.scenario import Scenario

BY_PLATFORM = "hardware.matmul_efficiency"
# Where each constant starts, and where it stays if the runs in a fit say nothing about it.
SHARED = {
    "job.memory_efficiency": 0.75,
    "job.attention_efficiency": 0.75,
    "job.block_scale_efficiency": 1.0,
    "job.layer_overlap": 0.75,
    "job.jitter": 0.01,
}
PULL, NUDGE = 0.1, 1e-6  # a factor of e from its start costs a constant as much as an error of 10% in one run


def fit_steps(runs: Sequence[Scenario], measured: np.ndarray, seen: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """The constants, and every run's predicted step, for each row of `seen`, which marks the runs in one fit.

    Gauss-Newton on the logarithms, with all fits and all derivatives in one broadcast call for each run.
    """
    starts = {run["hardware.platform"]: 0.75 for run in runs} | SHARED
    start, identity = np.log(list(starts.values())), np.eye(len(starts))
    nudges = NUDGE * np.vstack([np.zeros(len(starts)), identity])
    logs = np.tile(start, (len(seen), 1))
    layouts = [chosen_layout(run, layout_problem(run)) for run in runs]

    def errors(logs: np.ndarray) -> np.ndarray:
        constants = dict(zip(starts, np.exp(logs).T, strict=True))
        steps = []
        for run, layout in zip(runs, layouts, strict=True):
            # Software that lacks a feature, and so has 0 for its constant, keeps that.
            values = {key: constants[key] for key in SHARED if run[key]}
            trial = run.with_si(values | {BY_PLATFORM: constants[run["hardware.platform"]]})
            steps.append(whole_step(training_job(trial), layout, cluster(trial)))
        return np.log(np.transpose(steps) / measured)

    for _ in range(5):
        error = errors(logs[:, None] + nudges) * seen[:, None]
        slopes = (error[:, 1:] - error[:, :1]) / NUDGE
        gradient = slopes @ error[:, 0, :, None] + PULL**2 * (logs - start)[..., None]
        curvature = slopes @ slopes.mT + PULL**2 * identity
        stride = -np.linalg.solve(curvature, gradient)[..., 0]
        logs = np.minimum(logs + stride, 0)  # no efficiency passes 100%
    return pd.DataFrame(np.exp(logs), columns=list(starts)), measured * np.exp(errors(logs))
