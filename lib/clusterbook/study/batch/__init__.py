"""Runs many jobs on local processes or a Dask cluster. One that fails stops no other, and a rerun resumes."""

from collections.abc import Callable, Sequence
from contextlib import closing

from clusterbook.study.batch import store
from clusterbook.study.batch.local import on_processes, one_by_one
from clusterbook.study.batch.remote import on_dask
from clusterbook.study.batch.store import code_digest
from clusterbook.study.batch.task import Outcomes, Pool, Task

__all__ = ["Outcomes", "Pool", "Task", "code_digest", "one_by_one", "run_batch"]


def run_batch(jobs: Sequence[Task], pool: Pool, locally: Callable[..., Outcomes] | None = None) -> Outcomes:
    """Each job's index with its result or error, as it finishes.

    Results are kept on disk until the whole batch has succeeded, so a rerun does only what is missing.
    """
    run = on_dask if pool.scheduler else locally or on_processes
    if (len(jobs) == 1 and not pool.scheduler) or not all(job.can_resume for job in jobs):
        yield from run(jobs, pool)
        return

    paths = store.paths_for(jobs)
    waiting = []
    done = 0
    for index, path in enumerate(paths):
        result = store.recall(path)
        if result is store.MISSING:
            waiting.append(index)
        else:
            done += 1
            pool.on_progress(done, len(jobs))
            yield index, result

    succeeded = True
    with closing(run([jobs[index] for index in waiting], pool)) as outcomes:
        for position, result in outcomes:
            index = waiting[position]
            if isinstance(result, Exception):
                succeeded = False
            else:
                store.keep(paths[index], result)
            done += 1
            pool.on_progress(done, len(jobs))
            yield index, result
    if succeeded:
        store.forget(paths)
