"""The time that a fault log covers, and the odd times that must not rule its rate or its repairs.

Each function takes rows in order of start, with the `file` and `row` that they come from.
"""

import numpy as np
import pandas as pd
from scipy import special

from clusterbook.errors import InputError
from clusterbook.logs.plausible import FAR_OFF, KEEP_ODD, odd_ones_out, places
from clusterbook.scenario import fmt
from clusterbook.tables import Notes
from clusterbook.tables.times import DAY

TOGETHER = 600.0  # faults that start within this count as one when a gap is judged
STALE_CHANCE, STRAY_CHANCE = 1e-4, 1e-6  # that a steady rate leaves so few faults in so long a time
FEW_FAULTS = 8  # below which their first and last say little about the time observed


def mend_placeholders(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Replace times that are decades from the rest. The fault still counts, with the mean repair of the others.

    A placeholder for an end means that the fault is open, if it is no older than the longest repair.
    """
    start, end = rows["start"].to_numpy(), rows["end"].to_numpy()
    if len(rows) < 3:
        return rows
    middle = start[len(start) // 2]
    reach = max(FAR_OFF, 10 * (start[(3 * len(start) - 1) // 4] - middle))
    bad_start, bad_end = abs(start - middle) > reach, abs(end - middle) > reach
    bad = bad_start | bad_end
    if not bad.any():
        return rows
    lengths = pd.Series(end - start)[~bad & (end >= start)]
    still_open = bad_end & ~(start[~bad_start].max() - start > lengths.max())
    start = np.where(bad_start, np.where(bad_end, np.nan, end - lengths.mean()), start)
    end = np.where(bad_end, np.where(still_open, np.nan, start + lengths.mean()), end)
    outcomes = {
        "Left out": np.isnan(start),
        "Taken as still open": still_open & ~np.isnan(start),
        "Counted, with the mean repair of the others": bad & ~still_open & ~np.isnan(start),
    }
    for outcome, chosen in outcomes.items():
        if chosen.any():
            notes.warnings.append(f"{places(rows[chosen])}: a time lies decades from the rest. {outcome}. {KEEP_ODD}")
    return rows.assign(start=start, end=end).dropna(subset="start").sort_values("start", ignore_index=True)


def without_strays(faults: pd.DataFrame, timed: bool, notes: Notes) -> pd.DataFrame:
    """Leave out the few faults that start long before or after all the others, and would stretch the time observed.

    An export lists every fault that is still open when its period begins, however old. Those need less proof.
    """
    start = faults["start"].to_numpy()
    few = max(2, len(start) // 20)
    lasting = int(np.searchsorted(start, faults["end"].min())) if timed else 0
    early = max(_apart(start, lasting, 0.25, STALE_CHANCE), _apart(start, few, 2, STRAY_CHANCE))
    late = _apart(-start[early:][::-1], few, 2, STRAY_CHANCE)
    last = len(start) - late
    if early:
        gap = fmt(start[early] - start[0], "s")
        notes.warnings.append(
            f"{places(faults[:early])}: began up to {gap} before the other faults, and so before the log. "
            f"Left out. If the fleet was watched all that time, say so with --span. {KEEP_ODD}"
        )
    if late:
        gap = fmt(start[-1] - start[last - 1], "s")
        notes.warnings.append(f"{places(faults[last:])}: starts up to {gap} after the rest. Left out. {KEEP_ODD}")
    return faults[early:last]


def _apart(times: np.ndarray, most: int, stretch: float, chance: float) -> int:
    """How many of the first times, up to `most`, lengthen the log by `stretch` of the rest and by more than chance."""
    counts = np.arange(1, min(most, len(times) // 2) + 1)
    if not len(counts):
        return 0
    counts = counts[times[counts] - times[0] > stretch * (times[-1] - times[counts])]
    if not len(counts):
        return 0
    moments = np.r_[0, np.cumsum(np.diff(times // TOGETHER) > 0)]
    share_of_rest = (times[-1] - times[counts]) / (times[-1] - times[0])
    after = moments[-1] - moments[counts]
    chances = np.where(
        after >= 3, special.betainc(np.maximum(after, 1), np.maximum(moments[counts], 1), share_of_rest), 1
    )
    return int(counts[chances.argmin()]) if chances.min() < chance else 0


def within_span(faults: pd.DataFrame, span: float, timed: bool, notes: Notes) -> pd.DataFrame:
    """Leave out faults that began before the span and lasted into it. Any other fault outside it is refused."""
    start = faults["start"].to_numpy()
    if not len(start) or start[-1] - start[0] <= span:
        return faults
    earlier = faults[start < start[-1] - span]
    over_before = earlier[earlier["end"] < start[-1] - span] if timed else earlier
    if len(over_before):
        raise InputError(
            f"--span is less than the {fmt(start[-1] - start[0], 's')} in which the log's faults start, from "
            f"{places(faults[:1])} to {places(faults[-1:])}. Mend or remove the rows that lie outside the time "
            "observed, or give all of that time."
        )
    notes.warnings.append(f"{places(earlier)}: began before the {fmt(span, 's')} of --span. Left out.")
    return faults[len(earlier) :]


def mend_odd_repairs(faults: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Give the others' mean to a repair, finished or open, that would rule the mean by itself."""
    start, end = faults["start"].to_numpy(), faults["end"].to_numpy()
    lengths = np.where(np.isnan(end), start[-1:], end) - start
    odd = odd_ones_out(lengths)
    if not len(odd):
        return faults
    mean = np.delete(lengths, odd).mean()
    notes.warnings.append(
        f"{places(faults.iloc[odd])}: down for {fmt(lengths[odd].max(), 's')}, where the others average "
        f"{fmt(mean, 's')}. Counted, with that mean. {KEEP_ODD}"
    )
    end = end.copy()
    end[odd] = start[odd] + mean
    return faults.assign(end=end)


def time_observed(faults: pd.DataFrame, span: float | None, notes: Notes) -> tuple[float, float]:
    """Its beginning and end. A clock of bare numbers that starts near zero is taken to have started with the log."""
    first, latest_start = faults["start"].min(), faults["start"].max()
    last = np.fmax(faults["seen"].max(), faults["end"].max())
    if not (span or last > first):
        raise InputError("The log does not show how long the fleet was watched. Add --span, such as --span '90 d'.")
    from_zero = faults.empty or (0 <= first < 1e9 and (latest_start <= span if span else first < 0.1 * last))
    begin = 0.0 if from_zero else first
    if span:
        return begin, begin + span
    basis = "time 0" if from_zero else "its first time"
    notes.understood.append(f"the log as covering the {fmt(last - begin, 's')} from {basis} to its last (--span)")
    if len(faults) < FEW_FAULTS:
        notes.warnings.append("So few faults do not show how long the fleet was watched. Say so with --span.")
    return begin, last


def with_years(start: pd.Series) -> pd.Series:
    """Times that were all put in one leap year, with the new year where it leaves the log shortest."""
    dates = pd.to_datetime(start, unit="s")
    year = 366 * DAY
    if not ((dates.dt.month == 2) & (dates.dt.day == 29)).any():
        start, year = start - DAY * (dates.dt.month > 2), 365 * DAY
    times = np.sort(start)
    first = times[np.diff(times, prepend=times[-1] - year).argmax()]
    return start.where(start >= first, start + year)
