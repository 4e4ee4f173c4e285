"""`clusterbook infer`: what observed results say about the inputs."""

import os
import shlex
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import xarray as xr
import yaml
from typer import Option

from clusterbook.cli.common import Json, ScenarioName, Set, changes, print_json, print_table, scenario_with, warn
from clusterbook.errors import InputError
from clusterbook.files import refuse_to_overwrite, write_whole
from clusterbook.scenario import fmt, schema
from clusterbook.scenario.stated import moved, plain_values

if TYPE_CHECKING:
    from clusterbook.study.inference import Inference

MOST_TRADES = 10
HEADER = "# Inferred: values at which the observed results hold together. It is fitted to them, and judges none."
LEAVE_OUT = "Also predict each observation from the others. With --out, keep that and the samples in FILE.nc."
OBSERVE = "A result between bounds. Add ' when KEY=VALUE; ...' for conditions of its own. May be repeated."


def infer(
    scenario: ScenarioName,
    observe: Annotated[list[str] | None, Option(metavar="QUESTION.RESULT=LOW..HIGH", help=OBSERVE)] = None,
    claim: Annotated[list[str] | None, Option(metavar="ID", help="Take this claim as true. May be repeated.")] = None,
    by: Annotated[str | None, Option(metavar="WHO", help="Take every figure of this claimant as true.")] = None,
    set_: Set = None,
    samples: Annotated[int, Option(help="A power of two.")] = 4096,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same answer.")] = 0,
    leave_out: Annotated[bool, Option("--leave-out", help=LEAVE_OUT)] = False,
    as_json: Json = False,
    out: Annotated[Path | None, Option(metavar="FILE.yaml", help="Write one scenario that meets them all.")] = None,
) -> None:
    """What must the inputs be, if these results were observed?"""
    from clusterbook.study import inference

    prior = scenario_with(scenario, set_)
    if out:
        _refuse_to_lose(out, leave_out)
    found = inference.infer(prior, observe or [], claim or [], by=by, samples=samples, seed=seed)
    if as_json:
        print_json(found.record() | ({"left_out": found.left_out().to_dict("index")} if leave_out else {}))
    else:
        _print(found)
        if leave_out:
            _print_left_out(found)
    for warning in found.warnings:
        warn(f"warning: {warning}")

    if out and found.conflict:
        warn(f"{out} was not written: no scenario meets these observations.")
    elif out:
        _refuse_to_lose(out, leave_out)  # it may have been edited meanwhile
        command = ["clusterbook", "infer", scenario]
        options = {"--observe": observe, "--claim": claim, "--by": [by] if by else [], "--set": set_}
        for flag, values in options.items():
            command += [word for value in values or [] for word in (flag, " ".join(value.split()))]
        command += ["--samples", str(samples), "--seed", str(seed), "--out", str(out)]
        if leave_out:
            command.append("--leave-out")
            found.keep(out.with_suffix(".nc"))
        _write(out, scenario, plain_values(changes(set_), "--set"), found.values, command)
        for name in found.unmet:
            warn(f"warning: {out} meets {name} only with other values of that claim's own inputs.")
        warn(f"Wrote {out}.")


def _refuse_to_lose(out: Path, with_samples: bool) -> None:
    """Only what `infer` wrote, and nobody has changed since, may be replaced."""
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"--out: {out} must be a scenario file, ending in .yaml.")
    if out.exists() and not _is_as_written(out):
        raise InputError(f"--out: {out} is not as infer wrote it, and would be lost. Choose another name.")
    refuse_to_overwrite(out)
    if with_samples and (samples := out.with_suffix(".nc")).exists() and not _holds_samples(samples):
        raise InputError(f"--out: {samples} exists, and infer did not write it. Choose another name.")


def _is_as_written(path: Path) -> bool:
    if not path.is_file():
        return False
    heading, _, rest = path.read_bytes().replace(b"\r\n", b"\n").partition(b"\n")
    return heading == _heading(rest).encode()


def _heading(rest: bytes) -> str:
    return f"{HEADER} Checksum {zlib.crc32(rest):08x}"


def _holds_samples(path: Path) -> bool:
    try:
        return "fingerprint" in xr.load_dataset(path, engine="h5netcdf")
    except (OSError, ValueError):
        return False


def _print(found: "Inference") -> None:
    print(found.summary + "\n")
    if found.narrowed:
        table = found.narrowed_table()
        print_table(list(table.columns), table.itertuples(index=False), "Narrowed")
    if found.trades:
        rows = []
        for one, other, correlation in found.trades[:MOST_TRADES]:
            rows.append((schema()[one].label, "more" if correlation > 0 else "less", schema()[other].label))
        print_table(["more of this", "goes with", "of this"], rows, "Trading against each other")
    if found.left_alone:
        print(f"Left alone: {', '.join(found.left_alone)}.")


def _print_left_out(found: "Inference") -> None:
    rows = []
    for observation, row in zip(found.observations, found.left_out().itertuples(), strict=True):
        before = f"{fmt(row.prior_p05, row.unit)} to {fmt(row.prior_p95, row.unit)}"
        after = f"{fmt(row.p05, row.unit)} to {fmt(row.p95, row.unit)}"
        rows.append((observation.name, observation.bounds_text, before, after))
    print_table(["observation", "observed", "90% from the prior", "90% from the others"], rows, "Each left out")


def _write(out: Path, base: str, stated: dict[str, Any], inferred: dict[str, Any], command: list[str]) -> None:
    extends, values = moved(base, stated, Path(), lambda path: os.path.relpath(path, out.parent.resolve()))
    content = {"extends": extends, "values": values | inferred}
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None, width=1000)
    rest = f"# Made by: {shlex.join(command)}\n{text}"
    write_whole(out, f"{_heading(rest.encode())}\n{rest}")
