"""The options and the printing that commands share."""

import json
import re
import shlex
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clusterbook.errors import AnswerWarning, InputError
from clusterbook.scenario import Scenario, load
from clusterbook.scenario.yaml_file import parse_yaml

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A shipped scenario, or a .yaml file.")]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="K=V", help="Change one value. May be repeated.")]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="NAME", help="Add a change, such as fp8, or a .yaml file. May be repeated."),
]
Cases = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="A table with a row for each case.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with bare numbers in SI units.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Local processes to use. The default is every core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]


def pairs(options: Iterable[str] | None, flag: str) -> dict[str, str]:
    """KEY=VALUE options by key."""
    found: dict[str, str] = {}
    for option in options or []:
        key, equals, value = (piece.strip() for piece in option.partition("="))
        if not (key and equals):
            raise InputError(f"{flag}: {option[:60]!r} is not KEY=VALUE. Write it like {flag} job.gpus=4096.")
        if key in found:
            raise InputError(f"{flag}: {key} is given twice. Keep one.")
        found[key] = value
    return found


def changes(options: Iterable[str] | None) -> dict[str, Any]:
    """The values of --set. One in braces or brackets is read as in a scenario file."""
    values = {k: parse_yaml(v, "--set") if v.startswith(("{", "[")) else v for k, v in pairs(options, "--set").items()}
    return json.loads(json.dumps(values))  # plain text, as papermill needs it


def scenario_with(name: str, options: Iterable[str] | None, with_: Sequence[str] | None = None) -> Scenario:
    """The scenario, then each change of --with, then the values of --set."""
    return load([name, *(with_ or [])]).with_values(changes(options), "--set")


def warn(message: str) -> None:
    print(_printable(message), file=sys.stderr, flush=True)


@contextmanager
def printed_warnings() -> Iterator[None]:
    """Print the warnings of the answers given inside as plain lines on standard error, each once."""
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("always", AnswerWarning)
        yield
    for message in dict.fromkeys(str(each.message) for each in caught):
        warn(f"warning: {message}")


def exit_code(errors: Sequence[Exception]) -> int:
    """2 if bad input is all that went wrong, 1 if a run failed, and 0 if nothing did."""
    return (2 if all(isinstance(error, InputError) for error in errors) else 1) if errors else 0


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Cells are text, never markup, and are folded but never cut."""
    table = Table(
        title=title and Text(title), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False
    )
    for name in header:
        table.add_column(Text(_printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()) + "\n")


def print_frame(table: pd.DataFrame, title: str | None = None) -> None:
    """The same for a DataFrame, whose index is the first column."""
    print_table([str(table.index.name or ""), *table.columns], table.itertuples(), title)


def as_options(values: Mapping[str, Any]) -> str:
    """The options that lay these values over a scenario, as a shell takes them."""
    return " ".join(f"--set {shlex.quote(f'{key}={value}')}" for key, value in values.items())


def _printable(text: object) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "?", str(text))
