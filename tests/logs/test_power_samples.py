"""One synthetic square wave, on two GPUs of each of two hosts, in every shape in which power is logged."""

import json
from datetime import UTC, datetime

import pytest

from clusterbook import load

START, SECONDS = 1_772_495_940, range(120)  # a minute before midnight
GPUS = [(host, gpu) for host in ("a01", "a02") for gpu in (0, 1)]


def watts(second, host="a01"):
    """The hosts differ a little, as real ones do."""
    return (650 if second % 10 < 7 else 250) + (1 if host == "a01" else -1)


def clock(second, form="%Y-%m-%d %H:%M:%S"):
    return f"{datetime.fromtimestamp(START + second, UTC):{form}}"


def rows(header, line):
    return header + "\n" + "".join(line(t, host, gpu, watts(t, host)) + "\n" for t in SECONDS for host, gpu in GPUS)


def columns(header, cell, divider=",", more=lambda t: []):
    lines = (divider.join([clock(t), *(cell(watts(t, host)) for host, _ in GPUS), *more(t)]) for t in SECONDS)
    return "\n".join([header, *lines])


def prometheus(*names, host="Hostname", scale=1):
    series = [
        {
            "metric": {"__name__": name, host: node, "gpu": str(gpu)},
            "values": [[START + t, str(scale * watts(t, node) if "TEMP" not in name else 60)] for t in SECONDS],
        }
        for name in names
        for node, gpu in GPUS
    ]
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": series}})


def mlperf(host):
    entries = [(0, "power_measurement_start", None), *((t, "power_reading", watts(t, host)) for t in SECONDS)]
    entries += [(119, "power_measurement_stop", None), (121, "power_reading", 5)]
    lines = (json.dumps({"time_ms": 1000 * (START + t), "key": key, "value": value}) for t, key, value in entries)
    return "".join(f":::MLLOG {line}\n" for line in lines)


PLAIN = rows("time,host,gpu,watts", lambda t, h, g, w: f"{clock(t)},{h},{g},{w}")
LOGS = {
    "plain": PLAIN,
    "instant after average": rows(
        "timestamp, uuid, power.draw [W], power.draw.instant [W]",
        lambda t, h, g, w: f"{clock(t)}, GPU-{h}{g}, 530.00 W, {w}.00 W",
    ),
    "DCGM": PLAIN.replace("host,gpu,watts", "instance,gpu,DCGM_FI_DEV_POWER_USAGE"),
    "DCGM's current name": PLAIN.replace("watts", "DCGM_FI_DEV_BOARD_POWER_WATTS"),
    "hosts under an unknown heading": PLAIN.replace("host", "box"),
    "hosts told by UUID": rows("time,uuid,index,watts", lambda t, h, g, w: f"{clock(t)},GPU-{h}{g},{g},{w}"),
    "a total": PLAIN + "".join(f"{clock(t)},a01,Total,{2 * watts(t)}\n" for t in SECONDS),
    "pdsh": rows(
        "a01: timestamp, index, power.draw.instant [W]\na02: timestamp, index, power.draw.instant [W]",
        lambda t, h, g, w: f"{h}: {clock(t)}, {g}, {w} W",
    ),
    "dmon -o DT": rows(
        "#Date Time gpu pwr gtemp mtemp\n#YYYYMMDD HH:MM:SS Idx W C C",
        lambda t, h, g, w: f" {clock(t, '%Y%m%d   %H:%M:%S')} {GPUS.index((h, g))} {w} 60 -",
    ),
    "pdsh dmon -o T": rows(
        "a01: #Time gpu pwr gtemp\na01: #HH:MM:SS Idx W C",
        lambda t, h, g, w: f"{h}:  {clock(t, '%H:%M:%S')} {g} {w} 60",
    ),
    "Grafana": columns('"Time","GPU 0","GPU 1","GPU 0","GPU 1"', lambda w: f"{w} W"),
    "Grafana for Excel": columns("sep=;\nTime;a01 0;a01 1;a02 0;a02 1", lambda w: f"0,{w} kW", ";"),
    "Grafana with series' names": columns(
        "Time," + ",".join(f'"DCGM_FI_DEV_POWER_USAGE{{gpu=""{g}"", host=""{h}""}}"' for h, g in GPUS), str
    ),
    "Grafana's rows": rows("Series;Time;Value", lambda t, h, g, w: f"{h} {g};{clock(t)};{w}"),
    "columns with a total and a temperature": columns(
        "time,gpu0_w,gpu1_w,gpu2_w,gpu3_w,Total power,gpu0_temp", str, more=lambda t: [str(4 * watts(t) - 4), "60"]
    ),
    "a header after #": "# 2026 - Power data\n# timestamp read_ns gpu-0[mW] gpu-1[mW] gpu-2[mW] gpu-3[mW] gpu-0[C]\n"
    + "".join(f"  {clock(t, '%Y-%m-%d_%H:%M:%S.%f')} 46100 {f'{watts(t) - 1}000 ' * 4}61\n" for t in SECONDS),
    "Prometheus": prometheus("DCGM_FI_DEV_POWER_USAGE"),
    "Prometheus, two metrics": prometheus("DCGM_FI_DEV_GPU_TEMP", "DCGM_FI_DEV_BOARD_POWER_WATTS", host="instance"),
    "Prometheus in milliwatts": prometheus("nvidia_gpu_power_usage_milliwatts", host="pod", scale=1000),
    "MLPerf": {f"node_{n}.txt": mlperf(host) for n, (host, _) in enumerate(GPUS)},
    "MLPerf, joined": "".join(mlperf(host) for host, _ in GPUS),
}
WITH_A_WARNING = {
    "1 s apart": rows("# gpu pwr gtemp\n# Idx W C", lambda t, h, g, w: f"  {GPUS.index((h, g))} {w} 60"),
    "dcgmi prints none": rows("#Entity POWER TMPTR\nID W C", lambda t, h, g, w: f"GPU {GPUS.index((h, g))} {w} 60"),
    "average over 1 s": rows(
        "timestamp, uuid, power.draw [W], power.draw.instant [W]",
        lambda t, h, g, w: f"{clock(t)}, GPU-{h}{g}, {w}.00 W, [N/A]",
    ),
    "hold watts": columns("Time,GPU 0,GPU 1,GPU 2,GPU 3", str),
    "as their total": PLAIN + "".join(f"{clock(t)},pdu,9,{4 * watts(t) - 4}\n" for t in SECONDS),
    "row 2: a reading is many times": PLAIN.replace(",651\n", ",65535\n", 1),
    "row 2: a time lies far": PLAIN.replace(clock(0), "1970-01-01 00:00:00", 1),
}


