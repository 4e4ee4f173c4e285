"""Learning a software stack: the constants of the step model that best explain some measured runs.

Each constant is held near its starting value by a normal prior, so that one run already helps and none is needed.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from clusterbook.cluster.checked import features, sizes
from clusterbook.cluster.job import cluster, training_job
from clusterbook.models.training.error import fitted_error
from clusterbook.models.training.layout import Layout
from clusterbook.models.training.step import whole_step
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.layers import defaults
from clusterbook.study.runs import MeasuredRun


class Constant(NamedTuple):
    """How far stacks differ in a constant: a standard deviation, of its logarithm unless it is a share of a whole."""

    spread: float
    most: float
    is_share: bool = False

    def scaled(self, value: np.ndarray) -> np.ndarray:
        """The value in standard deviations."""
        return (value if self.is_share else np.log(np.maximum(value, 1e-9))) / self.spread

    def value(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.spread if self.is_share else np.exp(scaled * self.spread)

    def distance(self, one: float, other: float) -> float:
        return float(abs(self.scaled(np.asarray(one)) - self.scaled(np.asarray(other))))


CONSTANTS = {
    "job.speed": Constant(0.25, most=2),
    "job.narrow_efficiency": Constant(0.12, most=1.5),
    "job.attention_efficiency": Constant(0.3, most=1),
    "job.memory_efficiency": Constant(0.3, most=1),
    "job.traffic_efficiency": Constant(0.5, most=1.5),
    "job.layer_overlap": Constant(0.3, most=1, is_share=True),
    "job.overlap": Constant(0.25, most=1, is_share=True),
    "job.host_time": Constant(0.8, most=1),
    "job.step_overhead": Constant(1.0, most=100),
    "job.jitter": Constant(0.6, most=1),
    "job.expert_efficiency": Constant(0.15, most=1.5),
    "job.expert_time": Constant(0.7, most=1),
    "job.routing_efficiency": Constant(0.6, most=3),
    "job.expert_host_time": Constant(0.5, most=1),
    "job.dispatch_efficiency": Constant(0.6, most=2),
    "job.dispatch_merging": Constant(0.4, most=1, is_share=True),
}
NOISE = 0.04  # of one run's logarithm, that no constant explains
OUTLIER = 2.0  # a run whose error is over this many times the noise pulls no harder
ROUNDS, LONGEST_STRIDE, NUDGE = 12, 1.0, 1e-4  # of Gauss-Newton; the last two in standard deviations
FIXED = 0.8  # the runs fix a constant if they leave less than this share of its spread
MOVED = 0.25  # standard deviations, beyond which a constant is worth storing even so
MOST_FOLDS = 40  # of more runs than this, several are left out at a time
FEWEST_TELLING = 3  # different runs. With fewer, a run that is left out mostly shows the error before the fit


class Fits(NamedTuple):
    """A row for each fit."""

    constants: dict[str, np.ndarray]
    steps: np.ndarray  # predicted, a column for each run
    doubt_left: dict[str, np.ndarray]  # each constant's standard deviation after the fit, over that before it


class Stack(NamedTuple):
    """What some runs say of the software that ran them."""

    constants: dict[str, float]  # those that the runs moved or fixed
    unfixed: list[str]  # constants of which the runs say little
    checked: dict[str, Any]  # `job.step_error` and the `job.checked_` keys
    before: np.ndarray  # each run's step as predicted before the fit
    fitted: np.ndarray  # after it
    left_out: np.ndarray  # and by a fit that had not seen that run


class Predictor:
    """Works out the steps of runs together, for many values of the constants. Each run keeps its layout."""

    def __init__(self, runs: Sequence[MeasuredRun]) -> None:
        self.runs = runs
        self.held = {key: np.array([key in run.stated for run in runs]) for key in CONSTANTS}
        scenarios = [run.scenario for run in runs]
        self.groups = [(rows, _merged([scenarios[row] for row in rows])) for rows in _alike(scenarios)]

    def steps(self, constants: Mapping[str, np.ndarray]) -> np.ndarray:
        """Each run's step, along a new last axis. A constant that a run states itself keeps that value there."""
        steps = np.empty((*np.broadcast_shapes(*map(np.shape, constants.values())), len(self.runs)))
        for rows, s in self.groups:
            trial = s.with_si(
                {key: np.where(self.held[key][rows], s[key], value[..., None]) for key, value in constants.items()}
            )
            layout = Layout(*np.transpose([self.runs[row].layout for row in rows]))
            steps[..., rows] = whole_step(training_job(trial), layout, cluster(trial))
        return steps


def _alike(scenarios: Sequence[Scenario]) -> list[list[int]]:
    """The positions of scenarios that differ only in numbers, in groups."""
    others = [name for name, key in schema().items() if not key.numeric]
    groups: dict[tuple, list[int]] = {}
    for row, s in enumerate(scenarios):
        groups.setdefault(tuple(s.entries[name].value for name in others), []).append(row)
    return list(groups.values())


def _merged(scenarios: Sequence[Scenario]) -> Scenario:
    """One scenario, with an array wherever these differ."""
    first = scenarios[0]
    numbers = [name for name, key in schema().items() if key.numeric]
    differing = [name for name in numbers if any(s.entries[name].value != first.entries[name].value for s in scenarios)]
    return first.with_si({name: np.array([s[name] for s in scenarios]) for name in differing})


