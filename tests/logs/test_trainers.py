"""One synthetic timeline, written as each trainer and each kind of clock would write it."""

import json
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from tensorboardX import SummaryWriter

from clusterbook.logs.run.figures import figures
from clusterbook.logs.run.trainers import trainers

START, PACE, DOWN, TOKENS = 1_762_000_000.0, 5.5, 420.0, 2**20
# The time, the step, and the time since the launch: 120 steps, a crash, and on from step 100.
ROWS = [(START + PACE * n, n, PACE * n) for n in range(1, 121)]
ROWS += [(START + DOWN + PACE * (n + 20), n, PACE * (n - 100)) for n in range(101, 201)]
GOODPUT, AT_MOST = 200 * PACE / (220 * PACE + DOWN), 200 / 220


def at(time, form="%Y-%m-%d %H:%M:%S.%f"):
    return datetime.fromtimestamp(time, UTC).strftime(form)


def log(line, head=""):
    return head + "".join(line(*row) + "\n" for row in ROWS)


def bar(time, step, since):
    evaluation = "\r 50%|##  | 4/8 [00:01<00:01]" * (step % 50 == 0)
    return f"\r {step // 10}%|#   | {step}/1000 [{int(since // 60):02}:{int(since % 60):02}<40:00]{evaluation}"


WALL = {
    "nanotron": lambda time, step, _: (
        f"{at(time, '%m/%d %H:%M:%S')} [INFO|DP=0]: iteration: {step} / 5000 | consumed_tokens: "
        f"{step * TOKENS / 1e6:.3g}M | time_per_iteration_ms: 5.5K | global_batch_size: 1.05M | lm_loss: 3"
    ),
    "OLMo": lambda time, step, _: (
        f"{at(time)}\tolmo.train:9\tINFO\t[step={step}/900,epoch=0]\n    throughput/total_tokens={step * TOKENS:,}"
    ),
    "MaxText": lambda time, step, _: (
        f"{at(time, 'I%m%d %H:%M:%S.%f')} 14 x.py:1] completed step: {step}, seconds: 5.500, total_weights: {TOKENS}, l"
    ),
    "DeepSpeed": lambda time, step, _: f"[{at(time)}] [INFO] [Rank 0] step={step}, skipped=0, lr=[0.0001]",
}
NO_WALL = {
    "bars.log": log(bar, "Loading shards:  50%|## | 1/2 [10:00<10:00]\n"),
    "nanogpt.log": log(lambda _, step, __: f"iter {step}: loss 4.1, time 5500.00ms, mfu 31.00%"),
    "trainer_log.jsonl": log(
        lambda _, step, since: json.dumps({"current_steps": step, "elapsed_time": str(timedelta(seconds=int(since)))})
    ),
    "trainer_state.json": json.dumps(
        {
            "log_history": [{"step": step, "loss": 2, "train_runtime": since} for _, step, since in ROWS]
            + [{"step": 200, "train_loss": 2, "train_runtime": 551}]
        }
    ),
}


def assert_the_timeline(found, goodput=GOODPUT):
    assert (found["steps"], found["restarts"], found["failed_stops"]) == (200, 1, 1)
    assert (found["step"], found["goodput"]) == pytest.approx((PACE, goodput), rel=0.005)


def test_every_trainer_names_its_source():
    assert all(each.checked for name, each in trainers().items() if name != "any")


@pytest.mark.parametrize("name", WALL)
def test_a_trainer_with_a_wall_clock(findings_of, name):
    found = findings_of("run", log(WALL[name]))
    assert_the_timeline(found)
    assert found["tokens_done"] == (None if name == "DeepSpeed" else 200 * TOKENS)


@pytest.mark.parametrize("name", NO_WALL)
def test_a_clock_that_cannot_see_downtime_gives_a_bound_and_no_rate(findings_of, name):
    found = findings_of("run", {name: NO_WALL[name]})
    assert_the_timeline(found, AT_MOST)
    assert "upper bound" in " ".join(found["warnings"])
    assert not {"lost_downtime", "time_between_low"} & found.keys()


def test_a_file_for_each_launch_of_such_a_clock(findings_of):
    files = {"b.log": "".join(bar(*row) for row in ROWS[:120]), "a.log": "".join(bar(*row) for row in ROWS[120:])}
    assert_the_timeline(findings_of("run", files), AT_MOST)


