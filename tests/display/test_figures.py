"""A figure's files hold what it shows, and its text can be read on a phone."""

import re

import matplotlib
import numpy as np
import pandas as pd
import pytest

from cells import downloads, run_cells, words
from clusterbook import InputError, ask, load, sweep

START = "from clusterbook.display import *\nimport numpy as np\nimport pandas as pd\nimport seaborn as sns"
CURVE = "lines(ax, pd.Series([3, 4], [1, 2], name='a'))"
PHONE_COLUMN = 358  # px: a screen of 390, less the page's margins


def shown(code, **names):
    """The SVG and the CSV of the one figure that the code shows, and their name."""
    [output] = run_cells(START, code, **names)
    (svg_name, svg), (csv_name, csv) = downloads(output).items()
    assert svg_name.removesuffix(".svg") == csv_name.removesuffix(".csv")
    return svg, csv, svg_name


def drawn(*steps):
    labels = ["axis(ax.xaxis, 'Wait', 's')", "axis(ax.yaxis, 'Draw', 'W')"]
    return shown("with figure('A <title> & $5') as ax:\n    " + "\n    ".join([*steps, *labels]))


def points(csv):
    return {name: rows[["Wait (s)", "Draw (W)"]].fillna(-1).to_numpy().tolist() for name, rows in csv.groupby("series")}


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("lines(ax, pd.DataFrame({'a': [3e6, 4e6]}, [1, 2]))", {"a": [[1, 3e6], [2, 4e6]]}),
        ("lines(ax, pd.Series([3, 4], [1, 2]), label='a', drawstyle='steps')", {"a": [[1, 3], [2, 4]]}),
        ("mark(ax, 'a', x=1, y=3); mark(ax, 'b', x=2)", {"a": [[1, 3]], "b": [[2, -1]]}),
    ],
)
def test_the_csv_holds_each_series_in_si_units(step, expected):
    assert points(drawn(step)[1]) == expected


def test_a_long_series_is_not_thinned_and_both_axes_of_a_twin_are_kept():
    second = ["twin = ax.twinx()", "mark(twin, 'b', x=1, y=0.5)", "axis(twin.yaxis, 'Charge', 'fraction')"]
    csv = drawn("lines(ax, pd.Series(np.arange(20_000) % 7, name='a'))", *second)[1]
    assert csv.query("series == 'a'")["Draw (W)"].tolist() == (np.arange(20_000) % 7).tolist()
    assert csv.query("series == 'b'")["Charge (fraction)"].tolist() == [0.5]


def test_the_files_are_named_for_what_they_show_and_the_svg_has_its_title():
    svg, _, name = drawn(CURVE)
    assert name == "draw-against-wait.svg"
    assert re.search(r"<tspan[^>]*>A &lt;title&gt; &amp; \$5 </tspan>", svg)


def test_all_text_is_ten_pixels_on_a_phone():
    svg = drawn(CURVE, "ax.annotate('note', (1, 3), fontsize=5)")[0]
    width = float(re.search(r'viewBox="0 \S+ (\S+)', svg)[1])
    sizes = [float(size) for size in re.findall(r"font(?:-size)?: (?:\w+ )?([\d.]+)px", svg)]
    assert min(sizes) * PHONE_COLUMN / width >= 10


def test_personal_settings_change_nothing():
    plain = drawn(CURVE)[0]
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black", "font.family": "serif"}):
        assert drawn(CURVE)[0] == plain


@pytest.mark.parametrize(
    "step",
    [
        "ax.barh(rows.run, rows.high - rows.low, left=rows.low)",
        "sns.barplot(rows, x='run', y='high', ax=ax)",
        "sns.histplot(rows, x='high', ax=ax)",
        "sns.heatmap(rows.set_index('run'), ax=ax)",
        "ax.fill_between([0, 1], rows.low, rows.high)",
    ],
)
def test_the_table_that_a_figure_is_drawn_from_is_its_csv(step):
    rows = pd.DataFrame({"run": ["a", "b"], "low": [0.9, 0.5], "high": [1.08, 0.7]})
    pd.testing.assert_frame_equal(shown(f"with figure('Any', rows) as ax:\n    {step}", rows=rows)[1], rows)


def test_a_figure_with_numbers_that_we_were_not_given_offers_no_csv():
    [output] = run_cells(START, f"with figure('Half') as ax:\n    {CURVE}\n    ax.barh([1], [0.18], left=0.9)")
    assert [name.rpartition(".")[2] for name in downloads(output)] == ["svg"]


def test_a_plot_joins_numbers_from_left_to_right():
    csv = shown("plot('goodput', 'textbook', {'job.gpus': [4000, 1000, 2000]})")[1]
    assert csv["Job size (count)"].tolist()[:3] == [1000, 2000, 4000]


def test_a_plot_holds_the_sweep_and_the_scenarios_own_point():
    s, over = load("textbook", {"job.gpus": 8192}), {"job.gpus": [1000, 10_000]}
    csv = shown("plot('goodput', s, over)", s=s, over=over)[1]
    assert list(csv) == ["series", "Job size (count)", "Goodput (fraction)"]
    expected = [*sweep("goodput", s, over).goodput.values, ask("goodput", s).goodput]
    np.testing.assert_allclose(csv["Goodput (fraction)"], expected)
    assert csv["Job size (count)"].tolist() == [1000, 10_000, 8192]


def test_bars_keep_their_names_as_text():
    data = pd.Series({"=1+1": 2.0, "plain": 3.0})
    csv = shown("with figure('Bars') as ax:\n    bars(ax, data, 'Wait', 's')", data=data)[1]
    assert csv["Wait (s)"].tolist() == [2, 3]
    assert [name.lstrip("'") for name in csv["category"]] == ["=1+1", "plain"]


def test_an_axis_converts_a_result_or_refuses():
    pause = sweep("goodput", "textbook", {"checkpoint.pause": ["60 s", "600 s"]}).pause
    code = "with figure('Pause') as ax:\n    lines(ax, pause)\n    axis(ax.yaxis, pause, unit)"
    assert ">10 min<" in shown(code, pause=pause, unit="min")[0]
    with pytest.raises(InputError, match="cannot be shown as W"):
        shown(code, pause=pause, unit="W")


def test_a_table_writes_each_result_in_its_unit_and_can_be_flipped():
    found = sweep("interruptions", load("textbook", {"failures.mtbi": "9000 h"}), {"job.gpus": [1000, 2000]})
    code = "table(found, columns={'job_mtbi': 'Between'}, flip=flip)"
    assert words(run_cells(START, code, found=found, flip=False)) == "Job size Between 1,000 9 h 2,000 4.5 h"
    assert words(run_cells(START, code, found=found, flip=True)) == "Job size 1,000 2,000 Between 9 h 4.5 h"
