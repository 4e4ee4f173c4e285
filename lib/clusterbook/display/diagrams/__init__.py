"""Pictures of the system, drawn from a scenario and from the questions' answers about it."""

from IPython.display import HTML, display

from clusterbook.display.diagrams import compute, reliability, site, storage, system
from clusterbook.display.diagrams.panel import Diagram
from clusterbook.errors import InputError, suggest
from clusterbook.pages import part
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario

KINDS = {
    "system": system.system,
    "gpu": compute.gpu,
    "layout": compute.layout,
    "domain": reliability.domain,
    "fault": reliability.fault,
    "interruptions": reliability.interruptions,
    "tray_life": reliability.tray_life,
    "buildings": site.buildings,
    "power_chain": site.power_chain,
    "tiers": storage.tiers,
    "read_path": storage.read_path,
    "ingestion": storage.ingestion,
}


def diagram(kind: str, scenario: Scenario | str) -> None:
    """Show one part of the scenario's system, under a computed caption.

    The kinds are system, gpu, layout, domain, fault, interruptions, tray_life, buildings, power_chain, tiers,
    read_path and ingestion.
    """
    display(HTML(part("diagram", kind, draw(kind, as_scenario(scenario)))))


def draw(kind: str, scenario: Scenario) -> Diagram:
    if kind not in KINDS:
        raise InputError(f"{kind[:60]!r} is not a kind of diagram. {suggest(kind, KINDS)}")
    return KINDS[kind](scenario)
