"""How well the step model does on published runs, stack by stack, out of sample where that is possible."""

import math
from typing import Any

import numpy as np
import pandas as pd

from clusterbook import workbook
from clusterbook.cluster.checked import trust
from clusterbook.cluster.job import cluster, memory_limit, training_job
from clusterbook.models.training.error import MOST_BELOW
from clusterbook.models.training.memory import peak_memory
from clusterbook.scenario import Scenario
from clusterbook.scenario.layers import defaults
from clusterbook.study.cases import Case, read_cases
from clusterbook.study.runs import MeasuredRun, measured_runs
from clusterbook.study.stacks import CONSTANTS, Predictor, learn_stack

IN_THE_FIT = ("training-runs.csv", "training-runs-llama3.csv")  # behind the default efficiencies and job.speed
TABLES = (
    *IN_THE_FIT,
    "training-runs-unseen.csv",
    "training-runs-bridge.csv",
    "training-runs-simumax.csv",
    "training-runs-foundry.csv",
    "training-runs-torchtitan.csv",
)
STACK_OF_SOURCE = {"SC21": "Megatron-LM 2021", "RECOMP": "Megatron-LM 2021", "DGXC": "NeMo"}
SAME_JOB = ("hardware.platform", "hardware.memory", "model.layers", "model.hidden", "job.gpus", "job.precision")
TAUGHT = 8  # runs that a stack is learnt from


def step_runs() -> pd.DataFrame:
    """A row for each published run in `params/measured/`. Errors are predicted over measured, less one.

    case, stack, source, experts, gpus   which run it is
    in_default_fit      whether the default efficiencies were fitted to it, or to the same job in another release
    measured            its step, in seconds
    refused             whether the model finds it impossible; it is then a miss in every interval
    error               with the software's constants at their defaults, as on a neutral base
    inside, width       whether it is within a 90% interval that the other stacks set, and that interval's high over low
    error_fitted        after `fit steps` on other runs: 8 dense ones, or if it has experts, the other expert models.
                        It is empty for the runs that were fitted, and where a release has too few
    inside_fitted, width_fitted          the same for the interval after that fit
    fits, memory_error  whether the model finds room for it, and the error where its memory was measured
    """
    runs, rows = [], []
    fitted = {_job(case) for name in IN_THE_FIT for case in read_cases(workbook.measured(name), "h100-cluster", {})}
    for name in TABLES:
        # Megatron-Bridge's rows in the table of unseen runs are also in its own.
        cases = [case for case in read_cases(workbook.measured(name), "h100-cluster", {}) if _stack(case)]
        found = measured_runs(cases)
        runs += found.usable
        rows += [_identity(case, fitted) | {"refused": True} for case, _ in found.refused]
        by_name = {case.name: case for case in cases}
        rows += [_identity(by_name[run.name], fitted) | _ran(run) for run in found.usable]
    table = pd.DataFrame(rows).sort_values("refused", kind="stable", ignore_index=True)  # so that row n is runs[n]

    neutral = {key: np.asarray(defaults()[key].value) for key in CONSTANTS}
    table["error"] = pd.Series(Predictor(runs).steps(neutral)) / table.measured - 1
    table = table.join(_with_its_stack_left_out(table)).join(_after_fits(table, runs))
    table.loc[table.refused, ["inside", "inside_fitted", "fits"]] = 0.0
    return table.drop(columns="release")


def step_accuracy(runs: pd.DataFrame | None = None) -> pd.DataFrame:
    """`step_runs`, or some of its rows, summed up: a row for each stack's dense runs, and one for those with experts.

    Errors are mean absolute ones, `bias` is the median signed error, `inside` and `fits` are shares of all the runs,
    and widths are medians. `tested` counts the runs behind the columns that end in `_fitted`.
    """
    runs = step_runs() if runs is None else runs
    runs = runs.assign(
        bias=runs.error, **{name: runs[name].abs() for name in ("error", "error_fitted", "memory_error")}
    )
    return runs.groupby(["stack", "experts"], sort=False).agg(
        runs=("case", "size"),
        in_default_fit=("in_default_fit", "sum"),
        refused=("refused", "sum"),
        error=("error", "mean"),
        bias=("bias", "median"),
        inside=("inside", "mean"),
        width=("width", "median"),
        tested=("inside_fitted", "count"),
        error_fitted=("error_fitted", "mean"),
        inside_fitted=("inside_fitted", "mean"),
        width_fitted=("width_fitted", "median"),
        fits=("fits", "mean"),
        memory_error=("memory_error", "mean"),
    )


