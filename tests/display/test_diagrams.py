"""Diagrams follow their scenario, and stay legible at any size of cluster."""

import re
from xml.etree import ElementTree

import pytest

from clusterbook import InputError, ask, load
from clusterbook.display import diagrams
from clusterbook.display.diagrams.panel import SPARE, WORK
from clusterbook.scenario import fmt

SVG = "{http://www.w3.org/2000/svg}"
SCENARIOS = {
    "prometheus": ("prometheus", {}),
    "eight GPUs": ("h100-cluster", {"job.gpus": 8, "model.name": "llama3-8b"}),
    "a million": ("prometheus-million", {}),
    "several jobs": ("gb300-cluster", {"job.mix": [4096, 512, 512]}),
    "textbook": ("textbook", {}),
}
MISPLACED_TEXT = """panels => panels.flatMap(panel => {
    const frame = panel.getBoundingClientRect(), texts = [...panel.querySelectorAll('text')];
    const boxes = texts.map(text => text.getBoundingClientRect());
    const outside = a => a.left < frame.left || a.right > frame.right || a.bottom > frame.bottom;
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 10;
    return texts.filter((_, i) => outside(boxes[i]) || boxes.some(b => overlap(boxes[i], b))).map(t => t.textContent);
})"""


def said(kind, scenario):
    drawn = diagrams.draw(kind, scenario)
    return " ".join([drawn.title, *(panel.alt for panel in drawn.panels)]).replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.slow
@pytest.mark.parametrize("case", SCENARIOS)
def test_all_text_is_inside_its_panel_and_clear_of_other_text(case, browser):
    scenario = load(*SCENARIOS[case])
    page = browser.new_page(offline=True)
    page.set_content("".join(p.svg() for kind in diagrams.KINDS for p in diagrams.draw(kind, scenario).panels))
    assert page.eval_on_selector_all("svg", MISPLACED_TEXT) == []
    assert not re.search(r"\bnan\b|\binf\b|n/a", page.content())
    page.close()


def test_a_domain_has_a_square_for_each_gpu_and_the_fleet_one_for_each_domain():
    scenario = load("prometheus", {"job.gpus": 6000, "spares.slice": 60, "spares.reserve": "7%"})
    one, fleet = (ElementTree.fromstring(panel.svg()) for panel in diagrams.draw("domain", scenario).panels)
    fills = [rectangle.get("fill") for rectangle in one.iter(f"{SVG}rect")]
    in_the_key = 1
    assert (fills.count(WORK.strong), fills.count(SPARE.strong)) == (60 + in_the_key, 12 + in_the_key)
    domains = ask("spares", scenario).domains
    squares = {path.get("fill"): path.get("d").count("M") for path in fleet.iter(f"{SVG}path")}
    assert squares == {WORK.strong: 100, SPARE.strong: domains - 100}


@pytest.mark.parametrize(
    ("kind", "question", "result", "change"),
    [
        ("system", "cluster", "site_power", {"job.gpus": 8192}),
        ("system", "site", "busy_site_power", {"site.gpus": 144_000}),
        ("gpu", "hardware", "domain_memory", {"hardware.memory": "100 GB"}),
        ("layout", "step", "step", {"job.pipeline": 8}),
        ("fault", "goodput", "goodput", {"recovery.restart": "1 h"}),
        ("interruptions", "interruptions", "job_mtbi", {"job.gpus": 8192}),
        ("tray_life", "fleet", "weak_caught", {"failures.weak_flagged": "80%"}),
        ("buildings", "fabric", "switches", {"site.building_gpus": 9216}),
        ("power_chain", "power", "swing", {"power.low_share": "20%"}),
        ("tiers", "tiers", "served_memory", {"storage.passes": 10}),
        ("read_path", "read_path", "flat_lookup", {"storage.plan_hit_rate": "10%"}),
        ("ingestion", "ingestion", "before", {"storage.dataset": "100 TB"}),
    ],
)
def test_a_diagram_changes_with_its_scenario(kind, question, result, change):
    changed = load("prometheus", change)
    value = ask(question, changed)[result]
    assert fmt(value.item(), value.units) in said(kind, changed)
    assert fmt(value.item(), value.units) not in said(kind, load("prometheus"))


def test_a_stated_link_sets_the_ratio_to_the_uplinks():
    scenario = load("h100-cluster", {"fabric.site_link": "400 Gb/s", "site.building_gpus": 2000})
    assert "2,000 times the bandwidth of the uplinks" in said("buildings", scenario)  # each GPU has 400 Gb/s too


def test_a_part_is_a_link_only_if_its_report_is_there():
    machine, _ = diagrams.draw("system", load()).panels
    assert re.findall(r'href="(.*?)"', machine.svg(reports=["power", "goodput"])) == ["power.html"]
    assert "href" not in machine.svg()


def test_an_unknown_kind_names_the_nearest():
    with pytest.raises(InputError, match="power_chain"):
        diagrams.diagram("power chain", "prometheus")
