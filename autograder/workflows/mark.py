"""`bayes-course mark`: serve the marking page until Ctrl-C."""

import asyncio
import tempfile
import threading
import webbrowser
from contextlib import ExitStack
from html import escape
from pathlib import Path
from typing import Any

from autograder.common.errors import CourseError
from autograder.common.terminal import say
from autograder.common.words import counted, listed
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.lock import exclusive
from autograder.gradebook.regrading import graded_assignment
from autograder.marking.address import Address
from autograder.marking.links import Links, link, new_token, read_links, remembering
from autograder.marking.refresh import refresh
from autograder.marking.server import serve
from autograder.marking.session import MarkingSession
from autograder.model.course import Course


def mark(course: Course, name: str, open_browser: bool = True, **address: Any) -> None:
    """`address` has the fields of an `Address`."""
    with exclusive(course), Gradebook(course) as book:
        if not graded_assignment(course, name, book).exercises:
            raise CourseError(f"{name} has no graded cell, so there is nothing to mark.")
    links, token = read_links(course), new_token()
    listener = Address(**address).listen(links.port)
    is_chosen = address.get("url") is not None or address.get("port") is not None
    own = link(listener.url, token)
    with tempfile.TemporaryDirectory() as private, ExitStack() as serving:
        # A spare port, taken because the usual one is busy, must not move the links already sent.
        if (links.tokens or address.get("url")) and (is_chosen or links.url in ("", listener.url)):
            serving.enter_context(remembering(course, listener.url, listener.port))
        lines = [f"Mark {name} at {own}", *_markers_links(read_links(course), listener.url)]

        def invite() -> None:
            print(*lines, "Each mark is saved at once. Ctrl-C stops.", sep="\n", flush=True)
            if open_browser:
                _open_in_browser(own, Path(private))

        asyncio.run(serve(MarkingSession(course, name), listener, token, invite))
    standings = refresh(course, name)
    if too_high := [standing.student for standing in standings if standing.is_above_maximum]:
        say(f"With a mark above its exercise's maximum: {listed(too_high)}.", attention=True)
    unmarked = sum(each.unmarked for each in standings if not each.make_up)
    print(f"Feedback and reports are up to date, with {counted(unmarked, 'answer')} left to mark.")


def _markers_links(links: Links, url: str) -> list[str]:
    lines = [f"  {marker}: {link(url, token)}" for marker, token in links.tokens.items()]
    if lines and links.url != url:
        lines.append(
            f"These links are for this run alone. The markers' usual ones lead to {links.url}. "
            "To move those, give --port or --url while no other `mark` is running."
        )
    return lines


def _open_in_browser(url: str, private: Path) -> None:
    """By way of a file, since anyone on the machine can read the browser's command line."""
    page = private / "mark.html"
    page.write_text(f'<meta http-equiv="refresh" content="0; url={escape(url)}">', "utf-8")
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
