"""Which change pays: the days and dollars that each saves on the rest of a run."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
from clusterbook.scenario.layers import CHANGES, Extends, Layer, named_files, names_in, parse_layer, read_layers
from clusterbook.scenario.loading import heading, with_layers
from clusterbook.scenario.ranges import Samples, draw, ranges_among, unit_cube, values_about
from clusterbook.scenario.recording import derived
from clusterbook.tables.table import counted

DRAWS = 32
MOST_TOGETHER = 3
LEAST_GAIN = 1e-5  # share of the run's time
DRAWN = ("failures.mtbi", "failures.mtbf", "failures.repair", "recovery.", "checkpoint.")  # with the change's own keys
SETTINGS = ("best-interval", "enough-spares")  # changes that take no engineering
SAVINGS = [f"{unit}_saved{end}" for unit in ("days", "usd") for end in ("", "_low", "_high")]
COLUMNS = ["goodput", "gain", *SAVINGS, "advice", "what", "options", "together"]


@dataclass(eq=False)
class Change:
    name: str
    title: str
    what: str  # it is, in a line
    options: str  # that make it on a command line
    layers: list[Layer]

    @property
    def keys(self) -> set[str]:
        return {key for layer in self.layers for key in layer.entries}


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
    changed_keys = {key for change in offered for key in change.keys}
    keys = [key for key in schema() if key.startswith(DRAWN) or key in changed_keys]
    shares = dict(zip(["the run's length", *keys], unit_cube(DRAWS, len(keys) + 1), strict=True))

    # Changes that set only numbers of faults and recovery share one answer with the scenario as it is.
    changed = {change: with_layers(s, change.layers) for change in offered}
    alike = {change: each for change, each in changed.items() if _sets_drawn_numbers(change, each)}
    before, *afters = _outcomes([s, *alike.values()], shares)
    known, rows = dict(zip(alike, afters, strict=True)), {}
    for change, each in changed.items():
        with suppress(*([] if names else [InputError])):  # the catalogue offers FP8 also to a GPU that lacks it
            if any(each.plain(key) != s.plain(key) for key in change.keys):
                rows[change] = _row(change, each, before, known.get(change), shares)
    paying = _in_order({change: row for change, row in rows.items() if row})

    together = _together(list(paying))
    if together and (row := _row(together, with_layers(s, together.layers), before, None, shares)):
        paying[together] = row | {"together": True}
    index = pd.Index([change.name for change in paying], name="change", dtype=str)
    return pd.DataFrame(list(paying.values()), index, COLUMNS).astype({"together": bool})


def _from_file(name: str) -> Change:
    layers = read_layers(name, "changes", as_change=True)
    path = layers[-1].path
    title, what, *_ = [*heading(path).splitlines(), "", ""]
    return Change(path.stem, title.rstrip(".") or f"Make the changes in {path.name}", what, f"--with {name}", layers)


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
    layer = Layer(Path(), parse_layer({"spares.reserve": reserve}, Path(), "enough-spares"), "")
    return [Change("enough-spares", title, what, f"--set spares.reserve={reserve}", [layer])]


def _sets_drawn_numbers(change: Change, changed: Scenario) -> bool:
    return all(key.startswith(DRAWN) and isinstance(changed[key], float) for key in change.keys)


def _outcomes(cases: list[Scenario], shares: Samples) -> list[Answer]:
    """The `cluster` answer of each case as stated, then at each draw. A key has the same draws in all cases."""
    first = cases[0]
    differ = [key for key in shares if key in first and any(each.entry(key) is not first.entry(key) for each in cases)]
    samples = [_samples(each, shares) for each in cases]
    stacked = {
        key: np.array([own.get(key, np.full(DRAWS + 1, each[key])) for each, own in zip(cases, samples, strict=True)])
        for key in [*samples[0], *differ]
    }
    answer = cluster.answer(first.with_samples(stacked))
    names = ("goodput", "token_worth", "time_to_train", "time_to_train_low", "time_to_train_high", "cost")
    results = {name: np.broadcast_to(answer[name], (len(cases), DRAWS + 1)) for name in names}
    return [{name: values[case] for name, values in results.items()} for case in range(len(cases))]


def _samples(s: Scenario, shares: Samples) -> Samples:
    ranges = ranges_among([key for key in shares if key in s], s)
    drawn = draw(ranges, np.array([shares[key] for key in ranges]))
    return {key: np.append(s[key], values) for key, values in drawn.items()}


def _row(change: Change, changed: Scenario, before: Answer, after: Answer | None, shares: Samples) -> dict[str, Any]:
    """The change's line of the table, or nothing if it saves nothing."""
    after = after or _outcomes([changed], shares)[0]
    more_tokens = before["token_worth"] / after["token_worth"]
    if not after["time_to_train"][0] * more_tokens[0] < (1 - LEAST_GAIN) * before["time_to_train"][0]:
        return {}

    row = {"goodput": after["goodput"][0], "gain": after["goodput"][0] - before["goodput"][0]}
    left = max(1 - changed["job.tokens_done"] / changed["job.tokens"], 0)
    with np.errstate(invalid="ignore"):  # a run may never end
        stretch = _stretch(before, shares["the run's length"])
        for column, result, unit in ("days_saved", "time_to_train", DAY), ("usd_saved", "cost", 1):
            stated, *drawn = left * (before[result] - after[result] * more_tokens) / unit
            low, high = np.quantile(drawn * stretch, [0.05, 0.95], method="nearest")
            row |= {column: stated, f"{column}_low": min(stated, low), f"{column}_high": max(stated, high)}
    return row | {"advice": _advice(change, changed), "what": change.what, "options": change.options, "together": False}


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
        options=" ".join(change.options for change in best),
        layers=[layer for change in best for layer in change.layers],
    )
