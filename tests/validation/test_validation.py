"""The comparisons behind the validation report."""

import numpy as np
import pandas as pd
import pytest
import yaml

import clusterbook as cb
from clusterbook import workbook
from clusterbook.questions import find_question

YEAR = 365.25 * 86400


@pytest.fixture(scope="module")
def benchmarks():
    return cb.benchmark_runs()


def test_every_benchmark_is_counted_and_predicted_as_its_scenario_answers(benchmarks):
    published = cb.training_runs().set_index("case")
    assert list(benchmarks.index) == list(published.index)
    row = published.loc["recompute-22b-full"]
    s = cb.load(row.scenario, row.filter(like=".").dropna().to_dict())
    assert benchmarks.error[row.name] == pytest.approx(cb.ask("step", s).step.item() / row.measured_step - 1)


def test_a_model_that_is_left_out_is_harder_to_predict(benchmarks):
    fitted = benchmarks[benchmarks.use == "fitted"]
    assert fitted.error.abs().mean() < fitted.left_out_error.abs().mean() < 0.05
    assert benchmarks.left_out_error.count() == len(fitted)


@pytest.mark.slow
def test_a_fitted_run_that_another_table_repeats_is_in_sample():
    in_sample = cb.step_runs().set_index("case").in_default_fit
    assert in_sample["bridge26.06-llama3.1-405b-gb200-fp8-b1536"]
    assert not in_sample["bridge26.04-llama3-70b-gb200-fp8-b256"]


def test_the_added_times_are_those_of_crosspipes_table():
    """Its seconds a microbatch, for 16 microbatches, less those on the best link."""
    check = cb.two_site_check()
    assert list(check.measured) == pytest.approx(16 * (np.array([0.168, 0.241, 0.242, 0.321]) - 0.168))
    assert list(check.predicted) == pytest.approx(list(check.measured), rel=0.25)


def test_a_collectives_error_is_that_of_its_time():
    checks = cb.collective_checks()
    assert len(checks) == len(pd.read_csv(workbook.measured("collectives.csv")))
    largest = checks.loc[checks.gpus.idxmax()]
    s = cb.load("bridge-gb200", {"collective": {"gpus": 1440, "size": "8 GiB", "operation": "all_reduce"}})
    assert largest.domains == 20
    assert largest.error == pytest.approx(cb.ask("collective", s).time.item() / 0.04506 - 1)


def test_refits_find_bursts_only_in_logs_that_have_them():
    calm = {"mtbf": "45,000 GPU-hours", "repair": "5 d", "burst_size": 1, "bad_spread": 0}
    s = cb.load("h100-cluster", {"failures": calm})
    independent = cb.fault_refits(s, 400, YEAR, logs=8)
    bursty = cb.fault_refits(s.with_values({"failures.burst_size": 3}), 400, YEAR, logs=8)
    assert independent.extra_spares.median() == 0
    assert bursty.extra_spares.min() > 0.1
    assert independent["failures.mtbf"].mean() >= 0.75


def test_bad_requests_say_what_to_do():
    with pytest.raises(cb.InputError, match="'faults' or 'power'"):
        cb.measured_figures("storage")
    with pytest.raises(cb.InputError, match="must be a number"):
        cb.fault_refits(cb.load("h100-cluster", {"failures.mtbf": "auto"}), 400, YEAR)


def test_the_storage_results_called_measured_are_those_that_are_checked():
    checks = yaml.safe_load(workbook.measured("storage.yaml").read_text())["checks"]
    of_storage = {
        f"{question}.{name}"
        for question in ("stall", "tiers", "startup", "cache", "ingestion")
        for name, result in find_question(question).results.items()
        if result.evidence == "measured"
    }
    checked = {f"{check['question']}.{check['result']}" for check in checks}
    checked_in_part = {"startup.start_time"}
    assert of_storage == checked - checked_in_part
