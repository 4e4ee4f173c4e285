"""Files in any order, put together and cut into separate experiments."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.logs.run.checks import settled
from clusterbook.logs.run.events import read_event_log
from clusterbook.logs.run.log import ECHO, NUDGE, OPENING, SAVING, Log, in_order, without_echoes
from clusterbook.logs.run.table import read_table_logs
from clusterbook.logs.run.text import advice, read_text_log
from clusterbook.tables import Notes, Reading

NOT_TEXT = (".xlsx", ".xlsm", ".parquet", ".pq")
TABLES = (*NOT_TEXT, ".csv", ".tsv", ".json", ".jsonl")
NO_TABLE = ("found no column", "has no rows", "the step is not a number")  # what is said of a text that is none


def read_runs(files: list[Path], reading: Reading, notes: Notes) -> list[Log]:
    """Each experiment in the files, or the one that --attempt picks. The latest is last."""
    files = [file for path in files for file in _files_in(path)]
    logs = [settled(log, notes) for path in files for log in _logs_in(path, reading, notes)]
    if not logs:
        what = "--pattern matches no line" if reading.pattern else "found no training step"
        how = advice(files[0]) if "tfevents" not in files[0].name else "It holds no scalar of training."
        raise InputError(f"{files[0]}: {what}. A table may need --column step=NAME --column time=NAME. {how}")
    campaigns = [_joined(lane) for lane in _lanes(_timed(logs, notes))]
    runs = campaigns if reading.attempt == "all" else [run for each in campaigns for run in _experiments(each)]
    runs = [run for run in runs if (np.diff(run.steps["step"]) > 0).any()]
    if not runs:
        fix = "Give a longer log, which counts steps or samples and not only epochs."
        raise InputError(f"{files[0]}: a pace needs at least 2 logged steps in a row. {fix}")
    runs.sort(key=lambda run: run.steps["time"].iloc[-1])
    return runs if reading.attempt in (None, "all") else [_picked(runs, reading.attempt)]


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (found := sorted(file for file in path.rglob("*tfevents*") if file.is_file())):
        raise InputError(f"{path} is a folder with no TensorBoard event file. Name the logs in it, as in {path}/*.out.")
    return found


def _logs_in(path: Path, reading: Reading, notes: Notes) -> list[Log]:
    if "tfevents" in path.name:
        return [log] if (log := read_event_log(path, notes)) else []
    if path.suffix.lower() not in NOT_TEXT and (log := read_text_log(path, reading, notes)):
        return [log]
    try:
        if not reading.pattern:
            return read_table_logs(path, reading, notes)
    except InputError as error:
        if path.suffix.lower() in TABLES or reading.columns or not any(words in str(error) for words in NO_TABLE):
            raise
    notes.warnings.append(f"{path.name} holds no training step, and is left out.")
    return []


def _picked(runs: list[Log], attempt: str) -> Log:
    """An experiment by its number, or the one that is nearest to a time."""
    if attempt.isdecimal() and 1 <= int(attempt[:9]) <= len(runs):
        return runs[int(attempt) - 1]
    when = pd.to_datetime(attempt, format="ISO8601", errors="coerce", utc=True)
    if pd.isna(when) or attempt.isdecimal() or not runs[0].date(0):
        a_time = f", or a time such as '{runs[0].date(-1):%Y-%m-%d %H:%M}'" if runs[0].date(0) else ""
        raise InputError(f"--attempt must be all, a number from 1 to {len(runs)}{a_time}.")
    return min(runs, key=lambda run: (run.steps["time"] - when.timestamp()).abs().min())


def _timed(logs: list[Log], notes: Notes) -> list[Log]:
    """The logs that can be measured together: all by one kind of clock, or all by the times that their steps took."""
    by_wall, by_running = ([log for log in logs if log.clock == kind] for kind in ("wall", "running"))
    with_lengths = [log for log in logs if log.steps["took"].notna().mean() > 0.5]
    usable = max(by_wall, by_running, with_lengths, key=len)
    if not usable:
        step = logs[0].steps["step"]
        raise InputError(
            f"{logs[0].name} holds steps {step.min():,.0f} to {step.max():,.0f} but no clock and no step times, so it "
            "cannot give a pace or a goodput. Export it with the wall time, or name that with --column time=NAME. "
            "TensorBoard's event files always have it."
        )
    for log in logs:
        if not any(log is each for each in usable):
            notes.warnings.append(f"{log.name} is left out: its times cannot be set beside those of the other files.")
    return usable if usable is by_wall else _end_to_end(usable, "running" if usable is by_running else "")


def _end_to_end(logs: list[Log], clock: str) -> list[Log]:
    """Logs with no wall time, in the order of any dates in them or else of their steps. Copies are dropped."""
    dated = all(log.marks["stamp"].notna().any() for log in logs)
    logs = sorted(logs, key=lambda log: (log.marks["stamp"].min() if dated else 0, *log.steps["step"].iloc[[0, -1]]))
    compared = ["step", "time" if clock else "took"]
    placed: list[Log] = []
    end = -np.inf
    for before, log in pairwise([None, *logs]):
        assert log is not None
        if before and before.steps[compared].equals(log.steps[compared]):
            continue
        first, marks, shift = log.steps["time"].iloc[0], log.marks, 0.0
        if first <= end:
            shift = end if clock and first > 0 else end + 1 - first
        if first <= end and clock:  # it has started again, and so has the job
            marks = pd.concat([pd.DataFrame({"time": [first - NUDGE], "kind": "start"}), marks])
        steps = log.steps.assign(time=log.steps["time"] + shift, took=log.steps["took"].ffill().bfill())
        marks = marks.assign(time=(marks["time"] + shift).clip(lower=end + 2 * NUDGE))
        placed.append(replace(log, steps=steps, marks=marks, clock=clock))
        end = steps["time"].iloc[-1]
    return placed


def _lanes(logs: list[Log]) -> list[list[Log]]:
    """Logs that could be of one job. Two that cover the same time with different steps are not."""
    lanes: list[list[Log]] = []
    for log in sorted(logs, key=lambda log: (log.steps["time"].iloc[0], log.name)):
        lane = next((lane for lane in lanes if not any(_clash(other, log) for other in lane)), None)
        if lane is None:
            lanes.append([log])
        else:
            lane.append(log)
    return lanes


def _clash(earlier: Log, later: Log) -> bool:
    time, step = earlier.steps["time"].to_numpy(), earlier.steps["step"].to_numpy()
    if later.steps["time"].iloc[0] >= time[-1] - ECHO:
        return False
    shared = later.steps[later.steps["time"] < time[-1]]
    least, most = (np.interp(shared["time"] + lag, time, step) for lag in (-ECHO, ECHO))
    return bool(shared["step"].between(least - 1, most + 1).mean() < 0.8)


def _joined(lane: list[Log]) -> Log:
    if len(lane) == 1:
        return lane[0]
    steps = in_order(pd.concat([log.steps for log in lane]))
    if lane[0].wall:
        steps = without_echoes(steps, wall=True).reset_index(drop=True)
    openings = pd.DataFrame({"time": [log.steps["time"].iloc[0] for log in lane], "kind": "file"})
    marks = pd.concat([*(log.marks for log in lane), openings]).sort_values("time", kind="stable")
    longest = max(lane, key=lambda log: len(log.steps))
    return Log(f"{lane[0].name} and {len(lane) - 1} more", steps, marks, longest.clock, longest.stride)


def _experiments(log: Log) -> list[Log]:
    """Cut where the counter goes back for another reason than a restart.

    That is after a run that finished, or back to the beginning with other settings. So is going back to the beginning,
    with no crash to explain it, from where a restart would have found a checkpoint: after two saves or, if the log
    shows no saves, from over half as far as it ever gets.
    """
    step, time = log.steps["step"].to_numpy(), log.steps["time"].to_numpy()
    total, batch = log.in_force("total").to_numpy(), log.by_row("batch").ffill().to_numpy()
    settings = np.c_[total, log.in_force("folder"), log.in_force("sequence")]
    finished = log.has_before("finished") & ~log.has_before("exit")
    saved, cut_short = log.has_before(*SAVING), log.has_before("crash", "exit")
    cuts = [0]
    for row in np.flatnonzero(np.diff(step) <= 0) + 1:
        changed = np.nansum(np.abs(settings[row] - settings[row - 1])) > 0
        could_resume = saved[cuts[-1] : row + 1].sum() >= 2 if saved.any() else step[row - 1] > step.max() / 2
        chosen = not cut_short[row] and (could_resume or abs(batch[row] - batch[row - 1]) > 0)
        if finished[row] or step[row - 1] == total[row - 1] or (step[row] <= log.stride and (changed or chosen)):
            cuts.append(int(row))
    if len(cuts) == 1:
        return [log]
    row = np.searchsorted(time, log.marks["time"])
    owner = np.searchsorted(cuts, np.where(log.marks["kind"].isin(OPENING), row, row - 1), "right")
    return [
        replace(log, steps=log.steps[first:end].reset_index(drop=True), marks=log.marks[np.maximum(owner, 1) == number])
        for number, (first, end) in enumerate(pairwise([*cuts, len(step)]), 1)
    ]
