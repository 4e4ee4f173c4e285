"""The cause of each stop, attempts, and the scenario that gives back what was measured. All logs are synthetic."""

from pathlib import Path

import pytest

import clusterbook as cb
from made_runs import EPOCH, make_run, megatron, torchtitan

PACE, WAIT = 12.0, 900.0


def launches(lengths, lost=0, exit_save=True):
    """Launches of so many steps, which save every 500, with a wait between them."""
    found, now, step = [], EPOCH, 0
    for length in lengths:
        found.append([(now, "start", step, 0)])
        for number in range(step + 1, step + length + 1):
            now += PACE
            found[-1].append((now, "step", number, PACE))
            if number % 500 == 0 or (exit_save and number == step + length):
                found[-1].append((now, "checkpoint", number, 0.01))
        now, step = now + WAIT, step + length - lost
    return found


def causes(found):
    return found["planned_stops"], found["failed_stops"], found["unknown_stops"]


def test_exits_at_the_time_limit_are_no_faults(findings_of):
    exits = "[exiting program after 720.0 minutes]\n"
    found = findings_of("run", exits.join(megatron(each, 100) for each in launches([3600] * 6)), "--out my.yaml")
    s = cb.load("my.yaml")
    assert causes(found) == (5, 0, 0) and "failures.mtbi" not in Path("my.yaml").read_text()
    assert found["goodput"] == pytest.approx(6 * 43_200 / (6 * 43_200 + 5 * WAIT), rel=1e-3)
    assert s["recovery.time_limit"] == pytest.approx(43_200, rel=0.02)
    assert cb.ask("goodput", s).goodput == pytest.approx(found["goodput"], abs=0.02)


@pytest.mark.parametrize(
    ("lengths", "lost", "between", "expected"),
    [
        ([1000, 1000, 1000, 300], 0, "", (3, 0, 0)),  # as long as each other
        ([1200, 800], 0, "", (1, 0, 0)),  # a save out of turn
        ([1000, 1500], 0, "", (0, 0, 1)),  # a crash may follow any save
        ([1000, 1500], 0, "RuntimeError: CUDA error: unspecified launch failure\n", (0, 1, 0)),
        ([1200, 800], 200, "", (0, 1, 0)),
        ([1200, 800], 200, "slurmstepd: error: *** JOB 7 CANCELLED DUE TO TIME LIMIT ***\n", (1, 0, 0)),
    ],
)
def test_a_stop_is_classed_by_what_is_said_and_what_is_lost(findings_of, lengths, lost, between, expected):
    log = between.join(megatron(each, 100) for each in launches(lengths, lost, exit_save=not lost))
    assert causes(findings_of("run", log)) == expected


@pytest.mark.parametrize("crashes", [[399], [201, 610], [150, 390, 555, 790], range(90, 900, 70)])
def test_the_fitted_scenario_gives_back_the_goodput(findings_of, crashes):
    made = make_run(steps=1000, crashes=crashes)
    findings_of("run", "".join(megatron(each, gpus=8192) for each in made.attempts), "--out my.yaml")
    assert cb.ask("goodput", cb.load("my.yaml")).goodput == pytest.approx(made.goodput, abs=0.02)


@pytest.mark.parametrize(("steps", "gpus"), [(60, 64), (60, 4096), (1000, 512)])
def test_a_log_with_no_restart_gives_back_its_goodput_and_no_fault_rate(findings_of, steps, gpus):
    made = make_run(steps=steps)
    findings_of("run", megatron(made.attempts[0], gpus=gpus), "--out my.yaml")
    assert cb.ask("goodput", cb.load("my.yaml")).goodput == pytest.approx(made.goodput, abs=0.02)
    assert "failures.mtbi" not in Path("my.yaml").read_text()


def test_a_long_log_with_no_fault_adds_its_gpu_time_to_the_assumed_rate(findings_of):
    made, assumed = make_run(steps=20_000), cb.load("h100-cluster").entry("failures.mtbi")
    found = findings_of("run", megatron(made.attempts[0], gpus=16_384), "--out my.yaml")
    s = cb.load("my.yaml")
    watched = 16_384 * found["span"] * made.goodput
    assert s["failures.mtbi"] == pytest.approx(assumed.value + watched, rel=0.01)
    assert s.entry("failures.mtbi").range[0] == pytest.approx(assumed.range[0], rel=1e-3)
    assert cb.ask("goodput", s).goodput == pytest.approx(made.goodput, abs=0.02)


