"""The parts of Canvas's replies that are used, under Canvas's own names."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.common.times import utc_text


@dataclass(frozen=True)
class CanvasAssignment:
    name: str
    points_possible: float | None
    grading_type: str
    group_category_id: int | None = None
    grade_group_students_individually: bool = False
    anonymize_students: bool = False
    moderated_grading: bool = False
    grades_published: bool = True
    post_manually: bool = False

    @property
    def grades_whole_groups(self) -> bool:
        return bool(self.group_category_id) and not self.grade_group_students_individually


@dataclass(frozen=True)
class User:
    id: int
    name: str
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


@dataclass(frozen=True)
class Group:
    id: int | None = None


@dataclass(frozen=True)
class Attachment:
    id: int
    display_name: str
    size: int | None = None
    url: str | None = None


@dataclass(frozen=True)
class Comment:
    id: int
    author_id: int | None = None
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Attempt:
    submitted_at: str | None = None
    attachments: tuple[Attachment, ...] = ()
    body: str | None = None  # of a text entry
    url: str | None = None  # of a link

    @property
    def time(self) -> str:
        return utc_text(self.submitted_at) if self.submitted_at else ""


@dataclass(frozen=True, kw_only=True)
class Submission(Attempt):
    """Each student has one, whether or not they have handed in. It is also their last attempt."""

    id: int
    user_id: int
    attempt: int | None = None
    submission_history: tuple[Attempt, ...] = ()
    submission_comments: tuple[Comment, ...] = ()
    group: Group | None = None
    cached_due_date: str | None = None  # after section, group and student overrides
    late: bool = False
    late_policy_status: str | None = None  # set by hand in the gradebook
    custom_grade_status_id: int | None = None  # likewise, such as "Extension approved"
    seconds_late: float = 0
    excused: bool | None = None
    entered_score: float | None = None  # before Canvas's late penalty
    graded_at: str | None = None
    posted_at: str | None = None  # once set, the student sees each change at once
    grade_matches_current_submission: bool = True

    @property
    def attempts(self) -> list[Attempt]:
        by_time = {each.time: each for each in (*self.submission_history, self) if each.time}
        return [by_time[time] for time in sorted(by_time)]

    @property
    def due(self) -> str:
        """Their own date. Empty if they have none, or a status says that they cannot be late."""
        is_waived = self.custom_grade_status_id or self.late_policy_status in ("none", "extended")
        return utc_text(self.cached_due_date) if self.cached_due_date and not is_waived else ""

    @property
    def due_by_status(self) -> str:
        """The date that gives their hand-in the lateness that a teacher set, if one did."""
        if not (self.time and (self.late_policy_status or self.custom_grade_status_id)):
            return ""
        if self.late and self.seconds_late:
            due = datetime.fromisoformat(self.time) - timedelta(seconds=self.seconds_late)
            return utc_text(due.isoformat())
        return max(self.time, utc_text(self.cached_due_date or self.time))
