"""The fastest layout that fits in memory, from a search of all that are valid."""

import numpy as np
import pandas as pd

from clusterbook.cluster.job import training_job
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.layout import free_problem
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.step import on_layout
from clusterbook.layouts.every import valid_layouts
from clusterbook.layouts.options import Problem, options
from clusterbook.layouts.rules import handicap
from clusterbook.models.training.layout import Layout
from clusterbook.models.training.memory import peak_memory
from clusterbook.models.training.step import whole_step
from clusterbook.questions import step
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = step.RESULTS | {"layouts": Result("count", "valid layouts that were tried")}
BROADCASTS = False
CHUNK = 4096  # rows at a time, so that the arrays stay in the processor's cache


@derived
def search(s: Scenario) -> pd.DataFrame:
    """Every valid layout, with the fastest recomputation and sharding that fit; `step` is infinite if none does.

    Of the scenario's own layout only the batch and a stated sharding are kept.
    """
    problem = free_problem(largest_job(s))
    valid, tried = valid_layouts(problem), options(problem, 1)

    columns = {name: valid[name].to_numpy() for name in valid}
    recompute, sharding, _ = np.ix_(tried["recompute"].values, tried["sharding"].values, np.zeros(1))
    fastest, variant = [], []
    for start in range(0, len(valid), CHUNK):
        rows = {name: column[start : start + CHUNK] for name, column in columns.items()}
        steps = _steps(problem, Layout(**rows, recompute=recompute, sharding=sharding))
        fastest.append(steps.min(axis=0))
        variant.append(steps.argmin(axis=0))
    which_recompute, which_sharding = np.divmod(np.concatenate(variant), sharding.size)
    return valid.assign(
        step=np.concatenate(fastest),
        recompute=recompute.flat[which_recompute],
        sharding=sharding.flat[which_sharding],
        tried=recompute.size * sharding.size,
    )


def _steps(problem: Problem, layouts: Layout) -> np.ndarray:
    """A row for each recomputation and sharding, and a column for each layout."""
    job, _, cluster, _, memory, _ = problem
    steps = whole_step(job, layouts, cluster)
    return np.where(peak_memory(job, layouts) <= memory, steps, np.inf).reshape(-1, len(layouts.data))


@derived
def answer(s: Scenario) -> Answer:
    table, job = search(s), largest_job(s)
    layouts = Layout(*(table[name].to_numpy() for name in Layout._fields))
    best, tried = table.iloc[np.argmin(table.step * handicap(training_job(job), layouts))], table.tried.sum()
    problem = f"none of the {tried:,} valid layouts fits in a GPU's memory. Add GPUs, or choose a smaller model."
    s.require(best.step < np.inf, "job.gpus", problem)
    result = on_layout(job, Layout(*best[list(Layout._fields)]))
    return step.with_other_jobs(s, result) | {"layouts": tried}
