"""One optical link: how far it reaches, how long it takes and what it needs to lose no packet."""

import numpy as np
from scipy.constants import speed_of_light

from clusterbook.models.quantities import Bytes, BytesPerSecond, Metres, Number, Seconds
from clusterbook.record import formula

GROUP_INDEX = 1.468  # of standard single-mode fibre


@formula
def fibre_delay(length: Metres) -> Seconds:
    """Time that light takes one way, n L / c: 4.9 us a kilometre of standard single-mode fibre."""
    return length * GROUP_INDEX / speed_of_light


@formula
def reach(budget: Number, connector_loss: Number, fibre_loss: Number) -> Metres:
    """Longest link whose loss fits the optic's budget: (budget - connectors) / loss a metre.

    Losses are in dB, and dB/m for the fibre. Dispersion, which can end a link sooner, is left out.
    """
    return np.maximum(budget - connector_loss, 0) / fibre_loss


@formula
def link_delay(length: Metres, direct_reach: Metres, direct_delay: Seconds, coherent_delay: Seconds) -> Seconds:
    """One-way delay of a link, n L / c + e, without its switches.

    The error correction e is that of direct-detect optics wherever they reach, and of coherent optics beyond.
    """
    return fibre_delay(length) + np.where(length <= direct_reach, direct_delay, coherent_delay)


@formula
def lossless_buffer(speed: BytesPerSecond, delay: Seconds) -> Bytes:
    """Headroom for what still arrives after a port asks its sender to pause: 2 x delay x speed.

    That is one round trip of data, for one class of traffic under priority flow control (IEEE 802.1Qbb).
    """
    return 2 * delay * speed


@formula
def lossless_reach(
    buffer: Bytes, speed: BytesPerSecond, direct_reach: Metres, direct_delay: Seconds, coherent_delay: Seconds
) -> Metres:
    """Longest link that a buffer keeps lossless at this speed: `lossless_buffer` and `link_delay`, inverted."""
    longest_delay = buffer / (2 * speed)
    with_direct = (longest_delay - direct_delay) / fibre_delay(1)
    with_coherent = (longest_delay - coherent_delay) / fibre_delay(1)
    return np.maximum(np.clip(with_direct, 0, direct_reach), with_coherent)
