"""The spares model on the inputs of the sparing paper (Quirk et al. 2026), beside the paper's own results."""

import numpy as np
import pandas as pd

from clusterbook import workbook
from clusterbook.cluster.draw import mean_gpu
from clusterbook.cluster.supply import group_domains
from clusterbook.questions import sparing
from clusterbook.scenario import Scenario, load

MOST_SPARE = 0.25  # of a zone, in the search


def sparing_paper() -> pd.DataFrame:
    """A row for each figure, with the `paper`'s value and `ours`, both as fractions.

    The last three rows compare 64 of 72 with 72 of 72, adding one of the paper's ingredients at a time. The paper
    gives a number only for the last. The inputs are in `params/measured/sparing-paper.yaml`.
    """
    paper = load(workbook.measured("sparing-paper.yaml"))
    unlimited = paper.with_si({"spares.full_rack_limit": np.inf})
    free = unlimited.with_si({"spares.group_gpus": np.nan})
    full, spared = _design(paper, 72, 72), _design(paper, 64, 72)

    def lead_of_64(s: Scenario) -> float:
        return _most_work(_design(s, 64, 72))["work"] / _most_work(_design(s, 72, 72))["work"]

    rows = {
        "Spare domains, at 72 of 72": (0.086, _most_work(_design(free, 72, 72))["spare"]),
        "Spare domains, at 36 of 36": (0.047, _most_work(_design(free, 36, 36))["spare"]),
        "More power for a GPU, at 64 of 72": (0.09, mean_gpu(spared).top / mean_gpu(full).top - 1),
        "More speed from that": (0.034, _most_work(spared)["speed"] / _most_work(full)["speed"] - 1),
        "More work at 64: zones alone": (np.nan, lead_of_64(free) - 1),
        "More work at 64: with groups": (np.nan, lead_of_64(unlimited) - 1),
        "More work at 64: with groups and power": (0.024, lead_of_64(paper) - 1),
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["paper", "ours"]).rename_axis("figure")


def _design(s: Scenario, slice_gpus: int, block_gpus: int) -> Scenario:
    """Blocks of this size in place of whole racks. A fault on a working tray, or of its rack, stops the job."""
    working_in_a_rack = s["hardware.domain_gpus"] * slice_gpus / block_gpus
    interruptions = 1 / s["failures.mtbf"] + 1 / (s["failures.domain_mtbf"] * working_in_a_rack)
    return s.with_si(
        {"spares.slice": slice_gpus, "hardware.domain_gpus": block_gpus, "failures.mtbi": 1 / interruptions}
    )


def _most_work(s: Scenario) -> dict[str, float]:
    """The split of each zone into whole groups and spares that gets the most work from the site."""
    zones, blocks = s["site.gpus"] // s["spares.zone_gpus"], s["spares.zone_gpus"] // s["hardware.domain_gpus"]
    working = np.arange(np.ceil(blocks * (1 - MOST_SPARE)), blocks + 1)
    working = working[working % group_domains(s) == 0]
    splits = s.with_si({"job.gpus": zones * working * s["spares.slice"], "spares.reserve": blocks / working - 1})
    found = sparing.answer(splits)
    best = np.argmax(found["work"])
    return {"spare": 1 - working[best] / blocks, "work": found["work"][best], "speed": found["rack_speed"]}
