"""Seeded properties of the layout that `auto` chooses, on random valid scenarios."""

import numpy as np
import pytest

from clusterbook import AnswerWarning, ask, load, sweep
from clusterbook.questions import distance, layouts, step

BASES = {name: load(name) for name in ("h100-cluster", "gb300-cluster")}
FEWEST_GPUS = {"llama3-8b": 8, "llama3-70b": 64, "gpt3-175b": 256, "deepseek-v3": 512, "frontier": 4096}


def random_scenario(seed, most_gpus=1e6):
    rng = np.random.default_rng(seed)
    model = str(rng.choice([name for name, fewest in FEWEST_GPUS.items() if fewest < most_gpus]))
    gpus = 8 * round(np.exp(rng.uniform(np.log(FEWEST_GPUS[model]), np.log(most_gpus))) / 8)
    values = {
        "model.name": model,
        "job.gpus": gpus,
        "job.sequence": int(rng.choice([2048, 8192, 32768])),
        "job.precision": str(rng.choice(["bf16", "fp8"])),
        "job.schedule": str(rng.choice(["overlapped", "1f1b"])),
        "site.building_gpus": max(int(gpus * rng.choice([0.6, 2])), 72),
        "fabric.distance": f"{rng.choice([2, 100, 1500])} km",
    }
    return BASES[str(rng.choice(list(BASES)))].with_values(values)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_auto_is_as_fast_as_trying_every_layout(seed):
    s = random_scenario(seed, most_gpus=1e6 if seed < 2 else 2e4)
    assert step.answer(s)["step"] == pytest.approx(layouts.answer(s)["step"], rel=1e-9)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    "key", ["hardware.memory", "hardware.memory_bandwidth", "hardware.nvlink_bandwidth", "hardware.network_bandwidth"]
)
def test_more_memory_or_bandwidth_never_does_harm(seed, key):
    s = random_scenario(seed)
    found = step.answer(s.with_si({key: s[key] * np.array([1, 1.3, 4])}))
    assert np.all(found["fits"])
    is_even = s["model.layers"] % (found["pipeline"] * found["interleave"]) == 0
    assert np.all(np.diff(found["step"] * np.where(is_even, 1, 1.03)) <= 1e-9)  # an even split may cost 3%
    assert np.ptp(found["batch"]) == 0


@pytest.mark.parametrize("seed", range(8))
def test_what_is_stated_is_kept(seed):
    stated = {"tensor": 4, "microbatch": 1, "recompute": "full", "sharding": "full"}
    kept = dict([list(stated.items())[seed % 4]])
    found = step.answer(random_scenario(seed).with_values({"job": kept}))
    assert {name: found[name] for name in kept} == kept


def test_idle_gpus_are_named_with_their_cost():
    with pytest.warns(AnswerWarning, match="leaves 1 of the job's GPUs idle, which wastes 1.54%"):
        found = ask("step", BASES["h100-cluster"].with_values({"job.gpus": 65, "job.batch": 512}))
    assert (found.gpus_used, found.gpus_idle) == (64, 1)


LAYOUT = ("tensor", "context", "pipeline", "expert", "data", "interleave", "microbatch", "batch", "recompute")


@pytest.mark.parametrize(
    "over",
    [
        {"job.gpus": 2.0 ** np.arange(6, 15), "job.batch": np.array([128, 256, 384, 512, 1024, 1536, 2048, 4096.0])},
        {"job.gpus": np.geomspace(8, 1e5, 25).round(), "hardware.memory": np.array([20e9, 80e9, 200e9])},
        {"job.sequence": np.arange(1000.0, 9000, 1024), "model.layers": np.arange(30.0, 100, 7)},
        {"job.tensor": np.array([1, 2, 4, 8.0]), "job.interleave": np.array([1, 2, 5.0])},
    ],
    ids=lambda over: " x ".join(over),
)
def test_a_point_of_a_sweep_is_the_answer_to_that_point(over):
    s = BASES["h100-cluster"].quietly()
    swept = sweep("step", s, over).stack(point=list(over))
    for point in np.random.default_rng(0).choice(swept.point.size, 10, replace=False):
        found = swept.isel(point=point)
        alone = step.answer(s.with_si({key: found[key].item() for key in over}))
        assert found.step.item() == pytest.approx(alone["step"], rel=1e-12)
        assert [found[name].item() for name in LAYOUT] == [alone[name] for name in LAYOUT]


