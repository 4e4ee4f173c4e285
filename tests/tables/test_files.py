"""Bytes to text, and the guard on inputs."""

import gzip

import pytest

from clusterbook.errors import InputError
from clusterbook.files import guarding_inputs, note_input, read_text, text_blocks, write_whole

TEXTS = ["x", "5 µs\n", "a,b\n1,\xa0\n", "why: “x” – 5 °C\n", "# Lüfter × 2 €\nextends: x\n", "{{[[|||;;;---\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_texts_come_back_as_they_were(tmp_path, encoding):
    for text in TEXTS:
        for pack in bytes, gzip.compress:
            (tmp_path / "a").write_bytes(pack(text.replace("\n", "\r\n").encode(encoding)))
            assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_file_is_not_misjudged_for_a_character_cut_in_two(tmp_path, encoding):
    text = "a" + "電源故障\n" * 120_000
    (tmp_path / "a").write_bytes(text.encode(encoding))
    blocks = list(text_blocks(tmp_path / "a", size=100_000))
    assert "".join(blocks) == text
    assert all(block.endswith("\n") for block in blocks)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_western_text_in_utf_16_needs_no_byte_order_mark(tmp_path, encoding):
    (tmp_path / "a").write_bytes("Lüfter,5 µs\r\n".encode(encoding))
    assert read_text(tmp_path / "a") == "Lüfter,5 µs\n"


def test_the_limit_holds_for_the_unzipped_text(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" * 600_000))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(tmp_path / "a.gz", 1_000_000)


@pytest.mark.parametrize("become_input", [read_text, note_input])
def test_an_input_is_not_written_over_under_any_name(tmp_path, become_input):
    (tmp_path / "t.csv").write_text("kept")
    (tmp_path / "link").symlink_to(tmp_path)
    with guarding_inputs():
        become_input(tmp_path / "t.csv")
        with pytest.raises(InputError, match="is an input of this command"):
            write_whole(tmp_path / "link/t.csv", "lost")
        write_whole(tmp_path / "other.csv", "new")
    assert (tmp_path / "t.csv").read_text() == "kept"
    write_whole(tmp_path / "t.csv", "a later command may")
