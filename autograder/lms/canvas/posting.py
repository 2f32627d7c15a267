"""Showing what an export will change in Canvas, and then changing it."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from typing import Any

from autograder.common.errors import CourseError
from autograder.common.files import Files
from autograder.common.words import counted, listed, number, one_line
from autograder.lms.canvas.address import Address
from autograder.lms.canvas.client import Client
from autograder.lms.canvas.fetching import record_class
from autograder.lms.canvas.posts import Post, PostChooser, check_takes_grades, has_grade
from autograder.lms.canvas.records import Submission
from autograder.lms.canvas.session import RequestError, Unanswered
from autograder.lms.export.final_grades import FinalGrades, notes_on_held
from autograder.lms.intake.taking_in import Intake
from autograder.lms.roster.records import load_roster
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.standing import Standing

_COMMENT = "Your feedback is attached. Download it and open it in a browser."
_CHANGED = "Their hand-in or grade changed in Canvas after the list was made"


class Posting:
    """Making one brings the roster up to date, as due dates and the late policy may have moved."""

    def __init__(self, course: Course, assignment: Assignment, address: Address) -> None:
        self._course, self._assignment = course, assignment
        self._roster = roster = load_roster(course, assignment.name, to_change=True)
        if roster.canvas_url != str(address):
            source = f", but from {roster.canvas_url}" if roster.canvas_url else ""
            raise CourseError(
                f"Nothing was posted: the work for {assignment.name} was not fetched from "
                f"{address}{source}. If the address is right, give it to `grade --canvas` first."
            )
        self._client = Client(address)
        check_takes_grades(self._client.assignment)
        self._found = self._client.read_class(["submission_comments"])
        record_class(course, roster, self._found)
        Intake(course, roster).match_in_place(None)
        roster.save(course)
        self.changes: list[Post] = []

    def plan(
        self, standings: list[Standing], pages_of: Callable[[Standing], Files], overwrite: bool
    ) -> list[Note]:
        """Find `changes`, and describe them."""
        target = self._client.assignment
        out_of, maximum = self._assignment.max_score, target.points_possible
        grades = FinalGrades(self._course, self._roster, standings, out_of, maximum)
        chooser = PostChooser(self._found, self._roster, grades, overwrite)
        posts = chooser.posts(self._client.groups() if target.grades_whole_groups else [], pages_of)
        for post in posts:
            if any(map(post.lacks_grade, post.submissions)):
                self.changes.append(post)
                continue
            self._remember(post, confirmed=True)
            if not post.is_in(post.submissions):
                self.changes.append(post)
        self._roster.save(self._course)
        same = sum(len(post.students) for post in posts if post.is_in(post.submissions))
        return [
            Note(f'"{one_line(target.name)}" at {self._client.address}, {grades.scaling}.'),
            *(Note(f"  {_describe(post)}") for post in self.changes),
            *([Note(f"Already up to date: {counted(same, 'student')}.")] if same else []),
            *notes_on_held("Left as in Canvas", chooser.held),
            *grades.notes(),
            *chooser.notes(posts),
            *self._when_seen(),
        ]

    def _when_seen(self) -> list[Note]:
        """Under manual posting, Canvas hides only the grades that have never been posted."""
        if not self.changes:
            return []
        is_posted = {
            student: bool(each.posted_at)
            for post in self.changes
            for student, each in zip(post.students, post.submissions, strict=True)
        }
        is_manual = self._client.assignment.post_manually
        if not is_manual or all(is_posted.values()):
            return [Note("Students will see these changes at once.", attention=is_manual)]
        later = "once you post grades in its gradebook"
        if not (posted := [student for student in is_posted if is_posted[student]]):
            return [Note(f"Students will see these changes {later}.")]
        text = (
            "Those whose grades have been posted before will see their changes at once: "
            f"{listed(posted, 30)}. The others will see theirs {later}."
        )
        return [Note(text, attention=True)]

    def send(self) -> Note:
        for post in self.changes:
            self._remember(post, confirmed=False)
        self._roster.save(self._course)
        failed: dict[str, list[str]] = defaultdict(list)
        sent = 0
        outcomes = self._client.session.for_each(self._send, self.changes, "Posting")
        try:
            with closing(outcomes):
                for post, error in outcomes:
                    if error:
                        failed[error.cause].extend(post.students)
                    else:
                        sent += len(post.students)
                        self._remember(post, confirmed=True)
        except CourseError as error:
            raise CourseError(f"Stopped after {counted(sent, 'student')}. {error}") from None
        finally:
            self._roster.save(self._course)
        done = f"Posted to {counted(sent, 'student')}."
        if failed:
            lines = [
                f"Not confirmed for {listed(sorted(who), 30)}: {why}."
                for why, who in failed.items()
            ]
            again = "Export again: it sends only what Canvas still lacks."
            raise CourseError("\n".join([done, *lines, again]))
        return Note(done)

    def _remember(self, post: Post, confirmed: bool) -> None:
        """Note which grades in Canvas are ours, so that a later export may replace them."""
        posted = self._roster.posted
        for each in post.submissions:
            still_there = [x for x in posted.get(str(each.id), ()) if has_grade(each, [x])]
            posted[str(each.id)] = (post.grade,) if confirmed else (post.grade, *still_there)

    def _send(self, post: Post) -> None:
        client, user = self._client, post.submissions[0].user_id
        needs_pages = any(map(post.lacks_feedback, post.submissions))
        files = [
            client.upload(user, name, page) for name, page in post.pages.items() if needs_pages
        ]
        # The list may have waited a long time for its answer.
        now = [client.submission(each.user_id) for each in post.submissions]
        if post.is_in(now):
            return
        if list(map(_state, now)) != list(map(_state, post.submissions)):
            raise RequestError(_CHANGED)
        if any(map(post.lacks_grade, now)):
            grade = {"posted_grade": number(post.grade)}
            # 4 is points, not the GPA 4.0.
            self._update(user, post.lacks_grade, submission=grade, prefer_points_over_scheme=True)
        # A group comment, or one that is sent with a group's grade, can go to someone who has left.
        for each in now:
            if files and post.lacks_feedback(each):
                comment = {"text_comment": _COMMENT, "file_ids": files, "attempt": each.attempt}
                self._update(each.user_id, post.lacks_feedback, comment=comment)

    def _update(self, user: int, is_lacking: Callable[[Submission], bool], **change: Any) -> None:
        try:
            reply = self._client.update(user, **change)
        except Unanswered:
            if is_lacking(self._client.submission(user)):
                raise
        else:
            if "submission" in change and is_lacking(reply):
                raise RequestError("Canvas recorded another grade than was sent")


def _state(submission: Submission) -> tuple[object, ...]:
    return submission.time, bool(submission.excused), submission.entered_score


def _describe(post: Post) -> str:
    outdated = [each for each in post.submissions if post.lacks_grade(each)]
    before = number((outdated or post.submissions)[0].entered_score) or "no grade"
    grade = f"{before} → {number(post.grade)}" if outdated else f"stays at {number(post.grade)}"
    feedback = ", with new feedback" if any(map(post.lacks_feedback, post.submissions)) else ""
    return f"{', '.join(post.students)}: {grade}{feedback}"
