"""Builds reports side by side. A report's files are replaced only once its notebook has run to the end."""

import json
import uuid
from base64 import b64decode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from contextlib import closing
from typing import Any

import nbformat

from clusterbook.errors import RunError
from clusterbook.files import json_text, write_together
from clusterbook.publish.execute import RUNNING, execute
from clusterbook.publish.export import to_html
from clusterbook.publish.freshness import named_files_digest
from clusterbook.publish.notebooks import Notebook, params_files
from clusterbook.publish.orders import Order
from clusterbook.scenario import Scenario
from clusterbook.study.batch import Outcomes, Pool, Task, run_batch
from clusterbook.study.records import REPORT_TYPE


def publish(orders: Sequence[Order], pool: Pool, timeout: int, resume_edited: bool) -> Outcomes:
    """Each order's index with its JSON record or its error, as it is written.

    A batch that failed is resumed. Without `resume_edited`, a notebook of the user's runs again even so.
    """
    params, jobs = params_files(), {}
    for index, order in enumerate(orders):
        notebook, scenario = order.notebook, order.case.scenario
        if isinstance(scenario, Exception):
            yield index, scenario
            continue
        may_resume = resume_edited or notebook.is_as_shipped
        version = named_files_digest(notebook, scenario) if may_resume else uuid.uuid4().hex
        jobs[index] = Task(_render, scenario, (notebook, order.parameters, params, timeout, version))
    with closing(run_batch(list(jobs.values()), pool, _in_threads)) as outcomes:
        for position, outcome in outcomes:
            index = list(jobs)[position]
            if isinstance(outcome, Exception):
                yield index, outcome
            else:
                write_together({orders[index].path(ending): content for ending, content in outcome.items()})
                yield index, json.loads(outcome["json"])


def _render(
    scenario: Scenario, notebook: Notebook, parameters: dict[str, Any], params: dict[str, bytes], timeout: int, _: str
) -> dict[str, str | bytes]:
    """A report's files, by their endings. The last argument only tells the job from one that was kept earlier."""
    executed = execute(notebook, scenario, parameters, params, timeout)
    outputs = [output.get("data", {}) for cell in executed.cells for output in cell.get("outputs", [])]
    carried = next((data.pop(REPORT_TYPE) for data in outputs if REPORT_TYPE in data), None)
    if carried is None:
        raise RunError(f"{notebook.name}.ipynb never calls report.finish(results). Add that as its last cell.")
    record = json.loads(carried["json"])
    return {
        "ipynb": nbformat.writes(executed),
        "nc": b64decode(carried["netcdf"]),
        "json": json_text(record),
        "html": to_html(executed, notebook.title, notebook.folder, record),
    }


def _in_threads(jobs: Sequence[Task], pool: Pool) -> Outcomes:
    """Each kernel is a process of its own, so threads are enough to use every core."""
    executor = ThreadPoolExecutor(pool.size(len(jobs)))
    futures = {executor.submit(job.attempt): index for index, job in enumerate(jobs)}
    try:
        for future in as_completed(futures):
            yield futures[future], future.result()
    except KeyboardInterrupt:
        places = "; ".join(sorted(kernel.place for kernel in RUNNING.copy()))
        raise KeyboardInterrupt(places) from None
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        while wait([future for future in futures if not future.cancelled()], timeout=0.1).not_done:
            for kernel in RUNNING.copy():
                kernel.kill()
