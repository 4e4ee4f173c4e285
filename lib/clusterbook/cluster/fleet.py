"""The fleet's weak trays, as a scenario describes them."""

from clusterbook.cluster.sizing import hardware_mtbf
from clusterbook.models.failure.fleet import WeakTrays
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def weak_trays(s: Scenario) -> WeakTrays:
    return WeakTrays(
        share=s["failures.weak_share"],
        factor=s["failures.weak_factor"],
        rate=s["failures.weak_factor"] * s["hardware.tray_gpus"] / hardware_mtbf(s),
        burn_in=s["failures.burn_in"],
        stress=s["failures.burn_in_stress"],
        flagged=s["failures.weak_flagged"],
        strikes=s["failures.retire_after"],
        life=s["failures.service_life"],
    )