@pytest.mark.parametrize("name", [*LOGS, *WITH_A_WARNING])
def test_every_shape_gives_the_same_wave(findings_of, name):
    found = findings_of("power", (LOGS | WITH_A_WARNING)[name])
    assert [found[figure] for figure in ("devices", "mean_power", "swing", "period")] == pytest.approx(
        [4, 4 * 530, 1 - 250 / 650, 10], rel=0.005
    )
    assert [name in warning for warning in found["warnings"]] == [True] * (name in WITH_A_WARNING)


@pytest.mark.parametrize("lag", [0, 0.2])
def test_hosts_that_cannot_be_told_apart_are_refused(run_fit, lag):
    log = rows("time_s,gpu,watts", lambda t, h, g, w: f"{t + lag * (h == 'a02')},{g},{w}")
    run = run_fit("power", log)
    assert (run.exit_code, "Give a file for each host" in run.stderr) == (2, True)


def test_another_measure_is_not_power(run_fit):
    assert "and no power" in run_fit("power", prometheus("DCGM_FI_DEV_GPU_TEMP")).stderr


TRAINING = [watts(t) - 1 for t in range(300)]


@pytest.mark.parametrize(
    "draw",
    [
        [72] * 20 + TRAINING,
        [72] * 400 + TRAINING + [72] * 90,
        [72] * 30 + [140] * 60 + [650] * 2 + [140] * 45 + TRAINING,
        TRAINING + [72] * 200 + TRAINING,
    ],
    ids=["start", "both ends", "a slow start-up", "between jobs"],
)
def test_idle_time_is_not_training(findings_of, draw):
    log = "time_s,gpu,watts\n" + "".join(f"{t},0,{w}\n" for t, w in enumerate(draw))
    found = findings_of("power", log, "--out my.yaml")
    assert (found["low"], found["high"], found["mean_power"]) == pytest.approx((250, 650, 530), rel=0.01)
    assert "idle" in load("my.yaml").entry("power.low").doubts[0]
    assert findings_of("power", log, "--keep-odd")["low"] == 72


def test_the_real_log_of_a_start_up_fixes_no_levels(traces, findings_of):
    found = findings_of("power", (traces / "power/wattameter/nvml_wattameter.log").read_text())
    assert (found["devices"], round(found["span"], 1)) == (4, 14.1)
    assert 73 < found["low"] / 4 < 80 < 660 < found["high"] / 4 < 680
    assert "not that of training" in found["warnings"][0]
