"""Columns of text as times and durations, in seconds. A cell that cannot be read gives NaN."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clusterbook.errors import InputError
from clusterbook.scenario.units import parse
from clusterbook.tables.columns import Reading, split_unit
from clusterbook.tables.numbers import NUMBER, numbers
from clusterbook.tables.table import Table

HOUR, DAY = 3600.0, 86_400.0
BLANK_WORDS = ("", "-", "unknown", "none", "null", "n/a", "na", "nan", "nat", "open", "ongoing", "now", "today")
BLANKS = [*(form for word in BLANK_WORDS for form in (word, word.upper(), word.title())), "NaN", "NaT"]
LONGEST_BLANK = max(map(len, BLANKS))
ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
ZONES |= {"BST": 1, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "SGT": 8, "AEST": 10, "AEDT": 11, "UTC": 0, "GMT": 0}
TICKS_A_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
YEAR_2001, YEAR_2096 = 1e9, 4e9  # a number between these, in some unit, is taken for a Unix time
IN_SECONDS = re.compile("runtime|relativetime|seconds")  # as W&B and the Hugging Face Trainer define these headings
CLOCK = re.compile(
    r"(?ai)^(?P<before>.*?)(?<![\d:+])[T_]?(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"\s*(?P<half>[ap]m)?(?P<after>.*)$"
)
DAY_AND_MONTH = r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)\b"
WHOLE_DATE = r"\d{4}\D.*\d|\d.*\d{4}|\d[-/ ]\w+[-/ ]\d"


def is_blank(cells: pd.Series) -> pd.Series:
    """Cells that say that there is no value."""
    if pc.min(pc.binary_length(pa.array(cells))).as_py() not in range(LONGEST_BLANK + 1):
        return pd.Series(False, cells.index)
    return cells.isin(BLANKS)


def durations(table: Table, role: str, reading: Reading) -> np.ndarray:
    """Seconds, from bare numbers or from text such as `3 h`, `02:30:00` or Slurm's `1-02:30:00`."""
    if is_numeric(table.cells[role]):
        return _bare_seconds(table, role, reading)
    codes, distinct = pd.factorize(table.cells[role])
    texts = pd.Series(distinct, dtype=object)
    texts = texts.str.replace(r"^(\d+)-", r"\1 days ", regex=True).str.replace(r",(?=\d)", ".", regex=True)
    with warnings.catch_warnings(action="ignore"):  # pandas prefers D to d
        lengths = pd.to_timedelta(texts.mask(texts.str.fullmatch(NUMBER)), errors="coerce")
    return lengths.dt.total_seconds().to_numpy()[codes]


def add_times(table: Table, roles: list[str], reading: Reading) -> None:
    """Turn columns into seconds, since 1970 for dates. Skip rows with an unreadable time, or none in the first role."""
    texts = table.cells.filter(roles)
    stated = {role: ~is_blank(texts[role]) for role in texts}
    spelt_out = []
    for role in texts:
        if (seconds := _strict_iso(texts[role], stated[role])) is not None:
            table.cells[role] = seconds
        elif is_numeric(texts[role]):
            table.cells[role] = _bare_seconds(table, role, reading)
        else:
            spelt_out.append(role)
    if spelt_out:  # together, since one column may settle the order of day and month for the other
        together = pd.concat([texts[role].where(stated[role], "") for role in spelt_out], ignore_index=True)
        table.cells[spelt_out] = _any_dates(together, table, reading).reshape(len(spelt_out), -1).T
    for role in texts:
        unread = table.cells[role].isna()
        if role != roles[0] and unread.any():
            unread &= stated[role].reindex(table.cells.index)
        table.skip(unread, f"{table.headings[role]} is not a date and time", unreadable=True)


