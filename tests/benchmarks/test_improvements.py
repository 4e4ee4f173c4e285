"""Ranking every change, beside one `cluster` answer. Each job is new, or one whose layout is remembered."""

import itertools

import pytest

from clusterbook import ask, improvements, load
from timing import best_of


@pytest.mark.parametrize("name", ["h100-cluster", "prometheus"])
@pytest.mark.parametrize(("job", "growth"), [("a new job", 512), ("a job asked before", 0)])
def test_ranking_all_changes(record, name, job, growth):
    base = load(name).quietly()
    jobs = (base.with_values({"job.gpus": base["job.gpus"] + growth * more}) for more in itertools.count())
    improvements(next(jobs))
    one, all_ = best_of(lambda: ask("cluster", next(jobs))), best_of(lambda: improvements(next(jobs)))
    measured = f"{all_:.2f} s, {all_ / one:.1f}x one `cluster` answer"
    record(f"Ranking all changes on `{name}`, {job}", measured, "at most 15x", all_ <= 15 * one)
