import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterbook import ask, judge, load
from clusterbook.errors import AnswerWarning, InputError

TEXTBOOK = load("textbook")


def test_a_worked_case():
    storage = {
        **{"dataset": "1 PB", "copy_bandwidth": "800 Gb/s", "ingest_disk_bandwidth": "50 GB/s", "object_size": "1 GB"},
        **{"ingest_copy_metadata": "200 ms", "ingest_list_metadata": "2 ms", "ingest_streams": 100},
        **{"ingest_setup": "1 min", "consumption": "100 GB/s", "lead_window": "100 s"},
    }
    result = ask("ingestion", load("textbook", {"storage": storage}))
    assert [result.before, result.after, result.stall] == pytest.approx([60 + 2000 + 20_000, 60 + 20 + 200, 9800])


def training_starts(chunks, speed, lead):
    """When training on each chunk begins. One arrives each second, and training begins when `lead` are in."""
    begun, free = [], lead
    for arrived in range(1, chunks + 1):
        begun.append(max(free, arrived))
        free = begun[-1] + 1 / speed
    return begun


@given(st.integers(1, 1000), st.floats(0.1, 10))
def test_the_closed_form_agrees_with_a_timeline_of_chunks(lead, speed):
    values = {"dataset": 1000.0, "copy_bandwidth": 1.0, "consumption": speed, "lead_window": lead / speed}
    result = ask("ingestion", TEXTBOOK.with_si({f"storage.{key}": value for key, value in values.items()}))
    begun = training_starts(1000, speed, lead)
    assert begun[0] == pytest.approx(result.after.item())
    assert begun[-1] - begun[0] - 999 / speed == pytest.approx(result.stall.item(), abs=1.001 / speed)


def worked(**changes):
    storage = {"dataset": "1 PB", "copy_bandwidth": "100 GB/s", "consumption": "10 GB/s", "lead_window": "100 s"}
    return ask("ingestion", load("textbook", {"storage": storage | changes}))


def test_a_staged_share_counts_only_beyond_the_lead():
    assert worked(ingest_staged="0.05%").after == pytest.approx(10)
    staged = worked(ingest_staged="3%")
    assert [staged.after_lead, staged.after_staging, staged.fetched_first] == pytest.approx([10, 290, 30e12])


def test_staging_everything_is_a_full_copy():
    result = worked(ingest_staged="100%", ingest_queue=2, consumption="1 TB/s")
    assert [result.before, result.after, result.stall] == pytest.approx([30_000, 30_000, 0])


def test_each_job_ahead_adds_its_own_transfer_to_both_waits():
    result = worked(ingest_queue=3, ingest_setup="1 min")
    assert [result.before, result.after, result.after_queue] == pytest.approx([60 + 40_000, 60 + 40, 30])


def test_the_old_wait_can_fix_the_queue_in_place_of_the_size():
    result = worked(ingest_queue="auto", ingest_before="50000 s")
    assert [result.jobs_ahead, result.before, result.after] == pytest.approx([4, 50_000, 50])
    with pytest.warns(AnswerWarning, match="With no job ahead"):
        assert worked(ingest_queue="auto", ingest_before="1 h").jobs_ahead == 0
    with pytest.raises(InputError, match="one wait can fix only one"):
        worked(ingest_queue="auto", dataset="auto")


def test_a_fitted_size_allows_for_the_queue():
    result = worked(ingest_queue=4, dataset="auto", ingest_before="50000 s")
    assert [result.dataset, result.before] == pytest.approx([1e15, 50_000])


def test_with_nothing_fetched_ahead_each_step_waits_for_its_slowest_disk_read():
    result = worked(lead_window="0 s", readers=50, step_time="2 s", disk_latency="80 ms")
    reads = np.random.default_rng(0).lognormal(np.log(0.08), np.log(10) / 2.3263, (20_000, 50))
    wait = reads.max(axis=1).mean()
    assert result.time_stalled == pytest.approx(wait / (wait + 2), rel=0.01)


def test_the_first_pass_on_demand_is_what_the_tiers_give_for_one_pass_without_prefetch():
    off = {"lead_window": "0 s", "deep_prefetch": "0 s", "prefetch_window": "0 s", "workload": "one_pass"}
    s = load("prometheus", {"storage": off})
    assert ask("ingestion", s).time_stalled.item() == pytest.approx(ask("tiers", s).time_stalled.item(), rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("kept", ["storage.lead_window", "storage.deep_prefetch"])
def test_either_way_of_fetching_ahead_hides_the_disks_and_neither_does_not(kept):
    off = load("prometheus", {"storage.lead_window": "0 s", "storage.deep_prefetch": "0 s"})
    assert not judge("prefetch-lead", off).record()["meets"]
    assert ask("ingestion", off.with_values({kept: "5 min"})).time_stalled < 1e-6
