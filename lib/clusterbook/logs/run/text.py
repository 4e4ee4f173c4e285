"""A text log, read block by block. Past MOST_ROWS logged steps, ordinary ones are joined, so memory stays flat."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clusterbook.errors import InputError
from clusterbook.files import text_blocks
from clusterbook.logs.run.clock import OF_DAY, STAMPS, Stamp, stamp_of, stamps, starts_again
from clusterbook.logs.run.figures import figures, holds
from clusterbook.logs.run.log import COLUMNS, MARK_COLUMNS, Log, as_log, commonest_rise, without_echoes
from clusterbook.logs.run.table import Steps, steps_of
from clusterbook.logs.run.trainers import COLOUR, Trainer, meaning, read_fields, trainers
from clusterbook.tables import Notes, Reading, Table

BLOCK = 10_000_000  # characters
MOST_ROWS = 200_000
LONGEST_LINE = 2_000  # characters of a mark, or of a line for --pattern, that are looked at
GROUPS = ("step", "time", "took", "batch", "samples", "tokens", "total")
COUNTER = "[a-z_]*(step|iter|update|batch)[a-z_]*"  # what a step is likely to be called
Mark = tuple[float, str, float, float]  # line, kind, value, stamp


def read_text_log(path: Path, reading: Reading, notes: Notes) -> Log | None:
    """The file's steps and marks, or None if it has no line of a step."""
    trainer, stamp = _recognise(path, reading)
    if not trainer:
        return None
    pieces: list[pd.DataFrame] = []
    marks: list[Mark] = []
    clock = trainer.clock if stamp or {"time", "time_ms"} & trainer.fields.keys() else ""
    guessed: tuple[str, ...] = ()
    stated: dict[str, float] = {}
    lines_read, room, stride = 0, MOST_ROWS, 0

    def once_each(rows: pd.DataFrame) -> pd.DataFrame:
        return without_echoes(rows, clock == "wall" and "time" not in guessed)

    for block in text_blocks(path, size=BLOCK):
        lines = _lines(block, trainer.coloured)
        is_step = _step_lines(lines, trainer, reading)
        others = np.flatnonzero(~is_step | trainer.benchmark | trainer.bars)  # what is printed next follows on a bar
        found = list(_marks(lines.take(others), lines_read + others + trainer.bars / 2, trainer, stamp))
        stated |= {kind: value for _, kind, value, _ in found}
        marks += found
        if is_step.any():
            if reading.pattern:
                rows, clock, guessed = _by_pattern(path, lines, is_step, stamp, reading, notes)
            else:
                rows = read_fields(trainer, lines, is_step, stamp, stated)
            if clock != "wall":
                rows = _of_one_rank(rows, lines.take(rows["line"].to_numpy()))
            rows["line"] += lines_read
            rows = rows if clock else rows.assign(time=rows["line"].astype(float))
            pieces.append(once_each(rows.dropna(subset=["step", "time"])))
        lines_read += len(lines)
        if sum(map(len, pieces)) > room:
            steps = once_each(pd.concat(pieces))
            stride = stride or commonest_rise(steps["step"].to_numpy())
            pieces = [_thinned(steps, [mark[0] for mark in marks], bool(clock))]
            room = len(pieces[0]) + MOST_ROWS
    if not sum(map(len, pieces)):
        return None
    notes.understood.append(f"{path.name} as {trainer.name}{'' if clock else ', with no clock'}")
    steps = once_each(pd.concat(pieces))
    clock = "launch" if reading.pattern and clock and starts_again(steps) else clock
    log = as_log(path.name, steps, pd.DataFrame(marks, columns=MARK_COLUMNS), clock, notes)
    return replace(log, stride=stride or log.stride, guessed=guessed, thinned=stride > 0)


