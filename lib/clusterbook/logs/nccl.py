"""nccl-tests results: as JSON, or as logs old and new among whatever the launcher and NCCL itself print."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.files import read_text
from clusterbook.tables import Notes
from clusterbook.tables.sources import JSON_START, flat, json_documents

MPI_TAG = re.compile(r"\[[\w.@-]+,\d+\](<std\w+>:|:)?")
RANK_TAG = re.compile(r" *(\d+:(?=\s|#)|\[\d+\](?= )|\[rank\d+\]:) ?")  # of srun -l, Intel MPI and torchrun
DEBUG = re.compile(r"(?m)(?<!\S)\S{1,200}:\d+:\d+ \[\d+\] [^\n]{0,200}?NCCL [A-Z]{4,}.*\n?")  # may cut a row in two
BROKEN_ROW = re.compile(r"(?m)(\d +\d+ +[a-z]\w+ +[a-z]+ +-?\d+) *\n(?= *[\d.e+]+ +\d+\.\d+ +\d+\.\d+ )")
OPENS_RUN = re.compile(r"nThread|Collective test starting|_perf(_mpi)? +-|\b(size|bytes) +(count|N) ")
ROW = re.compile(
    r"(?<![\w.])(?P<size>\d{1,15})\s+\d+\s+(?:[a-z]\w+\s+)?(?:(?P<redop>[a-z]+)\s+)?(?:(?P<root>-?\d+)\s+)?"
    r"(?P<time>\d+(?:\.\d+)?(?:e\+\d\d)?)\s+(?P<algbw>\d+\.\d+)\s+(?P<busbw>\d+\.\d+)\s+(?P<wrong>\S+)(?P<rest>.*)"
)
RANK = re.compile(r"Rank +(\d{1,7}) (?: *Group +(\d+))?.*?on +(\S+) +device +\d+ +(?:\[\S*\] *)?(.*)")
OPERATIONS = ["all_reduce", "all_gather", "reduce_scatter", "alltoallv", "alltoall", "sendrecv", "broadcast"]
OPERATIONS += ["hypercube", "scatter", "gather", "reduce"]
LEAST_ALGBW = 0.2  # GB/s, from which its two printed decimals give a time to within 2.5%


class Rank(NamedTuple):
    number: int
    group: str
    host: str
    gpu_model: str


class CollectiveRun(NamedTuple):
    """One table: out-of-place size, time, algbw and busbw in SI.

    `gpus` and `hosts` are those of one communicator, and 0 when unknown.
    """

    file: str
    operation: str
    gpus: int
    hosts: int
    gpu_model: str
    rows: pd.DataFrame


class _Printed(NamedTuple):
    """One table as it was written, with what stood around it."""

    cells: list[dict[str, Any]]
    ranks: list[Rank]
    program: str
    wrong: bool


def read_runs(paths: Sequence[Path], notes: Notes) -> list[CollectiveRun]:
    """Every table of results in the files, in order."""
    runs: list[CollectiveRun] = []
    for path in map(Path, paths):
        text = read_text(path)
        is_json = JSON_START.match(text) and '"bus_bw"' in text
        tables = _from_json(path, text, notes) if is_json else _from_log(path, text, notes)
        if not tables:
            raise InputError(f"{path}: found no nccl-tests results (rows of size, count, type, time, algbw, busbw).")
        debug_ranks = set(re.findall(r"(?i)\bnranks (\d{1,7})\b", text))
        runs += [_run(path, table, int(min(debug_ranks)) if len(debug_ranks) == 1 else 0, notes) for table in tables]
    return runs


def _from_log(path: Path, text: str, notes: Notes) -> list[_Printed]:
    text = "\n".join(map(_without_tags, text.replace("\xa0", " ").split("\n")))
    text = BROKEN_ROW.sub(r"\1 ", DEBUG.sub(" ", text))
    sections: list[tuple[list[str], list[dict[str, Any]]]] = [([], [])]
    cpu_time = False
    for line in (" ".join(line[:500].split()) for line in text.split("\n")):
        said, rows = sections[-1]
        if "busbw" in line:
            cpu_time = "cputime" in line
        if row := ROW.search(line):
            if seconds := _seconds(path, row.groupdict(), cpu_time, notes):
                rows.append(row.groupdict("") | {"time": seconds})
        elif OPENS_RUN.search(line) and (rows or ("busbw" in "".join(said[-5:]) and "busbw" not in line)):
            sections.append(([line], []))
        elif re.match(r"\d+ \d+ [a-z]", line):
            notes.skip(f"a row cut short or garbled ({path.name})", 1)
        else:
            said.append(line)
    tables = []
    for said, rows in sections:
        around = "\n".join(said)
        ranks = [Rank(int(number), *rest) for number, *rest in RANK.findall(around)]
        programs = re.findall(r"(?:starting: |concluded: |/)(\w+?)_perf", around)
        if rows:
            wrong = bool(re.search(r"Out of bounds values : [1-9]", around))
            tables.append(_Printed(rows, ranks, "".join(programs[:1]), wrong))
        elif OPENS_RUN.search(around):
            notes.skip(f"a run that stops before its first result ({path.name})", 1)
    return tables


def _without_tags(line: str) -> str:
    """A launcher tags each piece that the program flushes, and a row is flushed in three pieces."""
    line = MPI_TAG.sub(" ", line)
    tag = RANK_TAG.match(line)
    return re.sub(rf"{re.escape(tag[1])}(?=\s|#|$)", " ", line) if tag else line


def _from_json(path: Path, text: str, notes: Notes) -> list[_Printed]:
    """What `-J` writes."""
    tables = []
    try:
        for document in json_documents(path, [text], notes):
            for report in map(flat, document if isinstance(document, list) else [document]):
                cells = [_json_row(path, flat(result), notes) for result in report.get("results", [])]
                ranks = [
                    Rank(int(one["rank"]), str(one.get("group", "")), str(one["hostname"]), str(one["device_info"]))
                    for one in report.get("config.devices", [])
                ]
                program = re.split(r"[/\\]", str(report.get("args", [""])[0]))[-1]
                if timed := [row for row in cells if row["time"]]:
                    tables.append(_Printed(timed, ranks, program, bool(report.get("out_of_bounds.count"))))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: not laid out as nccl-tests writes JSON ({error!r}). Give its printed log.") from None
    return tables


def _json_row(path: Path, result: dict[str, Any], notes: Notes) -> dict[str, Any]:
    side = "out_of_place" if "out_of_place.alg_bw" in result else "in_place"
    row = {
        "size": float(result["size"]),
        "time": float(result.get(f"{side}.time", 0)),
        "algbw": float(result[f"{side}.alg_bw"]),
        "busbw": float(result[f"{side}.bus_bw"]),
        "redop": str(result.get("redop", "")).strip(),
        "root": str(result.get("root", "")).strip(),
        "wrong": "N/A" if result.get(f"{side}.nwrong") is None else "0",
        "rest": "N/A" if result.get("in_place.nwrong") is None else "0",
    }
    return row | {"time": _seconds(path, row, f"{side}.cpu_time" in result, notes)}


def _seconds(path: Path, row: dict[str, Any], cpu_time: bool, notes: Notes) -> float:
    """The time in us, or in ms as the oldest versions print it: whichever agrees with algbw. 0 if neither does."""
    size, time, algbw = (float(row[name]) for name in ("size", "time", "algbw"))
    if not math.isfinite(size + time + algbw + float(row["busbw"])):
        notes.skip(f"a row cut short or garbled ({path.name})", 1)
        return 0
    if cpu_time:
        notes.warnings.append(
            f"{path.name}: with -C 1 the times are those of the CPU's call, so they are worked out from algbw instead."
        )
        notes.skip(f"too slow for algbw to give its time ({path.name})", algbw < LEAST_ALGBW)
        return size / (algbw * 1e9) if algbw >= LEAST_ALGBW else 0
    for seconds in time * 1e-6, time * 1e-3:
        if (algbw / 3 - 0.01) * seconds <= size / 1e9 <= (3 * algbw + 0.01) * seconds:
            return seconds
    notes.skip(f"a row whose time does not agree with its algbw ({path.name})", 1)
    return 0


def _run(path: Path, table: _Printed, debug_ranks: int, notes: Notes) -> CollectiveRun:
    cells = pd.DataFrame(table.cells)
    rows = cells[["size", "time", "algbw", "busbw"]].astype(float) * [1, 1, 1e9, 1e9]
    best = rows.loc[rows["algbw"].idxmax()]
    ratios = (best["busbw"] + np.array([-5e6, 5e6])) / (max(best["algbw"], 1e7) + np.array([5e6, -5e6]))  # as rounded
    gpus, hosts = _communicator(path, table.ranks, notes) if table.ranks else (debug_ranks, 0)
    operation = _named(table.program) or _operation(cells.iloc[-1], ratios, gpus, _named(path.stem))
    if not _named(table.program):
        notes.understood.append(f"{path.name}: the operation is not named; its columns and name say {operation}")
    if operation in OPERATIONS[:5] and best["algbw"] > 0:
        gpus, hosts = _checked_by_bandwidth(path, operation, ratios, gpus, hosts, notes)
    if table.wrong:
        notes.doubts.append(f"{path.name}: {operation} returned wrong values, so its speed means little.")
    return CollectiveRun(path.name, operation, gpus, hosts, table.ranks[0].gpu_model if table.ranks else "", rows)


def _communicator(path: Path, ranks: list[Rank], notes: Notes) -> tuple[int, int]:
    """The GPUs and hosts of one group. With NCCL_TESTS_SPLIT several groups run side by side, each on its own."""
    total, groups = max(rank.number for rank in ranks) + 1, len({rank.group for rank in ranks})
    if groups > 1:
        notes.understood.append(f"{path.name}: {total:,} GPUs as {groups:,} groups of {total // groups:,}")
    if len({rank.number for rank in ranks}) < total:  # some lines of the list were cut out
        return total // groups, 0
    first = [rank for rank in ranks if rank.group == ranks[0].group]
    return len({rank.number for rank in first}), len({rank.host for rank in first})


def _checked_by_bandwidth(
    path: Path, operation: str, ratios: np.ndarray, gpus: int, hosts: int, notes: Notes
) -> tuple[int, int]:
    """The GPUs and hosts, given that busbw is algbw times (n - 1) / n, and twice that for all_reduce."""
    fewest, most = 1 / np.maximum(1 - ratios / (1 + (operation == "all_reduce")), 1e-9)
    if gpus and 0.9 * fewest <= gpus <= 1.1 * most:
        return gpus, hosts
    possible = range(math.ceil(fewest), math.floor(most) + 1)
    per_host = gpus // hosts if hosts and gpus < fewest and gpus % hosts == 0 else 1
    counts = [count for count in possible[:1000] if count % per_host == 0]
    if len(counts) != 1:
        if gpus and counts:
            notes.doubts.append(
                f"{path.name}: {gpus:,} ranks are listed, but busbw over algbw shows about {counts[0]:,}. "
                "Give the log with its whole list of ranks."
            )
        return gpus, hosts
    listed = f"{gpus:,} ranks are listed" if gpus else "no list of ranks"
    notes.understood.append(f"{path.name}: {listed}; busbw over algbw gives {counts[0]:,} GPUs")
    if counts[0] < gpus and hosts > 1:
        notes.doubts.append(
            f"{path.name}: {gpus:,} ranks ran in groups of {counts[0]:,}, and the log does not say on which hosts. "
            "Run without NCCL_TESTS_SPLIT_MASK, or with a version that prints each rank's Group."
        )
    return counts[0], int(hosts == 1 and counts[0] < gpus)


def _named(text: str) -> str | None:
    letters = re.sub("[^a-z]", "", text.lower().replace("all2all", "alltoall"))
    return next((name for name in OPERATIONS if name.replace("_", "") in letters), None)


def _operation(row: pd.Series, ratios: np.ndarray, gpus: int, by_file_name: str | None) -> str:
    """The operation that the columns allow. Where they allow several, the file's name decides."""
    reduces, rooted = row["redop"] not in ("", "none"), row["root"] not in ("", "-1")
    unchecked_in_place = row["wrong"] != "N/A" and "N/A" in row["rest"]
    if rooted:
        allowed = ["reduce"] if reduces else ["broadcast"] if ratios[1] >= 1 else ["gather", "scatter"]
    elif ratios[0] > 1 or gpus == 1:
        allowed = ["all_reduce", *OPERATIONS * (gpus == 1)]
    elif ratios[1] >= 1:
        allowed = ["all_reduce", "sendrecv"] if reduces and gpus <= 2 and not unchecked_in_place else ["sendrecv"]
        allowed += OPERATIONS  # at low speeds rounding hides every ratio
    else:
        allowed = ["alltoall"] if unchecked_in_place else ["reduce_scatter" if reduces else "all_gather", "alltoall"]
    return by_file_name if by_file_name and by_file_name in allowed else allowed[0]
