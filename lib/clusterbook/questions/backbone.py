"""Delay, optics and lossless buffers of the links from buildings to their hub."""

import numpy as np

from clusterbook.cluster.links import building_delay, direct_reach, link_delay, longest_spokes
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.fabric import clos, links
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "delay": Result("s", "one-way delay of fibre and error correction over the two longest spokes", better="lower"),
    "optic": Result("text", "kind of optic that the longest spoke needs"),
    "direct_reach": Result("m", "longest link that direct-detect optics can serve", evidence="assumed"),
    "buffer": Result("B", "headroom that keeps one port lossless on the longest spoke"),
    "shallow_reach": Result("m", "longest spoke for which a shallow switch has headroom on all its uplinks"),
}


@derived
def answer(s: Scenario) -> Answer:
    longest, _ = longest_spokes(s)
    reach = direct_reach(s)
    uplinks = clos.uplink_bandwidth(s["fabric.switch_bandwidth"], s["fabric.oversubscription"])
    return {
        "delay": building_delay(s),
        "optic": np.where(longest <= reach, "direct-detect", "coherent"),
        "direct_reach": reach,
        "buffer": links.lossless_buffer(s["fabric.backbone_speed"], link_delay(s, longest)),
        "shallow_reach": links.lossless_reach(
            s["fabric.switch_buffer"], uplinks, reach, s["fabric.direct_delay"], s["fabric.coherent_delay"]
        ),
    }
