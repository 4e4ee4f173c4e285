"""The rows below a header, parsed by pyarrow a block at a time."""

import csv
import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from clusterbook.errors import InputError
from clusterbook.tables.headers import Header, candidates
from clusterbook.tables.sources import Form, Sheet, sheets
from clusterbook.tables.table import Notes, Table

Choice = dict[str, int]  # the position of each column that is wanted, by the label that it is to have
Chooser = Callable[[list[str]], Choice | None]
TEXT = pd.StringDtype("pyarrow", np.nan)
END = "\x1e"  # put on a last line of its own: if that does not come back as a row, a quote is still open
FREE_TEXT = re.compile(r"(?i).*(jobname|comment|constraints|reason|cause|message|description|notes?|workdir|line)")


def read_pieces(
    path: Path, choosers: Sequence[Chooser], notes: Notes, forms: Sequence[Form] = (), limit: float = math.inf
) -> Iterator[Table]:
    """A table in pieces of a few megabytes. There is at least one piece if there is a header, and otherwise none.

    The header is the first line of which a chooser, given its names, picks columns; later choosers are tried only
    if the first finds none. Blank rows, comments and repeats of the header are left out.
    """
    for sheet in sheets(path, notes, forms, limit):
        start = next(sheet.blocks, "")
        if found := _find_header(start, choosers):
            yield from _pieces(path, sheet, start, *found, notes)
            return


def _find_header(start: str, choosers: Sequence[Chooser]) -> tuple[Header, Choice] | None:
    for choose in choosers:
        for ways in candidates(start):
            accepted = [(header, choice) for header in ways if (choice := choose(header.names))]
            if accepted:
                return max(accepted, key=lambda pair: len(set(pair[1].values())))
    return None


def _pieces(path: Path, sheet: Sheet, start: str, header: Header, choice: Choice, notes: Notes) -> Iterator[Table]:
    *above, body = (start + "\n" * (start.count("\n", 0, 1_000_000) <= header.line)).split("\n", header.line + 1)
    notes.skip(f"above the header ({path.name})", sum(bool(line.strip(",; \t")) for line in above[:-1]))
    headings = {label: header.names[at] for label, at in choice.items()}
    header_row = sheet.first_row + header.line
    row, blocks = header_row + 1, map(header.regular, chain([body], sheet.blocks))
    for text in blocks:
        parsed = _parse(text, header, sorted(set(choice.values())))
        if parsed is None:  # the block may have ended inside a quoted cell
            text += next(blocks, "")
            parsed = _parse(text, header, sorted(set(choice.values())))
        if parsed is None:
            place = f"{path}, line {row + _line_of_open_quote(text)}"
            raise InputError(f'{place}: a cell opens with " and never closes. Remove or close the quote.')
        columns, ragged = parsed
        cells = pd.DataFrame(
            {label: pd.arrays.ArrowStringArray(columns[at], dtype=TEXT) for label, at in choice.items()}, copy=False
        )
        cells.index += row
        ragged = {row + number: count for number, count in ragged.items()}
        table = Table(path, cells, headings, notes, header.names, header_row, header.divider, ragged)
        lines = len(cells)
        if header.quoted and '"' in text:
            lines = text.removesuffix("\n").count("\n") + 1
        if lines > len(cells):
            notes.warnings.append(
                f"{path.name}: {lines - len(cells):,} lines lie inside quoted cells. Is a quote stray?"
            )
        row += lines
        _drop_blanks_and_headers(table)
        yield table


def _parse(text: str, header: Header, wanted: list[int]) -> tuple[dict[int, Any], dict[int, int]] | None:
    """The wanted columns by position, and the cell count of each ragged row. None if a quote never closes."""
    width = len(header.names)
    odd: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    last_line = header.delimiter.join([END] * width)
    data = (text + "\n" * (text[-1:] not in ("", "\n")) + last_line + "\n").encode(errors="replace")
    names = [str(at) for at in range(width)]
    table = pa.csv.read_csv(
        pa.BufferReader(data),
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pa.csv.ParseOptions(
            delimiter=header.delimiter,
            quote_char='"' if header.quoted else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pa.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            include_columns=[names[at] for at in wanted],
            check_utf8=False,
        ),
    )
    if not len(table) or table[0][-1].as_py() != END:
        return None
    columns = dict(zip(wanted, table.slice(0, len(table) - 1).columns, strict=True))
    ragged = _put_back(odd, columns, header) if odd else {}
    spaced_quotes = header.quoted and '"' in text and f'{header.delimiter} "' in text
    padded = " " in text or "\t" in text or '"' in text or not text.isascii()
    for at, column in columns.items():
        columns[at] = pc.utf8_trim_whitespace(column) if padded else column
        if spaced_quotes:  # pyarrow takes a quote for one only at the very start of a cell
            columns[at] = pc.replace_substring_regex(columns[at], r'^"\s*(.*?)\s*"$', r"\1")
    return columns, ragged


