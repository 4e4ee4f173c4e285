"""Job accounting: `sacct` output, parsable, in fixed columns or as JSON."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.logs.forms.slurm import SACCT_JSON
from clusterbook.logs.plausible import FAR_OFF, KEEP_ODD, places
from clusterbook.tables import Notes, Reading, Table, Wanted, read_table
from clusterbook.tables.numbers import numbers
from clusterbook.tables.table import SUMMARY, each, matches
from clusterbook.tables.times import DAY, add_times, durations, is_blank

ROLES = {
    "job": "jobid jobidraw",
    "state": "state",
    "start": "start(time)?",
    "end": "end(time)?",
    "elapsed": "elapsed elapsedraw",
    "gpus": "alloctres allocgres reqtres reqgres (n|num|alloc)?gpus gpu(num|count)",
    "nodes": "nnodes allocnodes numnodes node(num|count)",
    "hosts": "nodelist",
    "failed": "failednode",
    "cluster": "cluster",
}
STATES = ["NODE_FAIL", "BOOT_FAIL", "CANCELLED", "COMPLETED", "COMPLETING", "DEADLINE", "FAILED", "OUT_OF_MEMORY"]
STATES += ["PENDING", "PREEMPTED", "REQUEUED", "RESIZING", "REVOKED", "RUNNING", "SUSPENDED", "TIMEOUT"]
LONGEST_RUN = 365 * DAY
COLUMNS = ["job", "state", "start", "end", "elapsed", "gpus", "nodes", "hosts", "failed", "cluster"]


def read_jobs(paths: Sequence[Path], reading: Reading, notes: Notes) -> pd.DataFrame:
    """A row for each run of a job, in order of start, with its `file` and `row`. NaN is what the log does not say."""
    runs = pd.concat([_read(Path(path), reading, notes) for path in paths], ignore_index=True)
    runs = runs.sort_values(["start", "elapsed"]).sort_values(
        "state", key=lambda state: state != "RUNNING", kind="stable"
    )
    repeats = runs.duplicated(["job", "start"], keep="last") & runs["start"].notna()  # the later export knows more
    repeats |= runs.duplicated(["job", "state", "start", "end", "elapsed", "gpus"], keep="last")
    notes.skip("repeats another row", repeats.sum())
    runs = _join_parts(runs[~repeats], notes).sort_values("start", kind="stable", ignore_index=True)
    if not reading.keep_odd and (endless := runs["elapsed"] > LONGEST_RUN).any():
        notes.warnings.append(
            f"{places(runs[endless])}: runs for over a year, like a job whose end Slurm lost. Left out. {KEEP_ODD}"
        )
        runs = runs[~endless]
    return runs


def _read(path: Path, reading: Reading, notes: Notes) -> pd.DataFrame:
    table = read_table(path, Wanted(ROLES, [("job", "state")], [SACCT_JSON]), reading, notes)
    table.skip(matches(table.cells["job"], SUMMARY), "a total")
    if table.cells["job"].str.endswith(".0").all():  # as pandas writes whole numbers
        table.cells["job"] = table.cells["job"].str.removesuffix(".0")
    table.skip(table.cells["job"].str.contains(".", regex=False), "a step of a job")
    table.skip(table.cells["job"].str.endswith("+"), "JobID is cut short; export with sacct -P", unreadable=True)
    table.cells["state"] = each(table.cells["state"], _state, object)
    is_job = matches(table.cells["job"], r"\d+([_+].*)?")
    table.skip((table.cells["state"] == "") & ~is_job, "not a job record, or the rest of a broken line")
    table.skip(table.cells["state"] == "", f"{table.headings['state']} is no state of a job", unreadable=True)
    never = is_blank(table.cells["start"]) if "start" in table.cells else False
    table.skip((table.cells["state"] == "PENDING") | never, "never started")
    add_times(table, ["start", "end"], reading)
    _add_elapsed(table, reading)
    _add_sizes(table, reading)
    texts = {role: table.labels(role).astype("str") for role in ("hosts", "failed", "cluster")}
    table.cells = table.cells.assign(**texts, job=table.cells["job"] + " " + texts["cluster"])
    table.skip(table.cells["elapsed"] < 0, "ends before it starts", unreadable=True)
    return table.cells[COLUMNS].assign(file=path.name, row=table.cells.index)


def _state(cell: str) -> str:
    """The state alone: `CANCELLED by 1001` loses its user, and `OUT_OF_ME+` regains its tail."""
    word = cell.upper().partition(" ")[0]
    return next((state for state in STATES if word in (state, f"{state[: len(word) - 1]}+")), "")


def _add_elapsed(table: Table, reading: Reading) -> None:
    """Give each run its start, end and length, of which the log may have any. A run with no end is still going."""
    times = table.cells.reindex(columns=["start", "end"]).astype(float)
    far = (times - times["start"].median()).abs() > FAR_OFF
    if far.any(axis=None) and not reading.keep_odd:
        rows = pd.DataFrame({"file": table.path.name, "row": times.index[far.any(axis=1)]})
        table.notes.warnings.append(f"{places(rows)}: a time lies decades from the rest, and is not used. {KEEP_ODD}")
        times = times.mask(far)
    now = times.max().max() if "end" in table.cells else np.nan
    elapsed = times["end"].where(times["end"].notna() | far["end"], now) - times["start"]
    if "elapsed" in table.cells:  # which leaves out time suspended, and knows of clock changes
        raw = table.headings["elapsed"].lower().endswith("raw")
        stated = numbers(table, "elapsed", {"": 1}) if raw else durations(table, "elapsed", reading)
        elapsed = elapsed.where(np.isnan(stated), stated)
    end = times["end"].fillna(times["start"] + elapsed)
    table.cells = table.cells.assign(start=times["start"].fillna(end - elapsed), end=end, elapsed=elapsed)


def _add_sizes(table: Table, reading: Reading) -> None:
    """GPUs from the list of resources or, where that is missing or cut short, from the number of nodes."""
    resources = table.labels("gpus")
    gpus, nodes = each(resources, _count, float), each(table.labels("nodes"), _count, float)
    nodes = np.where(np.isnan(nodes), each(resources, _nodes, float), nodes)
    by_node = nodes * (reading.gpus_per_node or np.nan)
    heading = table.headings.get("gpus", "")
    if heading.lower().startswith("req") and (unasked := int((gpus == 0).sum())):
        # A job that takes whole nodes gets their GPUs without asking for them.
        gpus = np.where(gpus == 0, np.nan, gpus)
        said = f"{table.path.name}: {unasked:,} runs ask for no GPU in {heading}, which is not what they got"
        if reading.gpus_per_node:
            table.notes.warnings.append(f"{said}. They are taken to hold whole nodes. Export AllocTRES to be sure.")
        else:
            table.notes.doubts.append(f"{said}. Export AllocTRES or, if they held whole nodes, add --gpus-per-node.")
    gpus = np.where(np.isnan(gpus), by_node, gpus) if (gpus > 0).any() else by_node
    table.cells = table.cells.assign(gpus=gpus, nodes=nodes)


def _count(cell: str) -> float:
    """A count such as 512 or 2K, or the GPUs in `cpu=96,gres/gpu=8`, `gres/gpu:h100=8` or `gpu:8`."""
    for label in ("^", "gres/gpu=", r"\bgpu:(?:[^,=:]+[=:])?"):
        if found := re.findall(rf"(?i){label}(\d+(?:\.\d+)?)(k?)(?=[,(]|$)", cell):
            return sum(float(number) * (1024 if kilo else 1) for number, kilo in found)
    return 0.0 if "=" in cell and not cell.endswith("+") else np.nan


def _nodes(resources: str) -> float:
    found = re.search(r"(?:^|,)node=(\d+)(?=,|$)", resources)
    return float(found[1]) if found else np.nan


def _join_parts(runs: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Make one run of the parts of a heterogeneous job, which sacct lists as 100+0, 100+1 and so on."""
    is_part = runs["job"].str.contains(r"\+\d")
    if not is_part.any():
        return runs
    parts = runs[is_part].sort_values(["start", "row"])
    parts = parts.assign(
        attempt=parts.groupby("job").cumcount(), job=parts["job"].str.replace(r"\+\d+", "", regex=True)
    )
    # Slurm cancels the other parts when one fails, so the whole takes the gravest state.
    parts = parts.sort_values(
        "state", key=lambda state: ~state.isin(["NODE_FAIL", "BOOT_FAIL", "FAILED"]), kind="stable"
    )
    groups = parts.assign(gpu_time=parts["gpus"] * parts["elapsed"]).groupby(["job", "attempt"])
    whole = groups.first()
    whole[["gpus", "nodes", "gpu_time"]] = groups[["gpus", "nodes", "gpu_time"]].sum(min_count=1)
    whole["elapsed"] = (whole["gpu_time"] / whole["gpus"]).fillna(whole["elapsed"])
    for column in "hosts", "failed":
        whole[column] = groups[column].agg(lambda names: ",".join(filter(None, names)))
    notes.understood.append(f"{len(parts):,} parts of heterogeneous jobs as {len(whole):,} runs")
    return pd.concat([runs[~is_part], whole.reset_index()[runs.columns]])
