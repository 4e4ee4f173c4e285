"""The built site as its readers meet it: on a phone, on a desktop and on paper, with the network off."""

import io
import json
import re
from base64 import b64decode
from functools import cache
from xml.etree import ElementTree

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from clusterbook.publish.notebooks import report_notebooks
from clusterbook.questions import NAMES, find_question
from clusterbook.study.ledger import ledger, sources
from pages import DESKTOP, PAPER, PHONE, cut_off, dead_links, smallest_text

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("build")]
REPORTS = list(report_notebooks())
NOT_ABOUT_A_CLUSTER = {"validation", "reconstruction"}  # so no case of theirs is better than another
SVG = "{http://www.w3.org/2000/svg}"
each_report = pytest.mark.parametrize("name", REPORTS)
each_page = pytest.mark.parametrize("name", ["index", *REPORTS])


@cache
def parsed(built, name):
    return BeautifulSoup((built / f"{name}.html").read_text(), "html.parser")


def saved(link):
    return b64decode(link["href"].partition(",")[2]).decode()


def letters(text):
    """Without the spaces, which change where a text is wrapped."""
    return "".join(text.split())


def test_no_link_is_dead_and_every_heading_has_an_id_of_its_own(built):
    for path in sorted(built.rglob("*.html")):
        page = parsed(built, str(path.relative_to(built).with_suffix("")))
        ids = [element["id"] for element in page.select("[id]")]
        assert (dead_links(path), len(ids)) == ([], len(set(ids))), path
        assert page.select(":is(h1, h2, h3, h4):not([id])") == [], path
        assert [link["href"][1:] for link in page.select(".cb-contents a")] == [each["id"] for each in page("h2")], path


@each_report
def test_a_report_leads_to_the_index_the_next_and_each_that_it_mentions(built, name):
    page, following = parsed(built, name), REPORTS[(REPORTS.index(name) + 1) % len(REPORTS)]
    assert [link["href"] for link in page.footer("a")] == ["index.html", f"{following}.html"]
    linked = {link["href"].partition(".")[0] for link in page.main.select("a[href]")}
    mentioned = set(re.findall(r"([\w-]+)\s+report\b", " ".join(each.get_text() for each in page.select("p, li"))))
    assert mentioned & set(REPORTS) - {name} <= linked


@each_report
def test_a_report_opens_with_its_answer_and_a_picture(built, name):
    opening = parsed(built, name).h2.find_all_previous(["blockquote", "figure"])
    assert opening[-1].name == "blockquote"
    assert "figure" in {element.name for element in opening} or name == "purchase"  # whose first screen is a decision


@pytest.mark.parametrize("claim", [claim for claim in ledger().values() if claim.headline], ids=lambda claim: claim.id)
def test_a_headline_opens_its_report_alone_and_answers_in_three_parts(built, claim):
    cards = parsed(built, claim.report).h2.find_all_previous(class_="cb-claim")
    assert [card["id"] for card in cards] == [claim.id]
    for card in cards[0], parsed(built, "index").find(id=claim.id):
        parts = [part.string for part in card.select(".cb-part")]
        assert parts == ["Reproduced:", "Without fitting:", "What would settle it:"]


def test_every_formula_leads_to_its_code(built, browser):
    """In each report a reader clicks the last name. Then every address that any report has is opened once."""
    page, addresses = browser.new_page(offline=True), {}
    for name in REPORTS:
        formulas = json.loads((built / f"{name}.json").read_text())["formulas"]
        if not formulas and name in NOT_ABOUT_A_CLUSTER:  # it asks nothing about its own scenario
            continue
        page.goto((built / f"{name}.html").as_uri())
        page.get_by_text("The formulas that this page used").click()
        names = page.locator(".cb-models a[href] > code")
        links = dict(names.evaluate_all("all => all.map(name => [name.parentNode.href, name.textContent])"))
        assert sorted(links.values()) == formulas, name
        addresses |= links
        names.last.click()
        assert f"def {links[page.url]}(" in page.inner_text(":target")
    for address, formula in addresses.items():
        page.goto(address)
        assert f"def {formula}(" in page.inner_text(":target")
    page.close()


@each_page
def test_every_source_key_is_a_link(built, name):
    keys = re.compile("|".join(re.escape(f"[{key}]") for key in sources()))
    texts = parsed(built, name).main.find_all(string=keys)
    assert [
        text for text in texts if not text.find_parent(["a", "pre"]) and not text.find_parent(class_="cb-sources")
    ] == []


