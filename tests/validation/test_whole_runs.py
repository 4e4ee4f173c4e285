import pytest

from clusterbook.validation.whole_runs import whole_runs


@pytest.fixture(scope="module")
def runs():
    return whole_runs()


@pytest.mark.parametrize("run", ["BLOOM", "OPT-175B"])
def test_the_further_losses_close_a_good_part_of_the_gap_and_do_not_overshoot(runs, run):
    row = runs.loc[run]
    assert row.measured < min(row.from_notes, row.ordinary) < max(row.from_notes, row.ordinary) < row.faults_only
    assert row.from_notes - row.measured < 0.6 * (row.faults_only - row.measured)


def test_the_simulator_agrees_with_the_closed_form_on_every_run(runs):
    assert list(runs.simulated) == pytest.approx(list(runs.from_notes), abs=0.025)


def test_the_run_that_an_input_came_from_is_marked(runs):
    assert list(runs.index[runs.in_sample]) == ["torchft, a fault a minute"]
