"""Text files as people save them, and writes that lose nothing."""

import gzip
import io
import json
import math
import os
import shutil
import signal
import threading
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
from bs4 import UnicodeDammit

from clusterbook.errors import InputError

MEGABYTE = 1_000_000
LARGEST_FILE = 2_000 * MEGABYTE
GZIP_MARK = b"\x1f\x8b"
STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]

_guards: list[set[Path]] = []  # the inputs of the command that is running, if one is


@contextmanager
def open_text(path: Path | str) -> Iterator[TextIO]:
    """A file that may be gzipped, in UTF-8, UTF-16 or Windows-1252, as a stream of text with its own line ends."""
    note_input(path)
    try:
        with Path(path).open("rb", buffering=MEGABYTE) as file:
            data: Any = file
            if data.peek().startswith(GZIP_MARK):
                data = io.BufferedReader(gzip.GzipFile(fileobj=file), MEGABYTE)
            start = _sample(data.peek()) or b" "
            encoding = UnicodeDammit(start, user_encodings=["utf-8", "cp1252"]).original_encoding
            yield io.TextIOWrapper(data, encoding, errors="replace", newline="")
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}).") from None


def _sample(start: bytes) -> bytes:
    """The start of a long file up to the end of a line and of a pair of bytes, so that no character is cut."""
    cut = start.rfind(b"\n")
    return start[: cut + cut % 2] if len(start) > MEGABYTE // 2 and cut > 0 else start


def text_blocks(path: Path | str, size: int = 4 * MEGABYTE, limit: float = math.inf) -> Iterator[str]:
    """The text of a file in blocks of whole lines, with newlines as \\n and without byte order marks or padding."""
    too_large = InputError(f"{path}: larger than the limit of {limit / MEGABYTE:,g} MB for this kind of file.")
    with open_text(path) as stream:
        if Path(path).stat().st_size > limit:
            raise too_large
        length = 0
        while block := stream.read(size) + stream.readline(size):
            length += len(block)
            if length > limit:
                raise too_large
            if "\0" in block or "\ufeff" in block:  # looking is many times quicker than replacing
                block = block.replace("\0", "").replace("\ufeff", "")
            yield block.replace("\r\n", "\n").replace("\r", "\n") if "\r" in block else block


def read_text(path: Path | str, limit: int = LARGEST_FILE) -> str:
    """The whole text of a file, with newlines as \\n."""
    return "".join(text_blocks(path, limit=limit))


def csv_text(table: pd.DataFrame) -> str:
    """A table as CSV in which a spreadsheet takes no text for a formula."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell

    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(inert))
    return safe.rename(columns=inert).to_csv(index=False, lineterminator="\n", float_format="%.12g")


def json_text(content: object) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within this, `write_whole` refuses to replace any file that has been read or named as an input."""
    _guards.append(set())
    try:
        yield
    finally:
        _guards.pop()


def note_input(path: Path | str) -> None:
    """Name a file as an input of the running command, even if only a worker will open it."""
    for inputs in _guards:
        inputs.add(Path(path).absolute())


def refuse_to_overwrite(path: Path | str) -> None:
    """Stop if the path leads to an input, under whatever name. Call it early to refuse before the work is done."""
    if not (_guards and os.path.exists(path)):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        return
    for source in _guards[-1]:
        if os.path.exists(source) and source.samefile(path):  # noqa: PTH110
            raise InputError(f"{path} is an input of this command, and would be lost. Choose another name or folder.")


def write_whole(path: Path | str, data: bytes | str, updating: bool = False) -> None:
    """Replace a file in one step, so that a reader finds the old one or the new one.

    Only when `updating` may the file be an input. It then keeps its permissions, and a link to it stays a link.
    """
    write_together({Path(path): data}, updating)


def write_together(files: Mapping[Path, bytes | str], updating: bool = False) -> None:
    """Replace several files, or none of them: all are drafted first, and a request to stop waits for the renames."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            path = path.resolve() if updating else path
            if not updating:
                refuse_to_overwrite(path)
            if path.is_dir():
                raise InputError(f"{path}: cannot be written (Is a directory). Choose another place.")
            drafts[path] = path.with_name(f".{uuid.uuid4().hex}.part")
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(data.encode() if isinstance(data, str) else data)
            if updating and path.exists():
                shutil.copymode(path, drafts[path])
        with _stops_put_off():
            for path, draft in drafts.items():
                draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from None
    finally:
        for draft in filter(os.path.lexists, drafts.values()):
            draft.unlink()


@contextmanager
def _stops_put_off() -> Iterator[None]:
    """Ctrl-C and its like take effect when the block ends. Only the main thread can hold them."""
    stops = STOPS if threading.current_thread() is threading.main_thread() else []
    received: list[int] = []
    handlers = {stop: signal.signal(stop, lambda number, _: received.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler or signal.SIG_DFL)
        for number in received:
            signal.raise_signal(number)
