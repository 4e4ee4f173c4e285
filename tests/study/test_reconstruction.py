"""The shipped `prometheus-inferred`: made from today's model, true to Meta's figures, and no judge of them."""

import pytest

from clusterbook import ask, judge, load, workbook
from clusterbook.study.inference import figures_by
from clusterbook.study.inference.kept import read_kept
from clusterbook.study.inference.observations import from_claim

HOUR, MINUTE = 3600, 60


@pytest.fixture(scope="module")
def observations():
    """Not through `infer`, which would sample for minutes if the kept samples were stale."""
    prior = load("prometheus")
    return [from_claim(claim, prior) for claim in figures_by("meta")]


@pytest.mark.slow
def test_the_kept_samples_are_those_of_todays_model(observations):
    kept = read_kept(workbook.params()["prometheus-inferred"].with_suffix(".nc"), observations)
    assert kept, "a model or a range has changed: run `make inferred`, then `make reports`"


@pytest.mark.slow
def test_it_judges_no_claim_that_it_was_fitted_to(observations):
    inferred = load("prometheus-inferred")
    verdicts = {each.name: judge(each.name, inferred).verdict for each in observations if each.ranges}
    assert set(verdicts.values()) == {"fitted"}


@pytest.mark.parametrize(("before", "reported"), [("89 h", 3 * HOUR), ("150 min", 10 * MINUTE)])
def test_one_set_of_inputs_gives_both_reported_waits(before, reported):
    scenario = load("prometheus-inferred").with_values({"storage.ingest_before": before})
    assert float(ask("ingestion", scenario).after) == pytest.approx(reported, rel=0.15)


def test_it_gives_the_reported_goodput_and_swing():
    assert ask("goodput", "prometheus-inferred").goodput > 0.85
    assert 0.3 <= ask("power", "prometheus-inferred").swing <= 0.4
