import pandas as pd
import pytest

from clusterbook import workbook
from clusterbook.study.verdicts import LARGEST_CHECKED_RUN
from clusterbook.validation.judge_check import judged_runs


@pytest.mark.slow
def test_true_claims_pass_and_a_third_of_the_hours_is_caught():
    unlikely = (judged_runs() == "unlikely").mean()
    assert unlikely["true"] <= 0.15
    assert unlikely["third"] >= 0.8


def test_the_judge_trusts_whole_runs_only_up_to_the_largest_that_was_checked():
    assert pd.read_csv(workbook.measured("published-runs.csv"))["job.gpus"].max() == LARGEST_CHECKED_RUN
