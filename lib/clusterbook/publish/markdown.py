"""Markdown and LaTeX as HTML that needs no script: formulas are drawn as images."""

import re
import threading
from html import escape

import ziamath
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from clusterbook.pages import embedded
from clusterbook.publish.sanitise import clean

ONE_AT_A_TIME = threading.Lock()  # ziamath keeps its state in globals
TICK_BOX = re.compile(r'<input class="task-list-item-checkbox"[^>]*>')


def prose(markdown: str) -> str:
    html = MarkdownWithMath(renderer=_Renderer(escape=False, exclude_anchor_links=True)).render(markdown)
    return clean(TICK_BOX.sub(lambda box: "☑ " if " checked" in box[0] else "☐ ", html))


def formula(latex: str, inline: bool = False) -> str:
    latex = latex.strip().strip("$").removeprefix(r"\displaystyle").strip()
    with ONE_AT_A_TIME:
        drawn = ziamath.Latex(latex, size=17, inline=inline, color="#1c2129")
        svg, drop = drawn.svg(), drawn.getyofst() - 1
    image = f'src="{embedded(svg)}" alt="{escape(latex)}"'
    if inline:
        return f'<img {image} style="vertical-align: {drop:.1f}px">'
    return f'<div class="formula"><img {image}></div>'


class _Renderer(IPythonRenderer):
    def text(self, text: str) -> str:
        return re.sub(r"&amp;(#?\w+;)", r"&\1", escape(text, quote=False))  # such as those that `literal` spells out

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """As plain Markdown has it: the page embeds all its images later, in one place."""
        return super(IPythonRenderer, self).image(text, url, title)

    def inline_math(self, body: str) -> str:
        return formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return formula(body)

    def latex_environment(self, name: str, body: str) -> str:
        return formula(rf"\begin{{{name}}}{body}\end{{{name}}}")