def free_transfers(operation, size, group, fabric):
    return 0 * size * group.gpus


def deep_pipelines_are_free(layout, layers, layer, schedule):
    return np.where(layout.pipeline == 16, -0.5 * layout.microbatches * layers * layer, 1.0)


def only_three_chunks_fit(job, layout):
    return np.where(layout.interleave == 3, 1.0, 1e15)


@pytest.mark.parametrize(
    "formulas",
    [
        {"collective_time": free_transfers},
        {"filling_time": deep_pipelines_are_free},
        {"peak_memory": only_three_chunks_fit},
        {"straggler_share": lambda gpus, jitter: np.where(gpus == 128, 3.0, -0.1)},
        {"product_flops": lambda tokens, inputs, outputs, cores, matrices: (tokens**2 * inputs, inputs * outputs)},
    ],
    ids=lambda formulas: next(iter(formulas)),
)
def test_the_search_finds_the_best_under_a_readers_formula(formulas):
    ours = BASES["h100-cluster"].with_values({"job.gpus": 128, "job.batch": 256})
    theirs = ours.with_formulas(formulas)
    assert step.answer(theirs)["step"] == pytest.approx(layouts.answer(theirs)["step"], rel=1e-9)
    assert step.answer(theirs)["step"] != pytest.approx(step.answer(ours)["step"], rel=1e-3)


@pytest.mark.parametrize("model", FEWEST_GPUS)
def test_auto_keeps_to_megatrons_schedule(model):
    gpus, batch = np.ix_(FEWEST_GPUS[model] * np.array([1, 1.75, 5, 32]), np.array([192, 1000, 1536.0]))
    found = step.answer(
        BASES["h100-cluster"].with_values({"model.name": model}).with_si({"job.gpus": gpus, "job.batch": batch})
    )
    microbatches = batch / (found["data"] * found["microbatch"])
    assert np.all(microbatches % 1 == 0)
    assert np.all((found["interleave"] == 1) | (microbatches % found["pipeline"] == 0))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 8))
def test_uneven_layers_are_chosen_only_to_gain_three_per_cent(seed):
    s = random_scenario(seed, most_gpus=3000)
    table, found = layouts.search(s), step.answer(s)
    even = table[s["model.layers"] % (table.pipeline * table.interleave) == 0].step.min()
    is_even = s["model.layers"] % (found["pipeline"] * found["interleave"]) == 0
    assert is_even == (even <= 1.03 * table.step.min())


TWO_SITES = {"job.gpus": 16384, "model.name": "llama3-405b", "site.building_gpus": 8704, "fabric.distance": "1000 km"}


def test_the_split_is_counted_against_one_building():
    s = BASES["h100-cluster"].with_values(TWO_SITES | {"fabric.site_link": "400 Gb/s"})
    found, together = distance.answer(s), step.answer(s.with_values({"site.building_gpus": 20_000}))
    assert found["split_slowdown"] == pytest.approx(step.answer(s)["step"] / together["step"] - 1)
    assert found["split_slowdown"] > 10 * found["slowdown"] > 0


def test_a_faster_link_between_sites_never_does_harm():
    s = BASES["h100-cluster"].with_values(TWO_SITES)
    slowdowns = sweep("distance", s, {"fabric.site_link": ["100 Gb/s", "4 Tb/s", "400 Tb/s"]}).split_slowdown
    assert (np.diff(slowdowns) < 0).all()


def test_the_two_longest_spokes_set_the_distance():
    s = BASES["h100-cluster"].with_values(TWO_SITES | {"fabric.distance": "1 km"})
    by_spokes = step.answer(s.with_values({"fabric.spokes": ["900 km", "5 km", "600 km"]}))["step"]
    assert by_spokes == pytest.approx(step.answer(s.with_values({"fabric.distance": "1500 km"}))["step"])
    assert by_spokes > step.answer(s)["step"]