WIDE = str.maketrans("0123456789.", "".join(map(chr, range(0xFF10, 0xFF1A))) + "\uff0e")
TABLES = {
    "excel.csv": log(lambda time, step, _: f"{time / 86400 + 25569:.9f},{step}", "timestamp,step\n"),
    "tensorboard.json": json.dumps([[time, step, 3.1] for time, step, _ in ROWS]),
    "chart.csv": log(
        lambda time, step, _: f"{time - START},{step},{step}", "Relative Time (Wall),a - _step,a - _step__MIN\n"
    ),
    "group.csv": log(lambda time, step, _: f"{step},{time}", "Step,Group: big run - _timestamp\n"),
    "wide.csv": log(
        lambda time, step, _: f"{time},{step}".translate(WIDE if step % 7 == 1 else {}), "timestamp,step\n"
    ),
    "days.csv": log(lambda time, step, _: f'"{timedelta(seconds=time - START + 86_000)}",{step}', "elapsed,step\n"),
    "minutes.csv": log(
        lambda time, step, _: f"{99 + (time - START) // 60:.0f}:{(time - START) % 60:04.1f},{step}", "elapsed,step\n"
    ),
    "reversed.csv": "time,step\n" + "".join(f"{at(time)},{step}\n" for time, step, _ in reversed(ROWS)),
    "midnight.csv": log(lambda time, step, _: f"{at(time + 41_300, '%H:%M:%S.%f')},{step}", "time,step\n"),
    "hours.csv": log(lambda time, step, _: f"{(time - START) / 3600},{step},5.5", "walltime,step,step_time_s\n"),
    "samples.csv": log(lambda time, step, _: f"{time},{64 * step},64,5.5", "timestamp,step,batch,step_time_s\n"),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_in_the_one_reading_that_fits(findings_of, name):
    found = findings_of("run", {name: TABLES[name]})
    assert_the_timeline(found)
    assert "lost_downtime" in found and not found["skipped"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", log(lambda time, step, _: f"{time},{step}", "Wall Time,Heron Step\n"), "--column step=NAME"),
        (
            "trainer_state.json",
            json.dumps([{"step": n, "loss": 2} for n in range(1, 9)] + [{"step": 8, "train_runtime": 551}]),
            "no clock",
        ),
    ],
)
def test_a_table_that_lacks_a_column_says_which(run_fit, name, text, message):
    run = run_fit("run", {name: text})
    assert run.exit_code == 2 and message in " ".join(run.stderr.split())


def test_tokens_that_are_printed_to_four_digits(findings_of):
    line = "{} [step={}/900000,epoch=1]\n    throughput/total tokens={:.1f}B\n".format
    found = findings_of(
        "run", log(lambda time, step, _: line(at(time), 200_000 + step, (200_000 + step) * TOKENS / 1e9))
    )
    assert (found["tokens_per_step"], found["tokens_done"]) == (TOKENS, 200_200 * TOKENS)


def test_a_timer_of_one_step_in_ten_counts_its_pause_once(findings_of):
    lines = [f"iter {n}: loss 4.1 BPC, time {500 + 8000 * (n % 250 == 0)}ms, mfu 31%\n" for n in range(0, 1001, 10)]
    assert findings_of("run", "".join(lines))["span"] == pytest.approx(1000 * 0.5 + 4 * 8)


@pytest.mark.parametrize(("unit", "size"), [("ms", 1000), ("s", 1)])
def test_a_timer_that_starts_again_after_the_warm_up_is_no_restart(findings_of, unit, size):
    lines = [f"step:{n}/99 train_time:{size * (30 + n)}{unit} step_avg:nanms\n" for n in range(1, 11)]
    lines += [f"step:{n}/99 train_time:{size * (n - 10) / 2}{unit} step_avg:500ms\n" for n in range(11, 100)]
    found = findings_of("run", "".join(lines))
    assert (found["restarts"], found["step"], found["goodput"]) == (0, 0.5, pytest.approx(1))


def test_what_is_printed_on_the_line_of_a_bar_is_read(findings_of):
    said = {120: "slurmstepd: error: *** JOB 7 CANCELLED DUE TO TIME LIMIT ***\n"}
    found = findings_of("run", "".join(bar(*row) + said.get(number, "") for number, row in enumerate(ROWS, 1)))
    assert (found["restarts"], found["planned_stops"]) == (1, 1)


