"""Which platform is cheapest, whether that can be trusted, and the price at which each one wins."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterbook.cluster.prices import gpu_price, quotes
from clusterbook.questions import cluster
from clusterbook.scenario import Scenario

YOURS, LISTED, GUESSED = "yours", "from a listing", "our guess"


class Offer(NamedTuple):
    """A design that meets the deadline. The cost of its run is a straight line in the price of a GPU."""

    cost: float
    price: float
    basis: str  # of the price
    why: str
    checked: bool  # whether measured runs check the platform's speed
    slope: float  # of the cost, for each USD of the price
    price_span: tuple[float, float]
    cost_span: tuple[float, float]  # over the step model's error

    def doubts(self, end: int) -> tuple[float, float]:
        """How far the cost may fall (`end` 0) or rise (1): by a guess and an unchecked speed, and by a listed price."""
        by_price = abs(self.price_span[end] - self.price) * self.slope
        by_speed = 0.0 if self.checked else abs(self.cost_span[end] - self.cost)
        return (by_speed + by_price, 0.0) if self.basis == GUESSED else (by_speed, by_price)


def offer(s: Scenario) -> Offer:
    platform, price, entry = s["hardware.platform"], float(gpu_price(s)), s.entry("cost.gpu")
    if (platform, None) in quotes(s) or entry.origin != "assumed":
        basis, span = YOURS, (price, price)
    else:
        basis, span = GUESSED if entry.why.startswith("a guess") else LISTED, entry.range or (price, price)
    answer = cluster.answer(s.with_si({"cost.quotes": (), "cost.gpu": np.array([price, price + 1000])}))
    cost, dearer = answer["cost"]
    cost_span = float(answer["cost_low"][0]), float(answer["cost_high"][0])
    checked, why = platform in s["job.checked_platforms"], "" if basis == YOURS else entry.why
    return Offer(cost, price, basis, why, checked, (dearer - cost) / 1000, span, cost_span)


def could_win(rival: Offer, leader: Offer) -> bool:
    """Whether the rival is cheaper with every guess and unchecked speed in its favour, and any one listed price."""
    (rival_guesses, rival_listing), (leader_guesses, leader_listing) = rival.doubts(0), leader.doubts(1)
    return rival.cost - leader.cost < rival_guesses + leader_guesses + max(rival_listing, leader_listing)


def price_table(offers: dict[str, Offer]) -> pd.DataFrame:
    """A row for each platform, the cheapest run first. `wins_below` is NaN if no price wins, or there is no rival."""
    ranked = dict(sorted(offers.items(), key=lambda named: named[1].cost))
    rows = []
    for name, each in ranked.items():
        leader = next(iter(ranked.values()))
        to_beat = min((other.cost for rival, other in ranked.items() if rival != name), default=np.nan)
        wins_below = each.price + (to_beat - each.cost) / each.slope
        in_contention = each is leader or could_win(each, leader)
        wins_below = wins_below if wins_below > 0 else np.nan
        rows.append((each.cost, each.price, each.basis, each.why, each.checked, wins_below, in_contention))
    columns = ["cost", "price", "basis", "why", "checked", "wins_below", "could_win"]
    return pd.DataFrame(rows, pd.Index(list(ranked), name="Platform"), columns)


def clear_winner(prices: pd.DataFrame, platforms: int) -> str | None:
    """The cheapest of so many platforms, unless another could win or no run checks its speed."""
    if prices["could_win"].sum() != 1:
        return None
    return str(prices.index[0]) if prices["checked"].iloc[0] or platforms == 1 else None
