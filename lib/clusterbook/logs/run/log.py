"""A training log as two tables, whatever its format."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterbook.logs.run.clock import launches, leaps
from clusterbook.tables import Notes

ECHO = 15.0  # seconds within which a step that is logged again comes from another rank; no restart is so quick
NUDGE = 1e-4  # seconds, to put a mark on the right side of a step with the same time
COLUMNS = ["step", "time", "took", "stated", "batch", "samples", "tokens", "step_tokens", "total"]
MARK_COLUMNS = ["line", "kind", "value", "stamp"]
SETTINGS = ("gpus", "batch", "sequence", "step_tokens", "total", "folder")
OPENING = ("resumed", "start", "file", *SETTINGS)  # marks that belong to the steps after them
CLOSING = ("saved", "save_seconds", "evaluated")
SAVING = ("save", "saved", "save_seconds")


@dataclass
class Log:
    """The logged steps of a file or a run, and what else it says.

    `steps` has the COLUMNS, which trainers.yaml explains, and `time` is at the end of the step. `marks` has the `time`,
    `kind` and `value` of each other line that matters, and its own `stamp`. What the log does not give is NaN.
    """

    name: str
    steps: pd.DataFrame
    marks: pd.DataFrame
    clock: str  # "wall"; "running", which cannot see downtime; or "", and then times only give the order
    stride: int  # steps from one logged step to the next
    guessed: tuple[str, ...] = ()  # the columns of bare numbers that are taken for seconds
    thinned: bool = False  # whether ordinary rows were joined, to save memory

    @property
    def wall(self) -> bool:
        return self.clock == "wall"

    @property
    def unit_is_guessed(self) -> bool:
        """Whether the pace rests on bare numbers that are taken for seconds."""
        return "time" in self.guessed or ("took" in self.guessed and not self.clock)

    def date(self, row: int) -> pd.Timestamp | None:
        time = self.steps["time"].iloc[row]
        return pd.Timestamp(time, unit="s") if self.wall and 1e9 < time < 4e9 else None

    def marked(self, *kinds: str) -> pd.DataFrame:
        """Marks of these kinds, each with the `row` of the next logged step."""
        marks = self.marks[self.marks["kind"].isin(kinds)]
        return marks.assign(row=np.searchsorted(self.steps["time"].to_numpy(), marks["time"].to_numpy()))

    def has_before(self, *kinds: str) -> np.ndarray:
        """For each row, whether such a mark stands between it and the row before."""
        times = self.marks["time"].to_numpy()[np.isin(self.marks["kind"].to_numpy(), kinds)]
        rows = np.searchsorted(self.steps["time"].to_numpy(), times)
        return np.bincount(rows, minlength=len(self.steps) + 1)[:-1] > 0

    def by_row(self, kind: str, column: str = "value", pick: str = "last") -> pd.Series:
        """For each row, and for the end of the log, a figure of the marks of one kind that lead up to it."""
        if kind not in self.marks["kind"].to_numpy():
            return pd.Series(np.nan, range(len(self.steps) + 1))
        return self.marked(kind).groupby("row")[column].agg(pick).reindex(range(len(self.steps) + 1))

    def in_force(self, kind: str) -> pd.Series:
        """For each row, a setting as the steps' own lines give it, or else as the last line before them does."""
        stated = self.by_row(kind).ffill().iloc[:-1]
        return self.steps[kind].ffill().fillna(stated) if kind in self.steps else stated

    def setting(self, kind: str) -> float:
        return float(self.in_force(kind).iloc[-1])


def as_log(name: str, steps: pd.DataFrame, marks: pd.DataFrame, clock: str, notes: Notes) -> Log:
    """A log from its steps and marks in the order of their `line`, on a clock that may also be of the kind `launch`."""
    added = leaps(steps) if clock == "wall" else np.zeros(len(steps))
    for time in steps["time"][np.abs(added) == 3600]:
        notes.remarks.append(f"{name}: the hour's leap on {pd.Timestamp(time, unit='s'):%d %B} is a change of clocks.")
    if clock in ("launch", "running"):
        added = launches(steps, at_every_restart=clock == "launch")
        marks = pd.concat([marks, marks_before(steps[added > 0], "start")])
        clock = "running"
    shift = np.r_[0, np.cumsum(added)]
    steps = steps.assign(time=steps["time"] + shift[1:])
    marks = _placed(marks.reindex(columns=MARK_COLUMNS), steps, shift, clock == "wall")
    steps = in_order(steps.reindex(columns=COLUMNS))
    return Log(name, steps, marks, clock, commonest_rise(steps["step"].to_numpy()))


def marks_before(steps: pd.DataFrame, kind: str) -> pd.DataFrame:
    return pd.DataFrame({"line": steps["line"] - 0.5, "kind": kind})


def _placed(marks: pd.DataFrame, steps: pd.DataFrame, shift: np.ndarray, wall: bool) -> pd.DataFrame:
    """Give each mark a time: its own, or else that of the step that it stands beside."""
    marks = marks.astype({"line": float, "kind": "str", "value": float, "stamp": float}).reset_index(drop=True)
    time, following = steps["time"].to_numpy(), np.searchsorted(steps["line"], marks["line"])
    opens = marks["kind"].isin(OPENING)
    before_next = np.r_[time, np.inf][following] - NUDGE
    after_last = np.r_[time[0] - 2 * NUDGE, time][following] + NUDGE
    own = marks["stamp"] + np.where(opens | marks["kind"].isin(CLOSING), -NUDGE, NUDGE)
    own += shift[np.minimum(following + opens, len(time))]
    placed = marks.assign(time=np.where(own.notna() & wall, own, np.where(opens, before_next, after_last)))
    return placed[np.isfinite(placed["time"])].sort_values("time", kind="stable")


def commonest_rise(steps: np.ndarray) -> int:
    """The usual distance between logged steps; of two that are as common, the longer."""
    rises = np.diff(steps)
    sizes, counts = np.unique(rises[rises > 0], return_counts=True)
    return int(sizes[counts == counts.max()][-1]) if len(sizes) else 1


def without_echoes(steps: pd.DataFrame, wall: bool) -> pd.DataFrame:
    """Each step once, however many ranks logged it."""
    step, time = steps["step"].to_numpy(), steps["time"].to_numpy()
    if (np.diff(step) > 0).all():
        return steps
    if not wall:
        return steps[np.diff(step, prepend=-1) != 0]
    order = np.lexsort((time, step))
    echo = (np.diff(step[order]) == 0) & (np.diff(time[order]) < ECHO)
    return steps.iloc[np.sort(order[np.r_[True, ~echo]])]


def in_order(steps: pd.DataFrame) -> pd.DataFrame:
    return steps.iloc[np.lexsort((steps["step"], steps["time"]))].reset_index(drop=True)
