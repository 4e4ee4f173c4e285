"""Runs many jobs on local processes or a Dask cluster. One that fails stops no other, and a rerun resumes."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from clusterbook.study.batch import store
from clusterbook.study.batch.local import on_processes, one_by_one
from clusterbook.study.batch.remote import on_dask
from clusterbook.study.batch.store import code_digest
from clusterbook.study.batch.task import Outcomes, Pool, Task

__all__ = ["Outcomes", "Pool", "Task", "code_digest", "run_batch", "run_here", "show_progress"]


def run_batch(jobs: Sequence[Task], pool: Pool, locally: Callable[..., Outcomes] | None = None) -> Outcomes:
    """Each job's index with its result or error, as it finishes.

    Results are kept on disk until the whole batch has succeeded, so a rerun does only what is missing.
    """
    run = on_dask if pool.scheduler else locally or on_processes
    resumes = len(jobs) > 1 and all(job.can_resume for job in jobs)
    return _with_progress(_resuming(jobs, pool, run) if resumes else run(jobs, pool), len(jobs), pool)


def run_here(jobs: Sequence[Task], pool: Pool) -> Outcomes:
    """The same in this process and with nothing kept, for jobs that take less time than it would to store them."""
    return _with_progress(one_by_one(jobs, pool), len(jobs), pool)


def show_progress(quiet: float) -> Callable[[int, int], None]:
    """For a `Pool`: says on standard error how far it has come, whenever nothing has been said for so many seconds."""
    said_at = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal said_at
        if time.monotonic() - said_at >= quiet:
            print(f"{done} of {total} done", file=sys.stderr, flush=True)
            said_at = time.monotonic()

    return show


def _with_progress(outcomes: Outcomes, total: int, pool: Pool) -> Outcomes:
    with closing(outcomes):
        for done, outcome in enumerate(outcomes, 1):
            if total > 1:
                pool.on_progress(done, total)
            yield outcome


def _resuming(jobs: Sequence[Task], pool: Pool, run: Callable[..., Outcomes]) -> Outcomes:
    paths = store.paths_for(jobs)
    waiting = []
    for index, path in enumerate(paths):
        result = store.recall(path)
        if result is store.MISSING:
            waiting.append(index)
        else:
            yield index, result

    succeeded = True
    with closing(run([jobs[index] for index in waiting], pool)) as outcomes:
        for position, result in outcomes:
            index = waiting[position]
            if isinstance(result, Exception):
                succeeded = False
            else:
                store.keep(paths[index], result)
            yield index, result
    if succeeded:
        store.forget(paths)
