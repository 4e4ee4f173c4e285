"""Joins pages that were each written to stand alone. It is done last, so that only pages that exist are linked."""

import posixpath
import re
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from clusterbook.files import write_whole
from clusterbook.pages import part

# A link to another page: as a <data> element while that page is not there, and as a link once it is.
PLACEHOLDER = re.compile(r'<(a|data) data-page="([^"]*)"(?: href="[^"]*")?>(.*?)</\1>', re.DOTALL)
NAVIGATION = re.compile(r'(<nav class="cb-site"[^>]*>).*?(</nav>)', re.DOTALL)


class Link(NamedTuple):
    page: str  # from the top of the site
    words: str


def link_pages(folder: Path, pages: Mapping[str, str], onward: Mapping[str, list[Link]]) -> None:
    """Write the pages, given by their paths in the folder, with their links to each other.

    `onward` has the links at the head and foot of each. Linking a page again gives the same page. A site in a
    subfolder can be linked to as well.
    """
    subsites = {f"{index.parent.name}/index.html": "" for index in folder.glob("*/index.html")}
    for path, page in pages.items():
        write_whole(folder / path, _linked(path, page, {**subsites, **pages}, onward.get(path, [])))


def _linked(path: str, page: str, pages: Mapping[str, str], onward: list[Link]) -> str:
    def address(target: str) -> str:
        return quote(posixpath.relpath(target, posixpath.dirname(path) or "."))

    def filled(placeholder: re.Match[str]) -> str:
        _, name, words = placeholder.groups()
        target, _, anchor = unescape(name).partition("#")
        if target not in pages or target == path:
            return f'<data data-page="{name}">{words}</data>'
        within = f"#{anchor}" if f'id="{escape(anchor)}"' in pages[target] else ""
        return f'<a data-page="{name}" href="{escape(address(target) + within)}">{words}</a>'

    links = part("navigation", [(address(link.page), link.words) for link in onward])
    return NAVIGATION.sub(lambda bar: bar[1] + links + bar[2], PLACEHOLDER.sub(filled, page))