def learn_stack(runs: Sequence[MeasuredRun]) -> Stack:
    """Fit the constants to all the runs, and set the interval from each run's error when it is left out."""
    predictor, start = Predictor(runs), _starting_values(runs[0].scenario)
    folds = _folds(runs)
    everything = np.ones((1, len(runs)), bool)
    fits = fit_constants(predictor, start, np.vstack([everything, folds != np.unique(folds)[:, None]]))
    left_out = fits.steps[1 + folds, np.arange(len(runs))]

    doubt_left = {key: float(each[0]) for key, each in fits.doubt_left.items()}
    moved = {key: CONSTANTS[key].distance(fits.constants[key][0], start[key]) for key in start}
    kept = [key for key in start if doubt_left[key] < FIXED or moved[key] > MOVED or key == "job.speed"]
    kept = [key for key in kept if not predictor.held[key].all()]
    final = fit_constants(predictor, {key: start[key] for key in kept}, everything) if kept else fits

    errors = np.log(left_out / [run.measured for run in runs])
    by_fold = [np.sqrt(np.mean(errors[folds == fold] ** 2)) for fold in np.unique(folds)]
    telling = np.array(by_fold if len(by_fold) >= FEWEST_TELLING else [])
    return Stack(
        constants={key: float(final.constants[key][0]) for key in kept},
        unfixed=[key for key in start if doubt_left[key] >= FIXED and not predictor.held[key].all()],
        checked={"job.step_error": fitted_error(telling if len(runs) <= MOST_FOLDS else errors), **_covered(runs)},
        before=predictor.steps({}),
        fitted=final.steps[0],
        left_out=left_out,
    )


def _starting_values(s: Scenario) -> dict[str, float]:
    """Each constant's default, unless the scenario knows it or switches it off. No earlier fit is a start."""
    start = {}
    for key in CONSTANTS:
        known = s.entry(key).origin in ("published", "yours") or s[key] == 0
        start[key] = float(s[key] if known else defaults()[key].value)
    return start


def _folds(runs: Sequence[MeasuredRun]) -> np.ndarray:
    """Which fit leaves each run out. Repeats of one run are left out together."""
    numbers: dict[tuple, int] = {}
    jobs = [(training_job(run.scenario), run.layout, run.scenario["hardware.platform"]) for run in runs]
    return np.array([numbers.setdefault(job, len(numbers)) for job in jobs]) % MOST_FOLDS


def _covered(runs: Sequence[MeasuredRun]) -> dict[str, tuple]:
    """The `job.checked_` keys for these runs."""
    spans, used = [], []
    for run in runs:
        job = training_job(run.scenario)
        spans.append(sizes(run.scenario, job))
        used.append(features(job, run.layout, cluster(run.scenario).holding(run.layout.gpus).buildings))
    covered: dict[str, tuple] = {}
    for key in spans[0]:
        values = [float(span[key]) for span in spans]
        covered[key] = (math.floor(min(values)), math.ceil(max(values)))
    covered["job.checked_platforms"] = tuple(sorted({run.scenario["hardware.platform"] for run in runs}))
    covered["job.checked_features"] = tuple(name for name in used[0] if any(each[name] for each in used))
    return covered


def fit_constants(predictor: Predictor, start: Mapping[str, float], seen: np.ndarray) -> Fits:
    """The likeliest constants for each row of `seen`, which marks the runs in one fit.

    Gauss-Newton on the logarithms of the steps, with Huber's weights. All fits and derivatives go in one call a round.
    """
    measured = np.array([run.measured for run in predictor.runs])
    kinds = [CONSTANTS[key] for key in start]
    prior = np.array([kind.scaled(np.asarray(value)) for kind, value in zip(kinds, start.values(), strict=True)])
    lowest = np.array([0 if kind.is_share else -np.inf for kind in kinds])
    highest = np.array([kind.scaled(np.asarray(kind.most)) for kind in kinds])
    identity = np.eye(len(prior))
    nudges = NUDGE * np.vstack([np.zeros(len(prior)), identity])

    def values(scaled: np.ndarray) -> dict[str, np.ndarray]:
        return {key: CONSTANTS[key].value(scaled[..., n]) for n, key in enumerate(start)}

    scaled = np.tile(prior, (len(seen), 1))
    for done in range(ROUNDS):
        nudged = np.log(predictor.steps(values(scaled[:, None] + nudges)) / measured) / NOISE
        errors = nudged[:, :1]
        slopes = (nudged[:, 1:] - errors) / NUDGE
        weighted = slopes * seen[:, None] * OUTLIER / np.maximum(np.abs(errors), OUTLIER)
        gradient = (weighted * errors).sum(axis=-1) + scaled - prior
        curvature = weighted @ slopes.mT + identity

        at_a_limit = ((scaled <= lowest) & (gradient > 0)) | ((scaled >= highest) & (gradient < 0))
        stride = -np.linalg.solve(curvature + 1e9 * identity * at_a_limit[..., None], gradient[..., None])[..., 0]
        longest = LONGEST_STRIDE * min(1, 2 ** (ROUNDS / 2 - done))  # ever shorter, to settle at a kink
        stride *= longest / np.maximum(np.abs(stride).max(axis=-1, keepdims=True), longest)
        scaled = np.clip(scaled + stride, lowest, highest)

    left = np.sqrt(np.diagonal(np.linalg.inv(curvature), axis1=-2, axis2=-1))
    return Fits(values(scaled), predictor.steps(values(scaled)), dict(zip(start, left.T, strict=True)))