def _recognise(path: Path, reading: Reading) -> tuple[Trainer | None, Stamp | None]:
    """The trainer that wrote the file, and how its steps are dated, from the first block that holds a step."""
    known = [each for each in trainers().values() if each.line]
    any_step = "|".join(each.line for each in known)
    known = [replace(trainers()["any"], name="--pattern says")] if reading.pattern else known
    for block in text_blocks(path):
        lines = _lines(block, keep_colours=False)
        lines = lines if reading.pattern else lines.filter(holds(lines, any_step))
        for trainer in known:
            if len(steps := lines.filter(_step_lines(lines, trainer, reading))):
                some = steps[:: len(steps) // 200 + 1]
                if reading.pattern and "time" in _own_pattern(reading.pattern).groupindex:
                    some = pa.array(_groups(some, reading.pattern)["time"].tolist())
                has_time = {"time", "time_ms"} & trainer.fields.keys()
                return trainer, None if has_time else stamp_of(some, reading.date_order or trainer.dates)
    return None, None


def _lines(block: str, keep_colours: bool) -> pa.Array:
    whole = pa.array([block.replace("\xa0", " ").encode(errors="replace")], pa.binary()).view(pa.string())
    if not keep_colours and ("\x1b" in block or "033[" in block[:100_000]):
        whole = pc.replace_substring_regex(whole, COLOUR, "")
    return pc.split_pattern(whole, "\n").flatten()


def _step_lines(lines: pa.Array, trainer: Trainer, reading: Reading) -> np.ndarray:
    if reading.pattern:
        search = _own_pattern(reading.pattern).search
        return np.array([search(line, 0, LONGEST_LINE) is not None for line in lines.to_pylist()], bool)
    if not trainer.unless:
        return holds(lines, trainer.line)
    is_step = holds(lines, rf"(?:^|[-:\]]|\dm) *(?:{trainer.line})")  # with no word before it, as is usual
    rest = lines.filter(~is_step)
    is_step[~is_step] = holds(rest, trainer.line) & ~holds(rest, trainer.unless)
    return is_step


def _marks(lines: pa.Array, places: np.ndarray, trainer: Trainer, stamp: Stamp | None) -> Iterator[Mark]:
    lines = pc.replace_substring_regex(lines, COLOUR, "") if trainer.coloured else lines
    worth = holds(lines, "|".join([*trainer.marks.values(), *trainer.settings.values()]).replace("?P<x>", "?:"))
    lines, places = pc.utf8_slice_codeunits(lines.filter(worth), 0, LONGEST_LINE), places[worth]
    times = figures(lines, trainer.fields["time_ms"]) / 1000 if trainer.benchmark else stamps(lines, stamp or STAMPS[0])
    unclaimed = np.ones(len(lines), bool)
    for kind, pattern in (trainer.marks | trainer.settings).items():
        hits = holds(lines, pattern)
        if kind in trainer.marks:
            hits, unclaimed = hits & unclaimed, unclaimed & ~hits
        for at, line in zip(np.flatnonzero(hits), lines.filter(hits).to_pylist(), strict=True):
            if found := re.search(pattern, line):
                yield places[at], *meaning(kind, found[found.lastindex] if found.lastindex else "nan"), times[at]


def _own_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text))
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"--pattern is not a regular expression: {error}.") from None
    if "step" not in pattern.groupindex or pattern.groupindex.keys() - GROUPS:
        raise InputError(
            rf"--pattern needs the group (?P<step>\d+), and may have only these too: {', '.join(GROUPS[1:])}."
        )
    return pattern


def _groups(lines: pa.Array, pattern: str) -> pd.DataFrame:
    found = map(_own_pattern(pattern).search, lines.to_pylist())
    cells = pd.DataFrame([match.groupdict("") for match in found if match], dtype="str")
    return cells.apply(lambda column: column.str.strip())


def _by_pattern(
    path: Path, lines: pa.Array, is_step: np.ndarray, stamp: Stamp | None, reading: Reading, notes: Notes
) -> Steps:
    """The groups of the user's pattern, read as the columns of a table are, apart from a date that we know."""
    cells = _groups(lines.filter(is_step), reading.pattern).set_axis(np.flatnonzero(is_step) + 1)
    dates = pa.array(cells.pop("time").tolist()) if stamp and "time" in cells else lines.filter(is_step)
    rows, clock, guessed = steps_of(Table(path, cells, {name: name for name in cells}, notes, [], 0, ",", {}), reading)
    rows["line"] = rows.index - 1
    if stamp:
        return rows.assign(time=pd.Series(stamps(dates, stamp), np.flatnonzero(is_step) + 1)), "wall", guessed
    return rows, clock, guessed


