"""The step model on NVIDIA's tuned benchmarks, each on the scenario that describes its software."""

import numpy as np
import pandas as pd

from clusterbook import workbook
from clusterbook.study.cases import read_cases
from clusterbook.study.runs import MeasuredRun, measured_runs
from clusterbook.study.stacks import Predictor
from clusterbook.validation.calibration import fit_steps
from clusterbook.validation.training_runs import TABLES


def benchmark_runs() -> pd.DataFrame:
    """A row for each of `training_runs`, with its `measured_step`, the `predicted` one and the `error`.

    `use` is "fitted" (the default efficiencies were fitted to it), "other dense" or "experts". For a fitted run,
    `left_out_error` is its error when that fit is repeated without any run of its model. A run that the model refuses
    has no prediction and an infinite error.
    """
    tables = []
    for use, name in TABLES.items():
        found = measured_runs(read_cases(workbook.measured(name), "h100-cluster", {}))
        table = _predictions(found.usable)
        if use == "fitted":
            table["left_out_error"] = _left_out_errors(found.usable)
        refused = [{"case": case.name, "error": np.inf, "left_out_error": np.inf} for case, _ in found.refused]
        tables.append(pd.concat([table, pd.DataFrame(refused)]).assign(use=use))
    return pd.concat(tables).set_index("case")


def _predictions(runs: list[MeasuredRun]) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "case": [run.name for run in runs],
            "scenario": [run.extends for run in runs],
            "source": [run.columns["source"] for run in runs],
            "measured_step": [run.measured for run in runs],
            "predicted": Predictor(runs).steps({}),
        }
    )
    return table.assign(error=table.predicted / table.measured_step - 1)


def _left_out_errors(runs: list[MeasuredRun]) -> np.ndarray:
    measured = np.array([run.measured for run in runs])
    shapes = [(run.scenario["model.layers"], run.scenario["model.hidden"]) for run in runs]
    models, model_of_run = np.unique(shapes, axis=0, return_inverse=True)
    seen = model_of_run != np.arange(len(models))[:, None]
    _, predicted = fit_steps([run.scenario for run in runs], measured, seen)
    return predicted[model_of_run, np.arange(len(runs))] / measured - 1
