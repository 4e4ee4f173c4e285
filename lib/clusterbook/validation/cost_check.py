"""The cost model beside other people's estimates of a GPU-hour and of a gigawatt, to which nothing is fitted."""

from typing import Any

import pandas as pd

from clusterbook import workbook
from clusterbook.questions import ask, ownership
from clusterbook.scenario import load
from clusterbook.scenario.yaml_file import read_yaml

GIGAWATT = 1e9
RACK_SCALE = ("gb200", "gb300")
GIGAWATT_SITE = {"hardware.platform": "gb200", "job.gpus": 30 * 16_384, "site.jobs": 30}  # a little over, then scaled


def cost_check() -> pd.DataFrame:
    """A row for each estimate, in USD: `ours`, `theirs`, their `source`, and the `difference` as a share of theirs.

    Ours is for a neutral base at the shipped prices. Where two kinds of owner are estimated, `theirs` is the middle
    of `theirs_low` and `theirs_high`.
    """
    published = read_yaml(workbook.measured("costs.yaml"))
    table = pd.DataFrame(_gpu_hours(published["gpu_hour"]) + _gigawatt(published["gigawatt"]))
    table["theirs"] = (table["theirs_low"] + table["theirs_high"]) / 2
    table["difference"] = table["ours"] / table["theirs"] - 1
    return table.set_index("estimate")


def _gpu_hours(published: Any) -> list[dict[str, Any]]:
    rows = []
    for platform, (low, high) in published["platforms"].items():
        s = load("gb300-cluster" if platform in RACK_SCALE else "h100-cluster", {"hardware.platform": platform})
        ours = float(ownership.answer(s)["cost_per_gpu_hour"])  # `ask` would warn of an unchecked step time
        rows.append(_row(f"{platform}, a GPU-hour", ours, low, high, published["source"]))
    return rows


def _gigawatt(published: Any) -> list[dict[str, Any]]:
    s = load("gb300-cluster", GIGAWATT_SITE)
    owned = ask("ownership", s)
    gigawatts = ask("site", s).it_power / GIGAWATT
    ours = {
        "capital": owned.capex,
        "a year in all": owned.yearly_cost,
        "a year to run": owned.yearly_electricity + owned.yearly_staff + owned.yearly_repairs,
        "a year of energy": owned.yearly_electricity,
    }
    return [
        _row(f"1 GW of gb200, {name}", (usd / gigawatts).item(), published[name], published[name], published["source"])
        for name, usd in ours.items()
    ]


def _row(estimate: str, ours: float, low: str, high: str, source: str) -> dict[str, Any]:
    return {
        "estimate": estimate,
        "ours": ours,
        "theirs_low": float(low),
        "theirs_high": float(high),
        "source": str(source),
    }
