"""From the rows of a fault log to incidents. Every log here is synthetic, and holds ten faults unless it says so."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest

from clusterbook import load
from clusterbook.errors import InputError
from clusterbook.logs import fault_fit
from clusterbook.logs.hostlists import expand

HOUR = 3600
FLEET = "--nodes 64 --gpus-per-node 8 --span '90 d'"
EVENTS = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n"


@pytest.fixture(autouse=True)
def no_simulated_logs(monkeypatch):
    monkeypatch.setattr(fault_fit, "SIMULATED", 0)


@pytest.fixture
def fit(findings_of):
    return lambda log, options=FLEET: findings_of("faults", log, options)


def at(fault, hours=0.0, form="%Y-%m-%dT%H:%M:%S"):
    """Faults come five days apart, from December into February."""
    return f"{datetime(2025, 12, 20) + timedelta(days=5 * fault, hours=hours):{form}}"


def each(line, header="", count=10):
    return header + "".join(line(n) + "\n" for n in range(count))


def event(node, start, end, state, reason="GPU fault"):
    return f"c|{node}|{start}|{end}|{state}|{reason}|root(0)"


def kubernetes(node, reason, time, kind="Node", new=False):
    names = ("regarding", "eventTime") if new else ("involvedObject", "lastTimestamp")
    return {"kind": "Event", names[0]: {"kind": kind, "name": node}, names[1]: f"{time}Z", "reason": reason}


def kubernetes_log(new=False):
    events = []
    for n in range(10):
        events += [
            kubernetes(f"n{n}", "NodeNotReady", at(n), new=new),
            kubernetes(f"pod-{n}", "NodeNotReady", at(n), "Pod", new),
            kubernetes(f"n{n}", "NodeHasSufficientMemory", at(n, 23), new=new),
            kubernetes(f"n{n}", "NodeReady", at(n, 24), new=new),
        ]
    return json.dumps({"apiVersion": "v1", "items": events, "kind": "List"})


PLAIN = each(lambda n: f"n{n},{at(n)},{at(n, 24)}", "node,start,end\n")
SACCTMGR = each(lambda n: event(f"n{n}", at(n), at(n, 24), "DRAIN"), EVENTS)
DAY_LONG_FAULTS = {
    "plain": PLAIN,
    "changes of state": each(
        lambda n: f"{event(f'n{n}', at(n), at(n, 2), 'DRAIN')}\n{event(f'n{n}', at(n, 2), at(n, 24), 'DOWN*', 'RMA')}",
        EVENTS,
    ),
    "a reboot within a repair": each(
        lambda n: "\n".join(
            event(f"n{n}", at(n, start), at(n, end), state)
            for start, end, state in [(0, 5, "DRAIN"), (5, 6, "BOOT^"), (6, 24, "DRAIN")]
        ),
        EVENTS,
    ),
    **{
        f"planned: {state}": SACCTMGR
        + each(lambda n, s=state: event(f"m{n}", at(3), at(3, 7), s, "firmware"), count=30)
        for state in ("DOWN$", "DRAIN$", "BOOT^", "DRAIN@", "MAINT", "IDLE~", "DOWN+MAINTENANCE", "REBOOT_ISSUED")
    },
    "planned by its reason": SACCTMGR
    + each(lambda n: event(f"m{n}", at(3), at(3, 7), "DRAIN", "Scheduled maintenance")),
    "unplanned by its reason": SACCTMGR.replace("GPU fault", "unscheduled maintenance"),
    "planned by a column": each(
        lambda n: f"n{n},{at(n)},{at(n, 24)},no\nm{n},{at(n)},{at(n, 3)},yes", "node,start,end,planned\n"
    ),
    "time in service": each(
        lambda n: f"n{n},{at(n)},{at(n, 24)},down\nn{n},{at(n, 24)},{at(10)},up", "node,start,end,state\n"
    ),
    "totals": PLAIN + "Grand Total,235,240\nrack 1 Total,1,2\n",
    "Kubernetes": kubernetes_log(),
    "Kubernetes, newer API": kubernetes_log(new=True),
    "Kubernetes as CSV": each(
        lambda n: (
            f"{at(n)},n{n},Normal,NodeNotReady\n{at(n, 1)},n{n},Normal,Starting\n{at(n, 24)},n{n},Normal,NodeReady"
        ),
        "lastTimestamp,node,type,reason\n",
    ),
    "recoveries in words": each(
        lambda n: f"{at(n)},n{n},GPU lost\n{at(n, 24)},n{n},node is back online", "time,host,message\n"
    ),
    "a state that is polled": each(
        lambda n: "\n".join(f"{at(n, hour)},n{n},{'Not Ready' if hour < 24 else 'Ready'}" for hour in range(0, 30, 3)),
        "time,host,status\n",
    ),
    "names with and without a domain": each(
        lambda n: f"{at(n)},n{n}.example.org,down\n{at(n, 24)},N{n},up", "time,host,event\n"
    ),
    "one name in several clusters": each(
        lambda n: f"c{n},n0,{at(n // 2)},{at(n // 2, 24)}", "cluster,node,start,end\n"
    ),
    "host lists": f'node,start,end\n"n[01-04,07]",{at(0)},{at(0, 24)}\n"r[1-2]n[1-2],login1",{at(5)},{at(5, 24)}\n',
}


@pytest.mark.parametrize("name", DAY_LONG_FAULTS)
def test_ten_faults_of_a_day_however_they_are_logged(fit, name):
    found = fit(DAY_LONG_FAULTS[name])
    assert (found["faults"], found["outages"], found["repair_mean"]) == (10, 10, 24 * HOUR)
    assert found["rate_per_1000_node_days"] == pytest.approx(10 / (64 * 90) * 1000)
    assert found["warnings"] == []


def test_it_is_said_how_many_rows_became_how_many_incidents(run_fit):
    run = run_fit("faults", DAY_LONG_FAULTS["changes of state"], FLEET)
    assert "Read 20 rows as 10 incidents; changes of state: 10" in run.stderr
    assert json.loads(run.stdout)["rows"] == 20


def test_options_choose_rows_and_columns(fit):
    assert fit(DAY_LONG_FAULTS["planned: DOWN$"], f"{FLEET} --keep-planned")["faults"] == 40
    assert fit(kubernetes_log(), f"{FLEET} --column start=lastTimestamp")["repair_mean"] == 24 * HOUR
    assert fit(PLAIN, f"{FLEET} --where 'node=n1;n2'")["faults"] == 2
    assert fit(PLAIN, f"{FLEET} --where 'node!=n1'")["faults"] == 9


def xid(number=79, gpu="3a"):
    return f"NVRM: Xid (PCI:0000:{gpu}:00): {number}, pid=812, name=python, GPU has fallen off the bus."


def storm(line):
    """Three lines for each fault, six seconds apart, with the Xids that one error sets off."""
    return lambda n: "\n".join(line(n, k / 600, number) for k, number in enumerate((48, 95, 154)))


MOMENTS = {
    "table": each(storm(lambda n, h, x: f"{at(n, h)},n{n},{x}"), "time,host,xid\n"),
    "table of messages": each(storm(lambda n, h, x: f'{at(n, h)},n{n},"{xid(x)}"'), "time,host,message\n"),
    "rsyslog": each(storm(lambda n, h, x: f"{at(n, h)}+00:00 n{n} kernel: [5000.120000] {xid(x)}")),
    "journalctl": each(storm(lambda n, h, x: f"{at(n, h)}+0100 n{n} kernel: {xid(x)}"), "-- Logs begin --\n"),
    "journalctl as JSON": each(
        storm(
            lambda n, h, x: json.dumps(
                {"__REALTIME_TIMESTAMP": f"{at(n, h, '%s')}000000", "_HOSTNAME": f"n{n}", "MESSAGE": xid(x)}
            )
        )
    ),
    "syslog with no year": each(storm(lambda n, h, x: f"{at(n, h, '%b %e %H:%M:%S')} n{n} kernel: {xid(x)}")),
    "grep": each(storm(lambda n, h, x: f"/var/log/kern.log:{at(n, h, '%b %e %H:%M:%S')} n{n} kernel: {xid(x)}")),
    "grep in colour": each(
        storm(
            lambda n, h, x: f"\x1b[32m{at(n, h)}\x1b[0m\xa0n{n} kernel: {xid(x)}".replace("Xid", "\x1b[01;31mXid\x1b[K")
        )
    ),
    "pdsh dmesg -T": each(storm(lambda n, h, x: f"n{n}: [{at(n, h, '%a %b %e %H:%M:%S %Y')}] {xid(x)}")),
    "a file for each node": {
        f"n{n}.log": f"{at(n)},000000+00:00 usb 1-1: new device\n{at(n, 1)},000000+00:00 {xid()}\n" for n in range(10)
    },
}


@pytest.mark.parametrize("name", MOMENTS)
def test_repeated_xids_are_one_fault(fit, name):
    found = fit(MOMENTS[name], "--nodes 64")
    assert (found["faults"], found["outages"], found["warnings"]) == (10, 10, [])
    assert found["rate_per_1000_node_days"] == pytest.approx(10 / (64 * 45) * 1000, rel=1e-4)


def test_the_window_for_repeats_can_be_set(fit):
    assert fit(MOMENTS["table"], f"{FLEET} --repeat-window '1 s'")["faults"] == 30


@pytest.mark.parametrize(
    "log",
    [
        each(lambda n: f"{at(0)},n0,{n},79", "time,host,gpu,xid\n", 4),
        each(lambda n: f"{at(0)},n0,S{n}", "time,host,serial number\n", 4),
        each(lambda n: f"{at(0)} n0 kernel: {xid(gpu=f'3{n}')}", count=4),
        each(lambda n: f"n0,{at(0)},{at(1)},{['GPU', 'NIC', 'PSU', 'fan'][n]}", "node,start,end,cause\n", 4),
    ],
    ids=["gpu", "serial", "address", "cause"],
)
def test_different_parts_that_fail_in_one_second_are_not_repeats(fit, log):
    found = fit(log)
    assert (found["faults"], found["outages"]) == (4, 1)


def test_the_advice_about_xids_of_programs_leaves_them_out(fit):
    log = MOMENTS["rsyslog"] + each(lambda n: f"{at(n, 9)}+00:00 n{n} kernel: {xid(31)}")
    (warning,) = fit(log)["warnings"]
    found = fit(log, f"{FLEET} {warning[warning.index('--where') : -1]}")
    assert (found["faults"], found["warnings"]) == (10, [])


def test_the_real_kernel_log_holds_one_fault(traces, fit):
    found = fit((traces / "faults/xid/dmesg-with-xid-119.log").read_text())
    assert (found["rows"], found["faults"], found["causes"]) == (5, 1, {"Xid 119": 1})


@pytest.mark.parametrize(
    "layout",
    ["{0:20} {1:9} {2:19} {4}", "{0:20} {1:12} {2:19} {3:6} {4}", "{4} {2} {0}", "{4}|{2}|{0}"],
    ids=["-R", "-lR", "another order", "bars"],
)
def test_sinfo_lists_open_faults_and_fixes_no_rate(fit, layout):
    rows = [
        ("REASON", "USER", "TIMESTAMP", "STATE", "NODELIST"),
        ("Not responding", "slurm", at(0), "down*", "n[01-08]"),
        ("Kill task failed", "root", at(2), "drain", "n[11,14-15],n22"),
    ]
    found = fit("\n".join(layout.format(*row) for row in rows), f"{FLEET} --out my.yaml")
    assert (found["faults"], found["open_repairs"], found["causes"]["Kill task failed"]) == (12, 12, 4)
    assert "only faults that are still open" in found["warnings"][0]
    assert not Path("my.yaml").exists()


def test_host_lists():
    assert expand("a[08-10]x,b[1,3]") == ["a08x", "a09x", "a10x", "b1", "b3"]
    assert expand("rack 1, slot 2") == ["rack 1, slot 2"]
    with pytest.raises(InputError, match="more than 200,000 hosts"):
        expand("n[1-999999][1-999999]")


@pytest.mark.parametrize("name", ["gpu-h100-east-+", "gpu-h100-ea...", "n[01-04,0"])
def test_names_cut_short_are_refused(run_fit, name):
    run = run_fit("faults", each(lambda n: event(name, at(n), at(n, 72), "DRAIN"), EVENTS), FLEET)
    assert run.exit_code == 2
    assert "row 2" in run.stderr and "add -P" in run.stderr


def test_names_cut_without_a_mark_are_doubted(fit):
    found = fit(each(lambda n: f"gpu-h100,{at(n)},{at(n, 200)}", "node,start,end\n"), f"{FLEET} --out my.yaml")
    assert "may share a name" in found["warnings"][0]
    assert not Path("my.yaml").exists()


def test_the_status_of_tickets_is_refused_as_events_and_the_advice_works(run_fit, fit):
    log = each(lambda n: f"n{n},{at(n)},{'open' if n == 9 else 'closed'}", "node,time,status\n")
    assert "--column event=" in run_fit("faults", log, FLEET).stderr
    assert fit(log, f"{FLEET} --column event=")["faults"] == 10


@pytest.mark.parametrize(
    ("cell", "odd"),
    [
        (at(3, 24), "9999-12-31T00:00:00"),
        (at(3, 24), "1970-01-01T00:00:00"),
        (at(3, 24), "2027-01-05T00:00:00"),
        (at(3, 24), ""),
        (at(3), "1970-01-01T00:00:00"),
        (at(3), "1900-01-01T00:00:00"),
    ],
)
def test_one_odd_time_is_named_and_changes_nothing(fit, cell, odd):
    clean, found = fit(PLAIN, "--nodes 64"), fit(PLAIN.replace(cell, odd), "--nodes 64")
    for name in "faults", "repair_mean", "rate_per_1000_node_days":
        assert found[name] == pytest.approx(clean[name])
    assert "log.txt, row 5" in found["warnings"][0]


def test_an_odd_time_is_believed_on_request_and_then_doubted(fit):
    log = PLAIN.replace(at(3, 24), "2036-01-05T00:00:00")
    found = fit(log, "--nodes 64 --gpus-per-node 8 --keep-odd --out my.yaml")
    assert found["repair_mean"] > 360 * 24 * HOUR
    assert not Path("my.yaml").exists()
    fit(log, "--nodes 64 --gpus-per-node 8 --keep-odd --out my.yaml --force")
    assert "far outside any known cluster" in load("my.yaml").entry("failures.repair").doubts[0]


def test_a_placeholder_at_the_end_of_a_log_is_an_open_fault(fit):
    assert fit(PLAIN.replace(at(9, 24), "9999-12-31T00:00:00"))["open_repairs"] == 1


TWO_DAYS = each(lambda n: event(f"n{n}", at(0, 4 * n), at(0, 4 * n + 2), "DOWN*"), EVENTS)


@pytest.mark.parametrize("span", ["", "--span '2 d'"])
@pytest.mark.parametrize(
    "stale",
    [[(-60, "Unknown")], [(-60, at(0, 9))], [(-60, "Unknown"), (-20, "Unknown"), (-3, "Unknown")], [(-73, at(-72))]],
    ids=["open", "closed in the log", "three", "a year mistyped"],
)
def test_faults_from_before_the_log_do_not_stretch_it(fit, stale, span):
    log = TWO_DAYS + "".join(event(f"old{n}", at(n), end, "DRAIN") + "\n" for n, end in stale)
    clean, found = fit(TWO_DAYS, f"--nodes 32 {span}"), fit(log, f"--nodes 32 {span}")
    assert found["rate_per_1000_node_days"] == pytest.approx(10_000 / 32 / (2 if span else 38 / 24))
    assert found["repair_mean"] == clean["repair_mean"] == 2 * HOUR
    assert "row 12" in found["warnings"][0]


def test_a_quiet_spell_before_a_rack_fails_is_no_stray(fit):
    log = f"node,start,end\na,{at(0)},{at(0, 5)}\n" + each(lambda n: f"n{n},{at(9, n / 600)},{at(9, 5)}")
    assert fit(log, "--nodes 64")["faults"] == 11


@pytest.mark.parametrize("age", [700, 60])
def test_an_age_is_not_a_repair(fit, age):
    log = each(lambda n: f"S{n},{at(-age / 5)},{at(n)},{age + 5 * n}", "serial,installed,failed,duration_days\n")
    found = fit(log)
    assert (found["faults"], found["repair_mean"]) == (10, None)
    assert "--column duration=" in found["warnings"][0]
    assert fit(log, f"{FLEET} --column duration=")["warnings"] == []


def test_an_end_of_one_unbreakable_space_is_open(fit):
    found = fit(PLAIN.replace(at(8, 24), "\xa0").replace(at(9, 24), "\xa0"))
    assert (found["outages"], found["open_repairs"]) == (10, 2)


def test_parquet(cli, empty_folder):
    start = pd.Series(pd.date_range("2025-01-01", periods=10, freq="5D", tz="Europe/Paris"))
    pd.DataFrame({"host": list("abcdefghij"), "start": start, "downtime": pd.Timedelta(hours=24)}).to_parquet(
        "a.parquet"
    )
    found = json.loads(cli("fit", "faults", "a.parquet", "--nodes", 64, "--json").stdout)
    assert (found["faults"], found["repair_mean"]) == (10, 24 * HOUR)
