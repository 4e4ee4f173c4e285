"""Which change pays: the days and dollars that each saves on the rest of a run."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterbook.cluster.jobs import largest_job, spare_pools
from clusterbook.cluster.recovery import job
from clusterbook.cluster.results import Answer
from clusterbook.cluster.sizing import domains, needed_domains
from clusterbook.cluster.supply import availability, domains_for_target
from clusterbook.errors import InputError
from clusterbook.models.quantities import DAY
from clusterbook.planning.launch import checkpoint_steps
from clusterbook.questions import as_scenario, cluster
from clusterbook.scenario import Scenario, fmt, schema
from clusterbook.scenario.layers import CHANGES, Extends, named_files, names_in, read_layers
from clusterbook.scenario.loading import heading, with_changes
from clusterbook.scenario.ranges import draw, ranges_among, unit_cube, values_about
from clusterbook.scenario.recording import derived
from clusterbook.tables.table import counted

DRAWS = 32
MOST_TOGETHER = 3
LEAST_GAIN = 1e-5  # share of the run's time
DRAWN = ("failures.mtbi", "failures.mtbf", "failures.repair", "recovery.", "checkpoint.")  # with the change's own keys
SETTINGS = ("best-interval", "enough-spares")  # changes that take no engineering
SAVINGS = [f"{unit}_saved{end}" for unit in ("days", "usd") for end in ("", "_low", "_high")]
COLUMNS = ["goodput", "gain", *SAVINGS, "advice", "what", "options", "together"]


class Change(NamedTuple):
    name: str
    title: str
    what: str  # it is, in a line
    keys: frozenset[str]  # that it sets
    files: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()

    def made_to(self, s: Scenario) -> Scenario:
        return with_changes(s, self.files).with_values(dict(self.values))


def improvements(s: Scenario | str | Path, changes: Extends = None) -> pd.DataFrame:
    """What each change saves on the rest of the run, best first, and in a last row the best few `together`.

    `changes` are names or files; the default is the whole catalogue, with your workbook's own. `days_saved` and
    `usd_saved` are at equal learning, and `_low` to `_high` is their 90% interval. `goodput` is that after the change,
    and `gain` its rise. `advice` says what to do, `what` explains it, and `options` make it on a command line.

    Changes that save nothing are left out. One that takes only a setting goes first if it saves half as much as any
    other. What it costs to make a change is not counted.
    """
    return _ranking(as_scenario(s).quietly(), changes)


@derived
def _ranking(s: Scenario, names: Extends) -> pd.DataFrame:
    offered = [_from_file(name) for name in names_in(names, "changes") or named_files(CHANGES)]
    if not names:
        offered += _enough_spares(s)
    keys = [key for key in schema() if key.startswith(DRAWN) or any(key in change.keys for change in offered)]
    shares = dict(zip(["the run's length", *keys], unit_cube(DRAWS, len(keys) + 1), strict=True))
    before = _outcome(s, shares)

    rows = {}
    for change in offered:
        with suppress(*([] if names else [InputError])):  # the catalogue offers FP8 also to a GPU that lacks it
            rows[change] = _row(s, change, before, shares)
    paying = _in_order({change: row for change, row in rows.items() if row})

    together = _together(list(paying))
    if together and (row := _row(s, together, before, shares)):
        paying[together] = row | {"together": True}
    index = pd.Index([change.name for change in paying], name="change", dtype=str)
    return pd.DataFrame(list(paying.values()), index, COLUMNS).astype({"together": bool})


def _from_file(name: str) -> Change:
    layers = read_layers(name, "changes", as_change=True)
    path = layers[-1].path
    title, what, *_ = [*heading(path).splitlines(), "", ""]
    keys = frozenset(key for layer in layers for key in layer.entries)
    return Change(path.stem, title.rstrip(".") or f"Make the changes in {path.name}", what, keys, files=(name,))


def _enough_spares(s: Scenario) -> list[Change]:
    """The least reserve that meets `spares.target`, if the stated one is less. It depends on the job, so is no file."""
    pool = spare_pools(s).scenario
    if availability(pool, domains(pool)) >= s["spares.target"]:
        return []
    enough, needed = domains_for_target(pool), needed_domains(pool)
    if enough > 2 * needed:
        return []
    spare = int(enough - needed)
    reserve = fmt((spare - 0.5) / needed, "fraction", digits=len(str(spare)) + 1)  # a reserve is rounded up
    title = f"Hold {reserve} in reserve"
    what = f"The job then has all its GPUs {s.text('spares.target')} of the time. The spares' price is counted."
    return [Change("enough-spares", title, what, frozenset(["spares.reserve"]), values=(("spares.reserve", reserve),))]


def _outcome(s: Scenario, shares: dict[str, np.ndarray]) -> Answer:
    """The `cluster` answer as stated, then at each draw. A key has the same draws before a change and after it."""
    ranges = ranges_among([key for key in shares if key in s], s)
    drawn = draw(ranges, np.array([shares[key] for key in ranges]))
    answer = cluster.answer(s.with_samples({key: np.append(s[key], values) for key, values in drawn.items()}))
    names = ("goodput", "token_worth", "time_to_train", "time_to_train_low", "time_to_train_high", "cost")
    return {name: np.broadcast_to(answer[name], DRAWS + 1) for name in names}


def _row(s: Scenario, change: Change, before: Answer, shares: dict[str, np.ndarray]) -> dict[str, Any]:
    """The change's line of the table, or nothing if it saves nothing."""
    changed = change.made_to(s)
    if all(changed.plain(key) == s.plain(key) for key in change.keys):
        return {}
    after = _outcome(changed, shares)
    more_tokens = before["token_worth"] / after["token_worth"]
    if not after["time_to_train"][0] * more_tokens[0] < (1 - LEAST_GAIN) * before["time_to_train"][0]:
        return {}

    row = {"goodput": after["goodput"][0], "gain": after["goodput"][0] - before["goodput"][0]}
    left = max(1 - s["job.tokens_done"] / s["job.tokens"], 0)
    with np.errstate(invalid="ignore"):  # a run may never end
        stretch = _stretch(before, shares["the run's length"])
        for column, result, unit in ("days_saved", "time_to_train", DAY), ("usd_saved", "cost", 1):
            stated, *drawn = left * (before[result] - after[result] * more_tokens) / unit
            low, high = np.quantile(drawn * stretch, [0.05, 0.95], method="nearest")
            row |= {column: stated, f"{column}_low": min(stated, low), f"{column}_high": max(stated, high)}
    options = [f"--with {name}" for name in change.files] + [f"--set {key}={value}" for key, value in change.values]
    return row | {
        "advice": _advice(change, changed),
        "what": change.what,
        "options": " ".join(options),
        "together": False,
    }


