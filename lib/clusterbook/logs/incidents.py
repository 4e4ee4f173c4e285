"""The step from rows of a fault log to incidents: one part of one node, from its fault to its return."""

from collections import defaultdict

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.models.compiled import kernel
from clusterbook.scenario import fmt
from clusterbook.tables import Notes
from clusterbook.tables.table import counted

REPEAT_WINDOW = 3600.0  # a part that is logged again this soon has not failed again
NEW, OVERLAPS, COPY, REPEAT, NEXT_STATE, PLANNED = range(6)  # what a row turns out to be; the first two are incidents


def incidents(rows: pd.DataFrame, window: float, notes: Notes) -> pd.DataFrame:
    """The first row of each incident, with the incident's end and the start of its last row as `seen`.

    Rows come and go in order of start.
    """
    count, recoveries = len(rows), int(rows["ends"].sum())
    if recoveries:
        rows = _paired(rows, notes)
    node, part = rows["node"].cat.codes.to_numpy(), rows["part"].cat.codes.to_numpy()
    start, end = rows["start"].to_numpy(), rows["end"].to_numpy(copy=True)
    fates, seen = _sort_out(
        node.astype(np.int32), part.astype(np.int32), _sources(rows), rows["planned"].to_numpy(), start, end, window
    )
    end[np.isinf(end)] = np.nan
    tally = np.bincount(fates, minlength=PLANNED + 1)
    kept = rows[["node", "cause", "start", "file", "row"]].assign(end=end, seen=seen)
    found = kept[fates <= OVERLAPS].reset_index(drop=True)

    notes.skip("repeats another row", tally[COPY])
    notes.skip("planned: maintenance, a reboot that was asked for, or powered down (--keep-planned)", tally[PLANNED])
    others = {
        "recoveries": recoveries,
        f"repeats while down or within {fmt(window, 's')} (--repeat-window)": tally[REPEAT],
        "changes of state": tally[NEXT_STATE],
        "planned": tally[PLANNED],
        "copies": tally[COPY],
    }
    rest = "".join(f"; {name}: {number:,}" for name, number in others.items() if number)
    notes.understood.append(f"{counted(count, 'row')} as {counted(len(found), 'incident')}{rest}")
    if tally[OVERLAPS] > max(tally[NEW], 4):
        notes.doubts.append(
            f"{tally[OVERLAPS]:,} of {len(found):,} faults start while their node is down already, so different nodes "
            "may share a name. Export whole names, or name the right column with --column node=NAME."
        )
    return found


def _sources(rows: pd.DataFrame) -> np.ndarray:
    """A small number for each combination of node, part and kind."""
    numbers = np.zeros(len(rows), np.int64)
    for name in "node", "part", "kind":
        numbers *= len(rows[name].cat.categories)
        numbers += rows[name].cat.codes.to_numpy()
        if numbers.max(initial=0) > 4 * len(rows):
            numbers = pd.factorize(numbers)[0]
    return numbers


@kernel
def _sort_out(
    node: np.ndarray,
    part: np.ndarray,
    source: np.ndarray,
    planned: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    window: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The fate of each row. An incident's end, and when it was last seen, are kept at its first row."""
    fates, seen = np.zeros(len(node), np.int8), start.copy()
    if not len(node):
        return fates, seen
    latest_on_node, latest_of_source = np.full(node.max() + 1, -1), np.full(source.max() + 1, -1)
    for row in range(len(node)):
        prior, same = latest_on_node[node[row]], latest_of_source[source[row]]
        soon = same >= 0 and start[row] - seen[same] <= window and not end[same] < start[row]
        follows = prior >= 0 and end[prior] > start[prior] and 0 <= start[row] - end[prior] <= 1
        if follows and part[prior] == part[row]:
            fates[row], end[prior], seen[prior] = NEXT_STATE, end[row], start[row]
            latest_of_source[source[row]] = prior
        elif planned[row]:
            fates[row] = PLANNED
        elif soon or (same >= 0 and end[same] == end[row]):
            fates[row] = COPY if start[row] == seen[same] else REPEAT
            end[same], seen[same] = np.fmax(end[same], end[row]), start[row]
        else:
            fates[row] = OVERLAPS if prior >= 0 and start[prior] + window < start[row] < end[prior] else NEW
            latest_on_node[node[row]] = latest_of_source[source[row]] = row
    return fates, seen


def _paired(events: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Give each start an end on its node, with its part and its cause if ends have those too.

    Where starts and ends balance, each start takes the next free end. Other logs repeat `down` until an `up`, which
    then ends them all. A start with no end to come lasts for ever.
    """
    starts, ends = events[~events["ends"]], events[events["ends"]]
    keys = ["node", *(key for key in ("part", "cause") if _named_by_both(starts[key], ends[key]))]
    keyed = events.assign(key=events.groupby(keys, observed=True).ngroup())
    distinct = keyed.drop_duplicates(["key", "start", "ends", "cause", "part"])
    own_end, next_end, alone = _match_ends(distinct.sort_values(["start", "ends"], ascending=False))
    mended = int(np.isfinite(next_end).sum())
    if alone > 2 * mended + 2 and 2 * mended <= len(starts):
        raise InputError(
            f"{alone:,} rows seem to say that a fault is over, but none started before them. If each row is a fault "
            "and such words give its present status, unset the column that holds them: --column event= or cause=."
        )
    notes.skip("an end without a start", alone)
    notes.understood.append(f"events in pairs, by {' and '.join(keys)}")
    balanced = mended - own_end.count() <= mended / 10
    starts = starts.assign(end=starts["end"].fillna(own_end.fillna(next_end) if balanced else next_end))
    if "cause" not in keys:  # one end closes whatever was wrong, so a new cause is a new state
        starts["kind"] = pd.Categorical([""] * len(starts))
    return starts


def _match_ends(latest_first: pd.DataFrame) -> tuple[pd.Series, pd.Series, int]:
    """For each start, the next free end of its key and the next end of all. Also how many ends stay free."""
    own_end, next_end = {}, {}
    free: dict[int, list[float]] = defaultdict(list)
    following: dict[int, float] = {}
    for row, key, time, is_end in latest_first[["key", "start", "ends"]].itertuples():
        if is_end:
            free[key].append(time)
            following[key] = time
            continue
        next_end[row] = following.get(key, np.inf)
        if waiting := free[key]:  # an end at this very moment belongs to an earlier fault, if another is free
            own_end[row] = waiting.pop(-2 if len(waiting) > 1 and waiting[-1] == time else -1)
    return pd.Series(own_end, dtype=float), pd.Series(next_end, dtype=float), sum(map(len, free.values()))


def _named_by_both(of_starts: pd.Series, of_ends: pd.Series) -> bool:
    named = set(of_ends)
    return "" not in named and 2 * len(named & set(of_starts)) > len(named) and of_starts.nunique() > 1
