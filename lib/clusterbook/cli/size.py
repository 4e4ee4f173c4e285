"""`clusterbook size`: the smallest job that meets a deadline, on each platform."""

from dataclasses import asdict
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


def size(
    scenario: ScenarioName,
    deadline: Annotated[
        str | None, Option(metavar="TIME", help="Such as 90d, or a date such as 2030-06-30. Default: job.deadline.")
    ] = None,
    platform: Annotated[
        list[str] | None, Option(metavar="NAME", help="May be repeated. Default: hardware.candidates.")
    ] = None,
    confidence: Annotated[
        str | None, Option(metavar="P", help="Chance of being on time, such as 90%. Default: the central estimate.")
    ] = None,
    with_: With = None,
    set_: Set = None,
    as_json: Json = False,
) -> None:
    """The smallest job that finishes by a deadline on each platform, with its racks, power, cost and rent."""
    from clusterbook.planning import sizing

    s = scenario_with(scenario, set_, with_)
    with printed_warnings():
        found = sizing.size(s, deadline, platform, confidence)
    if as_json:
        print_json([asdict(each) for each in found])
        return
    print(f"{found.heading}\n")
    print_frame(found.table())
    for each in found:
        print(f"{each.platform}: {each.summary}")
        if each.gpus:
            print("  As a scenario:", as_options(each.values))
