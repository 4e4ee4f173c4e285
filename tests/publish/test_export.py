"""A notebook's page: what is shown, what is kept out, and where its links lead. No kernel is started."""

import json
from base64 import b64encode
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr
from bs4 import BeautifulSoup
from nbformat import v4

from clusterbook import InputError, ask, judge, load, sweep
from clusterbook.display import literal
from clusterbook.display.plain import dataset_html
from clusterbook.pages import PART, part
from clusterbook.publish import manual
from clusterbook.publish.export import to_html
from clusterbook.publish.site import Link, link_pages
from clusterbook.questions import NAMES
from clusterbook.study.ledger import sources
from pages import PAPER, PHONE, cut_off, dead_links

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="20"/>'


def shown(html):
    return v4.new_code_cell("result", outputs=[v4.new_output("display_data", {"text/html": html})])


def exported(*cells, folder=Path(), questions=(), formulas=()):
    cells = [v4.new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return to_html(v4.new_notebook(cells=cells), "A title", folder, {"questions": questions, "formulas": formulas})


def parsed(*cells, **options):
    return BeautifulSoup(exported(*cells, **options), "html.parser").main


def cards(*ids):
    records = [judge(claim, load()).record() for claim in ids]
    return shown(part("verdicts", "prometheus", "a job", records, sources()))


def test_pasted_and_local_images_are_inside_the_page(tmp_path):
    (tmp_path / "my rack.svg").write_bytes(PICTURE)
    content = b64encode(PICTURE).decode()
    pasted = v4.new_markdown_cell("![](attachment:a%20b.svg)", attachments={"a b.svg": {"image/svg+xml": content}})
    page = parsed(pasted, "![](my%20rack.svg)", '<img src="my rack.svg" width="200">', folder=tmp_path)
    assert [image["src"] for image in page("img")] == [f"data:image/svg+xml;base64,{content}"] * 3


@pytest.mark.parametrize("image", ["gone.png", "attachment:gone.png", "gone.txt"])
def test_an_image_that_cannot_be_shown_is_named(tmp_path, image):
    (tmp_path / "gone.txt").write_text("not for publishing")
    with pytest.raises(InputError, match=r"gone\.(png|txt)"):
        exported(f"![]({image})", folder=tmp_path)


def test_an_image_on_the_web_becomes_a_link():
    page = parsed("![a rack](https://example.com/rack.png)")
    assert (page.img, page.a.string, page.a["href"]) == (None, "a rack", "https://example.com/rack.png")


@pytest.mark.parametrize("cell", [v4.new_markdown_cell, shown])
def test_html_is_kept_and_scripts_are_not(cell):
    page = parsed(
        cell(
            '<p onclick="x()" style="color: red; position: fixed"><b>bold</b><br>next</p><script>x()</script>'
            '<a href="javascript:x()">a</a><a href="data:text/html,x">b</a><iframe></iframe><style>p {}</style>'
        )
    )
    assert str(page.p) == '<p style="color:red"><b>bold</b><br/>next</p>'
    assert page.select("script, iframe, style, a[href]") == []


def test_a_users_text_stays_text():
    text = "<b>x</b> &amp; ![](a.png) $1 and $2"
    assert parsed(literal(text)).p.string == text


def test_a_styled_frame_keeps_its_colours_and_gives_the_same_bytes():
    frame = pd.DataFrame({"a": [1, 2]})
    one, two = (exported(shown(frame.style.highlight_max(color="gold").to_html())) for _ in range(2))
    assert one == two
    assert [cell.string for cell in BeautifulSoup(one, "html.parser").select("td[style*=gold]")] == ["2"]


def test_a_dataset_is_a_table_with_units():
    answer = parsed(shown(dataset_html(ask("spares", "prometheus"))))
    assert answer.find(string="overhead_of_provisioned").find_next("td").string == "13%"
    swept = parsed(shown(dataset_html(sweep("interruptions", load("textbook"), {"job.gpus": [1000, 2000]}).job_mtbi)))
    assert [cell.string for cell in swept("td")] == ["1,000", "47 h", "2,000", "23.5 h"]
    assert "The first 60 of 1,000,000 rows" in dataset_html(xr.DataArray(0).expand_dims(a=1000, b=1000))


@pytest.mark.slow
def test_wide_things_fit_a_phone_and_paper(browser, tmp_path):
    (tmp_path / "wide.svg").write_bytes(PICTURE)
    frame = pd.DataFrame({f"column {number}": [1234.5678, 2] for number in range(14)}).rename_axis("One GPU")
    targets = part("table", ["Target", "Ours", "Outcome"], [["a", "1", "met"], ["b", "2", "missed"]], [0, 1, 0])
    page = browser.new_page(offline=True, viewport=PHONE)
    page.set_content(exported(shown(frame.to_html()), shown(targets), "![](wide.svg)", folder=tmp_path))
    assert cut_off(page) == []
    assert page.locator("td[data-label='column 13']").first.inner_text() == "1234.5678"
    assert page.get_by_text("One GPU").is_visible()
    met, missed = (page.get_by_text(word, exact=True) for word in ("met", "missed"))
    colour = "word => getComputedStyle(word).backgroundColor"
    assert met.evaluate(colour) != missed.evaluate(colour)
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert cut_off(page) == []
    page.close()


@pytest.mark.slow
def test_a_fold_opens_on_a_screen_and_always_prints(browser):
    html = exported("<details><summary>More</summary><p>inside</p></details>")
    assert "details-content" not in html
    page = browser.new_page(offline=True)
    page.set_content(html)
    inside = page.get_by_text("inside")
    assert not inside.is_visible()
    page.emulate_media(media="print")
    assert inside.is_visible()
    page.emulate_media(media="screen")
    page.get_by_text("More").click()
    assert inside.is_visible()
    page.close()


@pytest.mark.slow
def test_cards_are_readable_in_a_dark_notebook(browser):
    """JupyterLab's dark theme sets these variables."""
    theme = "--jp-content-font-color2: rgb(200, 200, 200); color: white; background: #111"
    page = browser.new_page(offline=True)
    page.set_content(f'<body style="{theme}">{cards("spare-overhead").outputs[0].data["text/html"]}')
    colours = page.eval_on_selector_all("p, .cb-small", "all => all.map(each => getComputedStyle(each).color)")
    assert set(colours) == {"rgb(255, 255, 255)", "rgb(200, 200, 200)"}
    page.close()


def test_headings_have_ids_of_their_own_and_are_listed():
    page = parsed("# Title", "[see](#Is-it-enough?) [gone](#nowhere)", "## Is it enough?", "## Is it enough?")
    assert [heading["id"] for heading in page("h2")] == ["is-it-enough", "is-it-enough-2"]
    assert [link.get("href") for link in page("a")] == ["#is-it-enough", "#is-it-enough", "#is-it-enough-2"]


def test_a_card_leads_to_its_working_its_model_and_its_source():
    tagged = v4.new_markdown_cell("## The sums", metadata={"tags": ["claim:spare-overhead"]})
    page = parsed(cards("spare-overhead", "spare-racks"), "## Before", tagged, "As [L3] says, and [NOBODY].")
    assert [link["href"] for link in page.select("#spare-overhead a")] == ["#model-spares", "#source-PROM", "#the-sums"]
    assert [link["href"] for link in page.select("#spare-racks a")] == ["#model-spares", "#source-PROM"]
    assert f"docs/models/{manual.model_of('spares').page}.md" in page.select_one("#model-spares").get_text()
    assert [entry["id"] for entry in page.select(".cb-sources li")] == ["source-PROM", "source-L3"]


def test_a_source_without_an_address_says_so():
    assert "no address" in parsed("[COVERAGE]").select_one("#source-COVERAGE").get_text()
    assert "no address" not in parsed("[L3]").select_one("#source-L3").get_text()


def test_other_reports_are_linked_only_where_they_exist(tmp_path):
    alone = exported(
        "[one](fleet.ipynb#Burn-in), the fleet report, the `fleet` report; the fleet, tiers and power reports"
    )
    assert "<a " not in alone
    pages = {"mine.html": alone, "fleet.html": exported("## Burn in")}
    onward = {"mine.html": [Link("fleet.html", "Next")]}
    link_pages(tmp_path, pages, onward)
    joined = (tmp_path / "mine.html").read_text()
    links = [link.get("href") for link in BeautifulSoup(joined, "html.parser").main("a")]
    assert links == ["fleet.html#burn-in", "fleet.html", "fleet.html", "fleet.html"]
    assert dead_links(tmp_path / "mine.html") == []

    link_pages(tmp_path, pages | {"mine.html": joined}, onward)
    assert (tmp_path / "mine.html").read_text() == joined
    link_pages(tmp_path, {"mine.html": joined}, {})
    assert (tmp_path / "mine.html").read_text() == alone


def test_every_question_has_a_page_in_the_manual():
    assert [name for name in NAMES if not manual.model_of(name).page] == []


def test_a_page_lists_the_questions_and_formulas_of_its_record():
    page = parsed(cards("spare-racks"), questions=["goodput"], formulas=["with_reserve"])
    assert [entry["id"] for entry in page.select(".cb-models li[id]")] == ["model-goodput", "model-spares"]
    assert [name.string for name in page.select(".cb-models code")] == ["with_reserve"]


def output_of(part_name, text):
    output = v4.new_output("display_data", {"text/markdown": text}, metadata={PART: part_name})
    return v4.new_code_cell("%%say", outputs=[output])


@pytest.mark.parametrize("asking", [[], [v4.new_code_cell("y = 2")]])
@pytest.mark.parametrize("after", ["## Limits", output_of("closing", "## Limits")])
def test_the_answer_is_lifted_above_the_formulas_that_give_it(after, asking):
    answer = ["## The answer", *asking, output_of("lead", "Lead"), shown("<p>Card</p>")]
    page = parsed("# Title\nQuestion", v4.new_code_cell("x = 1"), "## Formulas", shown("<p>Sum</p>"), *answer, after)
    order = [each.get_text() for each in page.select("h1, h2, p")]
    assert order == ["Title", "Question", "Lead", "Card", "Formulas", "Sum", "Limits"]


def test_a_warning_is_not_published():
    warning = v4.new_output("stream", name="stderr", text="AnswerWarning: of another scenario")
    assert "another scenario" not in exported(v4.new_code_cell("ask()", outputs=[warning]))


def test_raw_cells_and_the_size_of_an_image_are_as_in_the_lab():
    picture = v4.new_output("display_data", {"image/png": "AAAA"}, metadata={"image/png": {"width": 120}})
    page = parsed(v4.new_raw_cell("<b>draft</b>"), v4.new_code_cell("picture", outputs=[picture]))
    assert (page.pre.string, page.img["width"]) == ("<b>draft</b>", "120")


def test_an_output_that_needs_a_script_shows_its_plain_form():
    output = v4.new_output("display_data", {"application/javascript": "draw()", "text/plain": "a chart"})
    assert parsed(v4.new_code_cell("chart", outputs=[output])).pre.string == "a chart"


def test_ticks_json_and_gifs_are_shown():
    outputs = [v4.new_output("display_data", data) for data in ({"application/json": {"a": 1}}, {"image/gif": "AAAA"})]
    page = parsed("- [x] done\n- [ ] open", v4.new_code_cell("", outputs=outputs))
    assert [item.get_text() for item in page("li")] == ["☑ done", "☐ open"]
    assert (json.loads(page.pre.string), page.img["src"]) == ({"a": 1}, "data:image/gif;base64,AAAA")


def test_a_frame_with_levels_has_one_heading_for_each_value():
    rows = pd.MultiIndex.from_product([["a", "b"], ["x", "y"]], names=["site", "hall"])
    frame = pd.DataFrame(1, rows, pd.MultiIndex.from_product([["power"], ["low", "high"]]))
    table = [[cell.get_text() for cell in row(["th", "td"])] for row in parsed(shown(frame.to_html()))("tr")]
    assert table == [["site", "hall", "power low", "power high"], *([*row, "1", "1"] for row in rows)]


def test_figures_with_the_same_axes_save_under_their_titles():
    figures = [
        shown(part("figure", title, "alt", "draw-against-time", "", "", "AAAA")) for title in ("A day", "A step")
    ]
    names = [link["download"] for link in parsed(*figures).select("a[download]")]
    assert names == ["a-day.svg", "a-day.csv", "a-step.svg", "a-step.csv"]
