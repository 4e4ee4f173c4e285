"""The fit command. Logs written here are synthetic."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterbook import ask, load, sweep

FAULTS = "node,start,end,cause\n" + "".join(
    f"n{day % 7},2025-01-{day:02}T00:00,2025-01-{day:02}T06:00,[red]<b>\x1b[2J\n" for day in range(1, 21)
)
SLURM = """JobID|User|State|Start|End|Elapsed|AllocTRES
1|quux|NODE_FAIL|2025-01-01T00:00:00|2025-01-02T00:00:00|1-00:00:00|gres/gpu=1000
1|quux|FAILED|2025-01-03T00:00:00|2025-01-04T00:00:00|1-00:00:00|gres/gpu=1000
2|quux|CANCELLED by quux|2025-01-03T00:00:00|2025-01-04T00:00:00|1-00:00:00|gres/gpu=1000
"""
POWER = "timestamp, index, power.draw [W]\n" + "".join(
    f"2025/01/02 00:{tick // 60:02}:{tick % 60:02}.000, {gpu}, {600 if tick % 8 < 6 else 400}.00 W\n"
    for tick in range(240)
    for gpu in range(2)
)
FLEET = ("--nodes", 100, "--gpus-per-node", 8, "--span", "50 d")


def nccl_log(s, gpus, rng):
    sizes = 4 ** np.arange(3, 17)
    case = s.with_values(
        {"collective.operation": "all_reduce", "collective.gpus": gpus, "collective.gpus_per_domain": 8}
    )
    times = sweep("collective", case, {"collective.size": sizes}).time.to_numpy() * rng.lognormal(0, 0.02, len(sizes))
    lines = ["# Collective test starting: all_reduce_perf"]
    lines += [f"# Rank {rank} Pid 1 on n{rank // 8} device {rank % 8} [0x1b] NVIDIA H100" for rank in range(gpus)]
    for size, time in zip(sizes, times, strict=True):
        speed = size / time / 1e9
        lines += [f"{size} {size // 4} float sum -1 {time * 1e6:.2f} {speed:.2f} {speed * (2 - 2 / gpus):.2f} 0"]
    return "\n".join(lines) + "\n"


@pytest.fixture
def fit(cli, empty_folder):
    def fit(kind, log, *options):
        Path("log.txt").write_bytes(log if isinstance(log, bytes) else log.encode())
        return cli("fit", kind, "log.txt", *options)

    return fit


def test_faults_as_json_with_what_was_skipped(fit):
    run = fit("faults", FAULTS + "n1,sometime,,\n", *FLEET, "--json")
    found = json.loads(run.stdout)
    assert (found["faults"], found["rate_per_1000_node_days"]) == (20, pytest.approx(20 / 5))
    assert (found["repair_mean"], found["repair_median"]) == pytest.approx((6 * 3600, 6 * 3600))
    assert {"down_p99_observed", "down_p99_independent", "down_p99_model"} <= found.keys()
    assert list(found["skipped"].values()) == [1]
    assert "Skipped 1: start is not a date and time (log.txt, first at row 22)" in run.stderr


def test_causes_are_printed_as_text(fit):
    assert "[red]<b>?[2J" in fit("faults", FAULTS, *FLEET).stdout


def test_no_faults_give_an_upper_bound(fit):
    found = json.loads(fit("faults", "node,start\n", *FLEET, "--json").stdout)
    assert (found["faults"], found["repair_mean"]) == (0, None)
    assert found["rate_high"] == pytest.approx(-np.log(0.025) / 5)


def test_faults_and_interruptions_are_two_rates_in_one_scenario(fit):
    assert "failures.repair: 6 h, was " in fit("faults", FAULTS, *FLEET, "--out", "my.yaml").stdout
    run = fit("slurm", SLURM, "--out", "my.yaml")
    s = load("my.yaml")
    gpu_days_in_service = 8 * (100 * 50 - 20 / 4)
    assert (s["failures.mtbf"], s["failures.mtbi"]) == pytest.approx(
        (gpu_days_in_service * 86_400 / 20, 72_000 * 3600), 1e-4
    )
    assert s.entry("failures.mtbf").origin == s.entry("failures.mtbi").origin == "fitted"
    assert "quux" not in run.output + Path("my.yaml").read_text()
    assert load("my.yaml", {"hardware.platform": "gb300"}).entry("failures.mtbi").origin == "assumed"


def test_states_choose_what_counts_as_an_interruption(fit):
    assert json.loads(fit("slurm", SLURM, "--json", "--states", "node_fail,failed").stdout)["interruptions"] == 2


def test_the_fitted_power_scenario_gives_back_the_log(fit):
    found = json.loads(fit("power", POWER, "--json", "--out", "my.yaml").stdout)
    assert [found[name] for name in ("devices", "mean_power", "swing", "period")] == pytest.approx(
        [2, 1100, 1 / 3, 8], rel=0.01
    )
    answer = ask("power", load("my.yaml", {"power.host_load": 0}))
    assert (answer.mean_power / load("my.yaml")["job.gpus"], answer.swing) == pytest.approx((550, 1 / 3), rel=0.01)


@pytest.mark.slow
def test_the_tiers_behind_an_nccl_log_are_recovered(fit):
    names = [f"collective.{tier}_{what}" for tier in ("nvlink", "network") for what in ("efficiency", "latency")]
    truth = load("h100-cluster", dict(zip(names, ("70%", "3 us", "40%", "12 us"), strict=True)))
    rng, covered = np.random.default_rng(0), []
    for _ in range(10):
        run = fit("nccl", nccl_log(truth, 8, rng) + nccl_log(truth, 64, rng), "--json", "--out", "my.yaml")
        assert [(row["gpus"], row["tier"]) for row in json.loads(run.stdout)] == [(8, "nvlink"), (64, "network")]
        fitted = {name: load("my.yaml").entry(name) for name in names}
        assert all(entry.value == pytest.approx(truth[name], rel=0.1) for name, entry in fitted.items())
        covered += [entry.range[0] < truth[name] < entry.range[1] for name, entry in fitted.items()]
    assert np.mean(covered) >= 0.85  # of 40 intervals at 95%


@pytest.mark.parametrize(
    ("kind", "log", "options", "message"),
    [
        ("faults", FAULTS, (), "Add --nodes"),
        ("faults", FAULTS, ("--nodes", 5), "the log names 7 nodes"),
        ("faults", FAULTS, ("--nodes", 9, "--out", "my.yaml"), "Add --gpus-per-node"),
        ("faults", FAULTS, ("--nodes", 9, "--span", 90), "--span: '90' needs a unit"),
        ("faults", FAULTS, ("--nodes", 9, "--time-unit", "W"), "--time-unit"),
        ("faults", FAULTS, ("--nodes", 9, "--column", "begin=x"), "'begin' is not a role"),
        ("faults", FAULTS, (*FLEET, "--out", "log.txt"), "must be a scenario file"),
        ("faults", 'node,start\n"a,2025-01-01\n', FLEET, "never closes"),
        ("slurm", SLURM, ("--states", "CRASHED"), "CRASHED is not a state"),
        ("slurm", SLURM, ("--states", "TIMEOUT", "--out", "my.yaml"), "fixes no scenario value"),
        ("nccl", SLURM, (), "found no nccl-tests results"),
        ("power", SLURM, (), "found no column"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_input_gets_one_message_and_writes_nothing(fit, kind, log, options, message):
    run = fit(kind, log, *options)
    assert (run.exit_code, run.stderr.count("\n")) == (2, 1)
    assert message in run.stderr
    assert [path.name for path in Path().iterdir()] == ["log.txt"]


SEEDS = [
    ("faults", FAULTS[:200]),
    ("faults", "node;time_h;duration;user\na;0,5;2 h;x\nb;30;1-02:00:00;y\n"),
    (
        "faults",
        '[{"node": "a", "time": "1/13/2025 1:00 PM", "type": "down"}, {"node": "a", "time": "1/14/25", "type": "up"}]',
    ),
    ("slurm", SLURM),
    ("slurm", "JobID State     Elapsed  NNodes\n----- --------- -------- ------\n    1 NODE_FAIL 01:00:00     2K\n"),
    ("power", POWER[:300]),
    ("power", "time_s,watts\n1,5\n2,6\n3,5\n"),
    (
        "nccl",
        "# Rank 1 Pid 1 on a device 0 [0x1b] H100\n"
        + "8 2 float sum -1 9.5 0.00 0.00 0\n20000 16 float sum 10 2.00 2.00 0\n" * 2,
    ),
]
PIECES = st.sampled_from([*'\n\0,;|"-+.:{}[] 09', "1e999", "9" * 30, "nan", "inf", "N/A", "\\ud800", "9999", "1,000"])
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 20), PIECES.map(str.encode) | st.binary(max_size=3)), max_size=4
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("kind", "seed"), SEEDS, ids=[kind for kind, _ in SEEDS])
@settings(max_examples=25)
@given(edits=EDITS)
@pytest.mark.slow
def test_a_damaged_log_gives_json_or_a_message(fit, kind, seed, edits):
    log = seed.encode()
    for place, removed, added in edits:
        at = int(place * len(log))
        log = log[:at] + added + log[at + removed :]
    run = fit(kind, log, *FLEET, "--json")
    assert json.loads(run.stdout) if run.exit_code == 0 else (run.exit_code, bool(edits)) == (2, True)
