"""The storage models beside public measurements of four storage systems."""

from typing import Any

import pandas as pd
import yaml

from clusterbook.questions import find_question
from clusterbook.scenario import Scenario, load
from clusterbook.workbook import measured


def storage_checks() -> pd.DataFrame:
    """A row for each measured figure of params/measured/storage.yaml, with the model's beside it in SI units.

    `sample` is "fitted" (in sample), "left out" (other runs or sizes of the same system) or "other system" (hold-ups
    and epoch starts taken from another system). `error` is predicted / measured - 1. `plain_error` is that of a
    lognormal read at rated bandwidths, with no wait at the start of an epoch.
    """
    evidence = yaml.safe_load(measured("storage.yaml").read_text(encoding="utf-8"))
    base = load("h100-cluster")
    rows = []
    for check in evidence["checks"]:
        system = evidence["systems"][check["system"]]
        s = base.with_values(system["values"]).with_values(check.get("values"))
        plain = s.with_values(evidence["plain"]).with_values(system.get("plain"))
        predicted = _predicted(check, s)
        rows.append(
            {
                "system": check["system"],
                "what": check["what"],
                "sample": check["sample"],
                "unit": find_question(check["question"]).results[check["result"]].unit,
                "measured": check["measured"],
                "predicted": predicted,
                "error": predicted / check["measured"] - 1,
                "plain_error": _predicted(check, plain) / check["measured"] - 1,
                "source": system["source"],
            }
        )
    return pd.DataFrame(rows)


def _predicted(check: dict[str, Any], s: Scenario) -> float:
    return float(find_question(check["question"]).answer(s)[check["result"]])