def test_figures_are_read_as_python_reads_them_wherever_they_stand():
    written = {"1250": 1250, "1,250,000": 1.25e6, "0.125": 0.125, "1.25E-03": 0.00125, "4.19M": 4.19e6, "1:02:03": 3723}
    lines = [f"{'x' * (n % 7)} t: none, t: {text} s" for n in range(100) for text in written] + ["t: none", ""]
    found = figures(pa.array(lines), r"t: (?P<x>\d\S*) s")
    np.testing.assert_array_equal(found, [*written.values()] * 100 + [np.nan] * 2)
    np.testing.assert_array_equal(figures(pa.array(["t: 1 ms, t: 2 s"] * 99), r"t: (?P<x>\d+) s"), 2)


@pytest.mark.parametrize("mark", ",.")
def test_steps_with_grouped_thousands(findings_of, mark):
    rows = "".join(f"{START + 3 * n};{n:_}\n".replace("_", mark) for n in range(10, 2001, 10))
    found = findings_of("run", "time;step\n" + rows)
    assert (found["steps"], found["step"]) == (2000, 3)


def test_hours_that_nothing_settles_are_refused_until_named(run_fit, findings_of):
    table = {"a.csv": log(lambda time, step, _: f"{(time - START) / 3600},{step}", "walltime,step\n")}
    run = run_fit("run", table)
    assert run.exit_code == 2 and "--time-unit" in run.stderr
    assert_the_timeline(findings_of("run", table, "--time-unit h"))


@pytest.mark.parametrize("order", [list, sorted])
def test_local_time_goes_back_in_autumn(findings_of, order):
    change = datetime(2025, 11, 2, 2, tzinfo=UTC).timestamp()
    times = [change - 7200 + 101 * n for n in range(150)]
    rows = order(f"{at(time - 3600 * (time >= change))},{10 * n + 10}\n" for n, time in enumerate(times))
    found = findings_of("run", "timestamp,step\n" + "".join(rows))
    assert (found["restarts"], found["goodput"]) == (0, pytest.approx(1))


@pytest.mark.parametrize("day", [(2025, 12, 31), (2025, 2, 28), (2024, 2, 28)])
def test_dates_with_no_year_pass_its_end_and_february(findings_of, day):
    later = datetime(*day, 23, 55, tzinfo=UTC).timestamp() - START
    assert_the_timeline(findings_of("run", log(lambda time, *rest: WALL["MaxText"](time + later, *rest))))


def test_a_folder_of_event_files(cli, empty_folder):
    for number, rows in enumerate([ROWS[:120], ROWS[120:]]):
        with SummaryWriter("tb/train", filename_suffix=str(number)) as writer:
            for time, step, _ in rows:
                writer.add_scalar("lm loss vs samples", 3, 256 * step, time)
                writer.add_scalar("lm loss", 3, step, time)
                writer.add_scalar("train/tokens_seen", step * TOKENS, step, time)
    with SummaryWriter("tb/eval") as writer:
        writer.add_scalar("eval/loss", 3, 50, START + 900)
    with sorted(Path("tb/train").iterdir())[-1].open("ab") as file:
        file.write(b"\xff" * 15)  # a record that was never finished
    found = json.loads(cli("fit", "run", "tb", "--json").stdout)
    assert_the_timeline(found)
    assert found["tokens_done"] == 200 * TOKENS


@pytest.mark.parametrize(
    ("line", "goodput"),
    [
        (lambda time, step, _: f"{at(time)} | update {step} | nll 2.5", GOODPUT),
        (lambda time, step, _: f"epoch 1 num_updates={step} nll=2.5 dt: 5500ms", AT_MOST),
        (lambda time, step, since: f"Step {step}: nll=2.5, elapsed time: {since}s", AT_MOST),
        (lambda time, step, _: f"{at(time, '%H:%M:%S')} it {step} nll 2.5", GOODPUT),
    ],
)
def test_the_refusal_of_an_unknown_log_shows_a_pattern_that_reads_it(run_fit, findings_of, line, goodput):
    refusal = run_fit("run", log(line, "starting on 8 GPUs\n"))
    assert refusal.exit_code == 2 and line(*ROWS[0]) in refusal.stderr
    assert_the_timeline(findings_of("run", log(line), refusal.stderr.strip().split("\n")[-1]), goodput)


