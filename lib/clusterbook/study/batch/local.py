"""Jobs on this machine: in this process, or on workers that end when it does."""

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import as_completed
from pickle import PicklingError

from clusterbook.errors import InputError, RunError
from clusterbook.study.batch.task import Outcomes, Pool, Task

PARENT_CHECK_SECONDS = 0.5
UNSENDABLE = "Your function uses something that no other process can take, such as an open file. Give workers=1."


def one_by_one(jobs: Sequence[Task], pool: Pool) -> Outcomes:
    for index, job in enumerate(jobs):
        yield index, job.attempt()


def on_processes(jobs: Sequence[Task], pool: Pool) -> Outcomes:
    workers = pool.size(len(jobs))
    if workers == 1:
        yield from one_by_one(jobs, pool)
        return
    import loky

    cores_each = max(loky.cpu_count() // workers, 1)
    threads = {"OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": str(cores_each)}
    executor = loky.ProcessPoolExecutor(workers, env=threads, initializer=_end_with, initargs=(os.getpid(),))
    try:
        futures = {executor.submit(job.attempt): index for index, job in enumerate(jobs)}
        for future in as_completed(futures):
            if isinstance(future.exception(), PicklingError):
                yield futures[future], InputError(UNSENDABLE)
            elif future.exception():
                yield futures[future], RunError("a worker process died, perhaps for lack of memory. Run it again.")
            else:
                yield futures[future], future.result()
    finally:
        executor.shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for itself. An orphan gets a new parent."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
