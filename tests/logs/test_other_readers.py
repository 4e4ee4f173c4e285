"""Harmless Xids, joined power files, start-up, and other tools' headings. All inputs are synthetic."""

import pytest


def kernel(messages):
    return "".join(f"2026-06-{n + 1:02}T10:00:00+0000 n{n} kernel: {text}\n" for n, text in enumerate(messages))


def test_xids_that_stop_no_job_are_no_faults(findings_of):
    xids = ["63, a", "92, a", "109, a", "145, RLW_REMAP Nonfatal XC0", "145, RLW_REMAP Fatal XC0", "79, a"]
    switch = ["12028, Non-fatal, Link 32", "12028, Severity 0"]
    log = kernel([f"NVRM: Xid (PCI:0000:1b:00): {x}" for x in xids] + [f"SXid (PCI:0000:05:00.0): {x}" for x in switch])
    assert findings_of("faults", log, "--nodes 32")["causes"] == {"Xid 145": 1, "Xid 79": 1}
    assert findings_of("faults", log, "--nodes 32 --keep-odd")["faults"] == 8


def test_a_gpu_that_falls_off_the_bus_is_one_fault(findings_of):
    in_words = kernel(["NVRM: GPU 0000:1b:00.0: GPU has fallen off the bus."] * 5)
    with_xid = kernel(["NVRM: Xid (PCI:0000:1b:00): 79, GPU has fallen off the bus."] * 2)
    assert findings_of("faults", with_xid + in_words, "--nodes 32")["causes"] == {"Xid 79": 5}


def power(watts, late=0.0):
    return "".join(f"{1_750_000_000 + n + late},{gpu},{w}\n" for n, w in enumerate(watts) for gpu in (0, 1))


def test_joined_power_files_are_refused(run_fit):
    run = run_fit(
        "power", "timestamp,index,watts\n" + "".join(power([600, 500] * 15, late) for late in (0, 0.31, 0.77))
    )
    assert run.exit_code == 2 and "joined" in run.stderr


def test_a_plateau_at_start_up_is_not_training(findings_of):
    found = findings_of("power", "timestamp,index,watts\n" + power([112] * 60 + ([560] * 30 + [150] * 40) * 6 + [560]))
    assert found["swing"] == pytest.approx(1 - 150 / 560)


def test_a_power_chart_of_wandb(findings_of):
    names = [f"a - system/gpu.{gpu}.power{what}" for gpu in (0, 1) for what in ("Watts", "Watts__MIN", "Percent")]
    rows = "".join(f"{15 * n}{f',{w},{w},{w / 7}' * 2}\n" for n, w in enumerate([610, 610, 610, 140] * 20))
    found = findings_of("power", f"Relative Time (Process),{','.join(names)}\n{rows}")
    assert (found["devices"], found["high"], found["low"]) == (2, 1220, 280)


def test_dcgmi_is_not_told_to_use_a_flag_of_nvidia_smi(findings_of):
    found = findings_of("power", "#Entity POWER\n" + "GPU 0 600\nGPU 0 300\n" * 20)
    assert "dcgmi prints none" in found["warnings"][0] and "-o DT" not in found["warnings"][0]


def test_a_job_table_with_counts_of_gpus(findings_of):
    rows = "7,16,NODE_FAIL,1750000000,1750036000\n"
    found = findings_of("slurm", "job_id,gpu_num,state,start_time,end_time\n" + rows)
    assert found["mtbi"] == 16 * 36_000


def test_the_dmesg_of_a_healthy_node_is_read_beside_the_others(findings_of):
    line = "kern  :warn  : 2025-01-21T04:41:44,285060+00:00 {}\n".format
    files = {"a.log": line("VFS: file-max limit reached"), "b.log": line("NVRM: Xid (PCI:0000:9b:00): 79, pid=1")}
    assert findings_of("faults", files, "--nodes 2 --span '9 d'")["faults"] == 1
