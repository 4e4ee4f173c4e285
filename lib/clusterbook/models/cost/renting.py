"""Rent by its term: a longer commitment costs less an hour, and is paid for whether or not a job runs."""

import numpy as np

from clusterbook.models.quantities import TINY, YEAR, Fraction, Number, Seconds
from clusterbook.record import formula

LONGEST_TERM = 3 * YEAR
TERMS = np.arange(37) * YEAR / 12  # on demand, and each whole month up to the longest


@formula
def term_price(on_demand: Number, term: Seconds, contract_share: Fraction) -> Number:
    """The price for a commitment of this length: on demand x contract share ^ sqrt(term / 3 years).

    The two ends are market prices. The curve between them is an assumption: the first months earn most of the discount.
    """
    return on_demand * contract_share ** np.sqrt(np.minimum(term / LONGEST_TERM, 1))


@formula
def committed_time(need: Seconds, term: Seconds) -> Seconds:
    """Time that is paid for to cover a need without a break: ceil(need / term) whole terms.

    On demand, a term of 0, it is the need. So it is beyond three years, where the last renewal is cut to fit.
    """
    whole_terms = np.ceil(np.minimum(need, LONGEST_TERM) / np.maximum(term, 1) - 1e-9) * term
    return np.maximum(whole_terms, need)


@formula
def paid_share(use: Fraction, run: Seconds, life: Seconds, term: Seconds) -> Fraction:
    """Share of the time that a renter pays for, if runs of this length fill the share u of it.

    It is the lesser of a contract for each run, u x committed(run) / run, and one that is held through the gaps.
    """
    run = np.clip(run, TINY, life)
    return np.minimum(use * committed_time(run, term) / run, committed_time(life, term) / life)
