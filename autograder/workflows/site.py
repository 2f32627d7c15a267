"""`bayes-course site`: what `students.zip` holds, as a static site that runs in the browser."""

import os
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, ClassVar

from autograder.authoring.site.folder import check_folder, write_site
from autograder.authoring.site.pages import site_files
from autograder.gradebook.gradebook import Gradebook
from autograder.lms.roster.deadlines import Deadlines
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import SETTINGS_FILE, read_settings
from autograder.workflows.build import build_handout

DEFAULT_TITLE = "Bayes' theorem"
# Browsers keep work by address, so the same port finds the last preview's work again.
PREVIEW_PORT = 8765


def site(course: Course, folder: Path, unconfined: bool = False) -> list[Note]:
    check_folder(course, folder)
    settings = read_settings(course)
    built = build_handout(course, unconfined)
    with Gradebook(course) as book:  # which has their earlier editions
        assignments = [each for name in built.handed_out if (each := book.assignment(name))]
    due = {name: Deadlines(course).usual_due(name) for name in built.handed_out}
    title = settings.title or DEFAULT_TITLE
    write_site(folder, site_files(title, built.files, built.chapters, assignments, due))
    sets = ", ".join(built.handed_out) or "no problem set"
    made = (
        f"Made the site in {os.path.relpath(folder)}: the chapters and {sets}, with no solution or "
        "hidden test. Publish that folder alone."
    )
    advice = f"Put its address in {SETTINGS_FILE} as site_url, for notebooks opened on Colab."
    return [*built.notes, Note(made), *([] if settings.site_url else [Note(advice)])]


def serve(folder: Path) -> None:
    """Until Ctrl-C, to this machine only."""
    handler = partial(_Preview, directory=str(folder))
    try:
        server = _Server(("127.0.0.1", PREVIEW_PORT), handler)
    except OSError:
        server = _Server(("127.0.0.1", 0), handler)
    link = f"http://127.0.0.1:{server.server_port}/"
    print(f"Preview it at {link}\nCtrl-C stops.", flush=True)
    Thread(target=webbrowser.open, args=[link], daemon=True).start()
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for dozens of files at once


class _Preview(SimpleHTTPRequestHandler):
    # Windows' registry may call a script plain text, which browsers refuse to run.
    extensions_map: ClassVar[dict[str, str]] = {".js": "text/javascript"}  # type: ignore[misc]

    def log_message(self, *_: Any) -> None:
        pass
