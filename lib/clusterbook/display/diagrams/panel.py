"""The drawing surface of a diagram.

A panel is as wide as a phone, so its text is never scaled down: panels stand side by side where there is room, and
one above the other where there is not. A panel grows downwards to hold what is drawn on it.
"""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import matplotlib
from matplotlib.ft2font import FT2Font

WIDTH = 360
MARGIN = 6
INNER = WIDTH - 2 * MARGIN
TEXT_SIZE = 12
LINE_HEIGHT = 16
PADDING = 7  # between a box and its text
GAP = 20  # between two boxes that an arrow joins
MOST_SQUARES = 600
INK, MUTED, LINK = "#1c2129", "#5a6270", "#005a8f"


class Tone(NamedTuple):
    strong: str
    pale: str


# Okabe and Ito's colours. Each means the same in every diagram.
WORK = Tone("#0072B2", "#E3F0F8")
SPARE = Tone("#E69F00", "#FCF2DA")
STORE = Tone("#009E73", "#DFF4EC")
LOST = Tone("#CC79A7", "#F8E9F1")
REPORTED = Tone("#D55E00", "#FBE8DB")
PLAIN = Tone("#7B8491", "#F1F3F5")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Part(NamedTuple):
    """What a box says, and the report that it leads to."""

    name: str
    facts: str = ""
    tone: Tone = PLAIN
    report: str = ""


