"""The step model on an idealised GPU, where exact answers exist."""

from functools import cache

import numpy as np
import pytest

from clusterbook.models.fabric.collectives import Fabric
from clusterbook.models.training.kernels import TILE, Gpu, layer_times, product_flops
from clusterbook.models.training.layout import (
    FULL,
    Layout,
    Workload,
)
from clusterbook.models.training.memory import activation_memory, layer_activations, state_memory
from clusterbook.models.training.step import Cluster, step_times
from clusterbook.models.training.transformer import Transformer

L, H, A, S, RATE = 96, 12288, 96, 2048, 1e14
GPT = Transformer(L, H, 4 * H, False, A, A, H / A, 4 * H * H, 0, 0, 0, 0, 0, 0)  # with no vocabulary
JOB = Workload(GPT, S, "bf16", sequence_parallel=True, fused_attention=False, gradient_bytes=4)
ONE = Layout(1, 1, 1, 1, 1, interleave=1, microbatch=1, batch=1, recompute=0, sharding=0, crossing=0)
FREE = Fabric(1e30, 1e30, 1e30, np.inf, (0, 0, 1e-30), "ring")
IDEAL = Cluster(Gpu(RATE, RATE, RATE, 1e30, cores=0), FREE, 8, 1, layer_overlap=0, overlap=0, jitter=0)


def test_full_recomputation_does_the_flops_of_narayanan_2021_equation_3():
    step = sum(step_times(JOB, ONE._replace(recompute=FULL), IDEAL).values())
    assert step * RATE == pytest.approx(96 * S * L * H**2 * (1 + S / (6 * H)))


def test_the_last_wave_costs_what_whole_waves_of_tiles_do_on_average():
    tiles, cores = np.arange(1, 1321), 132
    by_waves = 2 * H * np.ceil(tiles / cores) * cores * TILE
    assert product_flops(tiles, H, TILE, cores)[0].mean() == pytest.approx(by_waves.mean(), rel=1e-3)


def test_experts_multiply_like_a_dense_layer_of_their_active_width():
    sparse = GPT._replace(experts=64, active_experts=3, shared_experts=1, expert_ffn=H, expert_share=1)
    times = [layer_times(JOB._replace(model=model), ONE, IDEAL.gpu)["matmul"] for model in (GPT, sparse)]
    assert times[0] == pytest.approx(times[1])


def simulated_pipeline(stages, microbatches):
    """One forward, one backward, with passes of 1 and 2, in units of a stage's time for a microbatch."""

    def order(stage):
        ahead = min(stages - stage, microbatches)
        steady = [task for i in range(microbatches) for task in (("B", i), ("F", i + ahead)) if task[1] < microbatches]
        return [("F", i) for i in range(ahead)] + steady

    @cache
    def done(stage, task):
        position, source = order(stage).index(task), stage + (1 if task[0] == "B" else -1)
        free = done(stage, order(stage)[position - 1]) if position else 0
        return max(free, done(source, task) if 0 <= source < stages else 0) + (2 if task[0] == "B" else 1)

    return done(0, ("B", microbatches - 1)) / 3


@pytest.mark.parametrize(("stages", "microbatches"), [(4, 4), (8, 24), (8, 3), (1, 5)])
def test_the_bubble_is_that_of_a_simulated_schedule(stages, microbatches):
    stage = sum(step_times(JOB, ONE, IDEAL).values()) / stages
    step = sum(step_times(JOB, ONE._replace(pipeline=stages, batch=microbatches), IDEAL).values())
    assert step / stage == pytest.approx(simulated_pipeline(stages, microbatches))


def test_interleaving_divides_the_bubble():
    times = step_times(JOB, ONE._replace(pipeline=8, interleave=3, batch=64), IDEAL)
    assert times["bubble"] / (times["matmul"] + times["attention"]) == pytest.approx((8 - 1) / (3 * 64))


def test_uneven_stages_run_at_the_pace_of_the_fullest():
    steps = [sum(step_times(JOB, ONE._replace(pipeline=n, batch=1e6), IDEAL).values()) for n in (8, 7)]
    assert steps[1] / steps[0] == pytest.approx(14 / 12, rel=1e-4)


def test_traffic_is_that_of_rings():
    wired = IDEAL._replace(fabric=FREE._replace(nvlink=1e11, network=1e10))
    times = step_times(JOB, ONE._replace(tensor=8, data=4, batch=4), wired)
    assert times["tensor"] == pytest.approx(L * 4 * 2 * 7 / 8 * 2 * S * H / 1e11)
    assert times["data"] == pytest.approx(2 * 3 / 4 * 4 * 12 * L * H**2 / 8 / 1e10)


def test_overlap_hides_no_more_than_there_is_computation():
    crawling = IDEAL._replace(fabric=FREE._replace(nvlink=1e6))
    plain, hidden = (step_times(JOB, ONE._replace(tensor=8), crawling._replace(layer_overlap=o)) for o in (0, 1))
    assert plain["tensor"] - hidden["tensor"] == pytest.approx(plain["matmul"])


@pytest.mark.parametrize(
    ("sequence_parallel", "keeps_scores", "per_sbh"),
    [(False, 1, 10 + 24 / 8 + 5 * A * S / (H * 8)), (True, 1, (34 + 5 * A * S / H) / 8), (True, 0, 34 / 8)],
)
def test_activations_are_those_of_korthikanti_2022_table_2(sequence_parallel, keeps_scores, per_sbh):
    job = JOB._replace(sequence_parallel=sequence_parallel)
    assert layer_activations(job, 8, keeps_scores) == pytest.approx(per_sbh * H)


def test_the_first_stage_holds_a_whole_models_activations_and_more_if_interleaved():
    layout = ONE._replace(pipeline=8, interleave=3, batch=64, recompute=1)
    assert activation_memory(JOB, layout) == pytest.approx(34 * S * H * L * (1 + 7 / (8 * 3)))


@pytest.mark.parametrize(("sharding", "per_weight"), [(0, 18), (1, 6 + 12 / 64), (2, 18 / 64 + 6 / L)])
def test_state_is_split_as_it_is_sharded(sharding, per_weight):
    assert state_memory(JOB, ONE._replace(data=64, sharding=sharding)) == pytest.approx(per_weight * 12 * L * H**2)
