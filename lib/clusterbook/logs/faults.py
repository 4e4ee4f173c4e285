"""Fault logs, from files to incidents and the time in which they were observed.

fault_rows   a file -> rows          incidents   rows -> incidents          fault_times   odd times, and the span
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from clusterbook.errors import InputError
from clusterbook.logs import fault_times
from clusterbook.logs.fault_rows import FaultRows, read_rows
from clusterbook.logs.incidents import REPEAT_WINDOW, incidents
from clusterbook.logs.plausible import places
from clusterbook.tables import Notes, Reading

LABELS = ("node", "part", "cause", "kind")


class FaultLog(NamedTuple):
    """Faults (node, start, end, cause) in order of start, with NaN for an open end, and the time observed."""

    faults: pd.DataFrame
    begin: float
    end: float
    notes: Notes
    rows: int  # that became these faults
    snapshot: bool  # whether the files list only the nodes that are down now


def read_faults(
    paths: Sequence[Path],
    reading: Reading,
    span: float | None = None,
    notes: Notes | None = None,
    repeat_window: float = REPEAT_WINDOW,
) -> FaultLog:
    """The faults of one or more files, which together cover `span` seconds or else the time from first to last."""
    notes = notes or Notes()
    files = {Path(path): read_rows(Path(path), reading, notes) for path in paths}
    snapshot = all(file.snapshot for file in files.values())
    rows = _together(files, notes)
    if not reading.keep_odd:
        rows = fault_times.mend_placeholders(rows, notes)
    rows = _without_backward_rows(rows, notes)

    faults = incidents(rows, repeat_window, notes)

    timed = bool(faults["end"].notna().any())
    span_covers_all = span and faults["start"].max() - faults["start"].min() <= span
    if not (reading.keep_odd or span_covers_all or snapshot):
        faults = fault_times.without_strays(faults, timed, notes)
    if span:
        faults = fault_times.within_span(faults, span, timed or snapshot, notes)
    if timed and not reading.keep_odd:
        faults = fault_times.mend_odd_repairs(faults, notes)
    begin, end = fault_times.time_observed(faults, span, notes)
    faults = faults[["node", "start", "end", "cause"]].reset_index(drop=True)
    return FaultLog(faults, begin, end, notes, len(rows), snapshot)


def _together(files: dict[Path, FaultRows], notes: Notes) -> pd.DataFrame:
    """The rows of all files in order of start, each with the name of its file."""
    tables = [file.rows for file in files.values()]
    rows = pd.concat([table.drop(columns=list(LABELS)) for table in tables], ignore_index=True)
    for label in LABELS:
        rows[label] = _one_spelling(union_categoricals([table[label] for table in tables]), label == "node")
    numbers, names = pd.factorize(pd.Index([path.name for path in files]))
    rows["file"] = pd.Categorical.from_codes(np.repeat(numbers.astype(np.int32), list(map(len, tables))), names)

    no_year = [path.name for path, file in files.items() if file.no_year]
    if 0 < len(no_year) < len(files):
        raise InputError(f"{no_year[0]} gives no years, and other files do. Export it with journalctl -o short-iso.")
    if no_year and len(rows):
        rows["start"] = fault_times.with_years(rows["start"])
        notes.understood.append("dates without a year as lying within twelve months")
    return rows.sort_values("start", kind="stable", ignore_index=True)


def _one_spelling(texts: pd.Categorical, are_hosts: bool) -> pd.Categorical:
    """Texts that differ only in letter case or Unicode form take the first of their spellings.

    So do a host's name with and without its domain, unless that name is in several domains.
    """
    plain = texts.categories.str.lower()
    if plain.str.contains(r"[^ -~]").any():
        plain = plain.str.normalize("NFKC")
    if are_hosts and (has_domain := plain.str.contains(r"^[^.]+\.[a-z]")).any():
        short = plain.str.replace(r"\.[a-z].*", "", regex=True)
        in_several = short[has_domain][~plain[has_domain].duplicated()]
        plain = plain.where(short.isin(in_several[in_several.duplicated()]), short)
    codes, distinct = pd.factorize(plain)
    if len(distinct) == len(plain):
        return texts
    return pd.Categorical.from_codes(codes[texts.codes], texts.categories[~plain.duplicated()])


def _without_backward_rows(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    backward = (rows["end"] < rows["start"]).to_numpy()
    if not backward.any():
        return rows
    where = places(rows[backward][:1]).replace(", row", ", first at row")
    if 2 * backward.sum() > len(rows):
        fix = "Name the right columns with --column start=NAME --column end=NAME."
        raise InputError(f"{where}: ends before it starts in {backward.sum():,} of {len(rows):,} rows. {fix}")
    notes.skip(f"ends before it starts ({where})", backward.sum(), lost=True)
    return rows[~backward]
