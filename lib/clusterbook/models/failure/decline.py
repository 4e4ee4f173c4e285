"""How far each remedy takes the interruption rate down from where a young fleet starts.

Each takes the `rate` before it and gives the rate after it, in any one unit. `from_weak` is the part of that rate
which weak trays cause.
"""

import numpy as np

from clusterbook.models.failure.fleet import passes_burn_in
from clusterbook.models.quantities import Count, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula


@formula
def rate_from_weak_trays(rate: Number, on_trays: Fraction, weak_share: Fraction, weak_factor: Number) -> Number:
    """The part of an unscreened fleet's rate that weak trays cause: rate x on_trays x w f / (1 - w + w f).

    A share w of the trays fails f times as often as the rest, and trays cause a share `on_trays` of the rate.
    """
    return rate * on_trays * weak_share * weak_factor / (1 - weak_share + weak_share * weak_factor)


@formula
def rate_after_burn_in(
    rate: Number, from_weak: Number, fault_rate: PerSecond, stress: Number, burn_in: Seconds
) -> Number:
    """Burn-in removes the weak trays that fail under it: rate - from_weak x (1 - `passes_burn_in`)."""
    return rate - from_weak * (1 - passes_burn_in(fault_rate, stress, burn_in))


@formula
def rate_after_retirement(rate: Number, from_weak: Number, flagged: Fraction, before_retired: Fraction) -> Number:
    """Telemetry pulls a share of the weak trays, and the others cause only a share of their faults before they retire.

    It is rate - from_weak x (1 - (1 - flagged) x before_retired), averaged over the trays' life.
    """
    return rate - from_weak * (1 - (1 - flagged) * before_retired)


@formula
def rate_after_fixes(rate: Number, each_removes: Fraction, fixes: Count) -> Number:
    """Each of n fixes removes the same share q of what is left: rate x (1 - q)^n. Later fixes usually find less."""
    return rate * (1 - each_removes) ** fixes


@formula
def rate_after_masking(
    rate: Number, on_memory: Fraction, memory_masked: Fraction, on_links: Fraction, link_masked: Fraction
) -> Number:
    """Scrubbing hides a share of the faults of memory, and rebalancing of those of links.

    It is rate x (1 - on_memory x memory_masked - on_links x link_masked), where they cause those shares of the rate.
    """
    return rate * (1 - on_memory * memory_masked - on_links * link_masked)


@formula
def fixes_to_reach(ratio: Number, each_removes: Fraction) -> Number:
    """Fixes that take the rate to `ratio` of itself: ln(ratio) / ln(1 - q), and none if the ratio is one or more."""
    return np.maximum(np.log(ratio) / np.log1p(-each_removes), 0)
