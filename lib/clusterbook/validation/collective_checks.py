"""The model of collectives beside timings from public nccl-tests logs."""

import pandas as pd

from clusterbook import workbook
from clusterbook.questions import collective
from clusterbook.scenario import load


def collective_checks() -> pd.DataFrame:
    """A row for each timing of `params/measured/collectives.csv`, `measured` and `predicted` in seconds.

    Each has its `platform`, `operation`, `gpus`, `domains`, buffer `size` in bytes and `source`. `error` is that of the
    time: predicted over measured, less one.
    """
    timings = pd.read_csv(workbook.measured("collectives.csv"))
    bases = {name: load(name) for name in timings.scenario.unique()}
    rows = []
    for timing, values in zip(timings.itertuples(), timings.filter(like=".").to_dict("records"), strict=True):
        s = bases[timing.scenario].with_values(values)
        rows.append(
            {
                "platform": s["hardware.platform"],
                "operation": s["collective.operation"],
                "gpus": int(s["collective.gpus"]),
                "domains": int(s["collective.gpus"] / s["collective.gpus_per_domain"]),
                "size": s["collective.size"],
                "measured": timing.measured_time,
                "predicted": float(collective.answer(s)["time"]),
                "source": timing.source,
            }
        )
    table = pd.DataFrame(rows)
    return table.assign(error=table.predicted / table.measured - 1)
