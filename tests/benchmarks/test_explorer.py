"""How soon the explorer follows a slider."""

import pytest

from clusterbook.display.explorer import Explorer
from timing import best_of


@pytest.mark.parametrize("question", ["goodput", "step", "cluster"])
def test_the_explorer_follows_a_slider(record, question):
    slider = next(row.slider for row in Explorer("prometheus", question=question).panel.children if row.slider)
    seconds = best_of(lambda: setattr(slider, "index", slider.index + 1))
    record(f"explorer: redraw {question}", f"{seconds:.2f} s", "no noticeable wait, taken as 0.25 s", seconds <= 0.25)
