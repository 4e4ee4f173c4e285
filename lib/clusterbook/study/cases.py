"""A table of cases: a row a scenario. Dotted columns are scenario keys, and other columns are passed through."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from clusterbook.errors import InputError
from clusterbook.files import MEGABYTE
from clusterbook.scenario import Scenario, load, schema
from clusterbook.scenario.caveats import issue
from clusterbook.scenario.layers import Extends, is_path
from clusterbook.scenario.schema import SECTIONS, find_key
from clusterbook.scenario.stated import joined
from clusterbook.study.sweep import MAX_CALLS, refuse_if_large
from clusterbook.tables import Notes, Table, read_pieces
from clusterbook.tables.numbers import decimal_mark, unclear_mark, with_point
from clusterbook.tables.table import TOTAL

MAX_BYTES = 20 * MEGABYTE
JSON_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]?\d{1,2})?")
OWN_COLUMNS = ("case", "scenario")


@dataclass(frozen=True)
class Case:
    """A scenario with how it was asked for, or the error that stands in its place."""

    name: str
    extends: Any  # a name or path, or a list of them
    values: dict[str, str]
    scenario: Scenario | InputError
    columns: dict[str, Any]


def read_cases(path: Path, base: Extends, changes: Mapping[str, str], with_: Sequence[str] | None = None) -> list[Case]:
    """The cases of a table. An empty cell keeps the base's value, and `with_` and `changes` apply to every row.

    What the user should know about the table is issued as a warning.
    """
    table = read_case_table(path, Notes())
    issue(table.notes.warnings, stacklevel=2)
    return cases_of(table, base, changes, with_)


def cases_of(table: Table, base: Extends, changes: Mapping[str, str], with_: Sequence[str] | None = None) -> list[Case]:
    path = Path(table.path)
    problems = _ragged_rows(table)
    if table.divider != ",":
        problems = _use_decimal_points(table) | problems
    labels = {name: _typed(table.cells[name].tolist()) for name in table.cells if name not in (*schema(), "case")}
    bases: dict[str, Scenario] = {}
    cases = []
    for index, (line, row) in enumerate(table.cells.to_dict("index").items()):
        place = f"{path}, line {line}"
        extends = joined(_beside(path, row["scenario"]) if row.get("scenario") else base, with_)
        own = {key: cell for key, cell in row.items() if key in schema() and cell}
        own |= {key: _beside(path, own[key]) for key in own if schema()[key].unit == "path" or schema()[key].catalog}
        scenario: Scenario | InputError
        try:
            if line in problems:
                raise InputError(f"{place}: {problems[line]}")
            bases[str(extends)] = bases.get(str(extends)) or load(extends)
            scenario = bases[str(extends)].with_values(own, place).with_values(changes, "--set")
        except InputError as error:
            scenario = InputError(f"{place}: {error}") if str(error).startswith("scenario: ") else error
        columns = {"case": row.get("case") or f"case-{index + 1}"}
        for name in row:
            if name in labels:
                columns[name] = labels[name][index]
            elif name in schema():
                columns[name] = scenario.plain(name) if isinstance(scenario, Scenario) else None
        cases.append(Case(columns["case"], extends, own | dict(changes), scenario, columns))
    return cases


def _beside(table: Path, name: str) -> str:
    return str(table.parent / name) if is_path(name) or (table.parent / name).is_file() else name


def _typed(cells: list[str]) -> list[Any]:
    """A column as numbers if that is all it holds, otherwise as text."""
    if all(JSON_NUMBER.fullmatch(cell) for cell in cells if cell):
        return [json.loads(cell or "null") for cell in cells]
    return cells


def read_case_table(path: Path, notes: Notes, renamed: Callable[[list[str]], list[str]] = list) -> Table:
    """The table with its columns under their proper names, and without totals. `renamed` sees the headings first."""
    pieces = list(read_pieces(path, [lambda names: _choose(renamed(names))], notes, limit=MAX_BYTES))
    if not pieces:
        raise InputError(f"{path}: no header names case, scenario or a scenario key such as job.gpus. Add one.")
    ragged = {line: count for piece in pieces for line, count in piece.ragged.items()}
    table = replace(pieces[0], cells=pd.concat([piece.cells for piece in pieces]), ragged=ragged)
    place = f"{path}, line {table.header_row}"
    names = [_proper_name(name, place) for name in renamed(list(table.names))]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{place}: the column {repeated[0]} is given twice. Keep one.")
    table.cells.columns = pd.Index(names)
    if "" in names:  # a cell under no heading is one too many
        stray = table.cells[[""]].ne("").any(axis=1)
        table.ragged |= dict.fromkeys(stray.index[stray], len(names) + 1)
        table.cells = table.cells.drop(columns="")
    _skip_totals(table)
    if table.cells.empty:
        raise InputError(f"{path}: there is no row under the header. Add a row for each case.")
    if len(table.cells) > MAX_CALLS:
        refuse_if_large(len(table.cells), 0, str(path))
    return table


def _choose(names: list[str]) -> dict[str, int] | None:
    """Every column, if one of them shows that this line is the header."""
    key = re.compile(rf"({'|'.join(SECTIONS)})\.\w+")
    if any(name.lower() in OWN_COLUMNS or key.fullmatch(name.lower()) or _misspelt_key(name) for name in names):
        return {str(at): at for at in range(len(names))}
    return None


def _misspelt_key(name: str) -> str | None:
    """The key that a heading names with something else in place of its dot, as in failures_mtbi."""
    spelt = re.sub(r"[\s_:/-]+", "_", name.lower()).replace("_", ".", 1)
    return spelt if "." not in name and spelt in schema() else None


def _proper_name(heading: str, place: str) -> str:
    if key := _misspelt_key(heading):
        fix = f"Write {key} to set that key, or give the column another name to pass it through."
        raise InputError(f"{place}: the column {heading} would change nothing. {fix}")
    if re.match(r"[A-Za-z_]+\.[A-Za-z_]", heading):
        return find_key(heading.lower(), place).name
    return heading.lower() if heading.lower() in OWN_COLUMNS else heading


def _skip_totals(table: Table) -> None:
    """Leave out comments, and rows that a spreadsheet added up."""
    first = table.cells.iloc[:, 0]
    if len(table.cells.columns) == 1:
        table.cells = table.cells[~first.str.startswith("#")]
    names = table.cells.get("case", first)
    for line in table.cells.index:
        if total := TOTAL.fullmatch(names[line]) or TOTAL.fullmatch(first[line]):
            table.notes.warnings.append(
                f"{table.path}, line {line}: skipped {total[0]!r}, a row of totals. To run it, give it another name."
            )
            table.cells = table.cells.drop(line)


def _ragged_rows(table: Table) -> dict[int, str]:
    """What is wrong with each row that does not line up with the header."""
    width = max(at for at, name in enumerate(table.names, 1) if name)
    problems = {}
    for line, count in table.ragged.items():
        if count > width:
            problems[line] = f"the cells do not match the header. Quote any value that holds {table.divider!r}."
        elif count == 1 < width:
            problems[line] = f"the cells do not match the header. Divide them with {table.divider!r}."
        elif count < width:
            problems[line] = (
                f"the cells do not match the header: {count} of {width}. "
                f"To keep the base's value, leave a cell empty but keep its {table.divider!r}."
            )
    return problems


def _use_decimal_points(table: Table) -> dict[int, str]:
    """Files that are not divided at commas often come from places where 1,5 is one and a half and 1.500 is 1500.

    Gives what is wrong with each row that has a number that could be either.
    """
    problems = {}
    for name, cells in table.cells.items():
        key = schema().get(name)
        if key and key.numeric:
            mark = "." if key.unit == "count" else decimal_mark(cells)
            for line, cell in cells.items():
                if unclear_mark(cell) and (mark is None or (key.unit == "count" and "." in cell)):
                    problems[line] = f"{name}: {cell!r} may be in thousands or a decimal. Write it as 1500 or as 1.5."
            table.cells[name] = [with_point(cell, mark) for cell in cells]
        elif not key and name not in OWN_COLUMNS:  # a label, which changes only if it is plainly a number
            plain = re.compile(r"-?\d+,\d+")
            table.cells[name] = [with_point(c, ",") if plain.fullmatch(c) and not unclear_mark(c) else c for c in cells]
    return problems
