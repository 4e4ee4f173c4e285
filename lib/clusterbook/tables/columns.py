"""Tables whose columns are found by their role: by their usual headings, or as the user names them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

import pandas as pd

from clusterbook.errors import InputError, suggest
from clusterbook.files import LARGEST_FILE
from clusterbook.tables.rows import Choice, read_pieces
from clusterbook.tables.sources import Form
from clusterbook.tables.table import Notes, Table, each

UNIT_IN_NAME = re.compile(r"(?i)(?:[\s_(\[]+(?:in[ _])?|(?-i:(?<=[a-z]{2})(?=[A-Z])))([^\W_]+)[)\]\s]*$")
UNITS = re.compile(r"(?i)[mun]?s|sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|d|days?|[km]?w|utc")
GAUGES = re.compile(r"(?i)(utilization|temperature)\.")  # nvidia-smi's utilization.gpu is no GPU's name
NESTED = re.compile(r"\.| - ")  # in a path of JSON, and after the name of a run in a chart of W&B
MOST_LISTED = 10  # columns


@dataclass(frozen=True)
class Reading:
    """What the user says about a log, because the log does not."""

    time_unit: str | None = None
    date_order: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # the heading of a role; empty to leave the role unset
    gpus_per_node: int | None = None
    where: Mapping[str, str] = field(default_factory=dict)  # values to keep by heading, or to drop if that ends in !
    keep_odd: bool = False  # whether to believe values that stand far from the rest
    keep_planned: bool = False  # whether maintenance counts as a fault
    pattern: str = ""  # for the lines of a training log's steps
    clock: str | None = None  # wall or running, for a table of steps
    attempt: str | None = None  # all, or the number or a time of one experiment in a training log


@dataclass(frozen=True)
class Wanted:
    """What a kind of log looks like."""

    roles: Mapping[str, str]  # role -> patterns for its heading in plain letters, the best first
    needs: Sequence[tuple[str, ...]]  # the roles that a header must have: the first of these sets that any line has
    forms: Sequence[Form] = ()
    joined: tuple[str, ...] = ()  # roles that take every column that matches, as one text
    others: bool = False  # whether the remaining columns are kept too, each under its position and a colon


@lru_cache(maxsize=10_000)
def split_unit(heading: str) -> tuple[str, str]:
    """A heading as plain letters, and the unit that ends it: `power.draw [W]` gives powerdraw and W."""
    found = UNIT_IN_NAME.search(heading[:200])
    name, unit = (heading[: found.start()], found[1]) if found and UNITS.fullmatch(found[1]) else (heading, "")
    return re.sub(r"[\W_]", "", name).lower(), unit


def read_table(path: Path, wanted: Wanted, reading: Reading, notes: Notes) -> Table:
    """The first table of a file that has the columns needed, with its cells under the names of their roles."""
    for role in reading.columns.keys() - wanted.roles.keys():
        raise InputError(f"--column: {role!r} is not a role in this kind of log. {suggest(role, wanted.roles)}")
    named = [role for role, heading in reading.columns.items() if heading]
    nearest: list[tuple[Choice, list[str]]] = [({}, [])]

    def choose(needs: tuple[str, ...], names: list[str]) -> Choice | None:
        choice = _match(names, wanted, reading)
        if len(choice) > len(nearest[0][0]):
            nearest[0] = choice, names
        if not all(role in choice for role in (*needs, *named)) or (needs != wanted.needs[0] and len(names) < 2):
            return None
        return choice | _unclaimed(names, choice, wanted, reading)

    choosers = [partial(choose, needs) for needs in wanted.needs]
    pieces = list(read_pieces(path, choosers, notes, wanted.forms, LARGEST_FILE))
    if not pieces:
        choice, names = nearest[0]
        missing = next(role for role in (*named, *wanted.needs[0]) if role not in choice)
        raise no_column(path, missing, names, reading)
    ragged = {row: count for piece in pieces for row, count in piece.ragged.items()}
    table = replace(pieces[0], cells=pd.concat([piece.cells for piece in pieces]), ragged=ragged)
    _pick_rows(table, reading)
    _report(table, wanted)
    _join_columns(table, wanted)
    return table


def no_column(path: Path, role: str, names: list[str], reading: Reading) -> InputError:
    seen = f" Its headings seem to be {listed(names)}." if len(names) > 1 else ""
    fix = f"The file needs a header row; if the column has an unusual name, add --column {role}=NAME."
    return InputError(f"{path}: found no column for {reading.columns.get(role) or role!r}.{seen} {fix}")


def _match(names: list[str], wanted: Wanted, reading: Reading) -> Choice:
    """The position of each role's column. A time of day that stands apart from its date is `ROLE clock`."""
    plain = [split_unit(name)[0] for name in names]
    innermost = [(at, NESTED.split(name)[-1]) for at, name in enumerate(names) if not GAUGES.match(name)]
    spellings = [*enumerate(plain), *((at, split_unit(name)[0]) for at, name in innermost)]
    choice: Choice = {}
    for role, patterns in wanted.roles.items():
        if role in reading.columns:
            hits = _called(reading.columns[role], names)
        else:
            hits = [at for pattern in patterns.split() for at, name in spellings if re.fullmatch(pattern, name)]
            if role in wanted.joined:  # of the columns that have no role yet
                hits = [at for at in hits if at not in choice.values()]
        if not hits:
            continue
        choice[role] = hits[0]
        date, clock = (re.sub("(date|time)$", part, plain[hits[0]]) for part in ("date", "time"))
        if date != clock and date in plain and clock in plain:
            choice |= {role: plain.index(date), f"{role} clock": plain.index(clock)}
        if role in wanted.joined:
            choice |= {f"{role} {number}": at for number, at in enumerate(dict.fromkeys(hits), 1) if number > 1}
    return choice


