"""Power readings that are not a plain table: `dmon`, Prometheus's API and MLPerf's log lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clusterbook.errors import InputError
from clusterbook.tables import Form, Notes
from clusterbook.tables.headers import HOST_PREFIX
from clusterbook.tables.sources import JSON_START, Rows, flat, json_documents, lines_of

DMON_HEADER = re.compile(
    r"(?m)^(?:[\w.-]+: )? *# *((?:Date +)?(?:Time +)?gpu +.*\bpwr\b.*|Entity +.*\b(?:POWER|POWINST)\b.*)"
)
DMON_NAMES = {"Entity": "gpu", "pwr": "pwr [W]", "POWER": "power [W]", "POWINST": "power.draw.instant [W]"}
IS_POWER = re.compile(
    r"(?i)(?!.*(limit|cap\b|_cap|max|min\b|violation|throttl|state|profile|energy|percent|\.process\.)).*(power|pwr|watt)"
)


def _dmon_rows(path: Path, blocks: Iterator[str], notes: Notes) -> Rows:
    """`nvidia-smi dmon` and `dcgmi dmon`. Without times, each GPU's lines are taken to be a second apart."""
    lines = list(lines_of(blocks))
    header = next(found[1] for line in lines if (found := DMON_HEADER.match(line)))
    names = [DMON_NAMES.get(name, name) for name in header.split()]
    timed, prefixed = "Time" in names, any(map(HOST_PREFIX.match, lines[:10]))
    if not timed:
        fix = "dcgmi prints none, so keep its default -d 1000" if "Entity" in header else "Use dmon -o DT"
        notes.warnings.append(f"{path.name} has no times, so its lines are taken to be 1 s apart. {fix}.")
    yield [*names, *([] if timed else ["time (s)"]), *(["host"] if prefixed else [])]
    seconds: dict[tuple[str, str], int] = {}
    for line in lines:
        prefix = HOST_PREFIX.match(line)
        host, cells = prefix[1] if prefix else "", line[prefix.end() if prefix else 0 :].split()
        cells = cells[1:] if cells[:1] == ["GPU"] else cells  # dcgmi writes `GPU 0`
        if len(cells) != len(names) or not cells[0][0].isdigit():
            notes.skip(f"cut short ({path.name})", bool(cells) and cells[0][0].isdigit())
            yield []
            continue
        second = seconds[host, cells[0]] = seconds.get((host, cells[0]), -1) + 1
        yield [*cells, *([] if timed else [second]), *([host] if prefixed else [])]


def _is_prometheus(start: str) -> bool:
    return bool(JSON_START.match(start) and re.search(r'"resultType"\s*:|"metric"\s*:\s*\{', start))


def _prometheus_rows(path: Path, blocks: Iterator[str], notes: Notes) -> Rows:
    """The answer to a range query: series, each with its labels and its pairs of Unix time and value."""
    series: list[dict[str, Any]] = []
    for document in json_documents(path, blocks, notes):
        answer = flat(document)
        found = answer.get("data.result", answer.get("result", answer.get("value", [document])))
        series += [one for one in found if _is_series(one)] if isinstance(found, list) else []
    if not series:
        raise InputError(f"{path}: holds no series of values. Save the answer of /api/v1/query_range.")
    labels = list(dict.fromkeys(name for one in series for name in one["metric"] if name != "__name__"))
    yield ["timestamp (s)", "value", "metric", *labels]
    for one in series:
        name, cells = one["metric"].get("__name__", "power"), list(map(one["metric"].get, labels))
        for sample in one["values"]:
            yield [*sample, name, *cells] if isinstance(sample, list) and len(sample) == 2 else []


def _is_series(one: Any) -> bool:
    return isinstance(one, dict) and isinstance(one.get("metric"), dict) and isinstance(one.get("values"), list)


def _mlperf_rows(path: Path, blocks: Iterator[str], notes: Notes) -> Rows:
    """MLPerf keeps a file for each node, and counts the readings from the measurement's start to its stop."""
    yield ["node", "time (ms)", "watts"]
    measurement, stopped = 0, False
    for line in lines_of(blocks):
        try:
            entry = flat(json.loads(line.partition(":::MLLOG")[2]))
        except ValueError:
            entry = {}
        key = entry.get("key")
        if key == "power_measurement_start":  # a second one is that of another node, in files that were joined
            measurement, stopped = measurement + 1, False
        stopped |= key == "power_measurement_stop"
        if key == "conversion_eff" and entry.get("value") != 1:
            notes.remarks.append("conversion_eff is not applied: the readings are taken as the meters gave them.")
        notes.skip(f"after power_measurement_stop ({path.name})", key == "power_reading" and stopped)
        reading = [f"{path} {max(measurement, 1)}", entry.get("time_ms"), entry.get("value", entry.get("value.value"))]
        yield reading if key == "power_reading" and not stopped else []


DMON = Form("dmon", DMON_HEADER.search, _dmon_rows)
PROMETHEUS = Form("an answer from Prometheus", _is_prometheus, _prometheus_rows)
MLPERF = Form("MLPerf log lines", re.compile(":::MLLOG").search, _mlperf_rows)
