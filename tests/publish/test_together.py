"""A report's files change together."""

import signal
from pathlib import Path

import pytest

from clusterbook import InputError
from clusterbook.files import write_together


@pytest.fixture
def old(tmp_path):
    paths = [tmp_path / f"report.{ending}" for ending in ("ipynb", "nc", "json", "html")]
    write_together(dict.fromkeys(paths, "old"))
    return paths


@pytest.fixture
def ctrl_c():
    """A test run in the background starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(("step", "left"), [("write_bytes", "old"), ("replace", "new")])
def test_a_stop_leaves_all_old_or_all_new(old, ctrl_c, tmp_path, monkeypatch, step, left):
    real = getattr(Path, step)

    def then_stopped(*arguments):
        real(*arguments)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Path, step, then_stopped)
    with pytest.raises(KeyboardInterrupt):
        write_together(dict.fromkeys(old, "new"))
    assert [path.read_text() for path in tmp_path.iterdir()] == [left] * 4


def test_one_that_cannot_be_written_leaves_the_others(old, tmp_path):
    old[-1].unlink()
    old[-1].mkdir()
    with pytest.raises(InputError, match=r"report\.html: cannot be written"):
        write_together(dict.fromkeys(old, "new"))
    assert [path.read_text() for path in tmp_path.iterdir() if path.is_file()] == ["old"] * 3