def _called(heading: str, names: list[str]) -> list[int]:
    return [at for at, name in enumerate(names) if heading and name.lower() == heading.lower()]


def _unclaimed(names: list[str], choice: Choice, wanted: Wanted, reading: Reading) -> Choice:
    """The columns that are read though they have no role: those of --where, and all others if they are wanted."""
    more = {}
    for column in reading.where:
        heading = column.removesuffix("!").strip()
        for at in _called(heading, names) or ([choice[heading]] if heading in choice else []):
            more[f"where {column}"] = at
    if wanted.others:
        more |= {f"{at}:": at for at in range(len(names)) if at not in choice.values() and names[at]}
    return more


def _pick_rows(table: Table, reading: Reading) -> None:
    """Apply --where. Values are divided by semicolons, match in any case, and may hold * for any text."""
    for column, values in reading.where.items():
        heading, label = column.removesuffix("!").strip(), f"where {column}"
        if label not in table.cells:
            raise InputError(f"--where: {table.path} has no column {heading!r}. {suggest(heading, table.names)}")
        patterns = [re.escape(value.strip()).replace(r"\*", ".*") for value in values.split(";")]
        matches = each(table.cells[label], re.compile("|".join(patterns), re.IGNORECASE).fullmatch)
        dropped = matches if column.endswith("!") else ~matches
        if len(dropped) and dropped.all():
            held = listed(table.cells[label].unique().tolist())
            raise InputError(f"--where {column}={values} leaves no row of {table.path}. That column holds {held}.")
        table.skip(dropped, f"left out by --where {column}={values}")


def say_columns(table: Table, used: Mapping[str, str]) -> None:
    """Tell which heading each label stands for, and which were passed over, in place of what was told before."""
    said = listed([f"{label} = {heading}" for label, heading in used.items()], 80)
    if unused := [name for name in table.names if name and name not in used.values()]:
        said += f"; passed over: {listed(unused, most=10 * MOST_LISTED)}"
    opening = f"{table.path.name}: {next(iter(used))} = "
    table.notes.understood[:] = [line for line in table.notes.understood if not line.startswith(opening)]
    table.notes.understood.append(f"{table.path.name}: {said}")


def _report(table: Table, wanted: Wanted) -> None:
    """Say which columns were used and which were passed over, and point out rows that are too long."""
    say_columns(
        table, {label: heading for label, heading in table.headings.items() if label.split()[0] in wanted.roles}
    )
    long = [row for row, count in table.ragged.items() if count > len(table.names)]
    if long:
        table.notes.warnings.append(
            f"{table.place(long[0])}: more cells than the header has, as in {len(long):,} rows in all. The extra cells "
            f"are passed over. If they belong to a value that holds {table.divider!r}, quote that value."
        )


def _join_columns(table: Table, wanted: Wanted) -> None:
    """Join each date to its time of day, and the columns of a role that takes several."""
    for role in wanted.roles:
        if f"{role} clock" in table.cells:
            date = table.cells[role].str.removesuffix(" 00:00:00")  # as a spreadsheet stores a day
            table.cells[role] = (date + " " + table.cells[f"{role} clock"]).str.strip()
        for label in table.headings:
            if re.fullmatch(rf"{role} \d+", label):
                table.cells[role] = table.cells[role] + " " + table.cells[label]


def listed(names: list[str], width: int = 60, most: int = MOST_LISTED) -> str:
    shown = ", ".join(name[:width] for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