def test_a_log_too_short_for_a_fault_leaves_their_rate_and_says_so(run_fit):
    run = run_fit("run", megatron(make_run(steps=60).attempts[0], gpus=16_384), "--out my.yaml")
    assert "too short to measure: faults." in " ".join(run.stderr.split())
    assert "failures.mtbi" not in Path("my.yaml").read_text()


def test_a_fault_rate_that_the_user_states_stays_and_is_named(run_fit):
    Path("my.yaml").write_text("extends: h100-cluster\nvalues: {failures.mtbi: 50000 GPU-hours}\n")
    run = run_fit("run", megatron(make_run(steps=1000).attempts[0], gpus=16_384), "--out my.yaml")
    assert "too short to measure: faults." in " ".join(run.stderr.split())
    assert cb.load("my.yaml")["failures.mtbi"] == 50_000 * 3600


def test_a_loss_that_the_user_states_outlasts_a_log_that_does_not_show_it(run_fit):
    Path("my.yaml").write_text("extends: h100-cluster\nvalues: {recovery.manual_share: 50%}\n")
    run = run_fit("run", megatron(make_run(steps=60).attempts[0], gpus=4096), "--out my.yaml")
    assert cb.load("my.yaml")["recovery.manual_share"] == 0.5
    assert "The scenario keeps" in run.stderr


def test_stops_that_the_scenario_cannot_give_back_are_not_stored(findings_of):
    Path("my.yaml").write_text("extends: h100-cluster\nvalues: {checkpoint.durable_bandwidth: 10 MB/s}\n")
    found = findings_of(
        "run", "".join(map(megatron, make_run(steps=1000, crashes=[390, 790]).attempts)), "--out my.yaml"
    )
    assert "was measured" in " ".join(found["warnings"]) and "failures.mtbi" not in Path("my.yaml").read_text()


def test_each_leap_of_the_wall_time_over_the_running_time_is_a_restart(findings_of):
    rows = [(n, 3 * n + 600 * (n > 1400), 3 * n + 2100 * (n > 1400) + 900 * (n > 3900)) for n in range(10, 5001, 10)]
    found = findings_of("run", "_step,_runtime,_timestamp\n" + "".join(f"{n},{up},{EPOCH + t}\n" for n, up, t in rows))
    assert (found["restarts"], found["goodput"]) == (2, pytest.approx(15_000 / 18_000))


def from_the_start(between):
    first, second = make_run(steps=90, save_every=0).attempts[0], make_run(steps=100, save_every=0).attempts[0]
    return torchtitan(first) + between + torchtitan([(time + 600, *rest) for time, *rest in second])


@pytest.mark.parametrize(
    ("between", "options", "steps", "restarts"),
    [
        ("", "", 100, 0),
        ("", "--attempt all", 100, 1),
        ("", "--attempt 1", 90, 0),
        ("", "--attempt '2025-06-15 15:08'", 90, 0),
        ("Traceback (most recent call last):\n", "", 100, 1),
    ],
)
def test_attempts_are_joined_or_picked(findings_of, between, options, steps, restarts):
    found = findings_of("run", from_the_start(between), options)
    assert (found["steps"], found["restarts"]) == (steps, restarts)
    assert found["goodput"] == pytest.approx(230 / 830 if restarts else 1, rel=0.01)


def test_kept_steps_are_valued_at_their_own_pace(findings_of):
    rows = [(1.5 * n, n) for n in range(20, 9001, 20)] + [(20_000 + 0.9 * n, n) for n in range(220, 5001, 20)]
    found = findings_of("run", "Wall time,Step\n" + "".join(f"{EPOCH + time},{step}\n" for time, step in rows))
    assert found["goodput"] == pytest.approx((200 * 1.5 + 4800 * 0.9) / 24_500, rel=0.005)


def test_torchtitan_stages_its_saves_and_counts_tokens(findings_of):
    made = make_run(steps=1000, evaluate_every=0)
    log = torchtitan(made.attempts[0], every=10).replace("Saving the checkpoint", "Staging the checkpoint")
    start = "Trainer is initialized with 16384 tokens per DP rank, 1048576 tokens per train step\n"
    found = findings_of("run", start + log + "Saving a full checkpoint at last step, step 1000.\n")
    assert found["lost_checkpoint"] == pytest.approx(4 * 18 / made.span, rel=0.01)
    assert found["tokens_done"] == 1000 * 2**20
