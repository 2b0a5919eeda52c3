import os

import pytest

from perfcalc.errors import InputError
from perfcalc.files import read_text, write_atomically


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_read_alike(write, encoding, newline):
    path = write("a.txt", f"café{newline}0.7 µs{newline}".encode(encoding))
    assert read_text(path, 1024) == "café\n0.7 µs\n"


def test_binary_and_oversized_files_are_refused(write):
    with pytest.raises(InputError, match="not a text file"):
        read_text(write("a.zip", b"PK\x03\x04\x00\x00"), 1024)
    with pytest.raises(InputError, match="limit of 1 KiB"):
        read_text(write("big.txt", "x" * 1025), 1024)


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(write, monkeypatch):
    path = write("out.json", "old")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space"):
        write_atomically(path, b"new")
    assert [p.read_text() for p in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["µ", "Größe", "ÀÉÎ_ñ€", "– “fast” ±5% ×2 ©", "µµµµ ¼½¾ §§§ ¿¡"])
def test_text_that_is_little_like_prose_is_read_exactly(write, encoding, name):
    for text in (f"name,op,n\n{name},gelu,8\n", f"name,op,n\n{name},gelu,80\n"):
        assert read_text(write("a.csv", text.encode(encoding)), 1024) == text
