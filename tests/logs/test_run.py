"""`fit run` on synthetic logs whose truth is known, and on real ones if CLUSTERBOOK_TRACES names their folder."""

import json
import os
import re
from pathlib import Path

import pytest

import clusterbook as cb
from clusterbook.logs.run import text
from made_runs import BATCH, EPOCH, GPUS, SEQUENCE, as_files, from_timeline, make_run, megatron, tensorboard, torchtitan

CRASHES = [150, 1333, 2207, 3015, 4990]  # before the first save; and two just after a save, which a log can hide
RUN = make_run(crashes=CRASHES, slow=range(3500, 3900))
FORMATS = [megatron, torchtitan, tensorboard]


def shares(found):
    return {name: share for name, share in found.items() if name.startswith("lost_")}


@pytest.mark.slow
@pytest.mark.parametrize("every", [1, 10])
@pytest.mark.parametrize("one_file", [False, True])
@pytest.mark.parametrize("write", FORMATS)
def test_known_truth_is_recovered(findings_of, write, one_file, every):
    files = as_files(RUN, write, every=every)
    found = findings_of("run", "".join(write(each, every=every) for each in RUN.attempts) if one_file else files)
    assert found["goodput"] == pytest.approx(RUN.goodput, rel=0.01)
    assert found["step"] == pytest.approx(2.3, rel=0.01)
    assert found["span"] == pytest.approx(RUN.span, rel=0.001)
    assert (found["steps"], found["restarts"]) == (6000, len(CRASHES))
    assert 0 <= RUN.redone - found["steps_redone"] <= len(CRASHES) * (every - 1)
    assert found["goodput"] + sum(shares(found).values()) == pytest.approx(1)


@pytest.mark.parametrize("write", [megatron, torchtitan])
def test_each_loss_is_measured(findings_of, write):
    found = findings_of("run", as_files(RUN, write))
    for name, seconds in RUN.seconds.items():
        assert found[f"lost_{name}"] == pytest.approx(seconds / RUN.span, abs=0.002), name
    assert found["lost_redone"] == pytest.approx(RUN.redone * 2.3 / RUN.span, abs=0.001)


def test_a_table_does_not_guess_what_its_pauses_were(findings_of):
    found = findings_of("run", as_files(RUN, tensorboard))
    pauses = RUN.seconds["checkpoint"] + RUN.seconds["evaluation"]
    assert found["lost_unexplained"] == pytest.approx(pauses / RUN.span, abs=0.005)
    assert not {"lost_checkpoint", "lost_evaluation"} & found.keys()


def test_every_rank_may_print_and_a_file_may_come_twice(findings_of):
    alone = findings_of("run", as_files(RUN, torchtitan, every=10))
    files = as_files(RUN, torchtitan, every=10, ranks=4)
    together = findings_of("run", files | {"copy.log": files["job-1.log"]})
    assert (together["restarts"], together["steps_redone"]) == (alone["restarts"], alone["steps_redone"])
    assert together["goodput"] == pytest.approx(alone["goodput"], rel=1e-4)


def test_a_coloured_log_reads_the_same_in_many_blocks(findings_of, monkeypatch):
    log = "".join(torchtitan(each, every=10, ranks=2) for each in RUN.attempts)
    whole = findings_of("run", log)
    monkeypatch.setattr(text, "BLOCK", 20_000)
    assert findings_of("run", log) == whole


def test_a_rotated_file_is_no_restart(findings_of):
    lines = megatron(make_run(steps=900).attempts[0]).splitlines(keepends=True)
    assert findings_of("run", {"b.log": "".join(lines[:444]), "a.log": "".join(lines[444:])})["restarts"] == 0


@pytest.mark.parametrize("write", FORMATS)
@pytest.mark.parametrize("later", [300, 90_000])
def test_separate_experiments_are_no_restarts(findings_of, write, later):
    second = [(time + later, *rest) for time, *rest in make_run(steps=700, pace=3).attempts[0]]
    found = findings_of("run", {"a.log": write(make_run(steps=900).attempts[0]), "b.log": write(second)})
    assert (found["restarts"], found["steps"], len(found["runs"])) == (0, 700, 2)
    assert "separate experiments" in " ".join(found["warnings"])


