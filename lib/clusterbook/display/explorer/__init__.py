"""A question's inputs as sliders and boxes, with an answer and a plot that follow them."""

from clusterbook.display.explorer.widget import Explorer

__all__ = ["Explorer"]
