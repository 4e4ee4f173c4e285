"""`clusterbook fit`: an operator's logs to findings and a scenario.

A kind of log is a function from a `Request` to a `Fit`, listed in `KINDS`. Printing and saving are shared.
"""

import json
import math
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from clusterbook.cli.common import Json, pairs, print_json, print_table, warn
from clusterbook.errors import InputError, suggest
from clusterbook.logs.result import Estimate, Figure, Fit
from clusterbook.scenario import Scenario, load, schema
from clusterbook.scenario.stated import DEFAULTS_ALONE
from clusterbook.scenario.units import fmt, parse

if TYPE_CHECKING:
    from clusterbook.tables import Notes, Reading

MOST_SHOWN = 10  # causes or nodes


@dataclass(frozen=True)
class Request:
    """The files and options of one command."""

    files: list[Path]
    out: Path | None
    base: Scenario  # the scenario in --out, or the one that a new file extends
    reading: "Reading"
    notes: "Notes"
    nodes: int | None
    span: float | None
    states: list[str]
    repeat_window: float | None


def _faults(request: Request) -> Fit:
    from clusterbook.logs.fault_fit import fit_log
    from clusterbook.logs.faults import read_faults
    from clusterbook.logs.incidents import REPEAT_WINDOW

    nodes, gpus_per_node = request.nodes, request.reading.gpus_per_node
    if not nodes:
        raise InputError("Add --nodes, the size of the fleet: a log names only the nodes that failed.")
    if request.out and not gpus_per_node:
        raise InputError("Add --gpus-per-node: a scenario gives the fault rate for each GPU.")
    window = request.repeat_window or REPEAT_WINDOW
    log = read_faults(request.files, request.reading, request.span, request.notes, window)
    if (seen := log.faults["node"].nunique()) > nodes:
        raise InputError(
            f"--nodes is {nodes:,}, but the log names {seen:,} nodes, such as {log.faults['node'][0][:60]}. If that is "
            "no node's name, add --column node=NAME. Otherwise give the size of the whole fleet, failed or not."
        )
    result = fit_log(log, nodes, gpus_per_node)
    if request.out and gpus_per_node != (tray_gpus := request.base["hardware.tray_gpus"]):
        result.warnings.append(
            f"In {request.out} a fault takes {tray_gpus} GPUs, but your nodes have {gpus_per_node}. "
            "Set hardware.platform, or hardware.tray_gpus and domain_gpus."
        )
    return result


def _slurm(request: Request) -> Fit:
    from clusterbook.logs.slurm import read_jobs
    from clusterbook.logs.slurm_fit import fit_jobs

    runs = read_jobs(request.files, request.reading, request.notes)
    return fit_jobs(runs, request.states, request.reading, request.notes)


def _nccl(request: Request) -> Fit:
    from clusterbook.logs.nccl import read_runs
    from clusterbook.logs.nccl_fit import fit_runs

    return fit_runs(read_runs(request.files, request.notes), request.base, request.reading.gpus_per_node)


def _power(request: Request) -> Fit:
    from clusterbook.logs.power import fit_power
    from clusterbook.logs.power_samples import read_power

    samples = read_power(request.files, request.reading, request.notes)
    return fit_power(samples, request.reading.gpus_per_node, request.reading.keep_odd)


def _steps(request: Request) -> Fit:
    from clusterbook.logs.scenario_file import base_name
    from clusterbook.study.stack_fit import fit_stack

    return fit_stack(request.files, base_name(request.out), request.reading, request.notes)


def _run(request: Request) -> Fit:
    from clusterbook.logs.run.fit import fit_run
    from clusterbook.logs.run.runs import read_runs

    fit, _ = fit_run(read_runs(request.files, request.reading, request.notes), request.base)
    if request.out:
        files = tuple(os.path.relpath(file, request.out.parent.resolve()) for file in request.files)
        fit.values["job.logs"] = Estimate(files, "for the my-run report")
        options = {name: value for name, value in asdict(request.reading).items() if value}
        if options or request.base.entry("job.log_options").origin == "fitted":
            fit.values["job.log_options"] = Estimate(json.dumps(options), "for the my-run report")
    return fit


