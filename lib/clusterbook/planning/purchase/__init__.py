"""What the person who signs an order needs: the designs of `size`, which to take, and what the choice rests on."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.planning.purchase.choice import clear_winner, offer, price_table
from clusterbook.planning.purchase.leeway import by_assumption, by_size
from clusterbook.planning.purchase.materials import bill_of_materials
from clusterbook.planning.sizing import Sizing, remarks
from clusterbook.planning.sizing.candidates import candidates
from clusterbook.planning.sizing.design import Design, design
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.questions import as_scenario, cluster
from clusterbook.scenario import Scenario
from clusterbook.scenario.caveats import with_caveats

HOUR, DAY = 3600, 86_400


@dataclass(frozen=True)
class Purchase:
    """The designs for a deadline, and the detail of `first`."""

    designs: Sizing
    first: Design  # the cheapest run that meets the deadline, at the stated prices; or else the earliest
    winner: str | None  # its platform, unless the ranking turns on a price of ours or a platform that no run checks
    prices: pd.DataFrame  # of the platforms that meet the deadline, with the price below which each wins
    by_size: pd.DataFrame  # time and cost of smaller and larger jobs, on every platform
    materials: pd.DataFrame
    assumptions: pd.DataFrame
    rent: float  # USD a second for one of its GPUs
    capex_interval: tuple[float, float]  # 90%, over the inputs' ranges


def purchase(scenario: Scenario | str | Path) -> Purchase:
    """Compare `hardware.candidates` at `job.deadline`, or if there is none at the scenario's own time to train."""
    found, _ = with_caveats("purchase", _purchase, as_scenario(scenario))
    return found


def _purchase(s: Scenario) -> Purchase:
    deadline = s["job.deadline"] if np.isfinite(s["job.deadline"]) else _own_time(s)
    sizers, designs = {}, []
    for each in candidates(s):
        sizers[each.platform] = Sizer(each.scenario.quietly())
        designs.append(design(each, sizers[each.platform], deadline))
    for sentence in remarks(s, designs):
        s.doubt(True, sentence)
    sizes = {each.platform: each.gpus for each in designs if each.gpus}
    if not sizes:
        raise InputError(" ".join(["No platform can run the job.", *(f"{d.platform}: {d.summary}" for d in designs)]))

    in_time = [each.platform for each in designs if each.reachable]
    prices = price_table({name: offer(sizers[name].with_gpus(sizes[name])) for name in in_time})
    sizing = Sizing(deadline, sizers[designs[0].platform].confidence, tuple(designs))
    first = prices.index[0] if in_time else min(sizes, key=lambda name: sizing[name].earliest or np.inf)
    sizer, gpus = sizers[first], sizes[first]
    low, high = np.quantile(sizer.odds(gpus).results["capex"], [0.05, 0.95])
    return Purchase(
        designs=sizing,
        first=sizing[first],
        winner=clear_winner(prices, len(designs)),
        prices=prices,
        by_size=pd.concat({name: by_size(sizers[name], sizes[name]) for name in sizes}, names=["platform"]),
        materials=bill_of_materials(sizer.with_gpus(gpus)),
        assumptions=by_assumption(sizer, gpus),
        rent=float(sizer.scenario["cost.rent"]),
        capex_interval=(low, high),
    )


def _own_time(s: Scenario) -> float:
    """The time to train of the scenario as it stands, rounded up to whole days, or hours if it is short."""
    seconds = float(cluster.answer(s.quietly())["time_to_train"])
    s.require(np.isfinite(seconds), "job.deadline", "is needed, since this job never ends. Set one, such as 90 d.")
    unit = DAY if seconds > 5 * DAY else HOUR
    return math.ceil(seconds / unit) * unit
