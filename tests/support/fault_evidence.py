"""Takes params/measured/faults.yaml from the public fault trace. Run as a script, it rewrites the file."""

import os
from pathlib import Path

import numpy as np
import yaml

from clusterbook import workbook
from clusterbook.logs.fault_fit import DAY, fit_faults
from clusterbook.logs.fault_statistics import merge_overlaps
from clusterbook.logs.faults import read_faults
from clusterbook.models.failure.fault_log import Outages, down_shares
from clusterbook.tables import Reading

NODES, GPUS_PER_NODE = 400, 8
HEADING = """# Figures taken from StepFun's fault trace of 400 servers, in SI units, by tests/support/fault_evidence.py.
# down_shares is the share of time with 0, 1, 2, ... servers down. A half's fit sees nothing from outside that half.
"""


def rounded(value):
    return [rounded(each) for each in value] if np.ndim(value) else float(f"{value:.6g}")


def evidence(traces):
    log = read_faults([traces / "faults/fault_trace.json"], Reading(time_unit="d"))
    faults, middle = log.faults, (log.begin + log.end) / 2
    outages = merge_overlaps(Outages(faults["node"].cat.codes.to_numpy(), *faults[["start", "end"]].to_numpy().T))
    periods = {"year": (log.begin, log.end), "first half": (log.begin, middle), "second half": (middle, log.end)}
    found = {}
    for name, (begin, end) in periods.items():
        seen = faults[faults["start"].between(begin, end)]
        fit = fit_faults(seen.assign(end=seen["end"].where(seen["end"] <= end)), NODES, GPUS_PER_NODE, begin, end)
        found[name] = {
            "span": rounded(end - begin),
            "findings": {key: rounded(f.value) for key, f in fit.figures.items() if not isinstance(f.value, dict)},
            "values": {key: rounded([e.value, *(e.interval or [e.value] * 2)]) for key, e in fit.values.items()},
            "down_shares": rounded(down_shares(outages, begin, end)),
        }
    noons = np.arange(log.begin + DAY / 2, log.end, DAY)
    at_noon = np.sort(outages.start).searchsorted(noons) - np.sort(outages.end).searchsorted(noons)
    without_ends = fit_faults(faults.assign(end=np.nan), NODES, GPUS_PER_NODE, log.begin, log.end)
    return {
        "source": "STEPFUN",
        "nodes": NODES,
        "swing_of_counts": rounded(without_ends.values["failures.bad_spread"].value),
        "down_each_day": at_noon.tolist(),
        "periods": found,
    }


if __name__ == "__main__":
    figures = evidence(Path(os.environ["CLUSTERBOOK_TRACES"]))
    text = yaml.safe_dump(figures, sort_keys=False, default_flow_style=None, width=110)
    workbook.measured("faults.yaml").write_text(HEADING + text)
