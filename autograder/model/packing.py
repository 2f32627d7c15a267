"""The folded cell that holds a notebook's hidden set-up, encoded to keep it out of sight."""

from base64 import b64decode, b64encode
from functools import lru_cache

TITLE = "# @title Run this cell. It sets up the checks, and you need not read it."
_OPENING = f'{TITLE}\nfrom bayeslab.checks import unpack\n\nunpack(globals(), "'
_CLOSING = '")'


def packed(code: str) -> str:
    """The cell as students get it, from its plain `code`, which begins with the title."""
    return _OPENING + b64encode(code.removeprefix(TITLE).encode()).decode() + _CLOSING


@lru_cache(maxsize=256)
def unpacked(released: str) -> str:
    """The code that one of the instructor's released cells runs."""
    if not released.startswith(_OPENING):
        return released
    code = b64decode(released.removeprefix(_OPENING).removesuffix(_CLOSING)).decode()
    return f"{TITLE}{code}\npass"  # like `unpack`, it shows no final value
