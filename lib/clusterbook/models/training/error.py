"""How far a predicted step may be from the measured one.

The logarithm of measured over predicted is taken to be normal on either side of the prediction. Its width is the error
measured on runs that the constants had not seen, and grows with each way in which a job differs from those runs.
"""

import numpy as np
from scipy.special import ndtri, stdtrit

from clusterbook.models.quantities import Count, Fraction, Number
from clusterbook.record import formula

# What each difference adds to the width, in quadrature. They are judged from fits to part of a stack's runs.
PER_DOUBLING = 0.03
PER_FEATURE = 0.1
NEW_PLATFORM = 0.25
# Software can be far slower than predicted, but no faster than a tuned benchmark, so the short side has a limit.
MOST_BELOW = 0.3
# The spread that is expected of a fitted stack before its own errors are seen, and how many runs that is worth.
FITTED_SPREAD, FITTED_WEIGHT = 0.08, 3


@formula
def doublings_outside(value: Number, lowest: Number, highest: Number) -> Number:
    """How many factors of two a value lies beyond a span; 0 within it.

    It is log2(max(value / highest, lowest / value)), for positive numbers.
    """
    return np.maximum(np.log2(np.maximum(value / highest, lowest / value)), 0)


@formula
def widened_error(error: Fraction, doublings: Number, new_features: Count, new_platform: Number) -> Fraction:
    """Either error, for a job unlike the checked runs. A 90% interval is step / (1 + below) to step x (1 + above).

    ln(1 + widened)^2 = ln(1 + error)^2 + (0.03 doublings)^2 + 0.1^2 new features + 0.25^2 on a new platform.
    """
    added = (PER_DOUBLING * doublings) ** 2 + PER_FEATURE**2 * new_features + NEW_PLATFORM**2 * new_platform
    return np.expm1(np.sqrt(np.log1p(error) ** 2 + added))


@formula
def error_factor(below: Fraction, above: Fraction, quantile: Fraction) -> Number:
    """The real step over the predicted one at a quantile of the error: 1 / (1 + below) at 5%, 1 + above at 95%."""
    error: Fraction = np.where(quantile < 0.5, below, above)
    return (1 + error) ** (ndtri(quantile) / ndtri(0.95))


@formula
def fitted_error(left_out: np.ndarray) -> float:
    """The error of a fitted stack, from the logarithms of predicted over measured for runs that were left out.

    Student's 95% point x their root mean square, pooled with the expected spread so that few runs claim little.
    """
    freedom = FITTED_WEIGHT + len(left_out)
    variance = (FITTED_WEIGHT * FITTED_SPREAD**2 + np.sum(left_out**2)) / freedom
    return float(np.expm1(stdtrit(freedom, 0.95) * np.sqrt(variance)))