@each_report
def test_each_claim_leads_to_its_working_and_its_model(built, name):
    page, index = parsed(built, name), parsed(built, "index")
    for claim in ledger().values():
        if claim.report == name:
            card = page.find(id=claim.id)
            anchor = card.select_one("a[data-claim]")["href"]
            assert page.find(id=anchor[1:]).name in ("h2", "h3")
            assert index.find(id=f"claim-{claim.id}").a["href"] == f"{name}.html{anchor}"
            if claim.question and not claim.needs:
                model = page.find(id=card.select_one("a[data-question]")["href"][1:])
                assert all(link["href"].startswith("manual/") for link in model("a"))


def test_the_headlines_fit_on_two_screens_of_a_phone(built, browser):
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 667})
    page.goto((built / "index.html").as_uri())
    boxes = [headline.bounding_box() for headline in page.locator(".cb-headline").all()]
    assert (len(boxes), boxes[-1]["y"] + boxes[-1]["height"] < 2 * 667) == (3, True)
    page.close()


def test_the_index_leads_to_the_reports_and_groups_the_claims_by_evidence(built):
    index = parsed(built, "index")
    assert {link["href"] for link in index.figure("a")} >= {"power.html", "spares.html", "tiers.html", "goodput.html"}
    assert [bool(headline.svg) for headline in index.select(".cb-headline")] == [True] * 3
    for claim in json.loads((built / "claims.json").read_text())["claims"]:
        assert index.find(id=f"claim-{claim['id']}").find_previous("h3")["id"] == f"evidence-{claim['evidence']}"


@pytest.mark.parametrize("name", [name for name in REPORTS if name not in NOT_ABOUT_A_CLUSTER])
def test_a_comparison_of_any_report_has_a_measure_to_decide_by(built, name):
    measures = {key for each in NAMES for key, result in find_question(each).results.items() if result.better}
    assert measures & json.loads((built / f"{name}.json").read_text())["results"].keys()


@each_report
def test_every_figure_offers_its_numbers_as_a_csv(built, name):
    page = parsed(built, name)
    assert page.select("img[alt=Figure]") == [], "drawn without figure()"
    figures = {each.figcaption.string: each.select_one("a[download$='.csv']") for each in page.select(".cb-figure")}
    assert figures
    assert [title for title, link in figures.items() if link is None] == []
    for title, link in figures.items():
        assert pd.read_csv(io.StringIO(saved(link))).select_dtypes("number").count().sum() > 0, title


@each_report
def test_a_saved_figure_has_its_title_and_every_series_of_its_legend(built, name):
    page = parsed(built, name)
    names = [link["download"] for link in page.select("a[download]")]
    assert len(names) == len(set(names))
    for figure in page.select(".cb-figure"):
        picture, data = (saved(link) for link in figure.select("a[download]"))
        picture = ElementTree.fromstring(picture)
        drawn = "".join("".join(text.itertext()) for text in picture.iter(f"{SVG}text"))
        assert letters(figure.figcaption.string) in letters(drawn)
        table = pd.read_csv(io.StringIO(data))
        if table.columns[0] == "series":  # any other is the notebook's own table, under its own names
            held = {letters(str(series)).lower() for series in table["series"]}
            legends = [group for group in picture.iter(f"{SVG}g") if group.get("id", "").startswith("legend")]
            for label in (text.text for legend in legends for text in legend.iter(f"{SVG}text")):
                line = letters(label).lower()  # a long label is wrapped, and one may say more than its series' name
                assert any(line in series or series in line for series in held), figure.figcaption.string


@each_page
def test_a_page_is_whole_and_legible_at_both_widths_and_on_paper(built, browser, name):
    page, requests = browser.new_page(offline=True, viewport=PHONE), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((built / f"{name}.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.locator("script, details[open]").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    assert page.locator("blockquote, .cb-headline").first.bounding_box()["y"] < PHONE["height"]

    page.eval_on_selector_all("details", "folds => folds.forEach(fold => fold.open = !fold.matches('.code'))")
    assert not re.search(r"\bnan\b|\binf\b|\\[a-z]+\{|&#\d|\*\*|<xarray", page.inner_text("main"))
    for screen in PHONE, DESKTOP:
        page.set_viewport_size(screen)
        assert cut_off(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
        assert smallest_text(page) >= 10

    page.eval_on_selector_all("details", "folds => folds.forEach(fold => fold.open = false)")
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert cut_off(page) == []
    assert page.locator(".cb-folded:not(:visible)").count() == 0
    page.close()


def test_a_figure_saves_as_svg(built, browser):
    page = browser.new_page(offline=True)
    page.goto((built / "spares.html").as_uri())
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG").first.click()
    assert download.value.suggested_filename.endswith(".svg")
    assert "Spare domains" in download.value.path().read_text()
    page.close()
