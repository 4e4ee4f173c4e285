"""What the person who signs needs: whether to buy or rent, which platform, and what the choice rests on."""

import math
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.cluster.prices import quoted_rents
from clusterbook.cluster.schedule import Route, due_date, order_date, schedule, wait
from clusterbook.errors import InputError
from clusterbook.models.quantities import DAY, HOUR
from clusterbook.planning.purchase import choice, leeway
from clusterbook.planning.purchase.materials import bill_of_materials
from clusterbook.planning.sizing import Sizing, remarks
from clusterbook.planning.sizing.candidates import candidates
from clusterbook.planning.sizing.design import Design, design
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.questions import as_scenario, cluster
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.caveats import with_caveats

KEY = re.compile(r"\b[a-z]+\.[a-z_]+")
ROUTES: tuple[Route, ...] = ("buy", "rent")


@dataclass(frozen=True)
class Purchase:
    """Every platform bought and rented, and the detail of `first`."""

    first: Design  # the cheapest if its doubts go against it; if none is in time, the earliest
    offer: pd.Series  # its row of `offers`
    winner: str | None  # its platform, unless the ranking turns on a price of ours or a platform that no run checks
    offers: pd.DataFrame  # a row for each route and platform, with the `cost` of a run and the `cash` to commit
    designs: Sizing  # of every platform, by the route of `first`
    use_after: float
    by_use: pd.DataFrame  # cautious cost of a run for `first` and the other route's offers, by the use after it
    choices: pd.DataFrame  # such as the precision, if they move the cash
    by_size: pd.DataFrame  # time and cost of smaller and larger jobs, on every platform
    materials: pd.DataFrame
    assumptions: pd.DataFrame
    cash_interval: tuple[float, float]  # 90%, over the inputs' ranges
    lease_chance: float  # that the run ends within the lease, if there is one
    quoted_rents: dict[float, float]  # for its platform, by term
    waits: dict[Route, float]  # from the order to the start of the run
    dates: tuple[date, date] | None  # of the order and of the deadline, if that is a date

    @property
    def prices(self) -> pd.DataFrame:
        """The offers that are in time by the route of `first`, by platform."""
        offers = self.offers
        return offers[offers["reachable"] & (offers["route"] == self.first.route)].set_index("platform")

    @property
    def turning_point(self) -> tuple[float, pd.Series] | None:
        """The use after the run, nearest to `use_after`, at which the other route is cheaper; and its offer then."""
        cheapest = self.by_use.idxmin(axis="columns")
        uses = [use for use, (route, _) in cheapest.items() if route != self.first.route]
        if not uses:
            return None
        nearest = min(uses, key=lambda use: abs(use - self.use_after))
        return nearest, self.offers.set_index(["route", "platform"], drop=False).loc[cheapest[nearest]]

    @property
    def obstacles(self) -> dict[str, str]:
        """Why each platform misses the deadline and what would meet it, with inputs named in words."""
        return {each.platform: _in_words(each.summary) for each in self.designs if not each.reachable}


def purchase(scenario: Scenario | str | Path) -> Purchase:
    """Compare `hardware.candidates` at the deadline, or if there is none at the scenario's own time to train."""
    found, _ = with_caveats("purchase", _purchase, as_scenario(scenario))
    return found


def _purchase(s: Scenario) -> Purchase:
    if np.isinf(schedule(s, "buy").deadline):
        s = s.with_si({"job.deadline": _own_time(s)})
    on = {each.platform: each for each in candidates(s)}
    sizers = {name: Sizer(each.scenario.quietly()) for name, each in on.items()}
    schedules = {route: schedule(s, route) for route in ROUTES}
    designs = {(route, name): design(on[name], sizers[name], schedules[route]) for route in ROUTES for name in sizers}
    jobs = {key: sizers[each.platform].job(each.gpus) for key, each in designs.items() if each.gpus}
    if not jobs:
        reasons = [f"{name}: {designs['rent', name].summary}" for name in sizers]
        raise InputError(" ".join(["No platform can run the job.", *reasons]))

    use = choice.use_after(s)
    busier = {key: choice.busier(each, designs["buy", each.platform]) for key, each in designs.items()}
    offers = choice.ranked([choice.offer(designs[key], job, use * busier[key]) for key, job in jobs.items()])
    offer = choice.best_supported(offers) if offers["reachable"].any() else _earliest(offers, designs)
    route, platform = offer["route"], offer["platform"]
    first, sizer, job = designs[route, platform], sizers[platform], jobs[route, platform]
    same_route = tuple(designs[route, name] for name in sizers)
    for sentence in remarks(s, [first]):
        s.doubt(True, _in_words(sentence))

    rivals = offers[offers["reachable"] & (offers["route"] != route) & (offers["doubts"] <= max(offer["doubts"], 1))]
    by_use = {}
    for each in [offer, *(row for _, row in rivals.iterrows())]:
        key = each["route"], each["platform"]
        caution = each["cautious"] / each["cost"] if 0 < each["cost"] < np.inf else 1
        by_use[key] = caution * leeway.by_use(designs[key], jobs[key], busier[key])
    by_size = {each.platform: leeway.by_size(sizers[each.platform], each.gpus) for each in same_route if each.gpus}
    order = choice.followed_by(job, first.time_to_train or np.inf, use * busier[route, platform])
    odds, due = sizer.odds(offer["gpus"]), due_date(s)
    ranges = leeway.uncertain(order, list(odds.inputs))
    return Purchase(
        first=first,
        offer=offer,
        winner=choice.clear_winner(offers, len(sizers)),
        offers=offers,
        designs=Sizing(schedules[route].deadline, sizer.confidence, same_route),
        use_after=use,
        by_use=pd.DataFrame(by_use),
        choices=leeway.by_choice(on[platform], schedules[route], offer["cash"], use * busier[route, platform]),
        by_size=pd.concat(by_size, names=["platform"]),
        materials=bill_of_materials(job),
        assumptions=leeway.by_assumption(order, route, ranges),
        cash_interval=leeway.cash_interval(order, offer, ranges),
        lease_chance=odds.chance(offer["leased"]) if offer["term"] > 0 else 1.0,
        quoted_rents=quoted_rents(s, platform),
        waits={route: float(wait(s, route)) for route in ROUTES},
        dates=(order_date(s), due) if due else None,
    )


def _in_words(text: str) -> str:
    """The text with a label in place of each key, for a reader who has no scenario file."""
    return KEY.sub(lambda key: f"the {schema()[key[0]].label}" if key[0] in schema() else key[0], text)


def _earliest(offers: pd.DataFrame, designs: dict[tuple[Route, str], Design]) -> pd.Series:
    ends = [designs[route, name].earliest or np.inf for route, name in offers[["route", "platform"]].to_numpy()]
    return offers.iloc[np.argmin(ends)]


def _own_time(s: Scenario) -> float:
    """The time to train of the scenario as it stands, rounded up to whole days, or hours if it is short."""
    seconds = float(cluster.answer(s.quietly())["time_to_train"])
    s.require(np.isfinite(seconds), "job.deadline", "is needed, since this job never ends. Set one, such as 90 d.")
    unit = DAY if seconds > 5 * DAY else HOUR
    return math.ceil(seconds / unit) * unit