class Panel:
    """Methods that take `top` draw below it. Those that write text return how far down they reached."""

    def __init__(self, heading: str) -> None:
        self.root = Element("g")
        self.height = 0.0
        self.said: list[str] = []
        self.start = self.text(heading, MARGIN, bold=True) + 8

    @property
    def alt(self) -> str:
        """All that the panel says, in the order in which it was drawn."""
        return " ".join(words.rstrip(".") + "." for words in self.said)

    def text(
        self,
        words: str,
        top: float,
        x: float = MARGIN,
        width: float = INNER,
        anchor: str = "start",
        bold: bool = False,
        colour: str = INK,
    ) -> float:
        lines = wrap(words, width, bold)
        for number, line in enumerate(lines):
            baseline = top + TEXT_SIZE + number * LINE_HEIGHT
            weight = "600" if bold else "400"
            self._add("text", x=x, y=baseline, fill=colour, text_anchor=anchor, font_weight=weight).text = line
        if words:
            self.said.append(words)
        return self._reach(top + len(lines) * LINE_HEIGHT)

    def note(self, words: str, top: float) -> float:
        return self.text(words, top + 6, colour=MUTED)

    def rectangle(self, x: float, top: float, width: float, height: float, fill: str, edge: str = "none") -> Box:
        rounding = min(4, width / 6, height / 6)
        self._add("rect", x=x, y=top, width=width, height=height, rx=rounding, fill=fill, stroke=edge)
        return Box(x, top, x + width, self._reach(top + height))

    def line(
        self, *points: tuple[float, float], colour: str = PLAIN.strong, weight: float = 1.2, dashed: bool = False
    ) -> None:
        dashes = "4 3" if dashed else "none"
        self._add(
            "polyline", points=_listed(points), fill="none", stroke=colour, stroke_width=weight, stroke_dasharray=dashes
        )
        self._reach(max(y for _, y in points))

    def shape(self, *points: tuple[float, float], fill: str) -> None:
        self._add("polygon", points=_listed(points), fill=fill)
        self._reach(max(y for _, y in points))

    def arrow(self, start: tuple[float, float], tip: tuple[float, float], colour: str = PLAIN.strong) -> None:
        heading = math.atan2(tip[1] - start[1], tip[0] - start[0])
        barbs = [(tip[0] - 7 * math.cos(heading + turn), tip[1] - 7 * math.sin(heading + turn)) for turn in (-0.5, 0.5)]
        self.line(start, tip, colour=colour)
        self.shape(tip, *barbs, fill=colour)

    def box(self, part: Part, top: float, x: float = MARGIN, width: float = INNER, height: float = 0) -> Box:
        """A named box, at least `height` tall."""
        first, room = len(self.root), width - 2 * PADDING
        box = self.rectangle(x, top, width, max(height, box_height(part, width)), part.tone.pale, part.tone.strong)
        below_name = self.text(part.name, top + PADDING - 1, x + PADDING, room, bold=True)
        self.text(part.facts, below_name, x + PADDING, room)
        if part.report:
            group = Element("g", {"data-report": part.report})
            group.extend(self.root[first:])
            self.root[first:] = [group]
        return box

    def row(self, parts: Sequence[Part], top: float, gap: float = GAP) -> list[Box]:
        """Boxes of one size, side by side."""
        width = (INNER - gap * (len(parts) - 1)) / len(parts)
        height = max(box_height(part, width) for part in parts)
        return [self.box(part, top, MARGIN + place * (width + gap), width, height) for place, part in enumerate(parts)]

    def chain(self, parts: Sequence[Part], top: float) -> list[Box]:
        """Boxes one below the other, with an arrow from each to the next."""
        boxes = [self.box(parts[0], top)]
        for part in parts[1:]:
            boxes.append(self.box(part, boxes[-1].bottom + GAP))
            self.down(boxes[-2], boxes[-1])
        return boxes

    def down(self, upper: Box, lower: Box) -> None:
        """An arrow straight down, in the middle of the stretch that two boxes share."""
        x = (max(upper.left, lower.left) + min(upper.right, lower.right)) / 2
        self.arrow((x, upper.bottom), (x, lower.top))

    def across(self, left: Box, right: Box) -> None:
        self.arrow((left.right, left.middle), (right.left, left.middle))

    def key(self, entries: Sequence[tuple[Tone, str]], top: float) -> float:
        """What each colour stands for."""
        top += 6
        for tone, meaning in entries:
            self.rectangle(MARGIN, top + 3, 11, 11, tone.strong)
            top = self.text(meaning, top, MARGIN + 17, INNER - 17) + 1
        return top

    def squares(self, groups: Sequence[tuple[Tone, float]], things: str, top: float, height: float = 130) -> float:
        """A square for each thing that is counted, or for each round number of them if they are too many to see."""
        each = _round_number_above(sum(count for _, count in groups) / MOST_SQUARES)
        tones = [tone for tone, count in groups for _ in range(math.ceil(count / each))]
        columns = max(math.ceil(math.sqrt(len(tones) * INNER / height)), 12)
        pitch = INNER / columns
        side = round(0.82 * pitch, 1)
        outlines: dict[Tone, str] = defaultdict(str)
        for place, tone in enumerate(tones):
            row, column = divmod(place, columns)
            outlines[tone] += f"M{MARGIN + column * pitch:.1f} {top + row * pitch:.1f}h{side}v{side}h-{side}z"
        for tone, outline in outlines.items():
            self._add("path", d=outline, fill=tone.strong)
        bottom = self._reach(top + math.ceil(len(tones) / columns) * pitch - (pitch - side))
        if each > 1:
            return self.note(f"A square stands for up to {each:,} {things}.", bottom - 2)
        return bottom

    def bars(self, rows: Sequence[tuple[Tone, str, float]], top: float, full: float) -> float:
        """Labelled bars on one scale, on which `full` spans the panel."""
        for tone, label, value in rows:
            top = self.text(label, top) + 2
            self.rectangle(MARGIN, top, INNER, 12, PLAIN.pale)
            if value > 0:
                self.rectangle(MARGIN, top, max(INNER * value / full, 1.5), 12, tone.strong)
            top += 20
        return top - 8

    def timeline(self, spans: Sequence[tuple[Tone, float]], top: float, full: float) -> float:
        """Spans of time end to end, then work until `full`. A span too short to see is drawn as a sliver."""
        x = float(MARGIN)
        for tone, duration in spans:
            if duration > 0:
                x = self.rectangle(x, top, max(INNER * duration / full, 2), 22, tone.strong).right
        return self.rectangle(x, top, MARGIN + INNER - x, 22, WORK.strong).bottom

    def svg(self, reports: Container[str] = ()) -> str:
        """The panel as an image. A box that leads to one of these reports is a link."""
        drawn = deepcopy(self.root)
        for group in drawn.findall("g"):
            report = group.attrib.pop("data-report")
            if report in reports:
                group.tag = "a"
                group.set("href", f"{report}.html")
                for name in group.findall("text[@font-weight='600']"):
                    name.attrib.update({"fill": LINK, "text-decoration": "underline"})
        return image([drawn], self.alt, WIDTH, self.height + MARGIN)

    def _add(self, tag: str, **attributes: Any) -> Element:
        written = {name.replace("_", "-"): _written(value) for name, value in attributes.items()}
        return SubElement(self.root, tag, written)

    def _reach(self, bottom: float) -> float:
        self.height = max(self.height, bottom)
        return bottom


