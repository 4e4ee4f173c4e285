"""How a run is going: its log, beside the plan that its scenario makes."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from clusterbook.cluster.schedule import due_date
from clusterbook.errors import InputError
from clusterbook.logs.result import Fit
from clusterbook.logs.run.account import LOSSES, Account
from clusterbook.logs.run.fit import fit_run
from clusterbook.logs.run.runs import read_runs
from clusterbook.logs.scenario_file import as_entry
from clusterbook.models.quantities import DAY
from clusterbook.models.training.drift import Change, pace_change
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario, schema
from clusterbook.tables import Notes, Reading
from clusterbook.workbook import SHIPPED

EXAMPLE = SHIPPED / "params/examples/synthetic-run.log"
OF_THE_TASK = ("job.gpus", "job.batch", "job.sequence", "job.tokens")
ONE_JOB = {"job.mix": [], "site.jobs": 1, "site.other_platforms": []}  # a log is of one job
MOST_POINTS, BINS = 600, 60
WEEK = 7  # days


class Status(NamedTuple):
    measured: xr.Dataset  # the findings of `fit run`
    progress: pd.DataFrame  # along the run: `elapsed`, `tokens`, and whether a `restart` follows
    steps: pd.DataFrame  # in up to 60 equal stretches: the first `step`, the median `time` and the `undisturbed` one
    days: pd.DataFrame  # by `days_ago`, up to a week: the shares `kept` and lost, and the `seconds` and `restarts`
    logged_until: pd.Timestamp | None  # if the log has dates
    fitted: Scenario  # with all that the log supports
    found: pd.DataFrame  # those values as text, by key: `Value`, `Interval` and `From`
    plan: Scenario  # as stated, with the log's GPUs, batch and length
    speed_planned: bool  # whether the plan's speed is the step model's, which takes a model that the user described
    clock: bool
    synthetic: bool  # whether this is the shipped example
    warnings: list[str]

    @property
    def change(self) -> Change:
        """Any drift or jump in the time of a step."""
        return pace_change((self.steps["time"] / self.steps["undisturbed"]).to_numpy())


def run_status(scenario: Scenario | str | Path) -> Status:
    """Read the files of `job.logs` or, with none, a synthetic example."""
    s = as_scenario(scenario)
    files, notes = _files(s["job.logs"]), Notes()
    s = s.with_values(ONE_JOB)
    fit, run = fit_run(read_runs(files or [EXAMPLE], _reading(s), notes), s)
    del fit.values["job.logged_on"]  # these values are laid over the very job that was logged
    has_faults = run.rows["cause"].isin(["failed", "unknown"]).any()
    if not has_faults and "failures.mtbi" in fit.values and fit.values["failures.mtbi"].doubt:
        del fit.values["failures.mtbi"]  # a bound is no rate
    entries = {key: as_entry(key, each) | {"origin": "fitted", "why": each.why} for key, each in fit.values.items()}
    fitted = s.with_values(entries)
    if fitted["job.tokens_done"] > fitted["job.tokens"]:
        raise InputError(f"The log is at {fitted.text('job.tokens_done')} tokens, past job.tokens. Raise job.tokens.")
    logged_until, due = run.log.date(-1), due_date(s)
    if logged_until and due:  # the log says when the run began, and may have ended before today
        left = (pd.Timestamp(due) - logged_until).total_seconds() + DAY  # to the end of that day
        fitted = fitted.with_si({"job.deadline": fitted.unless_auto("job.elapsed", run.span) + left})

    described = bool(files) and _describes_a_model(s)
    undisturbed = fitted["job.logged_speed"] * fit.figures["step_to_come"].value / run.rows["pace"].iloc[-1]
    plan = s.with_values({key: entries[key] for key in OF_THE_TASK if key in entries})
    return Status(
        measured=_findings(fit),
        progress=_progress(run, fitted),
        steps=_steps(run),
        days=_last_days(run),
        logged_until=logged_until,
        fitted=fitted,
        found=_as_text(fit),
        plan=plan.with_si({"job.logged_speed": np.nan if described else undisturbed}),
        speed_planned=described,
        clock=run.log.wall,
        synthetic=not files,
        warnings=[*notes.warnings, *notes.doubts, *fit.all_warnings(), *fit.remarks],
    )


def _reading(s: Scenario) -> Reading:
    """The options with which `fit run` read the logs."""
    try:
        return replace(Reading(), **json.loads(s["job.log_options"]))
    except (ValueError, TypeError):
        raise InputError(
            "job.log_options is not as `clusterbook fit run` writes it. Remove it, or fit again."
        ) from None


def _describes_a_model(s: Scenario) -> bool:
    return any(key.startswith("model.") for key in s.stated) or s.entry("model.name").origin != "assumed"


def _as_text(fit: Fit) -> pd.DataFrame:
    rows = {}
    for name, (value, why, interval, _) in fit.values.items():
        key = schema()[name]
        rows[key.label] = key.format(value), " to ".join(map(key.format, interval or ())), why
    return pd.DataFrame.from_dict(rows, "index", columns=["Value", "Interval", "From"]).rename_axis("Input")


def _files(names: tuple[str, ...]) -> list[Path]:
    """The files that these absolute names match. One that matches nothing stays, so that the reader names it."""
    files = []
    for path in map(Path, names):
        matches = [] if path.exists() else sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor))))
        files += matches or [path]
    return files


def _findings(fit: Fit) -> xr.Dataset:
    found = xr.Dataset()
    for name, (label, value, unit) in fit.figures.items():
        found[name] = xr.Variable((), value, {"units": unit, "long_name": label}, encoding={"source": "fit run"})
    return found


def _progress(run: Account, fitted: Scenario) -> pd.DataFrame:
    """Even samples of the run, with both ends of each restart. It ends at `job.tokens_done`."""
    rows = run.rows
    batch = rows["batch"].ffill().bfill().fillna(1)
    by_step = batch.groupby(rows["step"]).last()
    work = (by_step * np.diff(by_step.index, prepend=0)).cumsum()
    tokens = rows["step"].map(work) * fitted["job.tokens_done"] / work[rows["step"].iloc[-1]]
    elapsed = rows["seconds"].cumsum() + fitted.unless_auto("job.elapsed", run.span) - run.span
    crash = rows["restart"].shift(-1, fill_value=False)
    keep = crash | rows["restart"] | (rows.index[::-1] % (len(rows) // MOST_POINTS + 1) == 0)
    return pd.DataFrame({"elapsed": elapsed, "tokens": tokens, "restart": crash})[keep]


def _last_days(run: Account) -> pd.DataFrame:
    """Days count back from the last step. A row that lies in two is shared between them."""
    rows = run.rows[["seconds", "restart", "kept", *LOSSES]].astype(float)
    ago = np.arange(min(np.ceil(run.span / DAY), WEEK) + 1)
    edges, so_far = run.span - DAY * ago, rows.cumsum()
    at_edges = so_far.apply(lambda total: pd.Series(np.interp(edges, np.r_[0, so_far["seconds"]], np.r_[0, total])))
    days = at_edges.diff(-1)[:-1].clip(lower=0).rename_axis("days_ago")
    shares = days[["kept", *LOSSES]].div(days[["kept", *LOSSES]].sum(axis=1), axis=0)
    return shares.assign(seconds=days["seconds"], restarts=np.floor(at_edges["restart"] + 1e-9).diff(-1))


def _steps(run: Account) -> pd.DataFrame:
    rows = run.rows[run.rows["clean"]] if run.rows["clean"].any() else run.rows
    stretch = (BINS * (rows["step"] - rows["step"].min()) / (np.ptp(rows["step"]) + 1)).astype(int)
    middle = "mean" if (rows["each"] % 1 == 0).all() else "median"  # a clock of whole seconds would round a median
    columns = {"step": ("step", "min"), "time": ("each", middle), "undisturbed": ("pace", "median")}
    return rows.groupby(stretch).agg(**columns).reset_index(drop=True)
