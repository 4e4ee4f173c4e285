"""Capacity left between two hubs when fibre routes are cut and switches are down.

Each hub has the same switches, and traffic is weighted by the capacity that each path has left.
Both results are for the worst placement of the faults, with the share c of the routes cut and w of the switches down.
"""

import numpy as np

from clusterbook.models.quantities import Count, Fraction
from clusterbook.record import formula


@formula
def hub_share_down(switches: Count, planes: Count, planes_down: Count, switches_down: Count) -> Fraction:
    """The share w of a hub that is down, once its switches are rounded up to fill equal planes.

    w = planes down / planes + switches down / switches.
    """
    return planes_down / planes + switches_down / (planes * np.ceil(switches / planes))


@formula
def planar(routes_cut: Fraction, switches_down: Fraction) -> Fraction:
    """Each switch has one partner and one route, so every fault can take out a different pair: 1 - c - w."""
    return np.maximum(1 - routes_cut - switches_down, 0)


@formula
def spread(routes_cut: Fraction, switches_down: Fraction) -> Fraction:
    """Each switch reaches every far switch over every route, so faults always overlap: (1 - c) (1 - w)."""
    return np.maximum(1 - routes_cut, 0) * np.maximum(1 - switches_down, 0)