def test_the_line_that_is_shown_has_a_step_though_others_are_commoner(run_fit):
    text = log(lambda time, step, _: f"{at(time)}\tupdate {step}", 'File "a.py", line 5\n' * 300)
    assert "--pattern 'update" in run_fit("run", text).stderr


def test_a_pattern_with_a_time_of_its_own(findings_of, run_fit):
    text = log(lambda time, step, _: f"n={step} @{time}")
    assert_the_timeline(findings_of("run", text, "--pattern " + shlex.quote(r"n=(?P<step>\d+) @(?P<time>\S+)")))
    since = log(lambda time, step, since: f"n={step} @{since}s")
    assert_the_timeline(
        findings_of("run", since, "--pattern " + shlex.quote(r"n=(?P<step>\d+) @(?P<time>\S+)")), AT_MOST
    )
    for pattern, message in ("(", "not a regular"), ("n=", "needs the group"), ("z(?P<step>.)", "matches no line"):
        run = run_fit("run", text, f"--pattern '{pattern}'")
        assert run.exit_code == 2 and message in run.stderr


@pytest.mark.parametrize("lag", [0.5, 2.5, 400.5])
def test_two_writers_are_refused(run_fit, lag):
    both = sorted(
        (START + 60 * (n + lag * job), n + 1000 * job * (lag > 9), 0) for n in range(1, 600) for job in (0, 1)
    )
    run = run_fit("run", "".join(WALL["DeepSpeed"](*row) + "\n" for row in both))
    assert run.exit_code == 2 and "two writers" in run.stderr


@pytest.mark.parametrize("batch", [4, 256, TOKENS])
def test_the_token_counter_overrules_a_batch_in_another_sense(findings_of, batch):
    table = log(
        lambda time, step, _: f"{time},{step},{batch},{step * TOKENS}", "timestamp,step,batch_size,tokens_seen\n"
    )
    found = findings_of("run", table)
    assert (found["tokens_per_step"], found["tokens_done"]) == (TOKENS, 200 * TOKENS)


def mllog(time, key, value=None, **more):
    return ":::MLLOG " + json.dumps({"time_ms": 1000 * (START + time), "key": key, "value": value, "metadata": more})


@pytest.mark.parametrize("unit", [32, 32 * 2048])
def test_mlperf_epochs_in_samples_or_tokens_up_to_the_end_of_the_run(findings_of, unit):
    lines = [mllog(0, "global_batch_size", 32), mllog(0, "max_sequence_length", 2048), mllog(0, "run_start")]
    for block in range(3):
        lines += [mllog(45 * block + 40, "eval_start", epoch_num=40 * (block + 1) * unit)]
        lines += [mllog(45 * block + 45, "eval_stop")]
    lines += [mllog(900, "eval_start", epoch_num=160 * unit), mllog(135, "run_stop")]  # evaluated afterwards
    found = findings_of("run", "\n".join(lines))
    assert (found["steps"], found["step"], found["goodput"]) == pytest.approx((120, 1, 120 / 130), rel=1e-3)


@pytest.mark.parametrize("by_samples", [False, True])
def test_the_counters_of_mlperf(findings_of, by_samples):
    lines = [mllog(0, "global_batch_size", 32), mllog(0, "run_start")]
    for step in range(1, 121):
        time = step + 5 * ((step - 1) // 40)
        lines += [mllog(time, "tracked_stats", {"train_step_time": 1}, step=32 * step)] * by_samples
        if step % 40 == 0:
            counter = {} if by_samples else {"step": step}
            lines += [mllog(time, "tracked_stats", {"train_step_time": 1}, step=0)] * by_samples
            lines += [mllog(time, "block_stop", samples_count=32 * 40, **counter)]
            lines += [mllog(time, "eval_start", samples_count=32 * step, **counter), mllog(time + 5, "eval_stop")]
    found = findings_of("run", "\n".join(lines))
    assert (found["steps"], found["restarts"]) == (120, 0)
    assert (found["step"], found["goodput"]) == pytest.approx((1, 120 / 130), rel=1e-3)