def advice(path: Path) -> str:
    """A line of the commonest shape that may be a step's, and a --pattern for it."""
    lines = [line[:200].strip() for line in _lines(next(text_blocks(path, 200_000), ""), False).to_pylist()]
    lines = [line for line in lines if re.search(r"\d", line) and line.replace("\t", " ").isprintable()]
    lines = [line for line in lines if re.search(rf"(?i){COUNTER}\W+\d", line)] or lines
    if not lines:
        return r"For a text log, add one such as --pattern 'step (?P<step>\d+) took (?P<took>\S+)'."
    shapes = [re.sub(r"[\d\W]", "", line) for line in lines]
    line = lines[shapes.index(Counter(shapes).most_common(1)[0][0])]
    undated = re.sub("|".join(stamp.pattern for stamp in STAMPS), "", line)
    labels = (rf"(?i){name}\W+(?=\d)" for name in ("global_step", COUNTER, "[a-z_]+"))
    counter = next((found[0] for label in labels if (found := re.search(label, undated))), "")
    pattern = _literal(counter) + r"(?P<step>\d+)"
    if undated == line and re.match(rf"\W*{OF_DAY}", line):
        pattern = rf"(?P<time>\d+:[\d:.]+).*?{pattern}"
    elif undated == line:
        timer = re.search(
            r"(?i)[a-z_]*(time|took|dt|sec|dur|elapsed)[a-z_]*\W+(?=\d)", line.partition(counter or " ")[2]
        )
        label = _literal(timer[0]) if timer else " "
        figures = pd.to_numeric(pd.Series(lines).str.extract(rf"{pattern}.*{label}(\d+\.?\d*)")[1]).dropna()
        pattern += rf".*{label}(?P<{'time' if (figures.diff() > 0).mean() > 0.8 else 'took'}>[\d.]+ ?(?:m?s\b)?)"
    return (
        f"One of its lines is:\n  {line}\nIf that is a step, name its parts: `step`, and `time` or `took` unless the "
        f"line has a date. For example:\n  --pattern '{pattern}'"
    )


def _literal(text: str) -> str:
    return re.sub(r"(\\ )+", " +", re.escape(text)).replace("'", ".")


def _of_one_rank(rows: pd.DataFrame, lines: pa.Array) -> pd.DataFrame:
    """With no clock, a rank whose lines come late would look like a restart. Keep one, if several log each step."""
    if not rows["step"].duplicated().mean() > 0.4:
        return rows
    rank = figures(lines, r"^\W*(?:rank|default)?[- ]?(?P<x>\d+)\]?:")
    shared = pd.Series(rank).groupby(rows["step"].to_numpy()).nunique().median() > 1
    return rows[rank == np.nanmin(rank)] if shared else rows


def _thinned(steps: pd.DataFrame, marked_lines: list[float], clock: bool) -> pd.DataFrame:
    """An even grid of the rows, with those around each mark, restart, change of batch and unusual wait."""
    steps = steps.reindex(columns=[*COLUMNS, "line"])
    step = steps["step"].to_numpy()
    rise = np.diff(step, prepend=step[0] - 1)
    told = steps["took"].to_numpy() * np.maximum(rise, 1)
    seconds = np.diff(steps["time"], prepend=steps["time"].iloc[0]) if clock else np.nan_to_num(told)
    unusual = np.abs(seconds - rise * np.median(seconds / np.maximum(rise, 1)))
    special = (rise <= 0) | (np.diff(steps["batch"].fillna(0), prepend=0) != 0)
    special[np.argpartition(unusual, -(MOST_ROWS // 20))[-(MOST_ROWS // 20) :]] = True
    special[np.searchsorted(steps["line"], marked_lines).clip(max=len(step) - 1)] = True
    special[-(MOST_ROWS // 200) :] = True  # other ranks may still log these
    width = 2 ** np.ceil(np.log2(max(np.ptp(step), 1) / (MOST_ROWS / 10)))
    keep = special | np.roll(special, -1) | (np.diff(step // width, prepend=-1) != 0)
    firsts = np.r_[0, np.flatnonzero(keep)[:-1] + 1]
    return steps[keep].assign(took=np.add.reduceat(told, firsts) / np.add.reduceat(np.maximum(rise, 1), firsts))
