"""Where the header of a table may be, what divides it, and how to bring the lines below it into that shape."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

HEADER_WITHIN = 100  # lines
UNIT_SEPARATOR = "\x1f"  # stands in for dividers that are not one character
DIVIDERS = re.compile(r"[|;^~@#!]{2,4}|[;\t|^~@!:]")
DASHES = re.compile(r" *-+( +-+)+ *")
HOST_PREFIX = re.compile(r"(?m)^ *([\w.-]+): ")  # as pdsh, clush and srun -l put before every line
DATE_THEN_CLOCK = re.compile(r"(?<=\d{4}[-/]\d\d[-/]\d\d) (?=\d\d:\d\d)")


@dataclass(frozen=True)
class Header:
    """One way to read one line as a header."""

    line: int  # counted from 0
    names: list[str]
    divider: str
    quoted: bool = True  # whether " encloses cells
    commented: bool = False  # whether it starts with #, as then do other lines that are no rows
    prefixed: bool = False  # whether every line starts with a host's name
    spans: tuple[slice, ...] = ()  # of columns of fixed width

    @property
    def delimiter(self) -> str:
        """The one character that divides the cells of `regular` text."""
        return self.divider if len(self.divider) == 1 else UNIT_SEPARATOR

    def regular(self, text: str) -> str:
        """Lines below the header with one character between their cells. No line is added or removed."""
        if self.spans:
            return "\n".join(map(self._cut, text.split("\n")))
        if self.commented:
            text = re.sub(r"(?m)^ *#.*", "", text)
        if self.prefixed:
            text = HOST_PREFIX.sub(rf"\1{self.divider}", text)
        if self.divider == " ":
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
            has_date_column = any(name.lower().endswith("date") for name in self.names)
            return text if has_date_column else DATE_THEN_CLOCK.sub("T", text)
        return text if len(self.divider) == 1 else text.replace(self.divider, UNIT_SEPARATOR)

    def _cut(self, line: str) -> str:
        if not line or DASHES.fullmatch(line):
            return ""
        return UNIT_SEPARATOR.join(line[span] for span in self.spans)


def candidates(text: str) -> Iterator[list[Header]]:
    """For each of the first lines, the ways to read it as a header. Spaces come last, since titles have them too."""
    lines = [line[:100_000] for line in text[:1_000_000].split("\n", HEADER_WITHIN)[:HEADER_WITHIN]]
    written = [line for line in lines if line.strip()]
    prefixed = len(written) > 1 and sum(bool(HOST_PREFIX.match(line)) for line in written) > 0.9 * len(written)
    if prefixed:
        lines = [HOST_PREFIX.sub("", line) for line in lines]

    def finished(header: Header) -> Header:
        return replace(header, names=["host", *header.names], prefixed=True) if prefixed else header

    pairs = list(enumerate(zip(lines, [*lines[1:], ""], strict=True)))
    for number, (line, below) in pairs:
        if DASHES.fullmatch(below):
            spans = tuple(slice(*dashes.span()) for dashes in re.finditer("-+", below))
            names = [line[span].strip() for span in spans]
            yield [Header(number, names, UNIT_SEPARATOR, quoted=False, spans=spans)]
        dividers = sorted({",", *DIVIDERS.findall(line)}, key=lambda divider: (-len(divider), divider != ",", divider))
        yield [finished(_divided(number, line, divider)) for divider in dividers[:9]]
    for number, (line, below) in pairs:
        if not line.count(",") == below.count(",") > 0:  # else commas divide it, and its headings have several words
            yield [finished(_divided(number, " ".join(re.sub(r"^ *#+", "#", line).split()[:200]), " "))]


def _divided(number: int, line: str, divider: str) -> Header:
    names = line.lstrip(" ").removeprefix("#").lstrip(" ")
    commented = line.lstrip(" ").startswith("#") and not names.startswith(divider)
    one = divider if len(divider) == 1 else UNIT_SEPARATOR
    cells = next(csv.reader([names.replace(divider, one)], delimiter=one, skipinitialspace=True), [])
    cells = [cell.strip("\"' \t") for cell in cells] or [""]
    if line.lstrip(" ").startswith("#") and not commented:  # a column of row numbers
        cells[0] = "#"
    quoted = not divider.startswith("|") or '"' in line  # Slurm never quotes
    return Header(number, cells, divider, quoted, commented)
