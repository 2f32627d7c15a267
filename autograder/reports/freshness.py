"""Each page opens with a digest of what it was made from, so an unchanged one is not redrawn."""

import json
from functools import cache
from hashlib import blake2b
from pathlib import Path

from autograder.common.files import digest, package_folder

OPENING = b"<!doctype html><!-- bayes-course "


def first_line(*inputs: object) -> bytes:
    """The first line of a page that is made from `inputs`."""
    text = json.dumps(inputs, default=_plain, check_circular=False)
    made_from = blake2b(_code_digest() + text.encode(), digest_size=16)
    return OPENING + made_from.hexdigest().encode() + b" -->\n"


def opens_with(page: Path, opening: bytes = OPENING) -> bool:
    """Whether `page` has this first line. By default, whether this package wrote it."""
    try:
        with page.open("rb", buffering=0) as file:
            return file.read(len(opening)) == opening
    except FileNotFoundError:
        return False


def after_first_line(path: Path) -> bytes:
    return path.read_bytes().partition(b"\n")[2]


def _plain(value: object) -> object:
    return value.hex() if isinstance(value, bytes) else vars(value)


@cache
def _code_digest() -> bytes:
    """A digest of all our code, so that any upgrade or edited template redraws every page."""
    ours = package_folder("autograder")
    return digest(ours, [*ours.rglob("*.py"), *ours.glob("reports/templates/*.*")]).encode()
