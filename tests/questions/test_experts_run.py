"""DeepSeek-V3's run, and the terms that it needs: DualPipe and a limit on the nodes of a token."""

import numpy as np
import pytest
from pytest import approx

from clusterbook import ask, load, workbook
from clusterbook.cluster.job import cluster, training_job
from clusterbook.cluster.layout import chosen_layout, layout_problem
from clusterbook.layouts.floors import least_filling
from clusterbook.models.training.cluster import spans
from clusterbook.models.training.pipeline import filling_time, head_share, slowest_stage
from clusterbook.models.training.step import whole_step
from clusterbook.models.training.traffic import expert_traffic
from clusterbook.study.cases import read_cases
from clusterbook.study.runs import measured_runs

pytestmark = pytest.mark.filterwarnings("ignore::clusterbook.errors.AnswerWarning")
RUN = load("deepseek-v3-run")


def test_the_run_fits_and_its_published_gpu_hours_lie_in_our_interval():
    run = ask("cluster", RUN)
    assert run.fits
    assert run.gpu_time_low / 3600 < 2_664_000 < run.gpu_time_high / 3600


def test_the_run_takes_its_published_gpu_hours_within_a_fifth():
    assert ask("cluster", RUN).gpu_time.item() / 3600 == approx(2_664_000, rel=0.2)


def test_dualpipe_has_its_published_bubble():
    layout = chosen_layout(RUN, layout_problem(RUN))
    forward, backward, weights = 1, 2, 1
    published = (16 / 2 - 1) * (forward + backward + backward - 3 * weights)
    assert filling_time(layout, 1, forward + backward, "dualpipe") == approx(published)
    assert least_filling(layout, 1, forward + backward, 16, "dualpipe") <= published


@pytest.mark.parametrize("stages", [2, 4, 16])
def test_dualpipe_loads_its_busiest_gpu_as_a_count_of_both_directions_does(stages):
    one_way = np.full(stages, 4.0)
    one_way[-1] += 1.5  # the head
    both_ways = (one_way + one_way[::-1]) / 2
    layout = chosen_layout(RUN, layout_problem(RUN))._replace(pipeline=stages)
    assert slowest_stage(4, 1.0, 1.5 * head_share(layout, "dualpipe")) == both_ways.max()
    assert slowest_stage(4, 1.0, 1.5 * head_share(layout, "overlapped")) == one_way.max()


def test_a_limit_on_nodes_cuts_the_traffic_as_a_count_of_the_nodes_reached_does():
    def traffic(nodes):
        s = RUN.with_values({"model.expert_nodes": nodes, "hardware.nvlink_bandwidth": "10 TB/s"})
        layout = chosen_layout(s, layout_problem(s))
        return expert_traffic(training_job(s), layout, cluster(s), spans(layout, 1))

    assert traffic(4) / traffic("unlimited") == approx(4 * (1 - 0.75**8) / (8 * (1 - 0.875**8)), rel=0.01)


def test_bridge_runs_whose_experts_cross_servers_are_no_faster_than_dualpipe_would_be():
    """Their schedules hide less than DualPipe, and are not published run by run."""
    cases = read_cases(workbook.measured("training-runs-bridge.csv"), "h100-cluster", {})
    crossing = [case for case in cases if case.scenario["job.expert"] > case.scenario["hardware.domain_gpus"]]
    runs = measured_runs(crossing).usable
    assert len(runs) == 4
    for run in runs:
        job, machine = training_job(run.scenario), cluster(run.scenario)
        assert whole_step(job, run.layout, machine) == approx(run.measured, rel=0.12)
        assert 0.75 < whole_step(job._replace(schedule="dualpipe"), run.layout, machine) / run.measured < 1


@pytest.mark.parametrize(("platform", "mebibytes"), [("h100", 81_559), ("b300", 275_040), ("clemente", 275_040)])
def test_the_memory_limit_starts_from_what_the_driver_shows(platform, mebibytes):
    found = ask("step", load("h100-cluster", {"hardware.platform": platform, "job.gpus": 64}))
    assert found.memory_limit.item() == approx((mebibytes * 2**20 - 2e9) / 1.1, rel=1e-3)