def error_quantiles(runs: pd.DataFrame) -> tuple[float, float]:
    """The 5th and 95th percentiles of measured over predicted in rows of `step_runs`, if each stack counts equally."""
    runs = runs[~runs.refused]
    weights = 1 / runs.groupby("stack").case.transform("size")
    low, high = np.quantile(1 / (1 + runs.error), [0.05, 0.95], weights=weights, method="inverted_cdf")
    return low, high


def _stack(case: Case) -> str | None:
    return case.columns.get("stack") or STACK_OF_SOURCE.get(case.columns["source"])


def _job(case: Case) -> tuple:
    assert isinstance(case.scenario, Scenario)
    return case.columns["source"], *(case.scenario[key] for key in SAME_JOB)


def _identity(case: Case, fitted: set[tuple]) -> dict[str, Any]:
    assert isinstance(case.scenario, Scenario)
    return {
        "case": case.name,
        "stack": _stack(case),
        "release": str(case.columns.get("release", "")),
        "source": case.columns["source"],
        "experts": case.scenario["model.experts"] > 0,
        "gpus": case.scenario["job.gpus"],
        "in_default_fit": _job(case) in fitted,
    }


def _ran(run: MeasuredRun) -> dict[str, Any]:
    memory = float(peak_memory(training_job(run.scenario), run.layout))
    return {
        "measured": run.measured,
        "refused": False,
        "fits": float(memory <= memory_limit(run.scenario)),
        "memory_error": memory / (run.columns.get("measured_memory") or math.nan) - 1,
    }


def _with_its_stack_left_out(table: pd.DataFrame) -> pd.DataFrame:
    """Each run against the interval that `job.step_error` would give, had it been set without that run's stack."""
    rows = {}
    for stack, own in table[~table.refused].groupby("stack"):
        low, high = error_quantiles(table[table["stack"] != stack])
        below, above = min(1 / low - 1, MOST_BELOW), high - 1
        for index in own.index:
            ratio = 1 / (1 + table.error[index])
            rows[index] = {"inside": float(1 / (1 + below) <= ratio <= 1 + above), "width": (1 + below) * (1 + above)}
    return pd.DataFrame.from_dict(rows, orient="index")


def _after_fits(table: pd.DataFrame, runs: list[MeasuredRun]) -> pd.DataFrame:
    rows = {}
    for _, release in table[~table.refused].groupby(["stack", "release"]):
        for taught, tested in _splits(release, runs):
            stack = learn_stack([runs[index] for index in taught])
            constants = {key: np.asarray(value) for key, value in stack.constants.items()}
            steps = Predictor([runs[index] for index in tested]).steps(constants)
            for index, step in zip(tested, steps, strict=True):
                rows[index] = _against(runs[index], step, stack.checked)
    return pd.DataFrame.from_dict(rows, orient="index")


def _splits(release: pd.DataFrame, runs: list[MeasuredRun]) -> list[tuple[list[int], list[int]]]:
    """Runs to fit, and others to predict: 8 dense runs evenly through the table, and each expert model in turn."""
    splits = []
    dense, experts = list(release.index[~release.experts]), list(release.index[release.experts])
    if len(dense) > TAUGHT:
        taught = [dense[at] for at in np.linspace(0, len(dense) - 1, TAUGHT).round().astype(int)]
        splits.append((taught, [index for index in dense if index not in taught]))
    for width in sorted({runs[index].scenario["model.hidden"] for index in experts}):
        tested = [index for index in experts if runs[index].scenario["model.hidden"] == width]
        if taught := [index for index in experts if index not in tested]:
            splits.append((taught, tested))
    return splits


def _against(run: MeasuredRun, step: float, checked: dict[str, Any]) -> dict[str, float]:
    s = run.scenario.with_si(checked)
    below, above, _ = trust(s, training_job(s), run.layout, cluster(s).holding(run.layout.gpus).buildings)
    return {
        "error_fitted": step / run.measured - 1,
        "inside_fitted": float(step / (1 + below) <= run.measured <= step * (1 + above)),
        "width_fitted": float((1 + below) * (1 + above)),
    }
