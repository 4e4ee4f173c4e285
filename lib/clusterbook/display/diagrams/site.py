"""Diagrams of the buildings with their network, and of the power that feeds them."""

import math

from clusterbook.cluster.links import longest_spokes
from clusterbook.display.diagrams.facts import Facts, amount, counted
from clusterbook.display.diagrams.panel import (
    GAP,
    INK,
    INNER,
    MARGIN,
    PLAIN,
    SPARE,
    STORE,
    WIDTH,
    WORK,
    Box,
    Diagram,
    Panel,
    Part,
)
from clusterbook.scenario import Scenario

MOST_BUILDINGS = 8
MOST_ROUTES = 6


def halls(panel: Panel, count: float, top: float) -> list[Box]:
    """A row of buildings. Past MOST_BUILDINGS, the rest are only counted."""
    drawn = min(round(count), MOST_BUILDINGS)
    room = INNER if drawn == round(count) else INNER - 60
    pitch = room / drawn
    width = min(0.8 * pitch, 76)
    boxes = []
    for place in range(drawn):
        box = panel.rectangle(MARGIN + (place + 0.5) * pitch - width / 2, top, width, 34, WORK.pale, WORK.strong)
        for rack in range(5):
            panel.rectangle(box.left + width * (0.13 + 0.16 * rack), top + 9, 0.1 * width, 19, WORK.strong)
        boxes.append(box)
    if drawn < round(count):
        panel.text(f"+{count - drawn:,.0f}", top + 9, MARGIN + room + 4, 56)
    return boxes


def buildings(s: Scenario) -> Diagram:
    fabric = Facts("fabric", s)
    inside = Panel(f"Inside one: up to {counted(fabric['building_gpus'], 'GPU')}")
    bottom = _clos(inside, int(fabric["tiers"]))
    meanings = [
        (PLAIN, f"{counted(fabric['switches'], 'switch', 'switches')} in {counted(fabric['tiers'], 'tier')}"),
        (WORK, f"GPUs, each with {_bits(s['hardware.network_bandwidth'])}"),
    ]
    oversubscription = fabric["building_gpus"] * s["hardware.network_bandwidth"] / fabric["uplink"]
    ratio = f"The GPUs have {amount(oversubscription, 'number')} times the bandwidth of the uplinks."
    inside.note(ratio, inside.key(meanings, bottom))
    if not fabric["hubs"]:
        alone = Panel("The site")
        hall = halls(alone, 1, alone.start)[0]
        alone.note(f"With a second building, each could send a hub {_bits(fabric['uplink'])}.", hall.bottom)
        return Diagram(f"The site's {fabric.text('gpus')} GPUs fit one building, which needs no hub", [alone, inside])
    title = f"The site takes {counted(fabric['buildings'], 'building')}, joined by {counted(fabric['hubs'], 'hub')}"
    return Diagram(title, [_between_buildings(s, fabric), inside])


def _between_buildings(s: Scenario, fabric: Facts) -> Panel:
    """The fullest hub, with its buildings and its routes to the other hubs."""
    hubs, on_a_hub = fabric["hubs"], min(fabric["hub_buildings"], fabric["buildings"])
    panel = Panel("Between buildings")
    near = Part("Hub", f"takes {_bits(on_a_hub * fabric['uplink'])} from {counted(on_a_hub, 'building')}")
    far = Part(
        counted(hubs - 1, "more hub") if hubs > 1 else "Any other hub",
        f"over {counted(s['fabric.routes'], 'fibre route')}",
    )
    hub, other = panel.row([near, far], panel.start, gap=44)
    routes = min(int(s["fabric.routes"]), MOST_ROUTES)
    for route in range(routes):
        y = hub.middle + 6 * (route - (routes - 1) / 2)
        panel.line((hub.right, y), (other.left, y), dashed=hubs == 1)
    row = halls(panel, on_a_hub, hub.bottom + 44)
    for hall in row:
        panel.line((hub.centre, hub.bottom), (hall.centre, hall.top))
    longest = amount(longest_spokes(s)[0], "m")
    panel.note(f"Each building sends {_bits(fabric['uplink'])}, over up to {longest} of fibre.", row[0].bottom)
    return panel


