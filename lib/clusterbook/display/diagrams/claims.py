"""A small figure for a claim: what was reported, beside what we compute."""

from collections.abc import Mapping
from typing import Any

from clusterbook.display.diagrams.facts import Facts, amount
from clusterbook.display.diagrams.panel import PLAIN, REPORTED, SPARE, WORK, Panel, bar_chart
from clusterbook.display.text import capital
from clusterbook.scenario import Scenario
from clusterbook.study.ledger import find_claim
from clusterbook.study.verdicts import as_claimed

Record = Mapping[str, Any]


def claim_figure(claim: Record, scenario: Scenario) -> Panel:
    """`claim` is a judgement's record, with a computed figure. Where it was reproduced, that is the one drawn."""
    result, row = f"{claim['question']}.{claim['result']}", find_claim(claim["id"])
    scenario = as_claimed(row, scenario)
    label, value = "We compute", claim["shown"]
    if claim["reproduced"]:
        label, value = "Reproduced", claim["reproduced"]["value"]
    if result == "spares.overhead_of_provisioned":
        return _spares(value)
    if result in ("interruptions.cut", "interruptions.explained_cut"):
        return _interruptions(_reported(claim), label, value, scenario)
    rows = [
        (REPORTED, f"{'Our threshold' if claim['ours'] else 'Reported'}: {claim['reported_text']}", _reported(claim)),
        (WORK, f"{label}: {row.format(value)}", value),
    ]
    if result == "ingestion.after":
        waits = Facts("ingestion", scenario)
        return bar_chart("The wait for data", [(PLAIN, f"Before: {waits.text('before')}", waits["before"]), *rows])
    return bar_chart(capital(claim["measure"]), rows)


def _reported(claim: Record) -> float:
    """The reported figure, or the top of the reported range."""
    return max(claim["reported"]) if isinstance(claim["reported"], list) else claim["reported"]


def _spares(share: float) -> Panel:
    spare = round(100 * share)
    panel = Panel("Of every 100 GPUs installed")
    bottom = panel.squares([(WORK, 100 - spare), (SPARE, spare)], "GPUs", panel.start, height=57)
    panel.key([(WORK, f"{100 - spare} at work"), (SPARE, f"{spare} spare")], bottom)
    return panel


def _interruptions(claimed_cut: float, label: str, our_cut: float, scenario: Scenario) -> Panel:
    now = Facts("interruptions", scenario)
    before = now["per_8k_gpu_day"] / (1 - now["cut"])
    claimed, ours = before * (1 - claimed_cut), before * (1 - our_cut)
    rows = [
        (PLAIN, f"Before: {amount(before, 'number')}", before),
        (REPORTED, f"After a cut of {amount(claimed_cut, 'fraction')}: {amount(claimed, 'number')}", claimed),
        (WORK, f"{label}: {amount(ours, 'number')}", ours),
    ]
    return bar_chart("Interruptions per 8,000 GPUs a day", rows)