class Diagram(NamedTuple):
    title: str
    panels: list[Panel]

    def svg(self) -> str:
        """The panels side by side under the title, as one image to save."""
        width = len(self.panels) * (WIDTH + GAP) - GAP
        heading = Panel("")
        top = heading.text(self.title, MARGIN, width=width - 2 * MARGIN, bold=True) + 8
        groups = [heading.root]
        for place, panel in enumerate(self.panels):
            groups.append(Element("g", transform=f"translate({place * (WIDTH + GAP)} {top:g})"))
            groups[-1].append(panel.root)
        return image(groups, self.title, width, top + max(panel.height for panel in self.panels) + MARGIN)


def bar_chart(heading: str, rows: Sequence[tuple[Tone, str, float]]) -> Panel:
    """A panel of labelled bars alone, which the longest spans."""
    panel = Panel(heading)
    panel.bars(rows, panel.start, full=max(value for *_, value in rows))
    return panel


def image(groups: Sequence[Element], label: str, width: float, height: float) -> str:
    """An SVG on white, so that it reads on a dark page too."""
    size = {"width": _written(width), "height": _written(math.ceil(height))}
    font = {"font-family": "system-ui, 'Segoe UI', Roboto, sans-serif", "font-size": str(TEXT_SIZE)}
    frame = {"viewBox": f"0 0 {size['width']} {size['height']}", "aria-label": label}
    root = Element("svg", size | font | frame, xmlns="http://www.w3.org/2000/svg")
    SubElement(root, "rect", size, fill="#fff")
    root.extend(groups)
    return tostring(root, encoding="unicode")


def box_height(part: Part, width: float) -> float:
    room = width - 2 * PADDING
    lines = wrap(part.name, room, bold=True) + wrap(part.facts, room, bold=False)
    return len(lines) * LINE_HEIGHT + 2 * PADDING - 2


def wrap(words: str, width: float, bold: bool) -> list[str]:
    lines: list[str] = []
    for word in filter(None, words.split(" ")):  # a no-break space keeps a number with its unit
        if lines and _text_width(f"{lines[-1]} {word}", bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _text_width(words: str, bold: bool) -> float:
    return sum(_letter_width(letter, bold) for letter in words)


@cache
def _letter_width(letter: str, bold: bool) -> float:
    """In DejaVu Sans, the widest font that a browser is likely to choose."""
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    font = FT2Font(str(Path(matplotlib.get_data_path(), "fonts/ttf", name)))
    font.set_size(TEXT_SIZE, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536


def _round_number_above(least: float) -> int:
    decade = 10 ** math.floor(math.log10(max(least, 1)))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= least)


def _listed(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{_written(x)},{_written(y)}" for x, y in points)


def _written(value: float | str) -> str:
    return value if isinstance(value, str) else f"{round(float(value), 1):g}"
