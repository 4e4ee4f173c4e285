"""`explain`: the formulas behind an answer."""

from typing import Annotated

import typer

from clusterbook.cli.common import ScenarioName, Set, With, printed_warnings, scenario_with
from clusterbook.study import explanation
from clusterbook.workbook import DEFAULT


def explain(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="As for `calc`.")],
    scenario: ScenarioName = DEFAULT,
    set_: Set = None,
    with_: With = None,
) -> None:
    """Print the tree of formulas behind an answer, down to its inputs."""
    with printed_warnings():
        print(explanation.explain(question, scenario_with(scenario, set_, with_)))
