import json

import pytest

from clusterbook import load
from example_log import CLUSTERING, MTBF, NODES, PATH, REPAIR


def test_the_printed_settings_give_the_planned_result(cli):
    planned = json.loads(cli("plan", "gb300-cluster", "--availability", "99.9%", "--json").stdout)
    settings = cli("plan", "gb300-cluster", "--availability", "0.999").stdout.partition("As a scenario:")[2].split()
    (checked,) = json.loads(cli("calc", "spares", "gb300-cluster", *settings, "--json").stdout)
    assert planned["reachable"]
    assert (checked["domains"], checked["availability"]) == pytest.approx((planned["domains"], planned["availability"]))
    assert all(other["price_of_gpus"] >= planned["price_of_gpus"] for other in planned["runners_up"])


def test_out_of_reach_is_an_answer(cli):
    run = cli("plan", "h100-cluster", "--goodput", "99.99%")
    assert (run.exit_code, "out of reach" in run.stdout) == (0, True)


@pytest.mark.parametrize("options", ["--goodput 90", "--goodput most", "--availability 0", "--slice 9"])
def test_an_impossible_option_is_refused_by_name(cli, options):
    run = cli("plan", "h100-cluster", *options.split())
    assert run.exit_code == 2
    assert options.split()[0].strip("-") in run.stderr


def test_the_example_log_gives_back_what_made_it(cli, tmp_path):
    cli("fit", "faults", str(PATH), "--nodes", str(NODES), "--gpus-per-node", "8", "--out", str(tmp_path / "my.yaml"))
    made = {
        "mtbf": 8 * MTBF,
        "repair": REPAIR,
        "burst_size": CLUSTERING.burst_size,
        "bad_spread": CLUSTERING.bad_spread,
    }
    for name, true in made.items():
        low, high = load(tmp_path / "my.yaml").entry(f"failures.{name}").range
        assert low <= true <= high, name
