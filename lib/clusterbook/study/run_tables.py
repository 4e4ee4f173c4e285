"""Tables of measured runs as people keep them: their headings as scenario keys, and the rows that --where picks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from clusterbook.errors import InputError, suggest
from clusterbook.scenario import schema
from clusterbook.study.cases import OWN_COLUMNS, Case, cases_of, read_case_table
from clusterbook.study.runs import RATES, RATES_PER_GPU, STEP
from clusterbook.tables import Notes, Reading, Table
from clusterbook.tables.columns import listed

MOST_RUNS = 1000
MEASURES = (STEP, *RATES, *RATES_PER_GPU)
USUAL_HEADINGS = {  # in lower case, with underscores for all that is not a letter or a digit
    "model.name": "model|model_name",
    "hardware.platform": "platform|gpu_type",
    "job.gpus": "(n|num|number_of|total)?_?gpus|gpu_count|world_size",
    "job.sequence": "seq(uence)?(_?len(gth)?)?",
    "job.batch": "batch|gbs|global_batch(_size)?",
    "job.microbatch": "mbs|micro_?batch(_size)?",
    "job.tensor": "tp|tensor(_parallel)?(_size)?",
    "job.context": "cp|context(_parallel(_size)?)?",
    "job.pipeline": "pp|pipeline(_parallel)?(_size)?",
    "job.expert": "ep|expert(_parallel)?(_size)?",
    "job.interleave": "vpp?|interleave",
    "job.precision": "precision",
    "job.recompute": "recompute",
    "job.sharding": "sharding",
}


def read_runs(files: Sequence[Path], base: str, reading: Reading, notes: Notes) -> list[Case]:
    """The rows that the fit is to use. Too many are refused before any is loaded."""
    for role in reading.columns:
        if role not in (roles := [*schema(), *MEASURES, *OWN_COLUMNS]):
            raise InputError(f"--column: {role[:60]!r} is not a scenario key or {STEP}. {suggest(role, roles)}")
    tables = [read_case_table(path, notes, lambda names: _as_keys(names, reading.columns)) for path in files]
    for table in tables:
        _tell_of_columns(table, reading, notes)
    for column, values in reading.where.items():
        tables = _picked(tables, column, values, notes)
    if (count := sum(len(table.cells) for table in tables)) > MOST_RUNS:
        raise InputError(f"There are {count:,} runs, and a fit takes {MOST_RUNS:,}. Keep some; eight are enough.")
    return [case for table in tables for case in cases_of(table, base, {})]


def _plain(heading: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", heading.lower()).strip("_")


def _as_keys(headings: list[str], chosen: Mapping[str, str]) -> list[str]:
    """What --column names takes that role. A usual heading takes a key that no other column has."""
    roles = {_plain(heading): role for role, heading in chosen.items() if heading}
    names = [roles.get(_plain(heading), heading) for heading in headings]
    for key, pattern in USUAL_HEADINGS.items():
        if key not in chosen and key not in map(str.lower, names):
            names = [key if re.fullmatch(pattern, _plain(name)) else name for name in names]
    return names


def _tell_of_columns(table: Table, reading: Reading, notes: Notes) -> None:
    for role, heading in reading.columns.items():
        if heading and role not in table.cells:
            raise InputError(f"--column: {table.path} has no column {heading!r}. {suggest(heading, table.names)}")
    pairs = zip(table.names, _as_keys(list(table.names), reading.columns), strict=True)
    if taken := [f"{heading} as {key}" for heading, key in pairs if heading != key]:
        notes.understood.append(f"{table.path}: read {', '.join(taken)}.")
    used = {*schema(), *OWN_COLUMNS, *(column.removesuffix("!").strip() for column in reading.where)}
    if passed := [str(name) for name in table.cells if name not in used and _plain(str(name)) not in MEASURES]:
        fix = "To use one, name its key, as in --column job.gpus=NAME."
        notes.remarks.append(f"{table.path}: passed over {', '.join(passed)}. {fix}")


def _picked(tables: list[Table], column: str, values: str, notes: Notes) -> list[Table]:
    """Apply one --where. Values are divided by semicolons, match in any case, and may hold * for any text."""
    written, drops = column.removesuffix("!").strip(), column.endswith("!")
    pattern = "|".join(re.escape(value.strip()).replace(r"\*", ".*") for value in values.split(";"))
    kept, seen = [], []
    for table in tables:
        heading = written if written in table.cells else _as_keys([written], {})[0]
        if heading not in table.cells:
            raise InputError(f"--where: there is no column {written!r}. {suggest(written, map(str, table.cells))}")
        seen += table.cells[heading].tolist()
        matches = table.cells[heading].str.fullmatch(f"(?:{pattern})", case=False)
        kept.append(replace(table, cells=table.cells[matches != drops]))
    count = sum(len(table.cells) for table in kept)
    if not count:
        raise InputError(f"--where {column}={values} leaves no run. That column holds {listed(sorted(set(seen)))}.")
    if count < len(seen):
        notes.skipped[f"left out by --where {column}={values}"] = len(seen) - count
    return kept
