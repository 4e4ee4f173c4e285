"""What the cluster costs to buy and to run, for a year, a GPU-hour and a token, and when renting is cheaper."""

from clusterbook.cluster.cost import capital, power_bill, standing
from clusterbook.cluster.jobs import domains_in_use
from clusterbook.cluster.prices import gpu_rent
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.run import TrainingRun, training_run
from clusterbook.models.cost.capital import Capital, annuity
from clusterbook.models.cost.owning import break_even_use, unit_cost
from clusterbook.models.quantities import YEAR, Number
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

HOUR = 3600
RESULTS = {
    "capex": Result("USD", "all that is paid at the start", better="lower"),
    "capex_servers": Result("USD", "the active GPUs, with their share of servers and racks"),
    "capex_spares": Result("USD", "the spare GPUs, likewise"),
    "capex_network": Result("USD", "switches and optics", better="lower"),
    "capex_storage": Result("USD", "disks and regional flash"),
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
    "rented_yearly_cost": Result("USD", "cost of renting for the same share of a year, time lost to faults included"),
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
    rented_in_use = _rent(s, run, bought)
    renting = use * rented_in_use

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
        "cost_per_gpu_hour": HOUR * owning / site.budget.gpus,
        "cost_per_useful_gpu_hour": HOUR * unit_cost(owning, useful_gpus),
        "cost_per_million_tokens": 1e6 * unit_cost(owning, tokens),
        "rented_yearly_cost": renting * YEAR,
        "rented_per_useful_gpu_hour": HOUR * unit_cost(renting, useful_gpus),
        "rented_per_million_tokens": 1e6 * unit_cost(renting, tokens),
        "break_even_use": break_even_use(owned_idle, owned_in_use, rented_in_use),
    }


def _rent(s: Scenario, run: TrainingRun, bought: Capital) -> Number:
    """USD a second while jobs run: whole domains without the reserve, and storage at what it costs an owner."""
    gpus = domains_in_use(s) * s["hardware.domain_gpus"] / run.share
    storage = annuity(bought.storage, s["cost.gpu_life"], s["cost.capital_rate"], s["cost.resale"])
    return gpus * gpu_rent(s) + storage
