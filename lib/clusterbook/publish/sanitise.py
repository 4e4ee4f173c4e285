"""Makes what a notebook shows safe to publish: no script, nothing to fetch, and every image inside the file."""

import mimetypes
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import nh3
from bs4 import BeautifulSoup

from clusterbook.errors import InputError
from clusterbook.files import MEGABYTE
from clusterbook.pages import embedded

LARGEST_IMAGE = 20 * MEGABYTE
SHAPES = {"svg", "g", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "tspan"}
SHAPE_ATTRIBUTES = {
    *("viewBox", "transform", "d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry"),
    *("fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-size", "font-weight", "text-anchor"),
}
STYLES = {
    *("color", "background-color", "opacity", "fill", "stroke", "stroke-width"),
    *("font-size", "font-style", "font-weight", "font-family", "text-align", "text-decoration", "vertical-align"),
    *("width", "height", "max-width", "float", "margin", "padding", "border", "border-left", "border-radius"),
}
SAVED_FILES = ("data:image/svg+xml;", "data:text/csv;")


def _allowed(tag: str, attribute: str, value: str) -> str | None:
    """A link may hold a file only if that is a figure or its data."""
    if attribute == "href" and re.sub(r"[\x00-\x20]", "", value).lower().startswith("data:"):
        return value if value.startswith(SAVED_FILES) else None
    return value


CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | SHAPES | {"font", "tfoot"},
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **dict.fromkeys(SHAPES, SHAPE_ATTRIBUTES),
        "*": {"id", "class", "style", "title", "align", "width", "height"},
        "a": {"href", "download", "data-claim", "data-question"},
        "details": {"open"},
        "font": {"color"},
    },
    attribute_filter=_allowed,
    filter_style_properties=STYLES,
    url_schemes={"http", "https", "mailto", "data", "attachment"},
    link_rel=None,
)


def clean(html: str) -> str:
    return CLEANER.clean(_with_inline_styles(html) if 'id="T_' in html else html)


def _with_inline_styles(html: str) -> str:
    """A styled DataFrame colours its cells from a style sheet, through ids that change with every run."""
    table = BeautifulSoup(html, "html.parser")
    sheet = " ".join(style.get_text() for style in table.find_all("style"))
    for selectors, declarations in re.findall(r"([^{}]+)\{([^{}]*)\}", sheet):
        for name in re.findall(r"#(T_\w+)\s*(?:,|$)", selectors):
            for cell in table.find_all(id=name):
                cell["style"] = f"{cell.get('style', '')}{declarations}"
    for cell in table.select("[id^=T_]"):
        del cell["id"]
    return str(table)


def embed_images(page: BeautifulSoup, folder: Path) -> None:
    """Put each local image into the page. One on the web, which an offline page cannot show, becomes a link."""
    for image in page.find_all("img"):
        source = str(image.get("src", ""))
        if source.startswith("data:"):
            continue
        address = urlsplit(source)
        name = PurePosixPath(unquote(address.path)).name
        if address.netloc:
            link = page.new_tag("a", href=source)
            link.string = str(image.get("alt") or name or source)
            image.replace_with(link)
        elif address.scheme == "attachment":
            raise InputError(f"The pasted image {name} is missing from its cell. Paste it again, or remove it.")
        elif source:
            image["src"] = _file_address(folder / unquote(address.path))
            image["alt"] = image.get("alt") or name
        else:
            image.decompose()


def _file_address(path: Path) -> str:
    kind = mimetypes.guess_type(path)[0] or ""
    if not kind.startswith("image/"):
        raise InputError(f"{path}: the notebook shows this as an image, but it is not one. Use PNG, JPEG or SVG.")
    try:
        if path.stat().st_size > LARGEST_IMAGE:
            raise InputError(f"{path}: larger than the limit of {LARGEST_IMAGE // MEGABYTE} MB an image. Shrink it.")
        return embedded(path.read_bytes(), kind)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Mend the image's path in the notebook.") from None
