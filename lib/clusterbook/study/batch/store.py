"""The results of an unfinished batch, on disk, each named by everything that it depends on."""

import hashlib
import os
import pickle
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from clusterbook import workbook
from clusterbook.errors import InputError
from clusterbook.files import write_whole
from clusterbook.study.batch.task import Task

NUMERICAL_LIBRARIES = ("numpy", "scipy", "numba", "pandas")
MISSING = object()


def recall(path: Path) -> Any:
    try:
        return pickle.loads(path.read_bytes())
    except Exception:  # absent, or cut short by a crash
        return MISSING


def keep(path: Path, result: Any) -> None:
    with suppress(InputError):  # without a cache folder a batch still runs, but cannot resume
        write_whole(path, pickle.dumps(result))


def forget(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def paths_for(jobs: Sequence[Task]) -> list[Path]:
    """Where each job's result is kept."""
    catalogue = sorted((workbook.home() / "params/catalog").rglob("*.yaml"))
    common = [code_digest(), *map(_file_digest, catalogue), *map(version, NUMERICAL_LIBRARIES)]
    named_files = {path for job in jobs for path in job.files().values()}
    file_digests = {path: _file_digest(path) for path in named_files}
    folder = cache_folder()
    paths = []
    for job in jobs:
        files = [file_digests[path] for path in job.files().values()]
        identity = repr([common, files, _identity(job)])
        paths.append(folder / hashlib.sha256(identity.encode()).hexdigest())
    return paths


def code_digest() -> str:
    """Changes whenever the library does."""
    sources = sorted(path for path in workbook.PACKAGE.rglob("*") if path.suffix in (".py", ".yaml", ".j2", ".css"))
    library = [path for path in sources if not path.is_relative_to(workbook.PACKAGE / "workbook")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in library)).hexdigest()


def cache_folder() -> Path:
    if named := os.environ.get("CLUSTERBOOK_CACHE"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clusterbook"


def _identity(job: Task) -> list[Any]:
    """All that a job is, but for the lines on which its values were written."""
    entries = [entry for each in (job.scenario.entries, *job.scenario.observed.values()) for entry in each.values()]
    values = [pickle.dumps(entry.value) for entry in entries]  # repr would abridge an array
    notes = [vars(entry) | {"value": None, "place": ""} for entry in entries]
    return [job.work.__name__, job.scenario.name, values, notes, job.arguments]


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
