import json
import subprocess
import sys

import openpyxl
import pytest

# The cap is set after the imports, since what libraries reserve at first differs between machines.
UNDER_A_CAP = """
import json, resource
from pathlib import Path
import openpyxl
from clusterbook.tables import Notes, Reading, Wanted, read_table
held = int(Path("/proc/self/status").read_text().split("VmData:")[1].split()[0]) * 1024
resource.setrlimit(resource.RLIMIT_DATA, (held + 1_500_000_000,) * 2)
wanted = Wanted({"node": "node", "start": "start"}, [("node", "start")])
table = read_table(Path("log.xlsx"), wanted, Reading(), Notes())
peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps([table.cells["node"].tolist(), peak]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.slow
def test_far_cells_cost_little_memory(tmp_path):
    book = openpyxl.Workbook()
    for row in ("node", "start"), ("a", "2025-01-01"), ("b", "2025-01-02"):
        book.active.append(row)
    book.active["XFD1048576"] = book.active["XFD2"] = book.active["BXA900000"] = "stray"
    book.save(tmp_path / "log.xlsx")
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    nodes, peak = json.loads(run.stdout)
    assert (nodes, peak < 600e6) == (["a", "b"], True)
