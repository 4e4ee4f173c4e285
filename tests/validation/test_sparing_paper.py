import pytest

from clusterbook import plan, workbook
from clusterbook.validation.sparing_paper import sparing_paper


@pytest.fixture(scope="module")
def figures():
    return sparing_paper()


def test_the_spare_blocks_are_the_papers_to_within_one_a_zone(figures):
    assert round(figures.ours["Spare domains, at 72 of 72"] * 256) == round(0.086 * 256)
    assert abs(round(figures.ours["Spare domains, at 36 of 36"] * 512) - round(0.047 * 512)) <= 1


def test_64_of_72_wins_as_in_the_paper_and_only_with_groups_and_power(figures):
    zones, groups, power = figures.ours.iloc[-3:]
    assert zones < groups < 0 < power
    assert power == pytest.approx(0.024, abs=0.02)


@pytest.mark.filterwarnings("ignore:plan does not read")
def test_a_plan_for_the_papers_site_takes_its_slice_and_seven_groups_a_zone():
    best = plan(workbook.measured("sparing-paper.yaml")).options.iloc[0]
    assert (best["slice"], best["active_gpus"]) == (64, 4 * 7 * 2304)
