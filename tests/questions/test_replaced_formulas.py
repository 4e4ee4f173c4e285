"""A result that a formula gives follows a reader's replacement of that formula."""

import numpy as np
import pytest

from clusterbook import ask, explain, load, power_series
from clusterbook.models.failure.zones import Zones
from clusterbook.models.power.caps import capped_speed


@pytest.mark.parametrize(
    ("question", "result", "name"),
    [
        ("hardware", "domain_bf16", "domain_peak"),
        ("hardware", "per_watt_bf16", "peak_per_watt"),
        ("hardware", "network_per_flop", "bytes_per_flop"),
        ("cache", "hit_rate", "hit_share"),
        ("balance", "flowlets", "uplink_use"),
        ("step", "step_low", "error_factor"),
        ("step", "step_high", "error_factor"),
        ("site", "site_mean_power", "meter_draw"),
        ("startup", "pod_share", "share_link"),
        ("ownership", "cost_per_gpu_hour", "unit_cost"),
    ],
)
def test_half_the_formula_gives_half_the_result(question, result, name):
    s = load("h100-cluster", {"storage.workload": "zipf", "storage.synthetic_objects": 1000}).quietly()
    ours = explain(question, s).formulas[name]
    halved = s.with_formulas({name: lambda *arguments: ours(*arguments) / 2})
    before = ask(question, s)[result].item()
    assert before > 0
    assert ask(question, halved)[result].item() == pytest.approx(before / 2)


def test_availability_is_that_of_the_placement():
    s = load("textbook", {"job.gpus": 7100, "spares.slice": 71, "spares.reserve": "2%"})
    no_spares = s.with_formulas({"best_placement": lambda domain, needed, installed, zoning: (Zones(1, needed, 0),)})
    assert ask("spares", no_spares).availability == ask("spares", s.with_values({"spares.reserve": 0})).availability


def test_the_best_limit_is_the_peak_of_a_readers_curve():
    s = load("textbook").with_formulas(
        {"capped_speed": lambda limit, high, idle, exponent: np.minimum(limit / 900, 1) ** 2}
    )
    assert ask("site", s).best_limit == pytest.approx(900, rel=1e-5)


def test_a_readers_curve_sets_the_pace_of_the_compiled_waveform():
    s = load("textbook", {"power.period": "10 s", "power.duty": 0.8})
    halved = s.with_formulas({"capped_speed": lambda *arguments: capped_speed(*arguments) / 2})

    def dips(scenario):
        demand = power_series(scenario, np.zeros((40_000, 1), np.int8)).demand.values
        return np.sum(np.diff(1 * (demand < demand.mean())) == 1)

    assert dips(s) >= 20
    assert dips(halved) == pytest.approx(dips(s) / 2, abs=1)
