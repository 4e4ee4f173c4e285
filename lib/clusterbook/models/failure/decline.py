"""How far each remedy takes the interruption rate down from where a young fleet starts."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.failure.fleet import WeakTrays, faults_of_weak_tray, passes_burn_in
from clusterbook.models.quantities import Count, Fraction, Number
from clusterbook.record import formula

ON_TRAYS = ("nvlink_signal", "memory", "hosts")  # the causes that a weak tray adds to


class Decline(NamedTuple):
    """The rate after each remedy in turn, as a share of the baseline."""

    burn_in: Fraction
    retirement: Fraction
    fixes: Fraction
    masking: Fraction


@formula
def weak_share_of_faults(weak: WeakTrays) -> Fraction:
    """Share of an unscreened fleet's tray faults that its weak trays cause: w f / (1 - w + w f).

    A share w of the trays fails f times as often as the rest.
    """
    return weak.share * weak.factor / (1 - weak.share + weak.share * weak.factor)


@formula
def left_after_fixes(each_removes: Fraction, fixes: Count) -> Fraction:
    """(1 - q)^n, if each of n fixes removes the same share q of what is left. Later fixes usually find less."""
    return (1 - each_removes) ** fixes


@formula
def fixes_to_reach(ratio: Number, each_removes: Fraction) -> Number:
    """Fixes that take the rate to `ratio` of itself: ln(ratio) / ln(1 - q), and none if the ratio is one or more."""
    return np.maximum(np.log(ratio) / np.log1p(-each_removes), 0)


@formula
def decline(shares: dict[str, Fraction], weak: WeakTrays, fixed: Fraction, masked: dict[str, Fraction]) -> Decline:
    """What is left of a baseline whose causes have these `shares`, which sum to one.

    Burn-in, then telemetry and retirement, remove the faults of weak trays, averaged over their life. Fixes leave a
    share `fixed` of every cause. Masking then hides a share of the causes named in `masked`.
    """

    def screened(weak_faults_left: Fraction) -> dict[str, Fraction]:
        on_trays = 1 - weak_share_of_faults(weak) * (1 - weak_faults_left)
        return {cause: share * on_trays if cause in ON_TRAYS else share for cause, share in shares.items()}

    burnt_in = screened(passes_burn_in(weak))
    retired = screened(faults_of_weak_tray(weak) / (weak.rate * weak.life))
    unmasked = sum(share * (1 - masked.get(cause, 0)) for cause, share in retired.items())
    return Decline(
        burn_in=sum(burnt_in.values()),
        retirement=sum(retired.values()),
        fixes=fixed * sum(retired.values()),
        masking=fixed * unmasked,
    )
