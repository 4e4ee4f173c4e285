"""`clusterbook plan`: what to buy, or how much can be promised."""

from typing import Annotated

from typer import Option

from clusterbook.cli.common import (
    Json,
    ScenarioName,
    Set,
    With,
    as_options,
    print_frame,
    print_json,
    printed_warnings,
    scenario_with,
)
from clusterbook.errors import InputError
from clusterbook.scenario.units import parse


def plan(
    scenario: ScenarioName,
    goodput: Annotated[str | None, Option(metavar="X", help="Goodput to reach, such as 90% or 0.9.")] = None,
    availability: Annotated[
        str | None, Option(metavar="X", help="Availability to reach. Default: spares.target.")
    ] = None,
    slice: Annotated[int | None, Option(min=1, help="Active GPUs per domain, if your layout fixes them.")] = None,
    with_: With = None,
    set_: Set = None,
    as_json: Json = False,
) -> None:
    """The cheapest spares and checkpoints for a target. With site.gpus, how many GPUs can be promised."""
    from clusterbook.planning import plan as planning

    s = scenario_with(scenario, set_, with_)
    with printed_warnings():
        found = planning.plan(s, _share(goodput, "--goodput"), _share(availability, "--availability"), slice)
    if as_json:
        best, *runners_up = found.options.to_dict("records")
        about = {name: getattr(found, name) for name in ("reachable", "binds", "summary", "targets", "values")}
        print_json(about | best | {"runners_up": runners_up, "warnings": found.warnings})
        return
    print(found.summary + "\n")
    print_frame(found.table())
    print("As a scenario:", as_options(found.values))


def _share(text: str | None, option: str) -> float | None:
    try:
        return None if text is None else parse(text, "fraction")
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
