"""What a GPU costs to buy and to rent: the user's quote for its platform, or else `cost.gpu` and `cost.rent`."""

from clusterbook.cluster.jobs import mean_over_platforms
from clusterbook.errors import InputError, suggest
from clusterbook.models.quantities import Number
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.layers import named_files
from clusterbook.scenario.recording import derived

FORM = "Write each like h100 = 31000 USD to buy a GPU, or h100 = 2.5 USD/h to rent one."


@derived
def quotes(s: Scenario) -> dict[tuple[str, str], float]:
    """The prices in `cost.quotes`, by platform and by the key that each stands in for."""
    found: dict[tuple[str, str], float] = {}
    for quote in s["cost.quotes"]:
        platform, _, written = (part.strip() for part in quote.partition("="))
        key = "cost.rent" if "/" in written else "cost.gpu"
        s.require((platform, key) not in found, "cost.quotes", f"has two quotes like {quote[:60]!r}. Keep one.")
        try:
            found[platform, key] = schema()[key].parse(written)
        except InputError:
            s.require(False, "cost.quotes", f"{quote[:60]!r} is not a platform and its price. {FORM}")
        _doubt_platform(s, platform)
    return found


@derived
def gpu_price(s: Scenario) -> Number:
    """USD for one GPU with its share of the server or rack, as a mean over the site's platforms."""
    return mean_over_platforms(s, lambda platform: _price(s, platform, "cost.gpu"))


@derived
def gpu_rent(s: Scenario) -> Number:
    """USD a second for one rented GPU, as a mean over the site's platforms."""
    return mean_over_platforms(s, lambda platform: _price(s, platform, "cost.rent"))


def _price(s: Scenario, platform: Scenario, key: str) -> Number:
    """The quote for the platform; or else the price that the user stated, whatever the platform; or the catalogue's."""
    quote = quotes(s).get((platform["hardware.platform"], key))
    if quote is not None:
        return quote
    is_the_users = key in s.stated and not s.entry(key).chosen_by
    return s[key] if is_the_users else platform[key]


def _doubt_platform(s: Scenario, platform: str) -> None:
    known = sorted({*named_files("catalog/platforms"), s["hardware.platform"]})
    if platform not in known:
        s.doubt(
            True, f"cost.quotes: {platform[:60]!r} is no platform, so its price is not used. {suggest(platform, known)}"
        )
