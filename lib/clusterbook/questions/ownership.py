"""What the cluster costs to buy and to run, for a year, a GPU-hour and a token, and when renting is cheaper."""

import numpy as np

from clusterbook.cluster.cost import capital, power_bill, standing
from clusterbook.cluster.jobs import domains_in_use
from clusterbook.cluster.prices import cheapest_lease
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.run import training_run
from clusterbook.models.cost.capital import annuity
from clusterbook.models.cost.owning import break_even_use, unit_cost
from clusterbook.models.cost.renting import committed_time, paid_share
from clusterbook.models.quantities import HOUR, TINY, YEAR
from clusterbook.models.training.waterfall import time_to_train
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

SELDOM = 1e-9  # a use at which no contract is held through the gaps
RESULTS = {
    "capex": Result("USD", "all that is paid at the start", better="lower"),
    "capex_servers": Result("USD", "the active GPUs, with their share of servers and racks"),
    "capex_spares": Result("USD", "the spare GPUs, likewise"),
    "capex_network": Result("USD", "switches and optics", better="lower"),
    "capex_storage": Result("USD", "disk and flash nodes, for data and checkpoints"),
    "capex_building": Result("USD", "halls, feeds and cooling; nothing in colocation"),
    "yearly_cost": Result("USD", "cost of owning the cluster for a year"),
    "yearly_servers": Result("USD", "a year's write-off of the servers, down to their resale value"),
    "yearly_spares": Result("USD", "a year's write-off of the spares"),
    "yearly_network": Result("USD", "a year's write-off of the network"),
    "yearly_storage": Result("USD", "a year's write-off of the storage"),
    "yearly_building": Result("USD", "a year's write-off of the buildings, or fee for colocation"),
    "yearly_interest": Result("USD", "a year's interest on the capital, levelled over its life"),
    "yearly_electricity": Result("USD", "a year's electricity, idle time included"),
    "yearly_staff": Result("USD", "a year's staff"),
    "yearly_repairs": Result("USD", "a year's repairs"),
    "gpus": Result("count", "GPUs owned, spares included"),
    "cost_per_gpu_hour": Result("USD", "cost of owning one of them for an hour, used or not"),
    "cost_per_useful_gpu_hour": Result("USD", "cost of an hour of one GPU's training at full speed that is kept"),
    "cost_per_million_tokens": Result("USD", "cost of a million trained tokens"),
    "rent_cost": Result("USD", "cash to rent the GPUs and storage for this run alone, unused hours included"),
    "rent_term": Result("s", "term of that rent; 0 is on demand"),
    "rent_per_gpu_hour": Result("USD", "price of a GPU-hour on that term"),
    "rented_yearly_cost": Result("USD", "cost of renting for a year of such runs at cost.use, on the cheapest term"),
    "rented_term": Result("s", "that term: one for each run, or one that is held through the gaps"),
    "rented_per_useful_gpu_hour": Result("USD", "a renter's cost of a useful GPU-hour"),
    "rented_per_million_tokens": Result("USD", "a renter's cost of a million trained tokens"),
    "break_even_use": Result("fraction", "share of the time in use above which owning is cheaper; never, if over 100%"),
}


@derived
def answer(s: Scenario) -> Answer:
    run = training_run(s)
    site, use = run.site, s["cost.use"]
    bought = capital(run.scenario, site)
    fixed = standing(s, site, bought)
    bill = power_bill(s, site, run.mean_power, use)

    owning = sum(fixed) + bill
    owned_idle = sum(fixed) + power_bill(s, site, run.mean_power, use=0)
    owned_in_use = sum(fixed) + power_bill(s, site, run.mean_power, use=1)

    # A renter takes whole domains without the reserve, and storage at what it costs an owner.
    life, seconds = s["cost.gpu_life"], time_to_train(s["job.tokens"], run.rate)
    gpus = domains_in_use(s) * s["hardware.domain_gpus"] / run.share
    storage = annuity(bought.storage, life, s["cost.capital_rate"], s["cost.resale"])
    this_run = cheapest_lease(s, lambda term: committed_time(seconds, term))
    at_use = cheapest_lease(s, lambda term: paid_share(use, seconds, life, term))
    run_by_run = cheapest_lease(s, lambda term: paid_share(SELDOM, seconds, life, term) / SELDOM)
    throughout = cheapest_lease(s, lambda term: paid_share(1, seconds, life, term))
    renting = gpus * at_use.cost + use * storage
    beats_each_run, beats_contract = (
        break_even_use(owned_idle, owned_in_use, gpus * lease.cost + storage) for lease in (run_by_run, throughout)
    )

    kept = run.kept
    useful_gpus = use * site.budget.busy * kept["downtime"] * kept["data"] * kept["power"] * kept["mixing"]
    tokens = use * run.rate / run.share
    return {
        "capex": bought.total,
        **{f"capex_{part}": price for part, price in bought._asdict().items()},
        "yearly_cost": owning * YEAR,
        **{f"yearly_{part}": cost * YEAR for part, cost in fixed._asdict().items()},
        "yearly_electricity": bill * YEAR,
        "gpus": site.budget.gpus,
        "cost_per_gpu_hour": HOUR * unit_cost(owning, site.budget.gpus),
        "cost_per_useful_gpu_hour": HOUR * unit_cost(owning, useful_gpus),
        "cost_per_million_tokens": 1e6 * unit_cost(owning, tokens),
        "rent_cost": run.share * (gpus * this_run.cost + np.maximum(storage, TINY) * seconds),
        "rent_term": this_run.term,
        "rent_per_gpu_hour": HOUR * this_run.price,
        "rented_yearly_cost": renting * YEAR,
        "rented_term": at_use.term,
        "rented_per_useful_gpu_hour": HOUR * unit_cost(renting, useful_gpus),
        "rented_per_million_tokens": 1e6 * unit_cost(renting, tokens),
        "break_even_use": np.where(beats_contract < 1, beats_each_run, beats_contract),
    }
