"""A table of step and time, such as TensorBoard and Weights & Biases export."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.logs.run.clock import EXCEL_1970, leaps, starts_again
from clusterbook.logs.run.log import ECHO, Log, as_log, marks_before, without_echoes
from clusterbook.logs.run.trainers import trainers
from clusterbook.tables import Form, Notes, Reading, Table, Wanted, read_table
from clusterbook.tables.columns import NESTED, split_unit
from clusterbook.tables.numbers import NUMBER, numbers
from clusterbook.tables.sources import Rows, json_documents
from clusterbook.tables.times import DAY, IN_SECONDS, YEAR_2001, add_times, durations, is_blank, is_numeric

HEADINGS = {
    "step": r"\w*globalstep (train|training|trainer|optimizer)steps? iter(ation)?s? steps? step(num|number|id|no)",
    "time": r"walltime timestamp (date)?time date wallclock\w* (unix|epoch)time loggedat ts t relativetime\w* "
    r"runtime elapsed(time)? seconds",
    "runtime": r"runtime relativetimeprocess elapsed(time)?",
    "took": r"(?!\w*(data|optim|ward|val))\w*((step|iter|iteration)(time|timing|duration)|timeper(step|iter\w*))"
    " duration",
    "batch": r"globalbatch(size)? batch(size)?",
    "tokens": r"\w*(consumed|total|seen|training)tokens tokens(seen|consumed|done)? ntokensseen",
    "samples": r"\w*consumed(train)?samples samples(seen|count)?",
    "total": r"maxsteps",
    "loss": r"loss (train|training|lm)loss",
    "run": r"run(name|id)? experiment",
    "tag": r"tag metric",
}
ROLES = {
    role: " ".join([usual, *(each.headings.get(role, "") for each in trainers().values())])
    for role, usual in HEADINGS.items()
}
TIMES = ("time", "runtime", "took")
RUNNING = r"runtime|process|train(ing)?time"  # in the heading of a clock that stands still between launches
STOPWATCH = r"(\d+( days?,? |-)\d+:|\d+:)?\d+:\d\d(\.\d+)?"  # MM:SS, H:MM:SS, or that after so many days
EXCEL_DAYS = (40_000, 55_000)  # the years 2009 to 2050
SIZES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
Steps = tuple[pd.DataFrame, str, tuple[str, ...]]  # with the kind of their clock, and the columns whose unit is a guess


def _tensorboard_rows(path: Path, blocks: Iterator[str], notes: Notes) -> Rows:
    points = chain.from_iterable(json_documents(path, blocks, notes))
    return [["Wall time", "Step", "Value"], *(point for point in points if isinstance(point, list))]


WANTED = Wanted(
    ROLES,
    needs=[("step", "time"), ("step", "took"), ("step",)],
    forms=[Form("TensorBoard's JSON", re.compile(r"\s*\[\s*\[").match, _tensorboard_rows)],
)


def read_table_logs(path: Path, reading: Reading, notes: Notes) -> list[Log]:
    """A log for each run that the table names."""
    table = read_table(path, WANTED, reading, notes)
    table.skip(is_blank(table.cells["step"]), "no step")
    if "tag" in table.cells and len(table.cells):
        table.skip(table.cells["tag"] != table.cells["tag"].mode()[0], "another metric than the commonest")
    if "loss" in table.cells and (blank := table.cells["loss"] == "").mean() < 0.6:
        table.skip(blank, "no training loss")
    if len({name.rpartition(" - ")[0] for name in table.names} - {""}) > 1 and not reading.columns:
        notes.warnings.append(f"{path.name} has columns for several runs. To fit another, name its own with --column.")
    steps, clock, guessed = steps_of(table, reading)
    if clock and "took" in steps:  # a table does not say what its timer leaves out, so that only checks the clock
        steps = steps.rename(columns={"took": "stated"})
    by_run = steps.groupby(table.labels("run"), observed=True)
    return [table_log(f"{path.name} {run}".strip(), rows, clock, guessed, notes) for run, rows in by_run]


def steps_of(table: Table, reading: Reading) -> Steps:
    """The cells as numbers and seconds."""
    table.cells["step"] = _whole_numbers(table, "step")
    table.skip(~table.cells["step"].between(0, 1e12), "the step is not a number", unreadable=True)
    if table.cells.empty:
        raise InputError(f"{table.path}: the table has no rows. Export it again.")
    clock = ""
    table.cells = table.cells.drop(
        columns=[role for role in TIMES if role in table.cells and is_blank(table.cells[role]).all()]
    )
    if "time" in table.cells:
        name = split_unit(NESTED.split(table.headings["time"])[-1])[0]
        clock = reading.clock or ("running" if re.search(RUNNING, name) else "wall")
    if table.headings.get("runtime") == table.headings.get("time"):
        table.cells = table.cells.drop(columns="runtime", errors="ignore")
    guessed = [role for role in TIMES if role in table.cells and _to_seconds(table, role, reading)]
    if clock:
        table.skip(table.cells["time"].isna(), f"{table.headings['time']} is not a time", unreadable=True)
    steps = table.cells.filter(["step", "time", "runtime", "took"]).round({"step": 0})
    for role in {"batch", "tokens", "samples", "total"} & set(table.cells):
        steps[role] = _whole_numbers(table, role)
    return steps, clock, tuple(guessed)


def _whole_numbers(table: Table, role: str) -> np.ndarray:
    """In a count, 1,250 and 1.250 are thousands, unless every cell ends in .000."""
    cells = table.cells[role]
    grouped = cells.str.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+")
    if grouped.any() and not cells.str.endswith(".000").all():
        table.cells[role] = cells.mask(grouped, cells.str.replace(r"[.,]", "", regex=True))
    return numbers(table, role, SIZES)


def _to_seconds(table: Table, role: str, reading: Reading) -> bool:
    """Turn a column into seconds. Gives whether it held bare numbers, which nothing says to be seconds."""
    cells, (name, unit) = table.cells[role], split_unit(table.headings[role])
    some = cells[~is_blank(cells)][:100]
    if some.str.fullmatch(STOPWATCH).mean() > 0.5:
        table.cells[role] = cells.str.replace(r"^(\d+:\d\d(\.\d+)?)$", r"0:\1", regex=True)
        table.cells[role] = durations(table, role, reading)
        return False
    told = reading.time_unit if role == "time" or "time" not in table.cells else None  # --time-unit is the clock's
    told = told or split_unit(f"_{name}")[1]  # a heading such as `hours`
    values = pd.Series(numbers(table, role, {"": 1}) if is_numeric(cells) else [], dtype=float).dropna()
    bare = not (unit or told) and values.median() < YEAR_2001
    guess = bare and not IN_SECONDS.search(name)
    if role == "time" and guess and values.between(*EXCEL_DAYS).mean() > 0.9 and values.diff().abs().median() < 1:
        table.notes.understood.append(f"{table.path.name}: {table.headings[role]} holds Excel's serial dates")
        days = numbers(table, role, {"": 1})
        table.cells[role] = np.where(np.isfinite(days), (days - EXCEL_1970) * DAY, np.nan)
        return False
    reading = replace(reading, time_unit="s" if bare else told or None)
    if role == "time" and not some.str.fullmatch(rf"{NUMBER} ?[a-z]+").any():
        add_times(table, [role], reading)
    else:
        table.cells[role] = durations(table, role, replace(reading, time_unit=reading.time_unit or "s"))
    return bool(guess)


def table_log(name: str, steps: pd.DataFrame, clock: str, guessed: tuple[str, ...], notes: Notes) -> Log:
    """A log from rows in any order. A launch shows where the wall time leaps and the running time does not."""
    steps = _in_likeliest_order(steps) if clock else steps.assign(time=np.arange(len(steps), dtype=float))
    clock = "launch" if clock and starts_again(steps) else clock
    steps = _without_second_rows(without_echoes(steps, clock == "wall" and "time" not in guessed))
    steps = steps.assign(line=np.arange(len(steps)))
    launched = np.zeros(len(steps), bool)
    if "runtime" in steps and clock == "wall":
        timed = steps.dropna(subset="runtime")
        passed = timed["time"].diff() + leaps(timed)
        launched = steps["line"].isin(timed["line"][passed - timed["runtime"].diff() > ECHO + 0.02 * passed.median()])
    return replace(as_log(name, steps, marks_before(steps[launched], "start"), clock, notes), guessed=guessed)


def _in_likeliest_order(steps: pd.DataFrame) -> pd.DataFrame:
    """By time, unless the counter and the clock go back less often in the order of the file, or of the steps."""

    def disorder(rows: pd.DataFrame) -> int:
        return int(((rows["step"].diff() < 0) | (rows["time"].diff() + leaps(rows) < 0)).sum())

    by_time = steps.sort_values(["time", "step"])
    if by_time["step"].is_monotonic_increasing:
        return by_time
    return min([by_time, steps, steps.sort_values(["step", "time"])], key=disorder)


def _without_second_rows(steps: pd.DataFrame) -> pd.DataFrame:
    """A step that has a second row at regular distances was evaluated or saved there, not done again."""
    again = np.diff(steps["step"], prepend=-1) == 0
    distances = np.diff(np.unique(steps["step"][again]))
    regular = len(distances) >= 2 and np.mean(distances == np.median(distances)) > 0.8
    return steps[~again] if regular else steps
