"""What canvasapi leaves to its caller: time-outs, waiting, plain errors, and who gets the token."""

import random
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import Any

import requests

from autograder.common.errors import CourseError
from autograder.common.terminal import with_progress_bar
from autograder.common.words import one_line
from autograder.lms.canvas.address import HOW_TO_GET_TOKEN, origin_of, read_token
from autograder.model.settings import TOKEN_VARIABLE

AT_ONCE = 8  # requests. Canvas charges for each one in flight, and throttles a crowd
TIMEOUT_S = 30.0
FIRST_WAIT_S = 0.5  # each later wait is twice as long
_TRIES = 3
_TRIES_IF_THROTTLED = 8
_AGAIN = "Nothing is lost: run the command again, and it goes on from where it stopped."


class RequestError(CourseError):
    """One request came to nothing. Others may still succeed."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause}. {advice}".strip())
        self.cause = cause


class NotFound(RequestError):
    pass


class Unanswered(RequestError):
    """Canvas may or may not have acted."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, _AGAIN)


class CanvasSession(requests.Session):
    def __init__(self, origin: str) -> None:
        super().__init__()
        self._origin, self._token = origin, read_token()
        self._stopping = threading.Event()

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Every request passes here, and so does each step of a redirect."""
        request.headers.pop("Authorization", None)
        is_upload = "multipart" in str(request.headers.get("Content-Type"))
        if origin_of(request.url or "") == self._origin and not is_upload:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return super().send(request, **options)

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        failures = throttles = 0
        while True:
            try:
                response = super().request(method, url, timeout=TIMEOUT_S, **options)
                if not _is_throttled(response):
                    return self._checked(response)
                if (throttles := throttles + 1) == _TRIES_IF_THROTTLED:
                    raise CourseError(f"Canvas keeps asking for fewer requests. Wait. {_AGAIN}")
            except (requests.RequestException, Unanswered) as error:
                # A PUT adds a comment, so it is not repeated if it may have arrived.
                if (failures := failures + 1) == _TRIES or method == "PUT":
                    raise Unanswered(_cause(error, url)) from None
            wait = FIRST_WAIT_S * 2 ** (failures + throttles - 1) * random.uniform(0.75, 1.25)
            if self._stopping.wait(wait):
                raise Unanswered("The command was stopped")

    def for_each[T, R](
        self, work: Callable[[T], R], items: Sequence[T], label: str
    ) -> Generator[tuple[T, R | RequestError]]:
        """Several at once, as they finish. It gives up if Canvas has stopped answering."""
        unanswered = 0
        with ThreadPoolExecutor(AT_ONCE) as pool:
            try:
                futures = {pool.submit(work, item): item for item in items}
                for done in with_progress_bar(as_completed(futures), len(items), label):
                    error = done.exception()
                    unanswered = unanswered + 1 if isinstance(error, Unanswered) else 0
                    if isinstance(error, RequestError) and unanswered < AT_ONCE:
                        yield futures[done], error
                    else:
                        yield futures[done], done.result()
            except BaseException:
                self._stopping.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _checked(self, response: requests.Response) -> requests.Response:
        status, origin = response.status_code, origin_of(response.url)
        if status >= 500 or status == 408:
            raise Unanswered(f"{origin} failed with error {status}")
        if status == 401 and "WWW-Authenticate" in response.headers:
            if origin == self._origin:
                raise CourseError(
                    f"{origin} does not accept the token in {TOKEN_VARIABLE}. It may have "
                    f"expired, or be for another Canvas. {HOW_TO_GET_TOKEN}"
                )
            raise RequestError(
                f"Canvas passed the request on to {origin}, which is not sent the token",
                "If that is your Canvas, give the assignment's address there.",
            )
        if status == 404:
            advice = "Check the address after --canvas."
            raise NotFound(f"{origin} has no such page or file (404)", advice)
        if status >= 400:
            reason = one_line(_reason(response).replace(self._token, "…"))
            advice = "The token must be that of someone who may edit this course's grades."
            raise RequestError(f"{origin} refused ({status}{reason})", advice)
        if (following := response.links.get("next")) and not following["url"].startswith(
            f"{self._origin}/api/v1/"
        ):
            raise CourseError(
                f"Canvas says that its list goes on at {origin_of(following['url'])}, which is "
                "not sent the token. If that is your Canvas, give the assignment's address there."
            )
        return response


def _is_throttled(response: requests.Response) -> bool:
    """Older servers answer 403."""
    status = response.status_code
    return status == 429 or (status == 403 and b"Rate Limit Exceeded" in response.content)


def _reason(response: requests.Response) -> str:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        reply = response.json()
        return f": {reply.get('error') or reply['errors'][0]['message']}"
    return ""


def _cause(error: Exception, url: str) -> str:
    """Not the library's own words: they hold the whole address, which may open a student's file."""
    if isinstance(error, Unanswered):
        return error.cause
    origin = origin_of(getattr(getattr(error, "request", None), "url", url))
    if isinstance(error, requests.exceptions.SSLError):
        return f"No secure connection to {origin} could be made. Its certificate may be untrusted"
    if isinstance(error, requests.Timeout):
        return f"{origin} did not answer within {TIMEOUT_S:g} seconds"
    return f"{origin} cannot be reached, or broke off its reply"