def test_a_batch_that_ramps_is_no_loss(findings_of):
    line = " iteration {}/ 900 | elapsed time per iteration (s): {:.2f} | global batch size: {} |\n".format
    log = "".join(line(step, 1 + batch / 32, batch) for step in range(1, 600) for batch in [16 * (1 + step // 40)])
    assert findings_of("run", log)["goodput"] == pytest.approx(1)


def test_with_no_clock_it_gives_what_it_can(findings_of):
    found = findings_of("run", as_files(RUN, megatron, clock=False))
    assert (found["restarts"], found["steps_redone"]) == (len(CRASHES), RUN.redone)
    assert found["step"] == pytest.approx(2.3, rel=0.01)
    assert "lost_downtime" not in found and "no clock" in found["warnings"][0]


def test_a_clock_of_whole_seconds_does_not_round_the_step(findings_of):
    made = make_run(pace=0.7, crashes=[1333])
    log = re.sub(r"\.\d+,", ",", "".join(map(tensorboard, made.attempts)))
    found = findings_of("run", log)
    assert found["step"] == pytest.approx(0.7, rel=0.01)
    assert found["goodput"] == pytest.approx(made.goodput, rel=0.01)


def test_a_job_that_is_slow_for_most_of_its_steps_has_lost_that_time(findings_of):
    made = make_run(slow=range(2000, 6000))
    assert findings_of("run", megatron(made.attempts[0]))["goodput"] == pytest.approx(made.goodput, rel=0.01)


def test_the_end_of_summer_time_is_no_restart(findings_of):
    made, change = make_run(steps=3000), 1_761_447_600  # 2025-10-26 03:00
    events = [(time - EPOCH + change - 3000, *rest) for time, *rest in made.attempts[0]]
    found = findings_of("run", megatron([(time - 3600 * (time >= change), *rest) for time, *rest in events]))
    assert found["restarts"] == 0
    assert found["goodput"] == pytest.approx(made.goodput, rel=0.01)


def test_a_long_log_is_thinned_without_changing_the_findings(findings_of, monkeypatch):
    log = "".join(map(megatron, RUN.attempts))
    whole = findings_of("run", log)
    monkeypatch.setattr(text, "MOST_ROWS", 2000)
    thinned = findings_of("run", log)
    assert len(text.read_text_log(Path("log.txt"), text.Reading(), text.Notes()).steps) < 1000
    for name in ("goodput", "step", "steps", "span", "restarts", "steps_redone", "lost_downtime", "lost_checkpoint"):
        assert thinned[name] == pytest.approx(whole[name], rel=0.005), name


def test_the_leaps_of_a_thinned_log_are_no_second_writer(findings_of, monkeypatch):
    monkeypatch.setattr(text, "MOST_ROWS", 1000)
    made = make_run(steps=3000, crashes=[405, 1005, 1805, 2605])
    assert findings_of("run", "".join(map(torchtitan, made.attempts)))["restarts"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("every", [1, 10])
def test_logs_from_the_simulator(findings_of, every):
    values = {
        "job.gpus": 8192,
        "checkpoint.interval": "20 min",
        "checkpoint.pause": "30 s",
        "simulation.duration": "3 d",
    }
    timeline = cb.timeline(cb.load("textbook", values))
    made = from_timeline(timeline, pace=12.0)
    found = findings_of("run", as_files(made, megatron, every=every))
    assert found["restarts"] == len(made.attempts) - 1 > 5
    assert found["goodput"] == pytest.approx(timeline["progress"].iloc[-1] / timeline["end"].iloc[-1], rel=0.01)
    assert found["step"] == pytest.approx(12, rel=0.01)


def test_out_stores_values_with_intervals_that_hold_the_truth(findings_of):
    findings_of("run", as_files(RUN, megatron, every=10), "--out my.yaml")
    s, up = cb.load("my.yaml"), RUN.span - RUN.seconds["downtime"]
    truth = {
        "failures.mtbi": GPUS * up / 5,
        "recovery.restart": 600,
        "checkpoint.interval": 460,
        "checkpoint.pause": 18,
    }
    for key, value in (truth | {"job.logged_speed": BATCH * SEQUENCE / GPUS / (2.3 * (1 + 0.4 / 15))}).items():
        low, high = s.entry(key).range
        assert low <= value <= high, key
    assert s["job.tokens_done"] == pytest.approx(6000 * BATCH * SEQUENCE, rel=1e-3)
    assert s["job.tokens"] == pytest.approx(100_000 * BATCH * SEQUENCE, rel=1e-3)


def test_few_restarts_fix_a_rate_loosely_and_none_gives_a_bound(findings_of):
    three = findings_of("run", as_files(make_run(crashes=[333, 777, 2222]), megatron))
    assert three["time_between_high"] / three["time_between_low"] == pytest.approx(8.767 / 0.6187, rel=1e-3)  # Garwood
    none = findings_of("run", as_files(make_run(), megatron), "--out my.yaml")
    assert none["time_between"] is None
    assert none["time_between_low"] == pytest.approx(none["span"] / 3.689, rel=1e-3)
    assert "failures.mtbi" not in Path("my.yaml").read_text()


def test_json_lines_from_wandb(findings_of):
    rows = [{"_step": n, "_runtime": 2.5 * n, "_timestamp": EPOCH + 2.5 * n, "loss": 3} for n in range(1, 50)]
    found = findings_of("run", {"history.jsonl": "\n".join(map(json.dumps, rows))})
    assert (found["step"], found["goodput"]) == pytest.approx((2.5, 1))


@pytest.mark.parametrize(
    ("log", "message"),
    [("hello\n", "found no training step"), ("Step,loss\n1,3\n2,2\n", "no clock"), ("step,time\n1,5\n", "at least 2")],
)
def test_what_cannot_be_fitted_is_refused(run_fit, log, message):
    run = run_fit("run", log)
    assert run.exit_code == 2 and message in " ".join(run.stderr.split())


REAL = Path(os.environ.get("CLUSTERBOOK_TRACES", "missing")) / "runs"


@pytest.mark.skipif(not REAL.is_dir(), reason="needs the real logs")
@pytest.mark.parametrize(
    ("name", "steps", "step"),
    [
        ("megatron-primus/llama31-8b.log", 50, 14.96),
        ("megatron-deepspeed/blowup-4-adam-alibi-1794235.out", 7800, 4.01),
        ("megatron-bigscience/meg_ds_3d_gpt2_perf_n16-ds-on.out", 49, 137.1),
        ("torchtitan/qwen3-14b-run217.log", 10, 1.99),
        ("torchtitan-fork/1101_1F1B_nofreeze.log", 3000, 2.65),
        ("mlperf/nvidia-5120gpu-llama31-405b.txt", 270, 2.23),
        ("mlperf/amd-8xMI355X-llama31-8b.txt", 172_032 // 32, 1.04),
    ],
)
def test_real_logs(cli, name, steps, step):
    found = json.loads(cli("fit", "run", str(REAL / name), "--json").stdout)
    assert (found["steps"], found["restarts"]) == (steps, 0)
    assert found["step"] == pytest.approx(step, rel=0.01)
    assert 0.9 < found["goodput"] <= 1