def _clos(panel: Panel, tiers: int) -> float:
    """A sketch of a folded Clos: the right number of tiers, with a few switches standing for each."""
    spines = [MARGIN + INNER * (place + 0.5) / 4 for place in range(4)]
    top = panel.text("to the hub", panel.start - 4, WIDTH / 2, anchor="middle") + 14
    for x in spines:
        panel.arrow((x, top), (x, top - 13))
    for tier in range(tiers):
        for x in spines:
            if tier < tiers - 1:
                for below in spines:
                    panel.line((x, top + 12), (below, top + 34), weight=0.6)
            panel.rectangle(x - 20, top, 40, 12, PLAIN.strong)
        top += 34
    for x in spines:
        for offset in (-27, -9, 9, 27):
            panel.line((x, top - 22), (x + offset, top - 6), weight=0.6)
            panel.rectangle(x + offset - 6, top - 6, 12, 12, WORK.strong)
    return panel.height


def _bits(bytes_per_second: float) -> str:
    """Networks are rated in bits."""
    return amount(8 * bytes_per_second, "B/s").replace("B/s", "b/s")


def power_chain(s: Scenario) -> Diagram:
    site, draw = Facts("site", s), Facts("power", s)
    loads = [
        Part("Site", f"up to {site.text('busy_site_power')}, with cooling", WORK),
        Part("Racks", f"{site.text('it_power')}, with network and storage", WORK),
        Part(counted(site["gpus"], "GPU"), f"up to {site.text('gpu_limit')} each", WORK),
    ]
    stores = [
        _store("Site batteries", s["power.site_battery_energy"], s["power.site_battery_power"]),
        _store("Rack batteries", s["power.rack_battery_energy"], s["power.rack_battery_power"]),
        _store("Capacitors", s["power.capacitor_energy"], s["power.capacitor_power"]),
    ]
    ceiling = f"a ceiling of {site.text('ceiling')}" if math.isfinite(site["ceiling"]) else "no ceiling set"
    chain = Panel("From the grid to the GPU")
    upper = chain.box(Part("Grid", ceiling), chain.start, width=(INNER - GAP) / 2)
    for load, store in zip(loads, stores, strict=True):
        lower, buffer = chain.row([load, store], upper.bottom + GAP)
        chain.down(upper, lower)
        chain.line((lower.right, lower.middle), (buffer.left, lower.middle), colour=store.tone.strong, weight=2)
        upper = lower
    title = f"The site needs {site.text('busy_site_power')}, and training swings its racks by {draw.text('swing')}"
    return Diagram(title, [chain, _three_steps(draw)])


def _store(name: str, energy: float, power: float) -> Part:
    if energy > 0 and power > 0:
        return Part(name, f"{amount(energy, 'J')} and {amount(power, 'W')} for each GPU", STORE)
    return Part(name, "none")


def _three_steps(draw: Facts) -> Panel:
    """The draw as a square wave, on a scale that starts from nothing."""
    panel = Panel("What the job's racks draw, before the stores")
    top = panel.text(f"Computing: {draw.text('peak_power')}", panel.start) + 3
    height, period = 150, INNER / 3
    floor, low = top + height, top + height * draw["swing"]
    outline = []
    for step in range(3):
        start = MARGIN + step * period
        drop = start + period * draw["duty"]
        outline += [(start, top), (drop, top), (drop, low), (start + period, low)]
    panel.shape((MARGIN, floor), *outline, (MARGIN + INNER, floor), fill=WORK.pale)
    panel.line(*outline, colour=WORK.strong, weight=2)
    mean = floor - height * draw["mean_power"] / max(draw["peak_power"], 1e-9)
    panel.line((MARGIN, mean), (MARGIN + INNER, mean), colour=SPARE.strong, weight=2, dashed=True)
    panel.line((MARGIN, floor), (MARGIN + INNER, floor), colour=INK)
    waiting = amount(draw["peak_power"] * (1 - draw["swing"]), "W")
    meanings = [
        (WORK, f"It drops to {waiting} every {draw.text('period')}"),
        (SPARE, f"Its mean is {draw.text('mean_power')}"),
    ]
    panel.note(f"A store of {draw.text('buffer_energy')} would make it flat.", panel.key(meanings, floor))
    return panel
