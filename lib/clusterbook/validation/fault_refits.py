"""Whether `fit faults` finds the values that made a synthetic log."""

import numpy as np
import pandas as pd

from clusterbook.cluster.supply import clustering
from clusterbook.logs.fault_fit import fit_faults
from clusterbook.models.failure.fault_log import synthetic_outages
from clusterbook.scenario import Scenario

FITTED = ("failures.mtbf", "failures.repair", "failures.repair_spread", "failures.burst_size", "failures.bad_spread")


def fault_refits(s: Scenario, nodes: int, span: float, logs: int = 50) -> pd.DataFrame:
    """A row for each seeded synthetic log of `nodes` trays over `span` seconds, made with the scenario's faults.

    A column for each fitted key says whether its 95% interval holds the scenario's value. `extra_spares` is the share
    by which the fit's nodes down at p99 exceed those of independent faults.
    """
    s.require(
        np.isfinite(s["failures.mtbf"]), "failures.mtbf", "must be a number of GPU-hours to make a log. State it."
    )
    gpus, rng = int(s["hardware.tray_gpus"]), np.random.default_rng(0)
    rows = []
    for _ in range(logs):
        outages = synthetic_outages(nodes, span, s["failures.mtbf"] / gpus, s["failures.repair"], clustering(s), rng)
        log = pd.DataFrame(outages._asdict())
        log = log.assign(end=log.end.where(log.end < span), cause="")[log.start >= 0]
        fit = fit_faults(log, nodes, gpus, 0, span, simulate=False)
        held = {key: _holds(fit.values[key].interval, s[key]) for key in FITTED if key in fit.values}
        extra = fit.figures["down_p99_model"].value / fit.figures["down_p99_independent"].value - 1
        rows.append(held | {"extra_spares": extra})
    return pd.DataFrame(rows)


def _holds(interval: tuple[float, float] | None, truth: float) -> bool:
    return interval is not None and interval[0] <= truth <= interval[1]
