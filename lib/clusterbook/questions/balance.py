"""Use of a switch's uplinks when flows are hashed, moved as flowlets or sprayed as cells."""

import numpy as np

from clusterbook.cluster.links import radix
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.fabric.bins import expected_busiest, uplink_use
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

BROADCASTS = False
MAX_LINKS, MAX_PIECES = 1024, 500_000
PLACEMENTS = 150_000  # over all the trials of one scheme
RESULTS = {
    "hashed": Result("fraction", "use of the uplinks with hashed flows, simulated"),
    "hashed_exact": Result("fraction", "use of the uplinks with hashed flows, from the balls-in-bins result"),
    "flowlets": Result("fraction", "use of the uplinks with dynamic balancing of flowlets", better="higher"),
    "sprayed": Result("fraction", "use of the uplinks with sprayed cells"),
    "flowlets_of_sprayed": Result("fraction", "throughput of dynamic balancing as a share of that of spraying"),
}


@derived
def answer(s: Scenario) -> Answer:
    from clusterbook.models.fabric import placement  # numba is slow to import

    links = int(radix(s) // 2)
    per_link = int(s["fabric.flows"])
    flows = links * per_link
    pieces = int(s["fabric.flowlets"])
    cells = int(np.ceil(s["fabric.flow_size"] / s["fabric.cell_size"]))
    s.require(links <= MAX_LINKS, "fabric.port_speed", f"gives a switch over {MAX_LINKS:,} uplinks. Raise it.")
    too_many = f"a switch would place over {MAX_PIECES:,} flowlets. Lower this or fabric.flows."
    s.require(flows * pieces <= MAX_PIECES, "fabric.flowlets", too_many)
    rng = np.random.default_rng(int(s["simulation.seed"]))
    trials = 1 + PLACEMENTS // (flows * pieces)
    busiest = {
        "hashed": placement.flowlets(rng, 1 + PLACEMENTS // flows, flows, links, pieces=1, choices=1),
        "hashed_exact": np.array(expected_busiest(flows, links)),
        "flowlets": placement.flowlets(rng, trials, flows, links, pieces, int(s["fabric.path_choices"])),
        "sprayed": placement.sprayed(rng, trials, flows, links, cells),
    }
    use = {scheme: uplink_use(per_link, load.mean()) for scheme, load in busiest.items()}
    return use | {"flowlets_of_sprayed": use["flowlets"] / use["sprayed"]}
