"""The storage questions describe the scenario's own jobs."""

import warnings

import pytest

from clusterbook import ask, load, sweep
from clusterbook.errors import AnswerWarning

TEXT = {"model.name": "llama3-70b", "job.gpus": 1024, "job.tokens": "6T"}
STARVED = TEXT | {"job.bytes_per_token": "10 kB", "storage.workload": "one_pass", "storage.dataset": "60 PB"}
STARVED |= {"storage.copy_bandwidth": "1 GB/s"}


def warned(question, values, base="h100-cluster"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", AnswerWarning)
        ask(question, load(base, values))
    return " ".join(str(each.message) for each in caught if "passes over" in str(each.message))


def test_the_read_rate_and_the_step_are_those_of_the_job():
    s = load("h100-cluster", TEXT | {"job.bytes_per_token": "3 kB"})
    step = ask("step", s)
    assert ask("tiers", s).read_rate.item() == pytest.approx(3000 * step.tokens_per_second.item())
    assert ask("stall", s).step_time.item() == pytest.approx(step.step.item())


def test_a_job_that_trains_faster_stalls_more():
    stalled = sweep("tiers", "small-cluster", {"job.speed": ["50%", "100%"]}).time_stalled.values
    assert 0 <= stalled[0] < stalled[1] - 0.1


def test_a_starved_job_trains_as_fast_as_its_link_delivers():
    s = load("h100-cluster", STARVED)
    tokens_per_second = ask("step", s).tokens_per_second.item()
    assert (1 - ask("tiers", s).time_stalled.item()) * tokens_per_second == pytest.approx(1e9 / 10e3)


@pytest.mark.parametrize("jobs", [{"job.gpus": 4096, "site.jobs": 4}, {"job.mix": [1024] * 4}])
def test_four_jobs_on_four_times_the_link_stall_as_one_does(jobs):
    one = load("h100-cluster", STARVED)
    four = one.with_values(jobs | {"storage.copy_bandwidth": "4 GB/s"})
    assert ask("tiers", four).time_stalled.item() == pytest.approx(ask("tiers", one).time_stalled.item())
    assert ask("tiers", four).read_rate.item() == pytest.approx(4 * ask("tiers", one).read_rate.item())
    assert ask("startup", four).storage_reads.item() == pytest.approx(4 * ask("startup", one).storage_reads.item())
    assert ask("storage_nodes", four).disks_for_seeks.item() == pytest.approx(
        4 * ask("storage_nodes", one).disks_for_seeks.item(), abs=4
    )


def test_cutting_the_gpus_into_jobs_leaves_a_fitted_dataset_whole():
    sizes = sweep("tiers", "prometheus", {"site.jobs": [1, 8]}).dataset.values
    assert sizes == pytest.approx(ask("ingestion", "prometheus").dataset.item())


def test_a_text_job_does_not_wait_for_storage_at_the_worst_of_the_ranges():
    worst = {"copy_bandwidth": "1 GB/s", "dataset": "5 PB", "disk_latency": "200 ms", "latency_p99": "200 ms"}
    assert ask("tiers", load("h100-cluster", TEXT | {"storage": worst})).time_stalled < 0.01


@pytest.mark.parametrize("question", ["tiers", "cluster"])
@pytest.mark.parametrize(
    ("workload", "dataset", "expected"),
    [
        ("one_pass", "2 TB", "12 passes over the 2 TB dataset, but the workload makes 1. The data ends"),
        ("epochs", "600 TB", "but the workload makes 4. The run ends"),
        ("epochs", "6 TB", ""),
        ("one_pass", "24 TB", ""),
        ("shared", "24 TB", ""),
    ],
)
def test_tokens_passes_and_dataset_must_agree(question, workload, dataset, expected):
    said = warned(question, TEXT | {"storage.workload": workload, "storage.dataset": dataset})
    assert expected in said if expected else not said


def test_a_stated_read_rate_sets_the_bytes_that_the_run_reads():
    values = TEXT | {"storage.workload": "one_pass", "storage.dataset": "24 TB", "storage.consumption": "80 GB/s"}
    assert "The data ends" in warned("cluster", values)


@pytest.mark.parametrize("name", ["prometheus", "prometheus-million", "h100-cluster", "small-cluster", "llama3"])
def test_the_shipped_scenarios_agree(name):
    assert not warned("tiers", {}, name)


@pytest.mark.parametrize("name", ["prometheus-million", "hyperion"])
def test_a_shipped_million_gpus_have_a_link_to_match(name):
    assert ask("ingestion", name).stall == 0


def test_a_run_far_smaller_than_the_default_dataset_is_told_where_the_size_matters():
    assert "0.048 passes over the 500 TB dataset" in warned("ingestion", TEXT)
    assert "The run ends" in warned("tiers", TEXT)
    assert not warned("cluster", TEXT)
    assert "The run ends" in warned("cluster", TEXT | {"storage.passes": 2})
