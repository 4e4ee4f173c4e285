"""Two checks that every fit shares: values that no cluster has, and the odd one out that would rule a mean."""

import numpy as np
import pandas as pd

from clusterbook.logs.result import Fit
from clusterbook.scenario import schema
from clusterbook.scenario.units import parse
from clusterbook.tables.times import DAY

# Each range is far wider than anything published, so a value outside it points to a misread log.
PLAUSIBLE = {
    "failures.mtbf": ("100 GPU-hours", "20,000,000 GPU-hours", "--nodes, --span and the unit of the times"),
    "failures.mtbi": ("100 GPU-hours", "20,000,000 GPU-hours", "the GPU counts, and which stops count as faults"),
    "failures.repair": ("10 s", "120 d", "the ends or durations; --column end= or duration= unsets them"),
    "recovery.restart": ("1 s", "2 d", "whether the jobs waited in the queue"),
    "collective.nvlink_efficiency": ("5%", "100%", "hardware.platform and the links' health"),
    "collective.network_efficiency": ("5%", "100%", "hardware.platform and the links' health"),
    "collective.nvlink_latency": ("10 ns", "100 us", "that nothing else ran on the GPUs"),
    "collective.network_latency": ("10 ns", "500 us", "that nothing else ran on the network"),
    "power.high": ("30 W", "4 kW", "the column and unit of the power, and --gpus-per-node"),
    "power.period": ("10 ms", "1 h", "the unit of the times"),
}
POWER_LEVELS = ("power.high", "power.low", "power.duty", "power.jitter", "power.host_load")
RESTS_ON = {"failures.mtbf": (), "failures.repair": (), "power.high": POWER_LEVELS}  # () stands for every value
FEWEST_OTHERS = 5  # values, below which none can be called odd
ODD_RATIO = 15  # times the next largest
ODD_DEVIATIONS = 4.5  # of the others' logarithms, which a lognormal passes once in 300,000
FAR_OFF = 3650 * DAY  # from the middle of a log, beyond which a time is a placeholder such as 1970 or 9999
KEEP_ODD = "Add --keep-odd to believe the log."
MOST_NAMED = 5  # rows


def doubt_implausible(fit: Fit) -> None:
    """Doubt each value that is far outside any known cluster, and with a rate or a level, those that rest on it."""
    for name, (least, most, check) in PLAUSIBLE.items():
        if name not in fit.values or fit.values[name].doubt:
            continue
        key, value = schema()[name], float(fit.values[name].value)
        if not parse(least, key.unit) <= value <= parse(most, key.unit):
            reason = (
                f"{name} comes out at {key.format(value)}, far outside any known cluster ({least} to {most}). "
                f"Check {check}."
            )
            fit.doubt(reason, *RESTS_ON.get(name, [name]))


def odd_ones_out(lengths: np.ndarray) -> np.ndarray:
    """The positions of the few longest, if they add half to the sum of the others and no heavy tail explains them."""
    positive = np.flatnonzero(lengths > 0)
    most = min(max(2, len(positive) // 5), 20, len(positive) - FEWEST_OTHERS)
    if most < 1 or most * lengths[positive].max() < lengths[positive].sum() / 3:
        return positive[:0]
    order = positive[np.argsort(lengths[positive])]
    for count in range(most, 0, -1):
        others, odd = lengths[order[:-count]], lengths[order[-count:]]
        if odd[0] > ODD_RATIO * others[-1] and odd.sum() > others.sum() / 2:
            logs = np.log(others)
            if np.log(odd[0]) > logs.mean() + ODD_DEVIATIONS * logs.std():
                return np.sort(order[-count:])
    return positive[:0]


def places(rows: pd.DataFrame) -> str:
    """Where rows come from, by their `file` and `row`: `a.csv, row 5, row 9`."""
    distinct = rows[["file", "row"]].drop_duplicates()
    by_file = distinct[:MOST_NAMED].groupby("file", observed=True)["row"]
    named = "; ".join(", ".join([str(file), *(f"row {row}" for row in sorted(numbers))]) for file, numbers in by_file)
    return f"{named} and {len(distinct) - MOST_NAMED:,} more" if len(distinct) > MOST_NAMED else named