def _stretch(before: Answer, shares: np.ndarray) -> np.ndarray:
    """Draws of how much longer than predicted the run turns out, which stretches what a change saves with it."""
    ends = [before[f"time_to_train_{end}"][0] / before["time_to_train"][0] for end in ("low", "high")]
    return values_about(shares, 1.0, (ends[0], ends[1]))


def _advice(change: Change, changed: Scenario) -> str:
    """Its title, with the checkpoint interval to set if it changes that."""
    if "checkpoint.interval" not in change.keys:
        return change.title
    interval = float(job(largest_job(changed)).interval)
    if not np.isfinite(interval):
        return change.title
    every = f"every {fmt(interval, 's', 2)}, or {counted(checkpoint_steps(changed), 'step')}"
    return f"Checkpoint {every}" if change.name == "best-interval" else f"{change.title} (save {every})"


def _in_order(rows: dict[Change, dict[str, Any]]) -> dict[Change, dict[str, Any]]:
    most = max((row["days_saved"] for row in rows.values()), default=0)

    def merit(change: Change) -> tuple[bool, float, float]:
        saved = rows[change]["days_saved"]
        return change.name in SETTINGS and 2 * saved >= most, saved, rows[change]["goodput"]

    return {change: rows[change] for change in sorted(rows, key=merit, reverse=True)}


def _together(ranked: list[Change]) -> Change | None:
    """The best few as one change. Of two that set the same key, the better one is taken."""
    best: list[Change] = []
    for change in ranked:
        rivals = [other for other in best if (change.keys & other.keys) - {"checkpoint.interval"}]
        if not rivals and not any(change.keys <= other.keys for other in best) and len(best) < MOST_TOGETHER:
            best.append(change)
    if len(best) < 2:
        return None
    return Change(
        name=" + ".join(change.name for change in best),
        title=f"The best {len(best)} together",
        what="Gains do not add, since each change shortens the run that the others save from.",
        keys=frozenset(key for change in best for key in change.keys),
        files=tuple(name for change in best for name in change.files),
        values=tuple(value for change in best for value in change.values),
    )
