"""What a log says twice must agree. Where it does not, the other ways to read it are tried."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.logs.run.log import Log
from clusterbook.logs.run.pace import clock_tick, typical
from clusterbook.scenario.units import fmt, parse
from clusterbook.tables import Notes

AGREE = 3.0  # times, by which a clock and a timer may differ, since a timer leaves out some of a step
QUICKEST_STEP = 1e-3  # seconds
FASTEST_GPU = 1e7  # tokens a second: a model of 100 M parameters on 6 PFLOP/s
FASTEST_JOB, QUICKEST_LIKELY = 3e7, 0.02  # tokens a second and seconds, past which a guessed unit is not believed
SEQUENCES = (16, 32_768)  # lengths that the tokens and the batch may imply, unless the log states one


class Counts(NamedTuple):
    """The work in the last step, NaN where the log does not tell, and what was overruled to get it."""

    batch: float
    sequence: float
    tokens: float
    overruled: str


def settled(log: Log, notes: Notes) -> Log:
    """The log as it was read or, if that cannot be right, in the one other way that can."""
    _refuse_two_counters(log)
    if not (problem := _objection(log)):
        if log.unit_is_guessed:
            notes.warnings.append(f"{log.name}: its times are taken to be in seconds. If not, add --time-unit.")
        return log
    fitting = {how: other for how, other in _other_readings(log).items() if not _objection(other)}
    if len(fitting) == 1:
        [(how, other)] = fitting.items()
        notes.remarks.append(f"{log.name}: as it stands, {problem}. It is read with {how}, which alone fits.")
        return other
    fix = "Name the right columns with --column step=NAME or time=NAME, or pass over a timer with --column took=."
    if log.guessed:
        fix = "Give the unit of its times with --time-unit ms, s, min, h or d."
    ways = "".join(f" With {how} a step takes {fmt(_pace(other), 's')}." for how, other in fitting.items())
    raise InputError(f"{log.name} cannot be right as it is read: {problem}.{ways} {fix}")


def _refuse_two_counters(log: Log) -> None:
    """After a restart the counter climbs back step by step. If it leaps back up, or never stops falling, it is two."""
    step = log.steps["step"].to_numpy()
    rise = np.diff(step)
    backs = np.flatnonzero(rise <= 0)
    if len(backs) < 3:
        return
    leaps_back_up = (rise[backs] < 0) & (np.maximum.reduceat(rise, backs) > -rise[backs]) & (not log.thinned)
    if leaps_back_up.sum() >= max(3, len(backs) / 2) or len(backs) > max(10, len(step) / 4):
        shown = ", ".join(f"{each:.0f}" for each in step[max(backs[1] - 2, 0) :][:6])
        raise InputError(
            f"{log.name} seems to have two writers: its counter goes back {len(backs):,} times, as in {shown}, which "
            "no restart explains. Give each job a file of its own, or keep one with --pattern or --where."
        )


def _objection(log: Log) -> str:
    pace, work, stated = _pace(log), counts(log), log.steps["took"].fillna(log.steps["stated"]).dropna()
    if not pace > 0:
        return ""
    if log.clock and len(stated) > 2 and stated.median() > 0 and not 1 / AGREE < pace / stated.median() < AGREE:
        return f"a step takes {fmt(pace, 's')} by its clock, but it states {fmt(stated.median(), 's')}"
    if per_step(log.steps, "samples").median() == 1 < log.steps["batch"].dropna().max():
        return "its step counter rises as fast as its samples"
    most = np.fmin(FASTEST_GPU * log.setting("gpus"), FASTEST_JOB if log.unit_is_guessed else math.inf)
    if work.tokens / pace > most:
        return f"{work.tokens:,.0f} tokens in {fmt(pace, 's')} is faster than GPUs train"
    quickest = QUICKEST_LIKELY if log.unit_is_guessed else QUICKEST_STEP
    return f"a step of {fmt(pace, 's')} is too quick" if pace < quickest else ""


def _pace(log: Log) -> float:
    if not log.clock:
        return float(log.steps["took"].dropna().median())
    rise, passed = np.diff(log.steps["step"]), np.diff(log.steps["time"])
    if (rise > 0).sum() < 3:
        return math.nan
    tick = clock_tick(log.steps["time"].to_numpy())
    return typical(passed[rise > 0] / rise[rise > 0], rise[rise > 0], tick)


def _other_readings(log: Log) -> dict[str, Log]:
    steps, found = log.steps, {}
    for unit in "ms", "min", "h", "d":
        size = parse(f"1 {unit}", "s")
        if "time" in log.guessed:
            marks = log.marks.assign(time=log.marks["time"] * size)
            found[f"its clock in {unit}"] = replace(log, steps=steps.assign(time=steps["time"] * size), marks=marks)
        if "took" in log.guessed:
            scaled = steps.assign(took=steps["took"] * size, stated=steps["stated"] * size)
            found[f"its step times in {unit}"] = replace(log, steps=scaled)
    batch = log.setting("batch")
    if batch > 1 and (steps["step"] % batch == 0).all():
        in_steps = steps.assign(step=steps["step"] / batch)
        found["its counter in samples"] = replace(log, steps=in_steps, stride=int(log.stride // batch))
    return found


def per_step(steps: pd.DataFrame, total: str) -> pd.Series:
    """For each row that has a running total, what a step added to it. If that wavers, as padding makes it, the mean."""
    rows = steps[["step", total]].dropna()
    rise, added = rows["step"].diff(), rows[total].diff()
    if len(rows) == 1:
        return (rows[total] / rows["step"])[rows["step"] > 0]
    if (added > 0).mean() < 0.5:  # no running total, but each step's own count
        return pd.Series(rows[total].mean(), rows.index)
    sound = (rise > 0) & (added > 0)
    each = (added / rise)[sound].round()
    if (each.diff() < 0).mean() > 0.1:
        each[:] = round(added[sound].sum() / rise[sound].sum())
    return each


def sizes(log: Log) -> pd.Series:
    """For each row, the size of a step in the best unit that the log has throughout. NaN if it has none."""
    tokens, samples = (per_step(log.steps, total).reindex(log.steps.index) for total in ("tokens", "samples"))
    ways = [tokens, samples, log.in_force("batch"), log.by_row("step_tokens").ffill().iloc[:-1]]
    return next((way for way in ways if way.notna().mean() > 0.6), ways[2]).bfill().ffill()


def counts(log: Log) -> Counts:
    """Running totals overrule a stated batch, which may be that of one GPU, or in tokens."""

    def last(values: pd.Series, otherwise: float) -> float:
        return float(values.iloc[-1]) if len(values) and values.iloc[-1] > 0 else otherwise

    stated, sequence = log.setting("batch"), log.setting("sequence")
    batch, tokens, samples = stated, per_step(log.steps, "tokens"), per_step(log.steps, "samples")
    if not stated >= 1 or samples.nunique() == 1 < len(samples):
        batch = last(samples, stated)
    tokens_per_sample = log.steps["tokens"] / log.steps["samples"]
    if len(tokens) and log.steps["samples"].iloc[-1] > 0 and tokens_per_sample.iloc[-1] > 1:
        tokens = tokens_per_sample.round() * batch  # exact even while the batch ramps
    tokens = last(tokens, last(log.steps["step_tokens"].dropna().expanding().mean(), log.setting("step_tokens")))
    if not tokens > 0:
        return Counts(batch, sequence, batch * sequence, "")
    if math.isnan(sequence) and SEQUENCES[0] <= tokens / batch <= SEQUENCES[1]:
        sequence = round(tokens / batch)
    if abs(batch * sequence / tokens - 1) < 0.02:
        return Counts(batch, sequence, tokens, "")
    overruled = ""
    if batch >= 1 and abs(batch / tokens - 1) > 0.02:
        overruled = (
            f"The log counts {tokens:,.0f} tokens a step. Its batch of {batch:,.0f} does not fit, and is not used."
        )
    return Counts(np.round(tokens / sequence), sequence, tokens, overruled)