KINDS: dict[str, Callable[[Request], Fit]] = {
    "faults": _faults,
    "slurm": _slurm,
    "nccl": _nccl,
    "power": _power,
    "steps": _steps,
    "run": _run,
}


def fit(
    kind: Annotated[str, Argument(metavar="KIND", help=f"The kind of log: {', '.join(KINDS)}.")],
    files: Annotated[list[Path], Argument(help="Logs of that kind, read as one.")],
    out: Annotated[Path | None, Option(help="A scenario file to write or update.")] = None,
    as_json: Json = False,
    nodes: Annotated[int | None, Option(min=1, max=10**7, help="faults: nodes in the fleet, failed or not.")] = None,
    gpus_per_node: Annotated[int | None, Option(min=1, max=10**4, help="GPUs in a node.")] = None,
    span: Annotated[str | None, Option(help="faults: how long the fleet was watched, such as '90 d'.")] = None,
    time_unit: Annotated[str | None, Option(help="The unit of times that are bare numbers: ms, s, min, h, d.")] = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, Option(help="The order in dates such as 01/02/2025.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="ROLE=NAME", help="A column with an unusual name. ROLE= uses none.")
    ] = None,
    states: Annotated[str, Option(help="slurm: the states that count as interruptions.")] = "NODE_FAIL,BOOT_FAIL",
    where: Annotated[
        list[str] | None, Option(metavar="'COLUMN=A;B'", help="Keep only these rows. COLUMN!=A drops rows.")
    ] = None,
    repeat_window: Annotated[
        str | None, Option(help="faults: a part that is logged again this soon has not failed again. Default: 1 h.")
    ] = None,
    pattern: Annotated[
        str, Option(metavar="REGEX", help="run: a step's line, with the named groups step, and time or took.")
    ] = "",
    clock: Annotated[
        Literal["wall", "running"] | None, Option(help="run: whether a table's clock goes on while the job is down.")
    ] = None,
    attempt: Annotated[
        str | None, Option(metavar="all|N|TIME", help="run: join all the experiments in a log, or pick one.")
    ] = None,
    keep_odd: Annotated[bool, Option("--keep-odd", help="Believe values that stand far from all the others.")] = False,
    keep_planned: Annotated[bool, Option("--keep-planned", help="faults: count maintenance and reboots too.")] = False,
    force: Annotated[bool, Option("--force", help="Store doubtful values too, with their doubts.")] = False,
) -> None:
    """Fit the models to your own logs."""
    from clusterbook.logs import scenario_file
    from clusterbook.logs.plausible import doubt_implausible
    from clusterbook.tables import Notes, Reading

    if kind not in KINDS:
        raise InputError(f"{kind!r} is not a kind of log. {suggest(kind, KINDS)}")
    if out and out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"--out: {out} must be a scenario file, ending in .yaml.")
    if out and out.exists() and any(file.exists() and file.samefile(out) for file in files):
        raise InputError(f"--out: {out} is one of the logs, and would be lost. Choose another name.")
    if time_unit:
        _seconds(f"1 {time_unit}", "--time-unit")
    if span and time_unit and span[-1].isdigit():
        span = f"{span} {time_unit}"
    request = Request(
        files=list(dict.fromkeys(files)),
        out=out,
        base=load(scenario_file.base_name(out)),
        reading=Reading(
            time_unit=time_unit,
            date_order=date_order,
            columns=pairs(column, "--column"),
            gpus_per_node=gpus_per_node,
            where=pairs(where, "--where"),
            keep_odd=keep_odd,
            keep_planned=keep_planned,
            pattern=pattern,
            clock=clock,
            attempt=attempt,
        ),
        notes=Notes(),
        nodes=nodes,
        span=_seconds(span, "--span") if span else None,
        states=states.upper().replace(",", " ").split(),
        repeat_window=_seconds(repeat_window, "--repeat-window") if repeat_window else None,
    )

    result = KINDS[kind](request)
    result.warnings = request.notes.warnings + result.warnings
    result.remarks = request.notes.remarks + result.remarks
    for doubt in request.notes.doubts:
        result.doubt(doubt)
    doubt_implausible(result)
    outcome = _store(result, request.files, out, force) if out else []

    say = warn if as_json else print
    for line in dict.fromkeys(request.notes.understood):
        say(f"Read {line}")
    for why, count in request.notes.skipped.items():
        say(f"Skipped {count:,}: {why}")
    if as_json:
        print_json(_as_json(result, request.notes))
    else:
        _print_findings(result)
    for remark in dict.fromkeys(result.remarks):
        warn(f"note: {remark}")
    for warning in result.all_warnings():
        warn(f"warning: {warning}")
    for line in outcome:
        say(line)


