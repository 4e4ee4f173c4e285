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
import pyarrow.compute as pc
import yaml

from clusterbook.logs.run.clock import hours_and_minutes

COLOUR = r"(?:\x1b|\\033|#033)\[[0-9;]*[a-zA-Z]"
SHORTHAND = {"<N>": r"(?P<x>\d+(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?[KMBT]?)", "<GAP>": rf"(?:[ |,]|{COLOUR})+"}
POWERS = {",": "", "K": "e3", "M": "e6", "B": "e9", "T": "e12"}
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
    rounds: bool = False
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


def holds(lines: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(lines, pattern).to_numpy(zero_copy_only=False)


def numbers(lines: pa.Array, pattern: str) -> np.ndarray:
    """The group `x` in each line, written as 1250, 1,250, 1.25K or 20:50."""
    texts = pc.struct_field(pc.extract_regex(lines, pattern), "x")
    try:
        texts.drop_null()[:20].cast(pa.float64())  # failing is slow, so fail on a few
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        if ":]" in pattern:
            return hours_and_minutes(texts)
        for letter, power in POWERS.items():
            texts = pc.replace_substring(texts, letter, power)
        return pd.to_numeric(texts.to_pandas(), errors="coerce").to_numpy(float)


def read_fields(trainer: Trainer, lines: pa.Array, is_step: np.ndarray, batch: float) -> pd.DataFrame:
    """A row for each step's line. `batch` is what the log has stated so far."""
    step_lines = lines.filter(is_step)
    some = step_lines.take(np.linspace(0, len(step_lines) - 1, 50).astype(int))
    columns: dict[str, np.ndarray] = {}
    for label, pattern in trainer.fields.items():
        name, size = label.removesuffix("_ms"), 1e-3 if label.endswith("_ms") else 1
        if name not in OF_EVERY_LINE and not (trainer.benchmark or trainer.bars):
            columns[name] = _from_last_lines(lines, is_step, columns["step"], pattern)
            continue
        sample = numbers(some, pattern)
        if name == "batch" and (sample == sample[0]).all():
            columns[name] = np.full(len(step_lines), sample[0])
        elif name == "step" or trainer.benchmark or not np.isnan(sample).all():
            columns[name] = numbers(step_lines, pattern) * size
    rows = pd.DataFrame(columns).assign(line=np.flatnonzero(is_step))
    if trainer.rounds:
        rows["tokens"] = rows["step"] * (rows["tokens"] / rows["step"]).dropna().map(_unrounded)
    if trainer.bars:
        rows = rows[rows["total"] == rows["total"][rows["time"].idxmax()]]
    if trainer.benchmark:
        rows = _counted_in_steps(rows, holds(step_lines, trainer.marks["start"]), batch)
    return rows


def _from_last_lines(lines: pa.Array, is_step: np.ndarray, step: np.ndarray, pattern: str) -> np.ndarray:
    """For each step, a figure from its own line or from those below it, if they are among the last."""
    first = max(np.flatnonzero(is_step)[-1] - LAST_LINES, 0)
    values, row = numbers(lines[first:][: 2 * LAST_LINES], pattern), np.cumsum(is_step)[first:][: 2 * LAST_LINES] - 1
    by_step = pd.Series(values[row >= 0], step[row[row >= 0]]).groupby(level=0).last()
    return by_step.reindex(step).to_numpy()  # by step, since any rank's line may be the one that is kept


def _unrounded(tokens: float) -> float:
    """The multiple of the highest power of two that three digits cannot tell from this: 4,194,304 for 4.19M."""
    powers = 2.0 ** np.arange(40, -1, -1)
    multiples = np.round(tokens / powers) * powers
    return next(iter(multiples[np.abs(multiples - tokens) <= 0.005 * tokens]), tokens)


def _counted_in_steps(rows: pd.DataFrame, starts: np.ndarray, batch: float) -> pd.DataFrame:
    """Of the ways to read a benchmark's counters, the one that rises on most lines. Other lines are summaries."""
    counts_samples = (rows["step"].dropna() % batch == 0).all() and rows["step"][rows["samples"].isna()].max() > 0
    stated = rows["step"] / batch if counts_samples else rows["step"]
    readings = []
    for counter in (rows["samples"] / batch).round().fillna(stated), stated:
        counter = counter.mask(starts, 0)
        so_far = counter.fillna(0).groupby(starts.cumsum()).cummax().shift(fill_value=0)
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
