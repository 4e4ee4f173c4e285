"""The figures that the workbook holds of a public fault log and of public power measurements."""

from typing import Any, Literal

import yaml

from clusterbook import workbook
from clusterbook.errors import InputError


def measured_figures(name: Literal["faults", "power"]) -> dict[str, Any]:
    """The contents of `params/measured/faults.yaml` or `power.yaml`, in SI units. Each file describes its own."""
    if name not in ("faults", "power"):
        raise InputError(f"There are no measured figures called {name!r}. Ask for 'faults' or 'power'.")
    return yaml.safe_load(workbook.measured(f"{name}.yaml").read_text(encoding="utf-8"))
