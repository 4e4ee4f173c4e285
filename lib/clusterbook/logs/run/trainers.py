"""The trainers of trainers.yaml, and the figures in the lines that they print, read from many lines at once."""

import math
import re
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import yaml

from clusterbook.logs.run.clock import Stamp, stamps
from clusterbook.logs.run.figures import figures, holds, sample_of

COLOUR = r"(?:\x1b|\\033|#033)\[[0-9;]*[a-zA-Z]"
SHORTHAND = {"<N>": r"(?P<x>\d+(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?[KMBT]?)", "<GAP>": rf"(?:[ |,]|{COLOUR})+"}
OF_EVERY_LINE = ("step", "time", "took", "batch")  # other fields change slowly, and are read from the last lines
LAST_LINES = 100


@dataclass(frozen=True)
class Trainer:
    """A row of trainers.yaml, which says what each part means."""

    name: str
    checked: str = ""
    line: str = ""
    unless: str = ""
    clock: str = "wall"
    dates: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)
    coloured: bool = False
    times_one: bool = False
    benchmark: bool = False
    bars: bool = False


@cache
def trainers() -> dict[str, Trainer]:
    """Each row by its name, with the general wording added to its own."""
    text = Path(__file__).with_suffix(".yaml").read_text()
    for short, pattern in SHORTHAND.items():
        text = text.replace(short, pattern)
    rows = yaml.safe_load(text)
    general, found = rows["any"], {}
    for name, row in rows.items():
        own = row.get("marks", {}) if row is not general else {}
        ways = {kind: [way for way in (usual, own.get(kind)) if way] for kind, usual in general["marks"].items()}
        marks = {kind: "|".join(patterns).replace("?P<x>", "") for kind, patterns in ways.items() if patterns}
        found[name] = Trainer(name, **row | {"marks": marks})
    return found


def read_fields(
    trainer: Trainer, lines: pa.Array, is_step: np.ndarray, stamp: Stamp | None, stated: dict[str, float]
) -> pd.DataFrame:
    """A row for each step's line. `stated` has the settings that the log has given so far."""
    step_lines = lines.filter(is_step)
    columns = {"time": stamps(step_lines, stamp)} if stamp else {}
    for label, pattern in trainer.fields.items():
        name, size = label.removesuffix("_ms"), 1e-3 if label.endswith("_ms") else 1
        if name not in OF_EVERY_LINE and not (trainer.benchmark or trainer.bars):
            columns[name] = _from_last_lines(lines, is_step, columns["step"], pattern)
        elif name == "step" or trainer.benchmark or holds(sample_of(step_lines), pattern).any():
            columns[name] = figures(step_lines, pattern) * size
    rows = pd.DataFrame(columns).assign(line=np.flatnonzero(is_step))
    if "tokens" in rows:
        rows["tokens"] = _unrounded(rows[["step", "tokens"]].dropna())
    if trainer.times_one and "took" in rows:  # the steps between are taken to be typical
        usual = rows["took"].median()
        rows["took"] = usual + (rows["took"] - usual) / rows["step"].diff().clip(lower=1).fillna(1)
    if trainer.bars:
        rows = rows[rows["total"] == rows["total"][rows["time"].idxmax()]]
    return _counted_in_steps(rows, step_lines, trainer, stated) if trainer.benchmark else rows


def _from_last_lines(lines: pa.Array, is_step: np.ndarray, step: np.ndarray, pattern: str) -> np.ndarray:
    """For each step, a figure from its own line or from those below it, if they are among the last."""
    first = max(np.flatnonzero(is_step)[-1] - LAST_LINES, 0)
    values, row = figures(lines[first:][: 2 * LAST_LINES], pattern), np.cumsum(is_step)[first:][: 2 * LAST_LINES] - 1
    by_step = pd.Series(values[row >= 0], step[row[row >= 0]]).groupby(level=0).last()
    return by_step.reindex(step).to_numpy()  # by step, since any rank's line may be the one that is kept


def _unrounded(rows: pd.DataFrame) -> pd.Series:
    """Running totals of tokens. If they have at most four digits, as 4.19M has, a step's are made round in binary."""
    tokens = rows["tokens"]
    if (tokens % 10 ** np.floor(np.log10(tokens.clip(lower=1)) - 3) > 0.5).any():
        return tokens
    each, powers = (tokens / rows["step"].clip(lower=1)).to_numpy()[:, None], 2.0 ** np.arange(40, -11, -1)
    multiples = np.round(each / powers) * powers
    roundest = np.argmax(np.abs(multiples - each) <= 0.005 * each, axis=1)
    return rows["step"] * multiples[np.arange(len(each)), roundest]


def _counted_in_steps(rows: pd.DataFrame, lines: pa.Array, trainer: Trainer, stated: dict[str, float]) -> pd.DataFrame:
    """Of the ways to read a benchmark's counters, the one that rises on most lines while the run's clock is going.

    Each may count tokens or samples. Other lines are summaries.
    """
    batch = stated.get("batch", math.nan)
    tokens = batch * stated.get("sequence", math.nan)
    untimed = rows["stated"].isna().to_numpy()
    starts, stops = np.zeros((2, len(rows)), bool)
    starts[untimed], stops[untimed] = (holds(lines.filter(untimed), trainer.marks[k]) for k in ("start", "finished"))
    run = starts.cumsum()
    in_time = ~stops & ~(rows["time"] > rows["time"].where(stops).groupby(run).transform("max"))

    def in_steps(counter: pd.Series, units: list[float], otherwise: float) -> pd.Series:
        return counter / next((unit for unit in units if (counter.dropna() % unit == 0).all()), otherwise)

    steps = in_steps(rows["step"], [tokens, batch] if rows["step"][rows["samples"].isna()].max() > 0 else [], 1)
    epochs = in_steps(rows["epoch"].where(rows["epoch"] > 2 * batch), [tokens], batch).round()
    readings = []
    for counter in (rows["samples"] / batch).round().fillna(steps), steps, steps.fillna(epochs):
        counter = counter.where(in_time).mask(starts, 0)
        so_far = counter.fillna(0).groupby(run).cummax().shift(fill_value=0)
        readings.append(rows.assign(step=counter, samples=np.nan)[starts | (counter > so_far)])
    return max(readings, key=len)


def meaning(kind: str, text: str) -> tuple[str, float]:
    """A mark's kind and value, with each thing that trainers say in two ways said in one."""
    if kind == "folder":
        return kind, zlib.crc32(text.encode())
    if kind == "mesh":  # experts are spread over GPUs that the other axes have counted
        sizes = re.findall(r"\b(?:pp|dp_replicate|dp_shard|dp|cp|tp)=(\d+)", text) or re.findall(r"\b\d+\b", text)
        return "gpus", math.prod(map(float, sizes)) if sizes else math.nan
    value = float(text.replace(",", "").rstrip("KMBT"))
    if kind == "first_step":
        return "resumed", value - 1
    return ("save_seconds", value / 1000) if kind == "save_ms" else (kind, value)
