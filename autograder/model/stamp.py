"""A released notebook's record of its own cells.

With it, a cell that the instructor has changed or added since is not taken for a student's edit.
It also tells which recorded edition a copy is of.
"""

import zlib
from collections.abc import Mapping
from hashlib import sha256

STAMP = "bayes_course_cells"  # in the notebook's metadata: each cell's id, and its checksum
FINDER = "/finder"  # in a stamp: the cell that finds the library, which grading leaves out
DATA = "/data"  # in a stamp: the data files, all together. Stamps of 0.1.0 lack it
MODULES = "/modules"  # and the supplied modules. Stamps of 0.2.0 lack it too


def stamp(
    cells: Mapping[str, str], data: Mapping[str, str], modules: Mapping[str, str]
) -> dict[str, str]:
    """From the text of each cell by its id, and the digest of each file by its name."""
    files = {DATA: data, MODULES: modules}
    texts = {**cells, **{key: repr(sorted(each.items())) for key, each in files.items() if each}}
    return {id: checksum(text) for id, text in texts.items()}


def stamp_key(stamp: Mapping[str, str]) -> str:
    """Equal for two copies of one release."""
    return sha256(repr(sorted(stamp.items())).encode()).hexdigest()[:16]


def essence(text: str) -> str:
    """A cell's text without the differences that editors make on saving."""
    return "\n".join(filter(None, map(str.rstrip, text.splitlines()))).strip()


def checksum(text: str) -> str:
    return f"{zlib.crc32(essence(text).encode()):08x}"
