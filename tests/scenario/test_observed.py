"""A what-if keeps a worked-back value. A sample of what really was works it back."""

import json

import pytest

from clusterbook import ask, break_even, draws, load, sweep

HOUR = 3600
LINK = "storage.copy_bandwidth"
# A stated read rate spares these tests the search for a layout.
META = load("prometheus", {"storage.consumption": "2 GB/s", "storage.step_time": "5 s"})
COPY_METADATA = 0.3 / (100e6 * 64)  # seconds a byte
DATASET = (89 * HOUR - 120) / (COPY_METADATA + 1 / 10e9)


def old_wait(link):
    return 120 + DATASET * (COPY_METADATA + 1 / link)


def test_a_faster_link_keeps_the_dataset_by_every_route(tmp_path, cli):
    def by_command(*options):
        return json.loads(cli("calc", "ingestion", "prometheus", "--json", *options).stdout)[-1]

    (tmp_path / "faster.yaml").write_text(f"extends: prometheus\nvalues: {{{LINK}: 40 GB/s}}")
    answers = [
        ask("ingestion", META.with_values({LINK: "40 GB/s"})),
        ask("ingestion", tmp_path / "faster.yaml"),
        sweep("ingestion", META, {LINK: ["1 GB/s", "40 GB/s"]}).isel({LINK: 1}),
        by_command("--set", f"{LINK}=40 GB/s"),
        by_command("--over", f"{LINK}=1 GB/s;40 GB/s"),
    ]
    for answer in answers:
        assert [float(answer["dataset"]), float(answer["before"])] == pytest.approx([DATASET, old_wait(40e9)])


@pytest.mark.parametrize(
    "slower",
    [
        {"storage.ingest_disk_bandwidth": "1 GB/s"},
        {"storage.ingest_queue": 2},
        {"storage.ingest_setup": "1 h"},
        {"storage.ingest_copy_metadata": "1 s"},
        {"storage.ingest_streams": 8},
        {"storage.object_size": "10 MB"},
    ],
)
def test_whatever_slows_the_copy_lengthens_the_wait_and_keeps_the_dataset(slower):
    answer = ask("ingestion", META.with_values(slower))
    assert answer.dataset == pytest.approx(DATASET)
    assert answer.before > 89.5 * HOUR


@pytest.mark.parametrize(
    "again",
    [{"storage.ingest_before": "89 h"}, {"storage.dataset": "auto"}, {LINK: {"value": "40 GB/s", "origin": "fitted"}}],
)
def test_stating_the_wait_again_or_fitting_the_link_works_the_dataset_back_anew(again):
    assert ask("ingestion", META.with_values({LINK: "40 GB/s"} | again)).before == pytest.approx(89 * HOUR)


def test_a_worked_back_queue_is_kept_too():
    queued = META.with_values({"storage.dataset": "100 TB", "storage.ingest_queue": "auto"})
    ahead = (89 * HOUR - 120 - 100e12 * COPY_METADATA) / (100e12 / 10e9) - 1
    answers = sweep("ingestion", queued, {LINK: ["10 GB/s", "40 GB/s"], "storage.dataset": ["100 TB", "1 PB"]})
    assert answers.jobs_ahead.values == pytest.approx(ahead)


def test_samples_of_the_real_link_all_give_the_observed_wait():
    sampled = draws("ingestion", META, 16)
    assert sampled.before.values == pytest.approx(89 * HOUR)
    assert sampled.dataset.max() > 3 * sampled.dataset.min()


def test_samples_of_a_new_link_leave_the_dataset_as_it_was():
    new_link = {"value": "40 GB/s", "range": ["20 GB/s", "50 GB/s"], "origin": "assumed", "why": "on order"}
    sampled = META.with_values({LINK: new_link}).with_samples({LINK: 20e9})
    assert ask("ingestion", sampled).before == pytest.approx(old_wait(20e9))


def test_a_break_even_is_a_what_if():
    found = break_even("ingestion", META, LINK, "before", lambda wait: wait <= old_wait(25e9))
    assert found.low == pytest.approx(25e9, rel=1e-3)


def test_faster_hosts_keep_their_spread_and_so_speed_up_the_pod():
    every_host = load("prometheus", {"site.pod_stragglers": 0})
    pods = sweep("fleet", every_host, {"site.host_upgrade": ["45 min", "15 min"]}).pod_upgrade
    assert pods.values == pytest.approx([7 * HOUR, 7 * HOUR / 3])
