"""Files of every kind as delimited text: text itself, JSON, workbooks, Parquet and the output of particular tools."""

import csv
import io
import json
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.csv

from clusterbook.errors import InputError
from clusterbook.files import MEGABYTE, note_input, text_blocks
from clusterbook.tables.table import Notes

BLOCK = 4 * MEGABYTE  # characters
BLOCK_ROWS = 50_000
WIDEST_SHEET = 2_000  # columns; a cell further right is a stray
JSON_START = re.compile(r'\s*(\[\s*[{\]]|\{\s*")')
COMMENTS_ABOVE_JSON = re.compile(r"\A(//.*\n)+(?=\s*[\[{])")
Rows = Iterable[Sequence[Any]]


class Form(NamedTuple):
    """Output of a tool that is not a table as it stands.

    `recognises` sees the start of the file. `rows` gets all its text, and gives a header, then a row for each line or
    record, which is empty where there is nothing to keep.
    """

    name: str
    recognises: Callable[[str], Any]
    rows: Callable[[Path, Iterator[str], Notes], Rows]


class Sheet(NamedTuple):
    """Blocks of whole lines, and the number of the first line. A header that the file did not have is line 0."""

    blocks: Iterator[str]
    first_row: int


def sheets(path: Path, notes: Notes, forms: Sequence[Form], limit: float) -> Iterator[Sheet]:
    """Each table that a file may hold."""
    note_input(path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        yield from _workbook(path, notes, limit)
        return
    if path.suffix.lower() in (".parquet", ".pq"):
        yield Sheet(_parquet(path), 0)
        return
    rest = map(_plain_text, text_blocks(path, BLOCK, limit))
    first = COMMENTS_ABOVE_JSON.sub("", next(rest, ""))
    blocks = chain([first], rest)
    form = next((form for form in forms if form.recognises(first[:100_000])), None)
    if form:
        notes.understood.append(f"{path.name} as {form.name}")
        yield Sheet(_as_text(form.rows(path, blocks, notes)), 0)
    elif JSON_START.match(first):
        yield Sheet(_as_text(record_rows(json_records(path, blocks, notes))), 0)
    else:
        yield Sheet(blocks, 1)


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    for block in blocks:
        yield from block.removesuffix("\n").split("\n")


def _plain_text(text: str) -> str:
    """Terminals leave colour codes. Spreadsheets leave spaces that do not break, and some that have no width.

    Text that was copied from a page may keep its code fence, and East Asian keyboards type wide digits.
    """
    if "```" in text:
        text = re.sub(r"(?m)^```\w*$", "", text)
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", text)
    if not text.isascii():
        text = re.sub("[\xa0\u202f\uff0e\uff10-\uff19]", lambda odd: unicodedata.normalize("NFKC", odd[0]), text)
    return text.replace("\u200b", "")


def _as_text(rows: Rows) -> Iterator[str]:
    """Rows as CSV, a line each."""
    remaining = iter(rows)
    while batch := list(islice(remaining, BLOCK_ROWS)):
        text = io.StringIO()
        cells = (["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in batch)
        csv.writer(text, lineterminator="\n").writerows(cells)
        yield text.getvalue()


def _workbook(path: Path, notes: Notes, limit: float) -> Iterator[Sheet]:
    import zipfile

    import openpyxl

    def unreadable(error: Exception) -> InputError:
        return InputError(f"{path}: not a readable workbook ({error}). Save it again, or as CSV.")

    def rows(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()  # or every row is filled out to the sheet's farthest cell
        width = 0
        try:
            for row in sheet.iter_rows(values_only=True):
                cells = list(row[:WIDEST_SHEET])
                while cells and cells[-1] is None:
                    cells.pop()
                yield cells + [None] * (width - len(cells)) if cells else []
                width = max(width, len(cells))
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise unreadable(error) from None

    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > limit:
                raise ValueError(f"larger than the limit of {limit / MEGABYTE:,g} MB once unzipped")
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except Exception as error:
        raise unreadable(error) from None
    with closing(book):
        for sheet in book.worksheets:
            if len(book.worksheets) > 1:
                notes.understood.append(f"{path.name}: looked in {sheet.title!r}, of {len(book.worksheets)} sheets")
            yield Sheet(_as_text(rows(sheet)), 1)


def _parquet(path: Path) -> Iterator[str]:
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            batches = file.iter_batches(BLOCK_ROWS)
            for number, batch in enumerate(chain([pa.RecordBatch.from_pylist([], file.schema_arrow)], batches)):
                table = pa.Table.from_batches([batch]).flatten()
                table = pa.table([_parquet_text(column) for column in table.columns], table.column_names)
                text = io.BytesIO()
                pa.csv.write_csv(table, text, pa.csv.WriteOptions(include_header=number == 0))
                yield text.getvalue().decode()
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: not a readable Parquet file ({error}). Save it again, or as CSV.") from None


def _parquet_text(column: pa.ChunkedArray) -> Any:
    """A column as text. Times with a zone are given in UTC, and lengths of time with their unit."""
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.timestamp(column.type.unit)).cast(pa.string())
    if pa.types.is_duration(column.type) or pa.types.is_nested(column.type):
        return pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
    return column.cast(pa.string())


def json_documents(path: Path, blocks: Iterable[str], notes: Notes) -> list[Any]:
    """The JSON documents that follow each other in a file: one, one a line, or several files joined."""
    text, decoder, space = "".join(blocks), json.JSONDecoder(), re.compile(r"\s*")
    documents: list[Any] = []
    at = len(text) - len(text.lstrip())
    while at < len(text):
        try:
            document, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            if not documents:
                raise InputError(f"{path}: not valid JSON ({error}). Export it again.") from None
            notes.skip(f"not valid JSON ({path.name})", 1)
            document, at = {}, text.find("\n", at) + 1 or len(text)
        documents.append(document)
        at = space.match(text, at).end()  # type: ignore[union-attr]
    return documents


def json_records(path: Path, blocks: Iterable[str], notes: Notes) -> list[dict[str, Any]]:
    """The objects of JSON Lines, of a list, or of the longest list in an object. Nested fields get dotted names."""
    documents = json_documents(path, blocks, notes)
    if len(documents) == 1 and isinstance(documents[0], dict):
        tables = [part for part in documents[0].values() if isinstance(part, list) and part]
        documents = max((part for part in tables if isinstance(part[0], dict)), key=len, default=documents)
    records = chain.from_iterable(part if isinstance(part, list) else [part] for part in documents)
    try:
        return [flat(record) for record in records]
    except RecursionError:
        raise InputError(f"{path}: its JSON is nested too deeply. Export a plain list of records.") from None


def flat(record: Any, name: str = "") -> dict[str, Any]:
    """An object with the fields of its inner objects brought to the top, under dotted names."""
    if not isinstance(record, dict):
        return {name[1:] or "value": record}
    return {path: cell for key, part in record.items() for path, cell in flat(part, f"{name}.{key}").items()}


def record_rows(records: list[dict[str, Any]]) -> Rows:
    """A header of every field, then a row for each record. No records at all make an empty log."""
    names = list(dict.fromkeys(chain.from_iterable(records))) or ["node", "time"]
    yield names
    for record in records:
        yield [record.get(name) for name in names]
