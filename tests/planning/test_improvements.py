import numpy as np
import pytest

from clusterbook import ask, load
from clusterbook.planning.improvements import improvements


def test_halving_the_restart_gains_what_the_exact_formula_says():
    ranked = improvements(load("textbook"))
    mtbi = 47_000 * 3600 / 32_768
    assert ranked.goodput["Halve the restart time"] == pytest.approx(0.8250 * np.exp(300 / mtbi), abs=1e-4)
    assert ranked.gain.is_monotonic_decreasing


def test_what_a_scenario_already_has_is_not_offered():
    assert "Drop replicas (PAFT)" in improvements(load("h100-cluster")).index
    assert "Drop replicas (PAFT)" not in improvements(load("prometheus")).index
    assert "Keep checkpoints in memory" not in improvements(load("prometheus")).index


def test_checkpoints_in_memory_shorten_a_stated_pause():
    gains = improvements(load("h100-cluster")).gain
    assert gains["Keep checkpoints in memory"] > gains["Halve the checkpoint pause"]


def test_a_stated_interval_that_is_far_off_is_the_first_thing_to_fix():
    stated = load("h100-cluster", {"job.gpus": 4096, "checkpoint.interval": "12 h"})
    best = ask("goodput", stated.with_values({"checkpoint.interval": "auto"})).goodput.item()
    first = improvements(stated).iloc[0]
    assert first.name == "Use the best checkpoint interval"
    assert first.gain == pytest.approx(best - ask("goodput", stated).goodput.item())
    assert first.gain > 0.25


def test_a_stated_reserve_that_is_far_too_small_is_the_first_thing_to_fix():
    stated = load("h100-cluster", {"job.gpus": 4096, "spares.reserve": "0.5%"})
    enough = stated.with_values({"spares.reserve": ask("reserve", stated).reserve.item()})
    first = improvements(stated).iloc[0]
    assert first.name == "Raise the reserve to meet the target"
    assert first.goodput == pytest.approx(ask("goodput", enough).goodput.item())
    assert first.name not in improvements(enough).index
