"""What a GPU costs to buy and to rent: the user's quotes for its platform, or else `cost.gpu` and `cost.rent`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clusterbook.cluster.jobs import mean_over_platforms, means_over_platforms
from clusterbook.errors import InputError, suggest
from clusterbook.models.cost.renting import TERMS, term_price
from clusterbook.models.quantities import Number, Seconds
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.layers import named_files
from clusterbook.scenario.recording import derived

FORM = (
    "Write each like h100 = 31000 USD to buy a GPU, h100 = 2.5 USD/h to rent one on demand, "
    "or h100 = 1.9 USD/h for 1 year to rent one for a term of up to 3 years."
)


class Quote(NamedTuple):
    platform: str
    term: Seconds | None  # of a rent; None for a price to buy


class Lease(NamedTuple):
    term: Seconds
    price: Number  # USD a second for one GPU
    cost: Number  # for one GPU, of all the time that is paid for


@derived
def quotes(s: Scenario) -> dict[Quote, float]:
    """The prices in `cost.quotes`."""
    found: dict[Quote, float] = {}
    for written in s["cost.quotes"]:
        try:
            quote, price = _parsed(written)
        except InputError:
            s.require(False, "cost.quotes", f"{written[:60]!r} is not a platform and its price. {FORM}")
        s.require(quote not in found, "cost.quotes", f"has two quotes like {written[:60]!r}. Keep one.")
        found[quote] = price
        _doubt_platform(s, quote.platform)
    return found


@derived
def gpu_price(s: Scenario) -> Number:
    """USD for one GPU with its share of the server or rack, as a mean over the site's platforms."""

    def price(platform: Scenario) -> Number:
        quote = quotes(s).get(Quote(platform["hardware.platform"], None))
        return _unquoted(s, platform, "cost.gpu") if quote is None else quote

    return mean_over_platforms(s, price)


@derived
def quoted_rents(s: Scenario, platform: str) -> dict[Seconds, float]:
    """The user's rents for a platform, by term."""
    return {term: price for (name, term), price in quotes(s).items() if name == platform and term is not None}


@derived
def cheapest_lease(s: Scenario, paid_for: Callable[[Seconds], Number]) -> Lease:
    """The term on which the time `paid_for(term)` costs least, as a mean over the site's platforms."""

    def cheapest(platform: Scenario) -> list[Number]:
        terms, prices = _offers(s, platform, np.ndim(paid_for(0.0)))
        terms, prices, costs = np.broadcast_arrays(terms, prices, prices * paid_for(terms))
        best = np.argmin(costs, axis=0, keepdims=True)
        return [np.take_along_axis(values, best, axis=0)[0] for values in (terms, prices, costs)]

    return Lease(*means_over_platforms(s, cheapest))


def _offers(s: Scenario, platform: Scenario, dimensions: int) -> tuple[Seconds, Number]:
    """The terms on offer and their prices, along a new first axis. A quote is an offer as it stands."""
    name = platform["hardware.platform"]
    if quoted := quoted_rents(s, name):
        wanted, shape = s["cost.rent_term"], (-1, *[1] * max(dimensions, np.ndim(s["cost.rent_term"])))
        terms, prices = np.reshape(list(quoted), shape), np.reshape(list(quoted.values()), shape)
        suits = s.where_auto("cost.rent_term") | np.isclose(terms, wanted)
        s.require(suits.any(axis=0), "cost.rent_term", f"{name} has no quote for this term. Add one, or use auto.")
        return terms, np.where(suits, prices, np.inf)
    on_demand, share = _unquoted(s, platform, "cost.rent"), s["cost.contract_share"]
    dimensions = max(dimensions, np.broadcast(on_demand, share, s["cost.rent_term"]).ndim)
    every_term = TERMS.reshape(-1, *[1] * dimensions)
    terms = np.where(s.where_auto("cost.rent_term"), every_term, s["cost.rent_term"])
    return terms, term_price(on_demand, terms, share)


def _parsed(written: str) -> tuple[Quote, float]:
    platform, _, offer = (part.strip() for part in written.partition("="))
    if "/" not in offer:
        return Quote(platform, None), schema()["cost.gpu"].parse(offer)
    price, _, term = offer.partition(" for ")
    seconds = schema()["cost.rent_term"].parse(term or "0 s")
    if np.isnan(seconds):
        raise InputError("A quote has a term of its own.")
    return Quote(platform, seconds), schema()["cost.rent"].parse(price)


def _unquoted(s: Scenario, platform: Scenario, key: str) -> Number:
    """The price that the user stated, whatever the platform; or else the catalogue's."""
    is_the_users = key in s.stated and not s.entry(key).chosen_by
    return s[key] if is_the_users else platform[key]


def _doubt_platform(s: Scenario, platform: str) -> None:
    known = sorted({*named_files("catalog/platforms"), s["hardware.platform"]})
    if platform not in known:
        s.doubt(
            True, f"cost.quotes: {platform[:60]!r} is no platform, so its price is not used. {suggest(platform, known)}"
        )
