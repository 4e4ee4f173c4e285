"""`%%say`: prose in which every figure is computed and all text stays text."""

import html

import pytest

from cells import run_cells
from clusterbook import InputError, ask, load
from clusterbook.display.text import in_words
from clusterbook.publish.markdown import prose


def said(template, **names):
    [output] = run_cells(f"%%say\n{template}", **names)
    return html.unescape(prose(output["text/markdown"])).strip()


def test_results_and_inputs_are_written_in_their_units():
    s = load("textbook", {"job.gpus": 2000, "failures.mtbi": "9000 h", "failures.repair": "36 h"})
    template = '{{ s["job.gpus"] }} GPUs stop every **{{ found.job_mtbi }}**; {{ s["failures.repair"] > 86400 }}.'
    assert (
        said(template, s=s, found=ask("interruptions", s))
        == "<p>2,000 GPUs stop every <strong>4.5 h</strong>; yes.</p>"
    )


@pytest.mark.parametrize("text", ["<b>x</b>", "$5 *and* $6", "{{ 1 + 1 }}", "[a](b)", "# 1. `c`", "a_b_c &amp; \\n"])
def test_a_users_text_stays_text(text):
    assert said("{{ text }}", text=text) == f"<p>{text}</p>"


def test_a_condition_that_fails_leaves_no_break_in_its_paragraph():
    template = "One.\n{% if False %}Two.{% endif %}\nThree {{ [1, 2, 3] }}.\n\nFour."
    assert said(template) == "<p>One.\nThree 1, 2 and 3.</p>\n<p>Four.</p>"


def test_a_misspelt_name_is_an_error():
    with pytest.raises(InputError, match="goodpt"):
        said("{{ goodpt }}")


def test_the_name_of_a_result_becomes_a_label():
    names = ["mfu", "gpu_time", "spare_gpus", "pueblo"]
    assert [in_words(name) for name in names] == ["MFU", "GPU time", "Spare GPUs", "Pueblo"]


def test_a_misspelt_helper_gets_a_suggestion():
    with pytest.raises(InputError, match=r"Did you mean fmt\?"):
        said("{{ fmtt(1) }}")
