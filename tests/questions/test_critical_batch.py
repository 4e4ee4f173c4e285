"""The critical batch, the automatic batch beside published ones, and what a stated batch or layout is doubted for."""

import numpy as np
import pandas as pd
import pytest

from clusterbook import AnswerWarning, ask, load, workbook
from clusterbook.cluster.batch import critical_batch, token_worth, token_worth_range
from clusterbook.cluster.layout import layout_problem

H100 = load("h100-cluster")


def automatic(s):
    return layout_problem(s).given.batch


def test_the_critical_batch_of_15t_tokens_is_118m():
    """Power Lines, arXiv 2505.13738."""
    assert ask("step", H100).critical_batch.item() * 8192 == pytest.approx(118e6, rel=0.005)


def test_a_token_teaches_half_at_the_critical_batch():
    critical = critical_batch(H100)
    assert token_worth(H100, critical) == pytest.approx(1 / 2)
    assert token_worth_range(H100, critical) == pytest.approx((0.31 / 1.31, 3.2 / 4.2))


@pytest.mark.parametrize(
    "values",
    [{}, {"model.name": "deepseek-v3"}, {"job.tokens_per_gpu": 50_000}, {"job.pipeline": 4, "job.microbatch": 2}],
    ids=str,
)
def test_the_automatic_batch_is_at_most_055_of_it_at_any_size(values):
    gpus, tokens = np.ix_(4 * np.geomspace(1, 2.5e7, 300).round(), np.geomspace(1e9, 1e15, 13))
    s = H100.with_values(values).with_si({"job.gpus": gpus, "job.tokens": tokens})
    batch = automatic(s)
    assert np.all((batch >= 1) & (batch % 1 == 0) & (batch <= 0.55 * critical_batch(s)))


def test_the_automatic_batch_is_within_2x_of_most_published_ones():
    """In sample: two constants of `usual_tokens` were fitted to these runs."""
    runs = pd.read_csv(workbook.measured("published-runs.csv"), dtype=str).set_index("case")
    ratios = {}
    for name, run in runs.dropna(subset="published_batch_tokens").iterrows():
        s = load(run.scenario, {key: value for key, value in run.dropna().items() if "." in key})
        ratios[name] = automatic(s) * s["job.sequence"] / float(run.published_batch_tokens)
    assert np.sum(np.abs(np.log2(list(ratios.values()))) <= 1) >= 28
    assert 0.5 < ratios["deepseek-v3"] < 2


def test_the_answer_says_when_the_batch_binds():
    assert not ask("step", H100).batch_binds
    with pytest.warns(AnswerWarning) as caught:
        assert ask("step", H100.with_values({"job.gpus": 100_000})).batch_binds
    assert any("The batch binds" in str(each.message) for each in caught)


def test_a_stated_batch_past_the_critical_one_is_doubted():
    with pytest.warns(AnswerWarning, match="past the critical batch"):
        ask("step", H100.with_values({"job.batch": 16384}))


@pytest.mark.parametrize(
    ("stated", "reason"),
    [
        ({"gpus": 512, "batch": 48, "tensor": 8, "context": 1, "pipeline": 8, "interleave": 5}, "multiple of its 8"),
        ({"gpus": 768, "context": 3, "sequence": 6144, "tensor": 8}, None),
        ({"gpus": 512, "pipeline": 8, "interleave": 3}, None),
    ],
)
def test_a_stated_layout_is_doubted_only_if_it_would_not_launch(stated, reason):
    found = ask("step", H100.with_values({"job": stated}).quietly())
    doubts = [each for each in found.attrs.get("warnings", []) if "would not launch" in each]
    assert found.launches == (reason is None)
    assert [reason in each for each in doubts] == ([True] if reason else [])
    assert found.written_layout == (80 % (found.pipeline * found.interleave) != 0)
