"""Where a run was started again, from which step, and why."""

import numpy as np
import pandas as pd
from scipy import special

from clusterbook.logs.run.log import Log, commonest_rise

QUICKEST = 5.0  # seconds that any restart takes
FEWEST_PAUSES = 4  # to call them regular
SAME_LENGTH = 0.02  # within which launches that end at one time limit agree
NO_CHANCE = 0.01  # that crashes would so often come straight after a save


def resume_points(log: Log) -> np.ndarray:
    """For each row, the step after which an attempt that first logs this row began: as stated, or a stride before."""
    step, stated = log.steps["step"].to_numpy(), log.by_row("resumed").to_numpy()[:-1]
    to_next = np.diff(step, append=np.inf)
    logs_its_first = (to_next > 0) & (to_next < log.stride) & ((step - 1) % log.stride == 0)
    guessed = np.maximum(step - np.where(logs_its_first, 1, log.stride), 0)
    return np.where((stated <= step) & (stated >= step - 2 * log.stride), stated, guessed)


def evident_restarts(log: Log, wait: np.ndarray) -> np.ndarray:
    """Rows at which the counter goes back, or which follow a start-up or open a file after a `wait`."""
    back = np.diff(log.steps["step"], prepend=-1) <= 0
    started = log.has_before("start", "resumed")
    if log.wall:
        started = (started & (wait > QUICKEST)) | (
            log.has_before("file", "exit") & (wait > _long_wait(log, wait, back))
        )
    return np.r_[False, (back | started)[1:]]


def _long_wait(log: Log, wait: np.ndarray, back: np.ndarray) -> float:
    """Longer than the pauses of a running job, so that a file that was merely rotated is no restart."""
    running = ~back & ~log.has_before("file", "start", "resumed")
    return max(4 * QUICKEST, 1.5 * np.quantile(wait[running], 0.99)) if running.any() else 4 * QUICKEST


def regular_pauses(log: Log, paused: np.ndarray) -> np.ndarray:
    """Those of the `paused` rows that come every so many steps."""
    step = log.steps["step"].to_numpy()
    at = np.unique(step[paused])
    if len(at) < FEWEST_PAUSES:
        return np.zeros(len(step), bool)
    period = commonest_rise(at)
    phases, counts = np.unique(at % period, return_counts=True)
    on_grid = step % period == phases[counts.argmax()]
    regular = period > log.stride and counts.max() >= FEWEST_PAUSES and paused[on_grid].mean() > 0.7
    return paused & on_grid & regular


def hidden_restarts(log: Log, wait: np.ndarray, evident: np.ndarray, saving: np.ndarray) -> np.ndarray:
    """Restarts that lost no logged step, in a log that prints nothing at start-up.

    Such a row follows a checkpoint, waits far longer than a save does, and waits about as long as the evident restarts.
    """
    none = np.zeros(len(wait), bool)
    if not log.wall or not evident.any() or log.has_before("start", "resumed")[evident].any():
        return none
    step, resumed = log.steps["step"].to_numpy(), resume_points(log)
    grid = np.gcd.reduce(resumed[evident].astype(int))
    at_checkpoint = saving if saving.any() else (np.roll(step, 1) % grid == 0 if grid > log.stride else none)
    pause = np.median(wait[saving]) if saving.any() else 0.0
    found = at_checkpoint & ~evident & (wait > 1.5 * pause) & (wait - pause > max(wait[evident].min() / 2, QUICKEST))
    return np.r_[False, found[1:]]


def launch_lengths(rows: pd.DataFrame) -> pd.Series:
    """For each row with a restart, the wall time from the first step of the launch before it to the last."""
    up = (rows["seconds"] - rows["downtime"]).groupby(rows["restart"].cumsum()).sum()
    return pd.Series(up.to_numpy()[:-1], rows.index[rows["restart"]])


def causes(log: Log, rows: pd.DataFrame) -> np.ndarray:
    """For each row, "planned", "failed" or "unknown" if it holds a restart, and otherwise nothing.

    What the log says comes first. A stop that undid work has failed. One that did not is planned if chance does not
    explain that: its save was out of turn, its launch was as long as another such, or too many stops follow a save.
    """
    failed = log.has_before("crash") | (rows["undone"].shift(fill_value=0) > 0)
    lossless = rows["restart"] & ~failed
    meant = np.zeros(len(rows), bool)
    lengths = launch_lengths(rows)
    if lossless.any():
        near_longest = lossless[lengths.index] & (lengths > (1 - 5 * SAME_LENGTH) * lengths.max())
        longest = lengths[near_longest]
        meant[longest.index[np.abs(longest / longest.median() - 1) < SAME_LENGTH]] = len(longest) > 1
    saved_at = rows["step"].shift()[rows["save"]]
    if (lossless & rows["save"]).any():
        interval = commonest_rise(np.r_[0, np.unique(saved_at)])
        out_of_turn = (saved_at.diff().fillna(saved_at) % interval != 0).reindex(rows.index, fill_value=False)
        chance = special.bdtrc((lossless & rows["save"]).sum() - 1, len(lengths), min(log.stride / interval, 1))
        meant |= rows["save"] & ((out_of_turn & (interval % log.stride == 0)) | (chance < NO_CHANCE))
    planned = log.has_before("exit", "finished") | (lossless & meant)
    return np.where(rows["restart"], np.select([planned, failed], ["planned", "failed"], "unknown"), "")
