"""How well the fault rate of a run's past foretells that of its future."""

import numpy as np

from clusterbook.models.failure.luck import variance_of_spells
from clusterbook.models.quantities import Number, Seconds
from clusterbook.record import formula


@formula
def swing_after_watching(past: Seconds, future: Seconds, spell: Seconds) -> Number:
    """Spread of the future's mean rate about the past's, over its spread about the long-run mean.

    The rate is drawn afresh after exponential spells. With v(t) the variance of its integral over t, the covariance of
    two adjoining stretches is (v(p + f) - v(p) - v(f)) / 2. The ratio is below 1 while the present spell lasts, and
    above 1 for a long future, since a short past is one spell's luck. Both times must be positive.
    """
    before, after, both = (variance_of_spells(time, 1.0, spell) for time in (past, future, past + future))
    covariance = (both - before - after) / 2
    difference = after / future**2 + before / past**2 - 2 * covariance / (past * future)
    return np.sqrt(np.maximum(difference, 0) / (after / future**2))
