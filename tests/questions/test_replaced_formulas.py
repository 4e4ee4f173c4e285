"""A result that a formula gives follows a reader's replacement of that formula."""

import pytest

from clusterbook import ask, explain, load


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
