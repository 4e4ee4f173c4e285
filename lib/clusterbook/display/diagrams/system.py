"""The whole system in one diagram. Each part names the report that works it out."""

from clusterbook.cluster.jobs import is_one_job
from clusterbook.display.diagrams.facts import Facts, amount, counted, stated
from clusterbook.display.diagrams.panel import GAP, LOST, PLAIN, SPARE, STORE, WORK, Diagram, Panel, Part
from clusterbook.display.diagrams.reliability import active_in_a_domain
from clusterbook.display.diagrams.site import halls
from clusterbook.scenario import Scenario


def system(s: Scenario) -> Diagram:
    site = Facts("site", s)
    size = f"{counted(site['gpus'], 'GPU')} in {counted(site['buildings'], 'building')}"
    if is_one_job(s) and s.is_auto("site.gpus"):
        whole, power = "The system for one job", f"{Facts('cluster', s).text('site_power')} with spares idle"
    else:  # the cluster question gives only the job's share
        whole, power = "The system", site.text("busy_site_power")
    return Diagram(f"{whole}: {size}, drawing up to {power}", [_machine(s, site, power), _job(s)])


def _machine(s: Scenario, site: Facts, power: str) -> Panel:
    spares, fabric = Facts("spares", s), Facts("fabric", s)
    panel = Panel("The machine")
    feeds = [
        Part("Power", f"up to {power}", SPARE, "power"),
        Part("Network", f"{counted(fabric['tiers'], 'tier')} of switches", PLAIN, "fabric"),
    ]
    grid, hub = panel.row(feeds, panel.start)
    row = halls(panel, site["buildings"], grid.bottom + 34)
    for hall in row:
        panel.line((grid.centre, grid.bottom), (hall.centre - 5, hall.top), colour=SPARE.strong)
        panel.line((hub.centre, hub.bottom), (hall.centre + 5, hall.top))

    gpus, active = s["hardware.domain_gpus"], active_in_a_domain(s)
    spare = spares.text("overhead_of_provisioned")
    facts = f"{active:,} of {counted(gpus, 'GPU')} at work in each; {spare} spare in all"
    domain = panel.box(Part("Domains", facts, WORK, "spares"), row[0].bottom + GAP)
    first = row[0]
    zoom = [(first.left, first.bottom), (first.right, first.bottom), (domain.right, domain.top), domain[:2]]
    panel.shape(*zoom, fill=PLAIN.pale)
    bottom = panel.squares([(WORK, active), (SPARE, gpus - active)], "GPUs", domain.bottom + 8, height=44)
    parts = [
        Part("GPUs", f"{stated(s, 'hardware.flops_bf16')} and {stated(s, 'hardware.memory')} each", WORK, "hardware"),
        Part("Upkeep", f"a repair takes {stated(s, 'failures.repair')}", PLAIN, "fleet"),
    ]
    panel.row(parts, bottom + 10)
    return panel


def _job(s: Scenario) -> Panel:
    data, served, lookups = Facts("ingestion", s), Facts("tiers", s), Facts("read_path", s)
    step, faults, kept = Facts("step", s), Facts("interruptions", s), Facts("goodput", s)
    panel = Panel("A job on it")
    cached = amount(1 - served["served_disk"], "fraction")
    dataset = Part("Dataset", f"{data.text('dataset')}, read at {data.text('read_rate')}", STORE, "ingestion")
    reads = [
        Part("Caches", f"serve {cached} of reads", STORE, "tiers"),
        Part("Read path", f"{lookups.text('flat_lookup')} a lookup", STORE, "read-path"),
    ]
    work = [
        Part("Interruptions", f"one every {faults.text('job_mtbi')}", LOST, "interruptions"),
        Part("Training", f"{step.text('step')} a step, at {step.text('mfu')} of peak", WORK, "training"),
    ]
    goodput = Part("Goodput", f"{kept.text('goodput')} of the time is kept as progress", WORK, "goodput")
    source = panel.box(dataset, panel.start)
    caches, path = panel.row(reads, source.bottom + GAP)
    stops, training = panel.row(work, caches.bottom + GAP)
    progress = panel.box(goodput, training.bottom + GAP)
    panel.down(source, caches)
    panel.across(caches, path)
    panel.down(path, training)
    panel.across(stops, training)
    panel.down(training, progress)
    return panel
