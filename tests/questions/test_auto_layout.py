"""Seeded properties of the layout that `auto` chooses, on random valid scenarios."""

import numpy as np
import pytest

from clusterbook import AnswerWarning, ask, load, sweep
from clusterbook.layouts.many import same_scouts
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
    assert np.all(np.diff(found["step"]) <= 1e-9)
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


def test_a_large_sweep_is_within_three_per_cent_of_single_answers():
    s, sizes = BASES["h100-cluster"], np.geomspace(64, 1e6, 90).round()
    swept = step.answer(s.with_si({"job.gpus": sizes}))["step"]
    single = [step.answer(s.with_si({"job.gpus": gpus}))["step"] for gpus in sizes[1::6]]
    assert swept[1::6] == pytest.approx(single, rel=0.03)


def test_with_the_same_scouts_a_sample_does_not_depend_on_its_neighbours():
    s, memory = BASES["h100-cluster"], np.geomspace(20e9, 200e9, 70)
    with same_scouts():
        whole = step.answer(s.with_si({"hardware.memory": memory}))["step"]
        part = step.answer(s.with_si({"hardware.memory": memory[1::7]}))["step"]
    assert part == pytest.approx(whole[1::7], rel=1e-12)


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
