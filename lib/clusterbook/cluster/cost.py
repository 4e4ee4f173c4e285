"""The one cost model: what the site's equipment costs to buy, and then for each second that it is owned."""

from clusterbook.cluster.disks import stored
from clusterbook.cluster.equipment import network
from clusterbook.cluster.prices import gpu_price
from clusterbook.cluster.site import Site, whole_site
from clusterbook.models.cost.capital import Capital
from clusterbook.models.cost.owning import Standing, Terms, electricity, standing_costs
from clusterbook.models.fabric import plant
from clusterbook.models.power.budget import it_draw, meter_draw
from clusterbook.models.quantities import Fraction, Number, Watts
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def capital(s: Scenario, site: Site | None = None) -> Capital:
    """What is paid at the start, for all the site's GPUs. Pass `whole_site(s)` if it is at hand."""
    site = site or whole_site(s)
    budget, price = site.budget, gpu_price(s)
    return Capital(
        servers=budget.busy * price,
        spares=(budget.gpus - budget.busy) * price,
        network=network_price(s),
        storage=storage_price(s),
        building=0.0 if s["cost.colocated"] else meter_draw(budget, site.limit) * s["cost.building"],
    )


@derived
def network_price(s: Scenario) -> Number:
    return plant.total(network(s), s["cost.switch_port"], s["cost.optic"])


@derived
def storage_price(s: Scenario) -> Number:
    storage = stored(s)
    drives = storage.disk_bytes * s["cost.disk"] + storage.flash_bytes * s["cost.flash"]
    return storage.nodes * s["cost.storage_node"] + drives


@derived
def terms(s: Scenario) -> Terms:
    return Terms(
        hardware_life=s["cost.gpu_life"],
        building_life=s["cost.gpu_life" if s["cost.colocated"] else "cost.building_life"],
        resale=s["cost.resale"],
        capital_rate=s["cost.capital_rate"],
        repairs=s["cost.repairs"],
    )


@derived
def standing(s: Scenario, site: Site, bought: Capital) -> Standing:
    """USD a second for everything but electricity."""
    colocation = it_draw(site.budget, site.limit) * s["cost.colocation"] if s["cost.colocated"] else 0.0
    return standing_costs(bought, terms(s), staff=site.budget.gpus * s["cost.staff"], colocation=colocation)


@derived
def power_bill(s: Scenario, site: Site, in_use: Watts, use: Fraction) -> Number:
    """USD a second for a site that draws `in_use` for the share `use` of the time, and idles otherwise."""
    return electricity(s["cost.electricity"], in_use, meter_draw(site.budget, site.budget.gpu.idle), use)
