"""Benchmarks report their figures in one table. A missed target is shown, and fails nothing."""

import pytest

ROWS = []


@pytest.fixture
def record():
    return lambda what, measured, target, met: ROWS.append((what, measured, target, "met" if met else "**missed**"))


def pytest_terminal_summary(terminalreporter):
    for row in [("benchmark", "measured", "target", ""), ("---",) * 4, *ROWS] if ROWS else []:
        terminalreporter.write_line(f"| {' | '.join(row)} |")
