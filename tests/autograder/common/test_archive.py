import io
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.common.archive import ArchiveError, read_zip


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def entries(content):
    return list(read_zip(content, max_bytes=2**20, max_entries=5))


def test_names_come_out_in_one_form():
    content = zipped({"./a//b": "", "c\\d": "", "e\u0301": "", "folder/": "", "XXXX": ""})
    names = [entry.name for entry in entries(content.replace(b"XXXX", "Zoë".encode()))]
    assert names == ["a/b", "c/d", "é", "Zoë"]


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/etc/a", "C:\\a", "a\\..\\..\\b"])
def test_a_climbing_entry_cannot_be_read(name):
    (entry,) = entries(zipped({name: "x"}))
    with pytest.raises(ArchiveError, match="points outside"):
        entry.read()


def test_what_is_past_the_total_is_refused_and_the_rest_is_read():
    first, second, third = entries(zipped({"a": "x" * 600_000, "b": "x" * 600_000, "c": "x"}))
    assert (first.refusal, third.read()) == ("", b"x")
    assert second.refusal == "the zip unpacks to more than the limit of 1 MB"


def test_too_many_entries():
    with pytest.raises(ArchiveError, match="limit of 5 files"):
        entries(zipped(dict.fromkeys("abcdef", "")))


def test_a_method_that_cannot_be_bounded_is_refused():
    assert "unusual method" in entries(zipped({"a": "x"}, zipfile.ZIP_BZIP2))[0].refusal


def test_an_entry_that_lies_about_its_size_takes_no_memory():
    size = 20_000_000
    content = zipped({"a": bytes(size)}).replace(struct.pack("<I", size), struct.pack("<I", 10))
    tracemalloc.start()
    with pytest.raises(ArchiveError, match="damaged"):
        entries(content)[0].read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 20


@settings(max_examples=300)
@given(st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_damage_gives_the_true_content_or_an_archive_error(at, junk):
    content = zipped({"a": "first", "é": "second"})
    try:
        found = [entry.read() for entry in entries(content[:at] + junk + content[at + len(junk) :])]
    except ArchiveError:
        return
    assert set(found) <= {b"first", b"second"}
