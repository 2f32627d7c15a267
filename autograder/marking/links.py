"""The named markers of a course, and the secret in each one's link.

They are kept apart from the gradebook, so that putting back a backup revives no revoked link.
"""

import secrets
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.common.errors import CourseError
from autograder.common.stored import Stored, stored_as
from autograder.common.words import listed, one_line
from autograder.gradebook.queues import INSTRUCTOR
from autograder.model.course import Course

LONGEST_NAME = 60


@stored_as("tokens url port")
@dataclass
class Links(Stored):
    tokens: dict[str, str] = field(default_factory=dict)  # by the marker's name
    url: str = ""  # where the links that were sent lead
    port: int | None = None

    def add(self, names: Sequence[str]) -> None:
        """A marker who has a link already keeps it."""
        for name in map(_tidied, names):
            if not name.isprintable() or "=" in name or not 0 < len(name) <= LONGEST_NAME:
                raise CourseError(
                    f"“{one_line(name)}” cannot be a marker's name. "
                    f"Use up to {LONGEST_NAME} characters, without “=”."
                )
            if name.casefold() not in map(str.casefold, (INSTRUCTOR, *self.tokens)):
                self.tokens[name] = new_token()

    def find(self, typed: str) -> str:
        """The marker's name as it was first spelled."""
        known = (INSTRUCTOR, *self.tokens)
        for name in known:
            if name.casefold() == _tidied(typed).casefold():
                return name
        raise CourseError(
            f"No marker is called “{one_line(typed)}”. The markers are: {listed(known)}. "
            "`bayes-course markers add NAME` adds one."
        )


def new_token() -> str:
    return secrets.token_hex(24)


def link(url: str, token: str) -> str:
    return f"{url}mark?token={token}"


def read_links(course: Course) -> Links:
    try:
        return Links.from_json(course.marker_links.read_text("utf-8"))
    except FileNotFoundError:
        return Links()
    except ValueError, TypeError, AttributeError:
        raise CourseError(
            f"{course.marker_links} is damaged. Delete it, and add the markers again."
        ) from None


@contextmanager
def changing_links(course: Course) -> Iterator[Links]:
    path = course.marker_links
    with FileLock(path.with_suffix(".lock")):
        yield (links := read_links(course))
        # Only its owner can read a temporary file, and it keeps that mode under its new name.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
            file.write(links.to_json())
        Path(file.name).replace(path)


@contextmanager
def remembering(course: Course, url: str, port: int) -> Iterator[None]:
    """Make this the links' address, unless another `mark` is serving them at theirs."""
    with ExitStack() as serving:
        with suppress(Timeout):
            lock = FileLock(course.marker_links.with_name("serving.lock"), timeout=0)
            serving.enter_context(lock)
            with changing_links(course) as links:
                links.url, links.port = url, port
        yield


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))
