"""The web server: the marking page, its requests and a submission's files, and nothing else."""

import asyncio
import json
import logging
import re
import signal
from collections.abc import Callable
from pathlib import Path
from secrets import compare_digest
from typing import Any
from urllib.parse import quote, urlsplit

from tornado import web
from tornado.httpserver import HTTPServer

from autograder.common.archive import MB
from autograder.common.errors import CourseError
from autograder.gradebook.queues import INSTRUCTOR
from autograder.marking.address import Listener
from autograder.marking.links import read_links
from autograder.marking.refresh import Refresher
from autograder.marking.session import MarkingSession

_NO_LOGIN = "Open your marking link. If you just did, it no longer works: ask for a new one."


class _Handler(web.RequestHandler):
    """Answers only a marker, whose name is then `self.marker`."""

    def initialize(self, session: MarkingSession, listener: Listener, instructors: str) -> None:
        self.session, self._listener, self._instructors = session, listener, instructors

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")

    def prepare(self) -> None:
        cookie, url = f"marking-{self._listener.port}", urlsplit(self._listener.url)
        in_link = self.get_query_argument("token", "")
        token = in_link or self.get_cookie(cookie) or ""
        tokens = read_links(self.session.course).tokens | {INSTRUCTOR: self._instructors}
        names = [name for name in tokens if compare_digest(tokens[name].encode(), token.encode())]
        if not names:
            raise web.HTTPError(403)
        self.marker = names[0]
        if in_link:
            path, secure = f"{url.path}mark", url.scheme == "https"
            self.set_cookie(cookie, token, path=path, secure=secure, httponly=True, samesite="Lax")

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, CourseError | web.HTTPError):
            logging.error("The marking page failed.", exc_info=error)

    def write_error(self, status_code: int, **details: Any) -> None:
        text = _NO_LOGIN if status_code == 403 else f"The request failed ({status_code})."
        if isinstance(error := details["exc_info"][1], CourseError):
            self.set_status(409)
            text = str(error)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text.encode(errors="replace"))


class PageHandler(_Handler):
    async def get(self) -> None:
        page = await asyncio.to_thread(self.session.page, self.marker)
        await self.finish(page.encode(errors="replace"))


class RequestHandler(_Handler):
    async def post(self, action: str) -> None:
        # Another site cannot send this header. It differs from the login if a second marker's
        # link has since been opened in the same browser.
        if self.request.headers.get("X-Marker") != quote(self.marker):
            raise web.HTTPError(403)
        try:
            request = json.loads(self.request.body) | {"marker": self.marker}
        except ValueError, TypeError:
            raise web.HTTPError(400) from None
        try:
            # In a thread, since a write may have to wait for the grader's.
            reply = await asyncio.to_thread(getattr(self.session, action), request)
        except CourseError as error:
            reply = {"refusal": str(error)}
        if action in ("mark", "rubric"):
            self.settings["refresher"].soon()
        await self.finish(reply)


class FileHandler(_Handler):
    async def get(self, place: str, id: str) -> None:
        with_name = bool(self.get_query_argument("names", ""))
        name, content = await asyncio.to_thread(self.session.file, place, id, with_name)
        # Always a download: shown here, a student's page would run with the marker's login.
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name, '')}")
        self.set_header("Content-Security-Policy", "default-src 'none'; sandbox")
        await self.finish(content)


class ScriptHandler(web.StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")  # or an upgrade would meet the old scripts


async def serve(
    session: MarkingSession, listener: Listener, token: str, on_start: Callable[[], None]
) -> None:
    """Serve until Ctrl-C. `token` is the instructor's."""
    # JupyterHub passes the path on whole. jupyter-server-proxy takes its own part off.
    root = f"(?:{re.escape(urlsplit(listener.url).path)}|/)"
    shared = {"session": session, "listener": listener, "instructors": token}
    routes: list[Any] = [
        (root, web.RedirectHandler, {"url": "mark", "permanent": False}),
        (f"{root}mark", PageHandler, shared),
        (f"{root}mark/(show|check|mark|rubric|leave)", RequestHandler, shared),
        (rf"{root}mark/file/(\w+)/(\w+)", FileHandler, shared),
        (rf"{root}mark/(\w+\.js)", ScriptHandler, {"path": Path(__file__).with_name("scripts")}),
    ]
    application = web.Application(routes, refresher=Refresher(session.course, session.name))
    for name in ("tornado.access", "tornado.general"):  # they would print links, and each bad visit
        logging.getLogger(name).setLevel(logging.CRITICAL)
    server = HTTPServer(application, ssl_options=listener.tls, max_body_size=MB)
    server.add_sockets(listener.sockets)
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    on_start()
    await stopped.wait()
    server.stop()
    await server.close_all_connections()
