"""Clocks of every kind, brought to one of two: wall time, or a running time that cannot see downtime."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clusterbook.errors import InputError
from clusterbook.logs.run.figures import sample_of
from clusterbook.tables.times import DAY, HOUR

OF_DAY = r"[0-2]\d:[0-5]\d:[0-5]\d(?:[.,]\d{1,6})?"
YEAR_2000, LEAP_DAY = 946_684_800.0, 951_782_400.0  # dates with no year are put in 2000, which has a 29 February
EXCEL_1970 = 25_569  # days


class Stamp(NamedTuple):
    """A way to write the date and time, and how its groups make an ISO one. `{m}` and `{d}` are the first two."""

    pattern: str
    as_iso: str = r"\0"


STAMPS = (
    Stamp(rf"20\d\d[-/]?[01]\d[-/]?[0-3]\d[ T]{OF_DAY}"),
    Stamp(rf"([0-3]\d)[-/.]([0-3]\d)[-/.](20\d\d) ({OF_DAY})", r"\3-{m}-{d} \4"),
    Stamp(rf"\b([0-3]\d)[-/]([0-3]\d) ({OF_DAY})", r"2000-{m}-{d} \3"),
    Stamp(rf"\b[IWEF]([01]\d)([0-3]\d) ({OF_DAY})", r"2000-\1-\2 \3"),  # glog and absl
)


def stamp_of(lines: pa.Array, order: str | None) -> Stamp | None:
    """The way in which most of these lines give their time. Day and month are in `order`, or as some date proves."""
    for pattern, as_iso in STAMPS:
        found = [match for line in lines.to_pylist() if (match := re.search(pattern, line))]
        if 2 * len(found) <= len(lines):
            continue
        if "{m}" in as_iso and not order:
            possible = [way for way, month in (("mdy", 1), ("dmy", 2)) if all(int(at[month]) <= 12 for at in found)]
            if len(possible) != 1:
                raise InputError(f"{found[0][0]} may be day first or month first. Add --date-order dmy or mdy.")
            order = possible[0]
        month, day = (r"\2", r"\1") if order == "dmy" else (r"\1", r"\2")
        return Stamp(pattern, as_iso.format(m=month, d=day))
    return None


def stamps(lines: pa.Array, stamp: Stamp) -> np.ndarray:
    """The first date and time in each line, in seconds since 1970."""
    if not len(lines):
        return np.zeros(0)
    try:
        written = _placed_as_the_first(lines, stamp)
        sample_of(written).cast(pa.timestamp("us"))  # failing is slow, so fail on a few
        times = written.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        ungrouped = re.sub(r"\((?!\?)", "(?:", stamp.pattern)
        written = pc.struct_field(pc.extract_regex(lines, f"(?P<x>{ungrouped})"), "x")
        written = pc.replace_substring(pc.replace_substring_regex(written, stamp.pattern, stamp.as_iso), ",", ".")
        times = pd.to_datetime(written.to_pandas(), format="ISO8601", errors="coerce").to_numpy()
    return (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _placed_as_the_first(lines: pa.Array, stamp: Stamp) -> pa.Array:
    """Most often each line has its time where the first has, and that is quick to cut out."""
    first = re.search(stamp.pattern.encode(), lines[0].as_py().encode())
    if not first:
        return lines
    parts = re.split(r"\\(\d)", stamp.as_iso)  # text and the numbers of groups in turn
    parts[1::2] = [pc.binary_slice(lines.view(pa.binary()), *first.span(int(n))).view(pa.string()) for n in parts[1::2]]
    written = pc.binary_join_element_wise(*(part for part in parts if len(part)), "")
    return pc.replace_substring(written, ",", ".") if b"," in first[0] else written


def leaps(steps: pd.DataFrame) -> np.ndarray:
    """For each row, what to add to its time and to all later ones, because the clock was set and no time passed.

    That is summer time, midnight on a clock with no date, and the new year on one with no year.
    """
    time, rise = steps["time"].to_numpy(), np.diff(steps["step"], prepend=np.nan)
    passed, added = np.diff(time, prepend=np.nan), np.zeros(len(time))
    ordinary = (rise > 0) & (passed >= 0)
    usual = rise * (np.median(passed[ordinary] / rise[ordinary]) if ordinary.any() else np.nan)

    def leaps_by(seconds: float) -> np.ndarray:
        return (rise > 0) & (np.abs(passed - usual - seconds) < 2 + 0.1 * usual)

    dated, yearless = time > YEAR_2000, (time > YEAR_2000) & (time < YEAR_2000 + 366 * DAY)
    for at in np.flatnonzero(dated & (leaps_by(HOUR) | ((passed < -60) & (passed > -HOUR - 2)))):
        when = pd.Timestamp(time[at - 1], unit="s")
        a_night_for_it = (when.weekday() == 6 or yearless[at]) and when.hour < 4 and when.month in (3, 4, 9, 10, 11)
        added[at] = -np.sign(passed[at]) * HOUR * a_night_for_it
    added[dated & leaps_by(-HOUR)] = HOUR
    added[~dated & leaps_by(-DAY)] = DAY
    added[yearless & (passed < -180 * DAY)] = 366 * DAY
    added[yearless & (time >= LEAP_DAY + DAY) & (time - passed < LEAP_DAY)] = -DAY
    return added


def starts_again(steps: pd.DataFrame) -> bool:
    """Whether a clock with no dates falls back, as one does that counts from each launch."""
    return bool(steps["time"].max() < YEAR_2000 and (steps["time"].diff() + leaps(steps) < 0).any())


def launches(steps: pd.DataFrame, at_every_restart: bool) -> np.ndarray:
    """What to add, as in `leaps`, to a clock that starts again at a launch: there, the time that it had reached."""
    time = steps["time"].to_numpy()
    again = np.diff(time, prepend=-np.inf) < 0
    if at_every_restart:
        again |= np.diff(steps["step"], prepend=-np.inf) < 0
    return np.where(again, np.roll(time, 1), 0)
