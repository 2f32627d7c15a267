"""Deciding what each student is to be sent, from what Canvas has now."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from autograder.common.errors import CourseError
from autograder.common.files import Files
from autograder.common.times import utc_text
from autograder.common.words import listed, number, one_line
from autograder.lms.canvas.client import CanvasClass
from autograder.lms.canvas.fetching import key_of
from autograder.lms.canvas.records import CanvasAssignment, Submission
from autograder.lms.export.final_grades import EXCUSED, FinalGrades
from autograder.lms.roster.records import Roster, SheetRow
from autograder.lms.roster.versions import version_that_counts
from autograder.model.results import Note
from autograder.model.standing import Standing

_PAGE_NAME = re.compile(r"-feedback-([0-9a-f]{8})\b")
_REGROUPED = "whose group in Canvas is no longer those who handed in together"
_MADE_UP = "whose group has one grade in Canvas, though a member has a make-up"
_OTHER_GRADE = "with another grade in Canvas (--overwrite replaces it)"


@dataclass(frozen=True)
class Post:
    """The grade and feedback of a student, or of a group, which Canvas grades as one."""

    students: tuple[str, ...]
    submissions: tuple[Submission, ...]  # as they were when this was decided
    grade: float
    digest: str  # of the feedback. It is in the pages' names, so Canvas shows what it has had
    pages: Files = field(repr=False)

    def lacks_grade(self, submission: Submission) -> bool:
        is_current = submission.grade_matches_current_submission
        return not (is_current and has_grade(submission, [self.grade]))

    def lacks_feedback(self, submission: Submission) -> bool:
        sent = [
            (comment.id, name[1])
            for comment in submission.submission_comments
            for file in comment.attachments
            if comment.author_id != submission.user_id
            and (name := _PAGE_NAME.search(file.display_name))
        ]
        return not sent or max(sent)[1] != self.digest

    def is_in(self, submissions: Iterable[Submission]) -> bool:
        return not any(self.lacks_grade(each) or self.lacks_feedback(each) for each in submissions)


def has_grade(submission: Submission, grades: Iterable[float]) -> bool:
    score = submission.entered_score
    return score is not None and any(abs(score - grade) < 0.005 for grade in grades)


def check_takes_grades(assignment: CanvasAssignment) -> None:
    if assignment.moderated_grading and not assignment.grades_published:
        fault = "is moderated, so it takes no final grade until its moderator has released grades"
    elif assignment.grading_type in ("pass_fail", "not_graded"):
        fault = 'takes no score. In its settings, set "Display Grade as" to Points'
    elif not assignment.points_possible:
        fault = "is worth no points, so any score would be extra credit. Give it its points"
    else:
        return
    raise CourseError(f'Nothing was posted: in Canvas, "{one_line(assignment.name)}" {fault}.')


class PostChooser:
    def __init__(
        self, found: CanvasClass, roster: Roster, grades: FinalGrades, overwrite: bool
    ) -> None:
        self._found, self._roster, self._grades, self._overwrite = found, roster, grades, overwrite
        self._rows = {row.key: row for row in roster.rows}
        self._senders = roster.senders_by_student()
        self.held: dict[str, list[str]] = defaultdict(list)  # students, by reason

    def posts(self, groups: list[list[int]], pages_of: Callable[[Standing], Files]) -> list[Post]:
        """One for each final grade, whether or not Canvas has it already."""
        grouped = {user for group in groups for user in group}
        alone = [[user] for user in self._found.submissions if user not in grouped]
        posts = []
        for users in (*groups, *alone):
            members = []
            for each in filter(None, map(self._found.submissions.get, sorted(users))):
                if each.excused:  # Canvas leaves them out of their group's grade
                    self.held[EXCUSED].append(self._row(each).student)
                else:
                    members.append(each)
            if members and (post := self._post(members, pages_of)):
                posts.append(post)
        return sorted(posts, key=lambda post: post.students)

    def notes(self, posts: list[Post]) -> list[Note]:
        """Canvas knows nothing of the extensions in the course file."""
        spared = [
            student
            for post in posts
            for student, each in zip(post.students, post.submissions, strict=True)
            if self._found.takes_penalty and each.late and each.seconds_late
            if not self._grades.given[student].lateness
        ]
        text = (
            f"On time here, but Canvas will take its late penalty from: {listed(spared, 30)}. "
            "To spare them, change their due date or their status in Canvas."
        )
        return [Note(text, attention=True)] if spared else []

    def _row(self, submission: Submission) -> SheetRow:
        return self._rows[key_of(submission.user_id)]

    def _post(
        self, members: list[Submission], pages_of: Callable[[Standing], Files]
    ) -> Post | None:
        rows = [self._row(each) for each in members]
        students = [row.student for row in rows]
        reasons = [
            self._grades.reason_to_hold(row, missed=self._is_missed(each))
            for row, each in zip(rows, members, strict=True)
        ]
        if len({row.work for row in rows}) > 1 and any(row.work in self._senders for row in rows):
            reasons.insert(0, _REGROUPED)
        if len(rows) > 1 and any(self._grades.standing_of(row).make_up for row in rows):
            reasons.insert(0, _MADE_UP)
        if reason := next(filter(None, reasons), ""):
            self.held[reason] += students
            return None
        grade = self._grades.grade_of(rows[0])
        if others := [each for each in members if self._has_anothers_grade(each, grade)]:
            theirs = f"{number(others[0].entered_score)} there, {number(grade)} here"
            self.held[_OTHER_GRADE] += [f"{student} ({theirs})" for student in students]
            return None
        self._grades.give(rows)
        pages = pages_of(self._grades.standing_of(rows[0]))
        # A page's first line changes with things that the page does not show, such as an upgrade.
        shown = b"".join(page.partition(b"\n")[2] for page in pages.values())
        digest = hashlib.sha256(shown).hexdigest()[:8]
        named = {f"{notebook}-feedback-{digest}.html": page for notebook, page in pages.items()}
        return Post(tuple(students), tuple(members), grade, digest, named)

    def _is_missed(self, submission: Submission) -> bool:
        senders = self._senders.get(self._row(submission).work, [])
        times = {version.time for sender in senders for version in sender.versions}
        return bool(submission.time) and submission.time not in times

    def _has_anothers_grade(self, submission: Submission, grade: float) -> bool:
        """A grade from before the hand-in that counts, such as 0 for missing work, is none."""
        ours = (grade, *self._roster.posted.get(str(submission.id), ()))
        if self._overwrite or submission.entered_score is None or has_grade(submission, ours):
            return False
        if self._grades.standing_of(self._row(submission)).make_up:
            return bool(submission.time or submission.entered_score)
        if submission.grade_matches_current_submission:
            return True
        counts = version_that_counts(self._senders[self._row(submission).work])
        return bool(submission.graded_at) and utc_text(submission.graded_at or "") > counts.time
