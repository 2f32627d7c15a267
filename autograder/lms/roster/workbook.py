"""A sheet that was saved as an Excel workbook, turned back into the text that platforms take."""

import csv
import io
from pathlib import Path

lazy import openpyxl

from autograder.common.archive import read_zip
from autograder.common.errors import CourseError

_MAX_UNPACKED_BYTES = 200_000_000


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def as_csv(content: bytes, path: Path, max_cells: int) -> bytes:
    """The workbook's open worksheet, up to a little past `max_cells`."""

    text = io.StringIO()
    try:
        for entry in read_zip(content, max_bytes=_MAX_UNPACKED_BYTES, max_entries=1000):
            entry.read()  # raises past the limits, which openpyxl does not have
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for cells in book.active.iter_rows(values_only=True):
            csv.writer(text).writerow(cells)
            if (max_cells := max_cells - max(1, len(cells))) < 0:
                break
    except Exception as error:  # openpyxl raises whatever its parsers meet
        raise CourseError(
            f"{path} is neither text nor an .xlsx workbook that can be read. "
            'Open it and save it as "CSV UTF-8", or give the sheet as it was downloaded.'
        ) from error
    return text.getvalue().encode("utf-8-sig")
