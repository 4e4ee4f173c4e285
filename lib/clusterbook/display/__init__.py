"""What notebooks call: a report's frame, computed prose, tables and figures. Importing it adds the `%%say` cell."""

from clusterbook.display import plain, prose
from clusterbook.display.axes import axis
from clusterbook.display.diagrams import diagram
from clusterbook.display.figures import COLOURS, PALETTE, figure, mark
from clusterbook.display.formulas import Formulas
from clusterbook.display.plots import bars, lines, plot
from clusterbook.display.report import Report
from clusterbook.display.tables import download, stack, table
from clusterbook.display.text import equation, join, literal, plural, say
from clusterbook.scenario import fmt

__all__ = [
    "COLOURS",
    "PALETTE",
    "Formulas",
    "Report",
    "axis",
    "bars",
    "diagram",
    "download",
    "equation",
    "figure",
    "fmt",
    "join",
    "lines",
    "literal",
    "mark",
    "plot",
    "plural",
    "say",
    "stack",
    "table",
]

prose.register()
plain.show_datasets_as_tables()