def _put_back(odd: dict[int, str], columns: dict[int, Any], header: Header) -> dict[int, int]:
    """Return the rows that pyarrow set aside to their places, filled out or cut to the header's width."""
    width, ragged, mended = len(header.names), {}, []
    sound = {at: column[0].as_py() for at, column in columns.items() if len(column)}
    for number, line in odd.items():
        cells = _split(line, header)
        if len(cells) > width and header.divider != ",":  # those who write commas also quote them
            cells = _rejoined(cells, header, sound)
        if line.lstrip().startswith("#"):
            cells = []
        elif len(cells) < width or any(cell.strip() for cell in cells[width:]):
            ragged[number] = len(cells)
        mended.append(cells + [""] * (width - len(cells)))
    count = len(next(iter(columns.values()))) + len(odd)
    order = np.argsort(np.concatenate([np.delete(np.arange(count), list(odd)), list(odd)]))
    for at, column in columns.items():
        extra = pa.array([cells[at] for cells in mended], pa.large_string())
        columns[at] = pa.chunked_array([*column.chunks, extra]).take(order)
    return ragged


def _split(line: str, header: Header) -> list[str]:
    if header.quoted and '"' in line:
        return next(csv.reader([line[:100_000].replace("\n", " ")], delimiter=header.delimiter, skipinitialspace=True))
    return line.split(header.delimiter)


def _rejoined(cells: list[str], header: Header, sound: dict[int, str]) -> list[str]:
    """A row whose free text, such as a job's name, held the divider.

    Of several such columns, it is the one that leaves the other cells most like those of a sound row.
    """
    surplus = len(cells) - len(header.names)

    def joined_at(at: int) -> list[str]:
        return [*cells[:at], header.divider.join(cells[at : at + surplus + 1]), *cells[at + surplus + 1 :]]

    def likeness(row: list[str]) -> int:
        return sum(_look(row[at]) == _look(cell) for at, cell in sound.items())

    ways = [joined_at(at) for at, name in enumerate(header.names) if FREE_TEXT.fullmatch(name)]
    return max(ways, key=likeness, default=cells)


def _look(cell: str) -> tuple[bool, ...]:
    return cell[:1].isdigit(), cell[:1].isupper(), ":" in cell, "=" in cell


def _line_of_open_quote(text: str) -> int:
    """How many lines come before the last that has an odd number of quotes."""
    return max((number for number, line in enumerate(text.split("\n")) if line.count('"') % 2), default=0)


def _holds(cells: pd.Series, text: str) -> bool:
    column = pa.array(cells)
    lengths = pc.min_max(pc.binary_length(column)).as_py()
    fits = len(column) > 0 and lengths["min"] <= len(text.encode(errors="replace")) <= lengths["max"]
    return fits and pc.any(pc.equal(column, text)).as_py()


def _drop_blanks_and_headers(table: Table) -> None:
    """Look at the first column alone, and at the others only in the rows where that one gives cause."""
    (label, heading), cells = next(iter(table.headings.items())), table.cells
    if _holds(cells[label], ""):
        blank = cells[cells[label] == ""].eq("").all(axis=1)
        table.cells = cells.drop(blank.index[blank])
        table.ragged = {row: count for row, count in table.ragged.items() if row in table.cells.index}
    label, heading = list(table.headings.items())[-1]  # the first may be a host's prefix
    if not _holds(table.cells[label], heading):
        return
    again = (table.cells[label] == heading).to_numpy()
    if len(set(table.headings.values())) > 1:
        alike = table.cells[again].eq(pd.Series(table.headings)).sum(axis=1) > 1
        again = table.cells.index.isin(alike.index[alike])
    table.skip(again, "repeated header")