def _seconds(text: str, option: str) -> float:
    try:
        seconds = parse(text, "s")
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    if seconds <= 0:
        raise InputError(f"{option}: must be more than zero.")
    return seconds


def _store(result: Fit, files: list[Path], out: Path, force: bool) -> list[str]:
    """Save the values that the data supports, or all if forced, and give the lines that tell of it."""
    from clusterbook.logs import scenario_file

    if not result.values:
        why = " ".join(result.all_warnings()[:3]) or "Run without --out to see what it holds."
        raise InputError(f"{out} is not written: the log fixes no scenario value. {why}")
    data = ", ".join(file.name for file in files[:3])
    if len(files) > 3:
        data += f" and {len(files) - 3} more"
    trusted = {key: estimate for key, estimate in result.values.items() if force or not estimate.doubt}
    lines = [f"{out} is not written."]
    if trusted:
        lines = scenario_file.save(out, trusted, data, result.warnings, result.extends or DEFAULTS_ALONE)
    if withheld := [key for key in result.values if key not in trusted]:
        lines.append("Not stored, for the reasons above. Add --force to store them with their doubts:")
        lines += [f"  {key}: {schema()[key].format(result.values[key].value, 4)}" for key in withheld]
    return lines


def _as_json(result: Fit, notes: "Notes") -> Any:
    """One object of findings or, for a fit of separate runs, a list with an object for each."""
    warnings = {"warnings": result.all_warnings()}
    if result.listed:
        return [_plain(row) | warnings for row in result.rows]
    runs = {"runs": [_plain(row) for row in result.rows]} if result.rows else {}
    return _plain(result.figures) | result.lists | runs | {"skipped": notes.skipped} | warnings


def _plain(figures: dict[str, Figure]) -> dict[str, Any]:
    return {name: _bare(figure.value) for name, figure in figures.items()}


def _bare(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _bare(part) for name, part in value.items()}
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_findings(result: Fit) -> None:
    if result.rows:
        cells = [[fmt(figure.value, figure.unit) for figure in row.values()] for row in result.rows]
        print_table([figure.label for figure in result.rows[0].values()], cells)
    if result.figures:
        print_table(["finding", "value"], _lines(result.figures.values()))


def _lines(figures: Iterable[Figure]) -> Iterator[tuple[str, str]]:
    for label, value, unit in figures:
        if not isinstance(value, dict):
            yield label, fmt(value, unit)
        elif not value:
            yield label, "none"
        else:
            yield label, f"the first {MOST_SHOWN} of {len(value)}" if len(value) > MOST_SHOWN else ""
            for name in sorted(value, key=value.__getitem__, reverse=True)[:MOST_SHOWN]:
                yield f"  {name[:60] or '(blank)'}", fmt(value[name], unit)
