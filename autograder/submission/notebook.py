"""From bytes to cells. Only each cell's text, outputs and hints to its identity are kept."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from autograder.common.words import without_surrogates
from autograder.model.assignment import SourceCell
from autograder.model.stamp import FINDER, STAMP, checksum

MAX_CELLS = 2000
MAX_TEXT = 4_000_000  # characters in all cells; pictures and outputs do not count
MAX_CONTAINERS = 2_000_000  # JSON lists and objects, which take far more memory than their bytes
MAX_VALUES = 12_000_000
MAX_PICTURES = 20  # kept for one cell

_PICTURE = r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/]+={0,2}"
_SIGNATURES = {
    b"%pdf": "a PDF export",
    b"<": "an HTML export",
    b"pk": "a zip archive or an Office document",
}


class NotANotebook(Exception):
    """Its text completes the sentence "The file ..."."""


@dataclass(frozen=True)
class Cell:
    text: str
    is_code: bool
    grade_id: str = ""
    id: str = ""
    pictures: tuple[str, ...] = ()  # data URIs
    points: float | None = None  # what the cell claims to be worth: reported if wrong, never used
    outputs: tuple[Any, ...] = field(default=(), compare=False, repr=False)  # as saved, unchecked


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    stamp: dict[str, str]


def read_notebook(content: bytes) -> Notebook:
    document = _parse(content)
    sheets = field_of(document, "worksheets", list)  # nbformat 3 and before
    cells = [cell for part in (document, *sheets) for cell in field_of(part, "cells", list)]
    if not cells:
        raise NotANotebook("has no notebook cells in it")
    if len(cells) > MAX_CELLS:
        raise NotANotebook(f"has more than the limit of {MAX_CELLS:,} cells")
    read = [_cell(cell, is_old=bool(sheets)) for cell in cells]
    if sum(len(cell.text) for cell in read) > MAX_TEXT:
        raise NotANotebook(f"has more than the limit of {MAX_TEXT:,} characters in its cells")
    stamp = field_of(field_of(document, "metadata", dict), STAMP, dict)
    if finder := stamp.pop(FINDER, None):
        read = [cell for cell in read if not cell.is_code or checksum(cell.text) != finder]
    return Notebook(read, {id: value for id, value in stamp.items() if isinstance(value, str)})


def as_released(cell: SourceCell) -> Cell:
    """As it would be read from an untouched copy, less its pictures."""
    text = cell.released if cell.is_code else re.sub(_PICTURE, "", cell.released)
    return Cell(text, cell.is_code, cell.grade_id, cell.id)


def _parse(content: bytes) -> Any:
    encoding = json.detect_encoding(content)
    start = content[:4096].decode(encoding, "replace").strip().lower().encode(errors="replace")
    if not start and len(content) <= 4096:
        raise NotANotebook("is empty")
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise NotANotebook(f"is {kind}, not a notebook")
    if start and not start.startswith(b"{"):
        raise NotANotebook("is not a notebook")
    if (
        content.count(b"[") + content.count(b"{") > MAX_CONTAINERS
        or content.count(b",") > MAX_VALUES
    ):
        raise NotANotebook("has more parts than the limit allows: clear its outputs")
    text = content.decode(encoding, "replace").rstrip("\0")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise NotANotebook("is nested deeper than the limit allows") from None
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError):
            rest = text[error.pos :].strip("\0\n\r ")
            has_its_end = rest.endswith("}") and not error.msg.startswith("Unterminated")
            if "\n" in rest or has_its_end:
                raise NotANotebook(f"is damaged at line {error.lineno}") from None
        raise NotANotebook("is truncated: it stops part of the way through") from None


def _cell(cell: Any, is_old: bool) -> Cell:
    is_code = field_of(cell, "cell_type", str) == "code"
    text = text_of(cell, "source", is_old) or text_of(cell, "input", is_old)
    pictures = []
    if not is_code:
        attached = field_of(cell, "attachments", dict).values()
        pictures = [uri for attachment in attached for uri in pictures_in(attachment)]
        pictures += re.findall(_PICTURE, text)
        text = re.sub(_PICTURE, "", text)
    metadata = field_of(cell, "metadata", dict)
    tags = field_of(metadata, "nbgrader", dict)
    return Cell(
        text,
        is_code,
        field_of(tags, "grade_id", str),
        field_of(cell, "id", str) or field_of(metadata, "id", str),
        tuple(pictures[:MAX_PICTURES]),
        points if isinstance(points := tags.get("points"), int | float) else None,
        tuple(field_of(cell, "outputs", list)),
    )


def pictures_in(bundle: Any) -> list[str]:
    """The PNG and JPEG forms of an attachment or an output, as data URIs."""
    forms = ((kind, text_of(bundle, kind)) for kind in ("image/png", "image/jpeg"))
    uris = (f"data:{kind};base64,{''.join(text.split())}" for kind, text in forms if text)
    return [uri for uri in uris if re.fullmatch(_PICTURE, uri)]


def text_of(owner: Any, key: str, is_old: bool = False) -> str:
    lines = field_of(owner, key, list) or [field_of(owner, key, str)]
    lines = [line for line in lines if isinstance(line, str)]
    # Before nbformat 4, lines could be stored without their endings.
    text = ("\n" if is_old and not any("\n" in line for line in lines) else "").join(lines)
    return without_surrogates(text).replace("\r\n", "\n").replace("\0", "")


def field_of(owner: Any, key: str, kind: type) -> Any:
    """`owner[key]` if it is there and of this kind, else an empty value of the kind."""
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, kind) else kind()
