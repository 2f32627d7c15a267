"""The requests that are made of Canvas, for one assignment."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs
from cattrs import Converter

from autograder.common.errors import CourseError
from autograder.lms.canvas.address import Address
from autograder.lms.canvas.records import Attachment, CanvasAssignment, Group, Submission, User
from autograder.lms.canvas.session import CanvasSession, NotFound, RequestError, Unanswered

# canvasapi's own objects try to read every value as a date, which takes seconds for a class.
_record = Converter(detailed_validation=False).structure
_PAGE_OF_SUBMISSIONS = 50  # so that Canvas makes each page well within the time-out


@dataclass(frozen=True)
class CanvasClass:
    users: dict[int, User]  # the present students to whom the assignment is given
    submissions: dict[int, Submission]  # by user id
    takes_penalty: bool


class Client:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.session = CanvasSession(address.origin)
        self._requester = Requester(address.origin, "")  # the session adds the token
        self._requester._session = self.session
        self.assignment = self._one(CanvasAssignment, "GET", address.path)

    def read_class(self, include: list[str]) -> CanvasClass:
        """The test student and those who have left have submissions, but are not students."""
        course, path = f"courses/{self.address.course}", self.address.path
        with ThreadPoolExecutor() as pool:
            students = pool.submit(
                self._all, User, f"{course}/users", enrollment_type=["student"], include=["email"]
            )
            penalty = pool.submit(self._takes_penalty)
            listed = self._all(
                Submission, f"{path}/submissions", include=include, per_page=_PAGE_OF_SUBMISSIONS
            )
            users = {user.id: user for user in students.result()}
        submissions = {each.user_id: each for each in listed if each.user_id in users}
        if not submissions:
            raise CourseError(
                f"Canvas lists no students for {self.address}, so nothing was changed. Check that "
                "the assignment is published and given to them. A course that has been concluded "
                "lists none: reopen it, or use its download and gradebook sheet."
            )
        return CanvasClass({id: users[id] for id in submissions}, submissions, penalty.result())

    def groups(self) -> list[list[int]]:
        """The members of each group now, which may not be those who handed in together."""
        groups = self._all(Group, f"group_categories/{self.assignment.group_category_id}/groups")
        members = []
        for _, users in self.session.for_each(self._members, groups, "Reading groups"):
            if isinstance(users, RequestError):
                raise users
            members.append(users)
        return members

    def submission(self, user: int) -> Submission:
        path = f"{self.address.path}/submissions/{user}"
        return self._one(Submission, "GET", path, include=["submission_comments"])

    def download(self, file: Attachment) -> bytes:
        if not file.url:
            raise RequestError("Canvas gives no link to the file")
        content = self.session.get(file.url).content
        if file.size is not None and len(content) != file.size:  # such as a page to log in on
            raise RequestError("What Canvas sent is not the file")
        return content

    def upload(self, user: int, name: str, page: bytes) -> int:
        """The id of a file that a comment may carry. The student sees nothing until one does."""
        path = f"{self.address.path}/submissions/{user}/comments/files"
        ticket = self._one(dict, "POST", path, name=name, size=len(page), content_type="text/html")
        with self._expecting_canvas():
            reply = self.session.post(
                ticket["upload_url"], data=ticket["upload_params"], files={"file": (name, page)}
            )
            if location := reply.headers.get("Location"):
                reply = self.session.get(location)
            return int(reply.json()["id"])

    def update(self, user: int, **changes: Any) -> Submission:
        return self._one(Submission, "PUT", f"{self.address.path}/submissions/{user}", **changes)

    def _members(self, group: Group) -> list[int]:
        return [user.id for user in self._all(User, f"groups/{group.id}/users")]

    def _takes_penalty(self) -> bool:
        try:
            reply = self._one(dict, "GET", f"courses/{self.address.course}/late_policy")
        except NotFound:  # the course has never had one
            return False
        with self._expecting_canvas():
            return bool(reply["late_policy"]["late_submission_deduction_enabled"])

    def _one[T](self, kind: type[T], method: str, path: str, **fields: Any) -> T:
        with self._expecting_canvas():
            reply = self._requester.request(method, path, _kwargs=combine_kwargs(**fields))
            return _record(reply.json(), kind)

    def _all[T](self, kind: type[T], path: str, per_page: int = 100, **fields: Any) -> list[T]:
        def make(_: Requester, reply: dict[str, Any]) -> T:
            return _record(reply, kind)

        query = combine_kwargs(**fields)
        with self._expecting_canvas():
            return list(
                PaginatedList(make, self._requester, "GET", path, _kwargs=query, per_page=per_page)
            )

    @contextmanager
    def _expecting_canvas(self) -> Iterator[None]:
        try:
            yield
        except ValueError, LookupError, TypeError, AttributeError:
            raise Unanswered(
                f"The reply of {self.address.origin} is not that of Canvas. Check the address, "
                "and that your network is not asking you to log in"
            ) from None
