"""Where a run's time went. Each row stands for the time from one logged step to the next."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterbook.logs.run.checks import sizes
from clusterbook.logs.run.log import Log
from clusterbook.logs.run.pace import at_their_own_pace, clock_tick, typical, undisturbed
from clusterbook.logs.run.restarts import causes, evident_restarts, hidden_restarts, regular_pauses, resume_points

LOSSES = {
    "redone": "work that was done again",
    "downtime": "downtime",
    "checkpoint": "checkpoints",
    "evaluation": "evaluation",
    "slow": "slow steps",
    "unexplained": "pauses that the log does not explain",
}
NEIGHBOURS = 9  # rows, whose median pace a pause stands out from


@dataclass
class Account:
    """`rows` has the `step`, `time` and `batch`; the `steps` done and `undone`; their undisturbed `pace`, and the time
    that `each` took if the row is `clean`; whether it holds a `restart`, with its `cause`, a `save` or a `regular`
    pause; and its `seconds`, split into `kept` and LOSSES."""

    log: Log
    rows: pd.DataFrame
    step: float  # the typical time of one
    inferred: int  # restarts that only a wait shows

    @property
    def span(self) -> float:
        return float(self.rows["seconds"].sum())

    def shares(self) -> dict[str, float]:
        """Shares of the span, which sum to one. Steps that beat their pace count for the time that they took."""
        totals = self.rows[["kept", *LOSSES]].sum().clip(lower=0)
        work, lost = totals[["kept", "redone"]], totals.drop(["kept", "redone"])
        lost *= min(1, self.span / max(lost.sum(), 1e-9))
        work *= (self.span - lost.sum()) / work.sum()
        return (pd.concat([work, lost]) / self.span).clip(0, 1).to_dict()


def account(log: Log) -> Account:
    step, time, took = (log.steps[name].to_numpy() for name in ("step", "time", "took"))
    before, resumed = np.r_[np.inf, step[:-1]], resume_points(log)
    opens = (step <= before) | log.has_before("start", "resumed")
    steps = step - np.where(opens, np.minimum(resumed, before), before)
    seconds = np.diff(time, prepend=np.nan) if log.clock else took * steps
    tick = clock_tick(time) if log.clock else 0.0
    saves, save_time = _activity(log, "save", "saved", "save_seconds")
    evaluates, evaluation_time = _activity(log, "evaluate", "evaluated")

    self_timed = np.isfinite(took) & (took > 0)
    timed_pauses = np.nan_to_num(save_time) + np.nan_to_num(evaluation_time)
    each = np.where(self_timed, took, (seconds - timed_pauses) / np.maximum(steps, 1))
    usable = (step > before) & (each >= 0)
    untimed_pause = (saves & np.isnan(save_time)) | (evaluates & np.isnan(evaluation_time))
    clean = usable & ~opens & ~untimed_pause
    clean = clean if clean.sum() > 0.2 * usable.sum() else usable
    rounding = 0.0 if self_timed.any() else tick
    batch = sizes(log).to_numpy()
    pace = at_their_own_pace(undisturbed(each, steps, clean, batch, rounding), each, steps, clean, opens, rounding)
    seconds[0] = steps[0] * (took[0] if self_timed[0] else pace[0])

    excess = seconds - steps * pace
    wait = seconds - steps * np.where(self_timed, took, _local_pace(each, clean, pace))  # what the steps leave over
    wait[0] = 0
    paused = wait > 2 * tick + np.maximum(8 * np.median(np.abs(wait[clean])), 0.02 * steps * pace)
    evident = evident_restarts(log, wait)
    regular = regular_pauses(log, paused & ~evident & ~saves & ~evaluates) & ~saves.any()
    hidden = hidden_restarts(log, wait, evident, saves | regular)
    restart = evident | hidden

    rows = log.steps[["step", "time"]].assign(batch=batch, steps=steps, seconds=seconds, pace=pace, each=each)
    rows = rows.assign(clean=clean & ~restart & (self_timed | ~paused), restart=restart, save=saves, regular=regular)
    rows = rows.assign(**_work(step, steps, np.minimum(pace, 2 * (seconds + tick) / np.maximum(steps, 1))))
    pause = np.where(paused & self_timed, wait, excess)  # a framework's own timer may leave its pauses out
    checkpoint, evaluation = _split(pause, saves, save_time, evaluates, evaluation_time, restart)
    downtime = np.where(restart & log.wall, excess - checkpoint - evaluation, 0)
    unsplit = saves & evaluates & np.isnan(save_time) & np.isnan(evaluation_time)
    unmarked = paused & ~saves & ~evaluates & (self_timed | ~saves.any())
    unexplained = np.select([restart, unsplit, unmarked], [excess - checkpoint - evaluation - downtime, pause, wait], 0)
    rows = rows.assign(downtime=downtime, checkpoint=checkpoint, evaluation=evaluation, unexplained=unexplained)
    rows["slow"] = seconds - rows[["kept", *(name for name in LOSSES if name != "slow")]].sum(axis=1)
    rows["cause"] = causes(log, rows)
    return Account(log, rows, typical(each[clean], steps[clean], rounding), int(hidden.sum()))


def _activity(log: Log, begins: str, ends: str, stated: str = "") -> tuple[np.ndarray, np.ndarray]:
    """Whether each row holds a save, or an evaluation, and how long that took if the log says."""
    happens = log.has_before(begins if len(log.marked(begins)) else ends, stated)
    began, ended = log.by_row(begins, "stamp", "min"), log.by_row(ends, "stamp", "max")
    if began.isna().all() and log.wall and not stated:  # an evaluation follows its step at once
        began = pd.Series(np.r_[np.nan, log.steps["time"]]).where(log.by_row("save", "time").fillna(np.inf) > ended)
    length = log.by_row(stated, pick="max").fillna(ended - began).to_numpy()[:-1]
    happens[0] = False
    return happens, np.where(happens & (length > 0), length, np.nan)


def _local_pace(each: np.ndarray, clean: np.ndarray, pace: np.ndarray) -> np.ndarray:
    slowness = pd.Series(each / np.maximum(pace, 1e-12)).where(clean)
    return pace * slowness.rolling(NEIGHBOURS, center=True, min_periods=3).median().fillna(1).to_numpy()


def _work(step: np.ndarray, steps: np.ndarray, pace: np.ndarray) -> dict[str, np.ndarray]:
    """A step is kept unless a later row starts from before it."""
    began = step - steps
    lowest_later = np.r_[np.minimum.accumulate(began[::-1])[::-1][1:], np.inf]
    kept = np.clip(lowest_later - began, 0, steps)
    return {"undone": steps - kept, "kept": kept * pace, "redone": (steps - kept) * pace}


def _split(
    pause: np.ndarray,
    saves: np.ndarray,
    save_time: np.ndarray,
    evaluates: np.ndarray,
    evaluation_time: np.ndarray,
    restart: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's time in checkpoints and in evaluation: what the log timed, and the rest if only one can claim it."""
    room = np.maximum(pause, 0)
    checkpoint = np.minimum(np.nan_to_num(save_time), room)
    evaluation = np.minimum(np.nan_to_num(evaluation_time), room - checkpoint)
    rest = np.where(restart, 0, pause - checkpoint - evaluation)
    open_save, open_evaluation = saves & np.isnan(save_time), evaluates & np.isnan(evaluation_time)
    return checkpoint + rest * (open_save & ~open_evaluation), evaluation + rest * (open_evaluation & ~open_save)
