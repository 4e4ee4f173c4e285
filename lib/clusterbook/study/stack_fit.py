"""`clusterbook fit steps`: tables of measured runs to the findings and the values of a software stack."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from clusterbook.errors import InputError
from clusterbook.logs.result import Estimate, Figure, Fit
from clusterbook.scenario import schema
from clusterbook.scenario.layers import is_path
from clusterbook.scenario.units import fmt
from clusterbook.study.run_tables import read_runs
from clusterbook.study.runs import MeasuredRun, Runs, measured_runs
from clusterbook.study.stacks import Stack, learn_stack
from clusterbook.tables import Notes, Reading
from clusterbook.tables.columns import listed
from clusterbook.tables.table import counted

FAR_OFF = 4  # times the prediction before the fit, or one over it. No stack that was checked comes near
ODD = 1.5  # times the prediction from the other runs, or one over it
POOR_FIT = 0.25  # median error of runs that are left out
LAYOUT_KEYS = ("job.tensor", "job.context", "job.pipeline", "job.microbatch", "job.batch")


def fit_stack(files: Sequence[Path], base: str, reading: Reading, notes: Notes) -> Fit:
    """Rows that name no scenario of their own extend `base`."""
    found = measured_runs(read_runs(files, base, reading, notes), reading.time_unit or "s")
    if not found.usable:
        reason = found.refused[0][1] if found.refused else "Every measured_step is empty. Fill some in."
        raise InputError(f"No run can be fitted. {reason}")
    runs, stack = found.usable, learn_stack(found.usable)

    fit = _findings(runs, stack)
    fit.add("refused", "runs that the model refuses", len(found.refused))
    fit.values = _values(runs, stack)
    fit.extends = _commonest_base(runs)
    _tell_of_rows(fit, found, base, notes)
    _doubt(fit, runs, stack)
    return fit


def _commonest_base(runs: list[MeasuredRun]) -> str:
    name = Counter(run.extends for run in runs).most_common(1)[0][0]
    return str(Path(name).absolute()) if is_path(name) else name


def _findings(runs: list[MeasuredRun], stack: Stack) -> Fit:
    measured = np.array([run.measured for run in runs])
    before, fitted, left_out = (steps / measured - 1 for steps in (stack.before, stack.fitted, stack.left_out))
    fit = Fit({})
    for index, run in enumerate(runs):
        row = {
            "case": Figure("run", run.name, "text"),
            "measured_step": Figure("measured", run.measured, "s"),
            "error_before": Figure("error before", before[index], "fraction"),
            "error_fitted": Figure("fitted", fitted[index], "fraction"),
            "error_left_out": Figure("left out", left_out[index], "fraction"),
        }
        fit.rows.append(row)
    fit.add("error_before", "mean error before the fit", np.abs(before).mean(), "fraction")
    fit.add("error_fitted", "mean error of the runs in the fit", np.abs(fitted).mean(), "fraction")
    fit.add("error_left_out", "mean error of a run that is left out", np.abs(left_out).mean(), "fraction")
    fit.add("step_error", "reach of the 90% interval, near these runs", stack.checked["job.step_error"], "fraction")
    for key, value in stack.constants.items():
        fit.add(key, key, value, schema()[key].unit)
    fit.add("not_fixed", "constants that the runs do not fix", len(stack.unfixed))
    if stack.unfixed:
        fit.remarks.append(f"These runs do not fix {', '.join(stack.unfixed)}. Runs of other sizes and layouts would.")
    fit.lists["unfixed"] = stack.unfixed
    return fit


def _values(runs: list[MeasuredRun], stack: Stack) -> dict[str, Estimate]:
    """The constants have no ranges, since their errors offset each other. `job.step_error` holds what is left."""
    basis = counted(len(runs), "run")
    values = {}
    for key, value in stack.constants.items():
        values[key] = Estimate(value, f"{basis}, which only nudge it" if key in stack.unfixed else basis)
    for key, value in stack.checked.items():
        values[key] = Estimate(value, f"the errors of {basis} when left out" if key == "job.step_error" else basis)
    return values


def _tell_of_rows(fit: Fit, found: Runs, base: str, notes: Notes) -> None:
    runs = found.usable
    if found.unmeasured:
        notes.skipped["no measured step"] = len(found.unmeasured)
    if found.refused:
        names = listed([case.name for case, _ in found.refused])
        fit.warnings.append(f"The model refuses {names}, which the fit leaves out. The first: {found.refused[0][1]}")
    for column in ("stack", "release"):
        if len(kinds := {str(run.columns.get(column)) for run in runs}) > 1:
            fix = f"A fit describes one stack: pick it with --where {column}=NAME."
            fit.remarks.append(f"The runs have {len(kinds)} values of {column}. {fix}")
    if automatic := [key for key in LAYOUT_KEYS if any(run.scenario.is_auto(key) for run in runs)]:
        fit.warnings.append(
            f"Some runs leave {', '.join(automatic)} on auto, so they are taken to have used what auto gives. "
            "Add a column for each."
        )
    if Path(base).is_file() and (others := sorted({str(run.extends) for run in runs} - {base})):
        fit.remarks.append(
            f"Some runs extend {listed(others)}. Check that {Path(base).name} describes the same system."
        )


def _doubt(fit: Fit, runs: list[MeasuredRun], stack: Stack) -> None:
    measured = np.array([run.measured for run in runs])
    ratio = float(np.median(measured / stack.before))
    misses = np.abs(np.log(stack.left_out / measured))
    if not 1 / FAR_OFF <= ratio <= FAR_OFF:
        fit.doubt(
            f"The runs take {fmt(ratio)} times as long as predicted, which software alone does not explain. Check the "
            "unit of the steps, whether tokens a second are for each GPU, the model and hardware.platform."
        )
    elif len(runs) > 2 and np.median(misses) > np.log1p(POOR_FIT):
        fit.doubt(
            f"A run that is left out is typically {fmt(np.expm1(np.median(misses)), 'fraction')} off, so no one stack "
            "explains these runs. Check their columns, or fit them in groups."
        )
    elif len(runs) > 2 and (odd := [run.name for run, miss in zip(runs, misses, strict=True) if miss > np.log(ODD)]):
        fit.warnings.append(f"The other runs do not explain {listed(odd)}. Check those rows: they widen the interval.")