def is_numeric(cells: pd.Series) -> bool:
    sample = cells.iloc[:: len(cells) // 5000 + 1]
    sample = sample[~is_blank(sample)].str.replace(r"[\s']", "", regex=True)
    is_date = sample.str.fullmatch(r"20\d{6}|\d\d?\.\d\d?\.\d{2,4}|20\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d")
    return (sample.str.fullmatch(NUMBER) & ~is_date).mean() > 0.5


def _bare_seconds(table: Table, role: str, reading: Reading) -> np.ndarray:
    """Numbers in the unit of their heading or of --time-unit. Only times from 2001 to 2096 tell their own unit."""
    values, heading = numbers(table, role, {"": 1}), table.headings[role]
    typical = pd.Series(values).median()
    epoch = next((name for name, ticks in TICKS_A_SECOND.items() if YEAR_2001 <= typical / ticks < YEAR_2096), None)
    unit = split_unit(heading)[1].lower().removesuffix("utc") or reading.time_unit or epoch
    unit = unit or ("s" if IN_SECONDS.search(split_unit(heading)[0]) else None)
    if unit is None:
        raise InputError(f"{table.path}: {heading} holds bare numbers. Add --time-unit ms, s, min, h or d.")
    since = " since 1970" if unit == epoch else ""
    table.notes.understood.append(f"{table.path.name}: {heading} counts {unit}{since}")
    size = parse(f"1 {unit}", "s")
    return np.where(abs(values) < 1e12 / size, values, np.nan) * size


def _strict_iso(texts: pd.Series, stated: pd.Series) -> np.ndarray | None:
    """The quick way, for a column of ISO times that all have a zone or all lack one."""
    column = pa.array(texts if stated.all() else texts.where(stated))
    for zone in None, "UTC":
        try:
            pc.cast(column[:100], pa.timestamp("us", zone))  # failing is slow, so fail on a few
            microseconds = pc.cast(column, pa.timestamp("us", zone)).cast(pa.int64())
        except pa.ArrowInvalid:
            continue
        return microseconds.to_numpy(zero_copy_only=False) / 1e6
    return None


def _any_dates(texts: pd.Series, table: Table, reading: Reading) -> np.ndarray:
    seconds = _since_1970(texts.str.replace("_", " "), "ISO8601")
    other = np.isnan(seconds) & (texts != "").to_numpy()
    if other.any():
        seconds[other] = _local_dates(texts[other].str.slice(0, 80).astype(object), table, reading)
    return seconds


def _since_1970(texts: pd.Series, form: str) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(texts, format=form, errors="coerce", utc=True, cache=False).dt.tz_localize(None)
    return (times.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _local_dates(cells: pd.Series, table: Table, reading: Reading) -> np.ndarray:
    """Times in any other spelling. With the clock cut out few different dates remain, and each is parsed once."""
    parts = cells.str.extract(CLOCK)
    codes, distinct = pd.factorize((parts["before"] + " 00:00 " + parts["after"]).fillna(cells))
    dates = pd.Series(distinct, dtype=object).str.replace(r"\b([A-Z]{3,4})\b(?=([-+]\d)?)", _offset, regex=True)
    month_first = r"\1/\2/\3" if _date_order(dates, table, reading) == "mdy" else r"\2/\1/\3"
    dates = dates.str.replace(DAY_AND_MONTH, month_first, regex=True)
    sound = dates.str.contains(WHOLE_DATE) & ~dates.str.match(r"(1[3-9]|[23]\d)/")
    midnights = _since_1970(dates.where(sound), "mixed")
    midnights[midnights < -3e9] = np.nan  # a date without a year lands in the year 1
    return midnights[codes] + _time_of_day(parts)


def _time_of_day(parts: pd.DataFrame) -> np.ndarray:
    hour, minute = pd.to_numeric(parts["hour"]).fillna(0), pd.to_numeric(parts["minute"]).fillna(0)
    second = pd.to_numeric(parts["second"].fillna("0").astype(str).str.replace(",", "."))
    afternoon = parts["half"].isin(["PM", "pm", "Pm"])
    hour = hour.where(parts["half"].isna(), hour % 12 + 12 * afternoon)
    return (3600 * hour + 60 * minute + second).where((hour <= 24) & (minute < 60) & (second <= 60)).to_numpy()


def _date_order(dates: pd.Series, table: Table, reading: Reading) -> str:
    """Whether dates such as 01/02/2025 have the day or the month first: as the user says, or as some date proves."""
    pairs = dates.str.extract(DAY_AND_MONTH).dropna().astype(int)
    possible = [order for order, month in (("dmy", 1), ("mdy", 0)) if (pairs[month] <= 12).all()]
    matters = pairs[0] != pairs[1]
    if not reading.date_order and len(possible) != 1 and matters.any():
        example = dates[matters.idxmax()].split()[0]
        raise InputError(f"{table.path}: {example} may be day first or month first. Add --date-order dmy or mdy.")
    order = reading.date_order or (possible[0] if possible else "dmy")
    if len(pairs):
        table.notes.understood.append(f"{table.path.name}: dates have the {'day' if order == 'dmy' else 'month'} first")
    return order


def _offset(word: re.Match[str]) -> str:
    """A zone's name as its offset. In GMT+2 the offset follows already."""
    if word[1] not in ZONES:
        return word[0]
    return "" if word[2] else f"{ZONES[word[1]]:+03}00"
