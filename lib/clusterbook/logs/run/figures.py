"""The figures in many lines of text at once: a regular expression finds them, and a compiled loop reads them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterbook.models.compiled import kernel
from clusterbook.tables.numbering import characters_of

ZERO, NINE, SPACE, POINT, COMMA, COLON, MINUS, PLUS, LETTER_E = b"09 .,:-+e"
POWERS = np.array([3 * (1 + b"KMBT".find(letter)) for letter in range(256)])  # of ten, by the letter after a number


def holds(lines: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(lines, pattern).to_numpy(zero_copy_only=False)


def sample_of(lines: pa.Array) -> pa.Array:
    return lines[:: len(lines) // 50 + 1]


def figures(lines: pa.Array, pattern: str) -> np.ndarray:
    """The group `x` in each line, or NaN.

    To look for the text that leads up to it is several times quicker than to match the pattern. So that is tried
    first, if it gives the same on a sample.
    """
    some, values = sample_of(lines), np.full(len(lines), np.nan)
    found = next(filter(None, map(re.compile(pattern).search, some.to_pylist())), None)
    label = found.string[found.start() : found.start("x")].rstrip() if found else ""
    if label and np.array_equal(_after(label, some), _matched(pattern, some), equal_nan=True):
        values = _after(label, lines)
    rest = np.isnan(values)
    values[rest] = _matched(pattern, lines.filter(rest))
    return values


def _matched(pattern: str, lines: pa.Array) -> np.ndarray:
    return _after("", pc.struct_field(pc.extract_regex(lines, pattern), "x").fill_null(""))


def _after(label: str, lines: pa.Array) -> np.ndarray:
    return _first_numbers(*characters_of(lines), np.frombuffer(label.encode(), np.uint8))


@kernel
def _first_numbers(text: np.ndarray, ends: np.ndarray, label: np.ndarray) -> np.ndarray:
    """In each line, the number that follows the label and any spaces. It is sought first where the last line had it."""
    values, last = np.full(len(ends) - 1, np.nan), 0
    for line in range(len(values)):
        start, end = ends[line], ends[line + 1]
        for place in range(-1, end - start):
            at, same = start + (last if place < 0 else place), 0
            while same < len(label) and at < end and text[at] == label[same]:
                at, same = at + 1, same + 1
            while same == len(label) and at < end and text[at] == SPACE:
                at += 1
            if same == len(label) and at < end and ZERO <= text[at] <= NINE:
                values[line], last = _number(text, at, end), last if place < 0 else place
                break
    return values


@kernel
def _number(text: np.ndarray, at: int, end: int) -> float:
    """The number that starts here, written as 1250, 1,250, 1.25e3, 1.25K or 20:50."""
    sixties, power = 0.0, 0
    value, at = _digits(text, at, end, 0.0)
    while at + 1 < end and text[at] in (COMMA, COLON) and ZERO <= text[at + 1] <= NINE:
        if text[at] == COLON:
            sixties, value = 60 * (sixties + value), 0.0
        value, at = _digits(text, at + 1, end, value)
    if at < end and text[at] == POINT:
        value, after = _digits(text, at + 1, end, value)
        power, at = at + 1 - after, after
    if at + 1 < end and text[at] | SPACE == LETTER_E:  # in either case
        exponent, _ = _digits(text, at + 1 + (text[at + 1] in (MINUS, PLUS)), end, 0.0)
        power += int(-exponent if text[at + 1] == MINUS else exponent)
    elif at < end:
        power += POWERS[text[at]]
    return sixties + (value * 10.0**power if power >= 0 else value / 10.0**-power)


@kernel
def _digits(text: np.ndarray, at: int, end: int, value: float) -> tuple[float, int]:
    """The value with the digits that start here appended, and where they end."""
    while at < end and ZERO <= text[at] <= NINE:
        value, at = 10 * value + (text[at] - ZERO), at + 1
    return value, at
