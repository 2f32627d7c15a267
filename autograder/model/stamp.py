"""A released notebook's record of its own cells.

With it, a cell that the instructor has changed or added since is not taken for a student's edit.
It also helps to tell which recorded edition a copy is of. It never supplies a figure or a test.
"""

import zlib

STAMP = "bayes_course_cells"  # in the notebook's metadata: each cell's id, and its checksum


def essence(text: str) -> str:
    """A cell's text without the differences that editors make on saving."""
    return "\n".join(filter(None, map(str.rstrip, text.splitlines()))).strip()


def checksum(text: str) -> str:
    return f"{zlib.crc32(essence(text).encode()):08x}"
