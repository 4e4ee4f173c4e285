"""The list of all the layouts of one job, with no search. It is the second method that checks the search."""

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.layouts.options import Problem, options, replicas, unmet_wishes
from clusterbook.layouts.rules import can_interleave

MOST_ROWS = 10_000_000


def valid_layouts(problem: Problem) -> pd.DataFrame:
    """Every layout that launches and divides the batch exactly, among most of the GPUs if any does.

    Recomputation and sharding are left out, since they change no other choice.
    """
    job, given = problem.job, problem.given
    tried = {name: choice.values for name, choice in options(problem, 1).items()}
    tensor, context, pipeline = np.meshgrid(tried["tensor"], tried["context"], tried["pipeline"], indexing="ij")
    grid = given._replace(tensor=tensor.ravel(), context=context.ravel(), pipeline=pipeline.ravel())
    grid = grid._replace(data=replicas(problem, grid))
    unmet = np.where(grid.data > 0, unmet_wishes(problem, grid), np.inf)
    table = pd.DataFrame({name: getattr(grid, name) for name in ("tensor", "context", "pipeline", "data")})
    table = table[unmet == unmet.min()]

    table = _with_each(table, "microbatch", tried["microbatch"])
    table = table[given.batch / table.data % table.microbatch == 0]
    table = _with_each(table, "expert", tried["expert"])
    table = table[table.tensor * table.context * table.data % table.expert == 0]
    table = _with_each(table, "interleave", tried["interleave"])
    table = table[can_interleave(table.pipeline, table.interleave, job.model.layers)]
    table = table[(table.pipeline > 1) | (table.interleave == 1)]
    table = table[problem.launches(job, given._replace(**{name: table[name].to_numpy() for name in table}))]
    table = _with_each(table, "crossing", tried["crossing"])
    return table[(table.pipeline > 1) | (table.crossing == 0)].assign(batch=given.batch)


def _with_each(table: pd.DataFrame, name: str, values: np.ndarray) -> pd.DataFrame:
    if len(table) * len(values) > MOST_ROWS:
        raise InputError("there are too many layouts to search. State a job.batch with fewer divisors.")
    repeated = {column: np.repeat(table[column].to_numpy(), len(values)) for column in table}
    return pd.DataFrame(repeated | {name: np.tile(values, len(table))}, copy=False)
