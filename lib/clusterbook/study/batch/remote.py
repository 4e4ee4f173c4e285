"""Jobs on a Dask cluster, whose workers share no disk with us and may go away."""

import logging
import pickle
import queue
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from clusterbook.errors import InputError, RunError
from clusterbook.files import write_whole
from clusterbook.study.batch.store import code_digest
from clusterbook.study.batch.task import Outcomes, Pool, Task

CONNECT_SECONDS = 15
REPLY_SECONDS = 60  # a scheduler that is silent for this long counts as lost
FIRST_WORKER_SECONDS = 600  # a batch queue may take a while to start it
NO_WORKER_SECONDS = 20  # long enough for Dask to restart a worker that died
CHECK_SECONDS = 1.0
RESUME = "Finished cases are kept: run the same command again"


def on_dask(jobs: Sequence[Task], pool: Pool) -> Outcomes:
    """A lost scheduler, or the loss of every worker, ends the batch with one RunError."""
    if not jobs:
        return
    address = str(pool.scheduler)
    with _without_dask_logs(), _connected(address) as client:
        _wait_for_first_worker(client, address)
        finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        # Fetching a result may block for good once its worker is gone, so it has a thread of its own.
        threading.Thread(target=_collect, args=(client, _submit(client, jobs), finished), daemon=True).start()
        for _ in jobs:
            index, result = _next_outcome(client, address, finished)
            if isinstance(result, Exception):
                _count_workers(client, address)  # if the scheduler is the cause, say that, and only once
            yield index, result


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'clusterbook[dask]'") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(f"--scheduler: no Dask scheduler answers at {address}. Check the address.") from None
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=CONNECT_SECONDS)


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """A client logs a traceback for each attempt to reach a lost scheduler. We say it in one line."""
    with suppress(ImportError):
        import distributed  # noqa: F401 (importing it sets the levels of its loggers)
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _count_workers(client: Any, address: str) -> int:
    """Raises RunError if the scheduler is lost."""
    if client.status == "running":
        with suppress(Exception):
            return len(client.nthreads(callback_timeout=REPLY_SECONDS))
    raise RunError(f"the Dask scheduler at {address} was lost. {RESUME} when it is back.")


def _wait_for_first_worker(client: Any, address: str) -> None:
    if not _count_workers(client, address):
        minutes = FIRST_WORKER_SECONDS // 60
        logging.getLogger(__name__).warning("%s has no workers yet. Waiting up to %d min for one.", address, minutes)
    deadline = time.monotonic() + FIRST_WORKER_SECONDS
    while not _count_workers(client, address):
        if time.monotonic() > deadline:
            raise RunError(f"{address} has no workers. Start one with: dask worker {address}")
        time.sleep(CHECK_SECONDS)


def _submit(client: Any, jobs: Sequence[Task]) -> dict[Any, int]:
    """Each job's future, with its index. A file is sent once, however many jobs name it."""
    import cloudpickle  # it comes with Dask, and can send a function that a notebook defined

    paths = {path for job in jobs for path in job.files().values()}
    contents = {path: client.submit(bytes, path.read_bytes()) for path in paths}
    code = code_digest()
    futures = {}
    for index, job in enumerate(jobs):
        files = {key: contents[path] for key, path in job.files().items()}
        futures[client.submit(attempt_remotely, cloudpickle.dumps(job), code, files, pure=False)] = index
    return futures


def _collect(client: Any, futures: dict[Any, int], finished: queue.SimpleQueue[tuple[int, Any]]) -> None:
    from distributed import as_completed

    for future in as_completed(futures, loop=client.loop):
        try:
            result = future.result()
        except Exception as error:
            result = RunError(f"lost on the Dask cluster ({type(error).__name__}: {error}). Run it again.")
        finished.put((futures[future], result))


def _next_outcome(client: Any, address: str, finished: queue.SimpleQueue[tuple[int, Any]]) -> tuple[int, Any]:
    """Wait for it, for as long as there is a scheduler and a worker."""
    worker_last_seen = time.monotonic()
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=CHECK_SECONDS)
        if _count_workers(client, address):
            worker_last_seen = time.monotonic()
        elif time.monotonic() - worker_last_seen > NO_WORKER_SECONDS:
            raise RunError(f"all workers of {address} are gone. {RESUME} after `dask worker {address}`.")


def attempt_remotely(pickled: bytes, code: str, files: dict[tuple[str, int], bytes]) -> Any:
    """What a worker runs. A job brings the files that its scenario names."""
    if code != code_digest():
        return RunError("a Dask worker has another version of Clusterbook. Install the same one everywhere.")
    job: Task = pickle.loads(pickled)
    with tempfile.TemporaryDirectory() as folder:
        entries = dict(job.scenario.entries)
        for (key, place), data in files.items():
            named = entries[key].value
            names = list(named) if isinstance(named, tuple) else [named]
            names[place] = str(Path(folder, key, str(place), Path(names[place]).name))
            write_whole(Path(names[place]), data)
            entries[key] = replace(entries[key], value=tuple(names) if isinstance(named, tuple) else names[0])
        return replace(job, scenario=replace(job.scenario, entries=entries)).attempt()
