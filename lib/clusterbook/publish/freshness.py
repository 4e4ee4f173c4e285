"""Whether a built report is still what its notebook would give: the digest of all that could have gone into it."""

import glob
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from clusterbook import workbook
from clusterbook.errors import InputError
from clusterbook.files import write_whole
from clusterbook.publish.notebooks import Notebook
from clusterbook.publish.orders import Order
from clusterbook.scenario import Scenario, schema
from clusterbook.study.batch.store import cache_folder

ENDINGS = ("html", "json", "nc", "ipynb")
FILE_NAMES = [r"\"([^\"\n]+)\"", r"'([^'\n]+)'", r"\]\(<?([^)>\n\"]+)", r"([\w./~%-]+\.\w+)"]


class Stamps:
    """For each report in a folder, what it was built from. They are kept in the cache, since a site is passed on.

    The inputs are digested before anything runs, so that a file which is edited during a build counts as changed.
    """

    def __init__(self, folder: Path, orders: Sequence[Order]) -> None:
        self._folder = folder
        self._path = cache_folder() / "builds" / f"{_digest(folder.resolve())}.json"
        shared = _shared_inputs()
        self._inputs = {order: _digest(shared, _own_inputs(order)) for order in orders}
        try:
            self._stamps = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            self._stamps = {}

    def fresh(self, order: Order) -> bool:
        """Whether the order's files and inputs are as they were. A notebook of the user's may read anything at all."""
        return order.notebook.is_as_shipped and self._stamps.get(order.notebook.name) == self._stamp(order)

    def index_is_fresh(self) -> bool:
        """Whether the index, the manual and the links between the pages are up to date."""
        return self._stamps.get("index") == self._site_stamp()

    def save(self, built: Iterable[Order]) -> None:
        stamps = {order.notebook.name: self._stamp(order) for order in built} | {"index": self._site_stamp()}
        with suppress(InputError):  # with no cache folder, nothing is kept next time
            write_whole(self._path, json.dumps(stamps))

    def _stamp(self, order: Order) -> str:
        return _digest(self._inputs[order], _contents(order.path(ending) for ending in ENDINGS))

    def _site_stamp(self) -> str:
        pages = [self._folder / "claims.json", *self._folder.glob("**/index.html"), *self._folder.glob("manual/*")]
        return _digest(list(self._inputs.values()), _contents(sorted(pages)))


def _shared_inputs() -> str:
    """Python and its packages, the library, the manual, every file of params/, and any public traces."""
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    folders = [workbook.PACKAGE, workbook.SHIPPED / "docs/models", workbook.SHIPPED / "params"]
    files = _contents(path for folder in [*folders, workbook.home() / "params"] for path in _files_in(folder))
    traces = _files_in(Path(os.environ["CLUSTERBOOK_TRACES"])) if os.environ.get("CLUSTERBOOK_TRACES") else []
    return _digest(sys.version, packages, files, [(path, path.stat().st_mtime_ns) for path in traces])


def _own_inputs(order: Order) -> Any:
    """The notebook and its scenario, with the files that either names."""
    scenario = order.case.scenario
    if not isinstance(scenario, Scenario):
        return str(scenario)
    case = order.parameters, scenario.name, scenario.stated, scenario.entries, scenario.observed
    return order.notebook, case, named_files_digest(order.notebook, scenario)


def named_files_digest(notebook: Notebook, scenario: Scenario) -> str:
    """The digest of the files that a notebook's text or its scenario names, and of any modules beside the notebook."""
    source = "\n".join(cell["source"] for cell in notebook.cells)
    names = {unquote(name.strip()) for pattern in FILE_NAMES for name in re.findall(pattern, source)}
    files = [notebook.folder / name for name in sorted(names) if not name.endswith(".ipynb")]
    files += sorted(notebook.folder.glob("*.py"))
    for key, entry in scenario.entries.items():
        if schema()[key].unit == "path" and entry.value:
            for name in entry.value if schema()[key].many else [entry.value]:
                files += _files_matching(name)
    return _digest(_contents(files))


def _files_matching(name: str) -> list[Path]:
    """A scenario may name a file, a folder of them, or either by a pattern."""
    matches = {name, *glob.glob(name, recursive=True, include_hidden=True)}  # noqa: PTH207 (the pattern is absolute)
    return [file for path in map(Path, sorted(matches)) for file in [path, *_files_in(path)]]


def _files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("[!.]*") if not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts))
    return sorted(filter(os.path.isfile, paths))


def _contents(paths: Iterable[Path]) -> list[tuple[Path, str]]:
    """The digest of each that is a file and can be read."""
    digests = []
    for path in filter(os.path.isfile, paths):
        with suppress(OSError), path.open("rb") as file:
            digests.append((path.resolve(), hashlib.file_digest(file, "sha256").hexdigest()))
    return digests


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
