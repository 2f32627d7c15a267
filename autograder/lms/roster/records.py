"""What downloads and sheets have said about one assignment, as kept in `roster/`."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.common.files import write_whole
from autograder.common.stored import Stored, stored_as
from autograder.lms.platforms import platform_named
from autograder.lms.platforms.description import Platform
from autograder.model.course import Course
from autograder.model.results import Appraisal, Note

FORMAT = 1


@stored_as(
    "id arrival has_work source time zone sequence file_date last_file_date late prefix",
    "notes appraisal given_times content upload_name downloaded confirmed",
)
@dataclass
class Version:
    """What a student handed in at one time."""

    id: str  # from its content, so that it is known when it comes again
    arrival: int  # the order of taking in
    has_work: bool = True  # False once the grader has found that it must not count
    source: str = ""  # the platform, and zip or folder: only dates from one source compare
    time: str = ""  # on the platform's clock, in ISO 8601; with an offset only if that is known
    zone: str = ""  # what the platform calls that clock, if it says
    sequence: int = 0
    file_date: str = ""
    last_file_date: str = ""  # the newest date that its files have had in a download
    late: bool = False
    prefix: str = ""  # what the platform put before the name of its notebook
    notes: tuple[Note, ...] = ()
    appraisal: Appraisal = field(default_factory=Appraisal)  # only of a student who has several
    given_times: tuple[str, ...] = ()  # from the course file, first seen while this one counted
    content: str = ""  # a digest of its files as they came, without their names
    upload_name: str = ""  # of the file that `prefix` came with
    downloaded: str = ""  # the newest date of a file in any download that held it
    confirmed: str = ""  # a later time on a sheet, at which this was still the student's work

    @property
    def platform(self) -> Platform:
        return platform_named(self.source.rpartition(" ")[0])

    @property
    def last_time(self) -> str:
        return max(self.time, self.confirmed)


@stored_as("key platform name ids alias versions student former partners")
@dataclass
class Sender:
    """A student as a download knows them."""

    key: str  # the kind of id and the id: "canvas 4101"
    platform: str
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    alias: str = ""
    versions: tuple[Version, ...] = ()
    student: str = ""
    former: tuple[str, ...] = ()  # student ids under which the work was filed before
    partners: tuple[tuple[str, ...], ...] = ()  # who handed in with them: the handles of each

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name or self.alias,)


@stored_as(
    "key platform name ids time group other_names student listed in_doubt shares due",
    "due_by_status",
)
@dataclass
class SheetRow:
    """A student as a sheet knows them."""

    key: str
    platform: str
    name: str
    ids: dict[str, str]
    time: str = ""
    group: str = ""
    other_names: tuple[str, ...] = ()  # from other sheets: changed since, or garbled in saving
    student: str = ""
    listed: bool = True  # on the latest sheet
    in_doubt: bool = False  # some work may or may not be theirs
    shares: str = ""  # the id of the group whose work is theirs
    due: str | None = None  # their own date on the platform, if it has been asked; "" for none
    due_by_status: str = ""  # in its place, where a teacher has set there how late their work is

    @property
    def work(self) -> str:
        """The id under which the work that gives them their grade is filed."""
        return self.shares or self.student

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.other_names)


@stored_as("origin note")
@dataclass
class Remark:
    origin: str  # a download, the sheet or the matching: its next run replaces the remark
    note: Note


@stored_as(
    "assignment order format senders rows remarks column canvas_url canvas_takes_penalty",
    "posted sheet_order",
)
@dataclass
class Roster(Stored):
    assignment: str
    order: int  # among the course's rosters
    format: int = FORMAT
    senders: tuple[Sender, ...] = ()
    rows: tuple[SheetRow, ...] = ()
    remarks: tuple[Remark, ...] = ()
    column: str = ""  # as last given to `export`
    canvas_url: str = ""
    platform_takes_penalty: bool = False  # so none is taken here
    # By Canvas's id of the submission. While a post is unconfirmed, the grade before it too.
    posted: dict[str, tuple[float, ...]] = field(default_factory=dict)
    sheet_order: int = 0  # among the course's rosters, by when their sheet's students last changed

    def remark(self, origin: str, notes: tuple[Note, ...]) -> None:
        others = [remark for remark in self.remarks if remark.origin != origin]
        remarks = others + [Remark(origin, note) for note in notes]
        self.remarks = tuple(sorted(remarks, key=lambda remark: remark.origin))

    @property
    def records(self) -> tuple[SheetRow | Sender, ...]:
        return (*self.rows, *self.senders)

    def senders_by_student(self) -> dict[str, list[Sender]]:
        students: dict[str, list[Sender]] = {}
        for sender in self.senders:
            students.setdefault(sender.student, []).append(sender)
        return students

    def sheet_times(self) -> dict[str, str]:
        """The latest time of handing in that a sheet has shown, by the id of the work."""
        return {row.work: row.time for row in sorted(self.rows, key=lambda r: r.time) if row.time}

    def save(self, course: Course) -> None:
        write_whole(course.roster(self.assignment), self.to_json().encode())


def load_roster(course: Course, assignment: str, *, to_change: bool = False) -> Roster:
    """The stored roster, or an empty one. Without `to_change` it is cached, so read-only."""
    path = course.roster(assignment)
    if not path.exists():
        return Roster(assignment, order=len(list(path.parent.glob("*.json"))))
    return (_parse if to_change else _parse_once)(path, path.read_bytes())


def _parse(path: Path, content: bytes) -> Roster:
    try:
        if json.loads(content)["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer bayes-course. Upgrade to use it.")
        return Roster.from_json(content.decode())
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path} is damaged. Restore it, or delete it and grade the download again."
        ) from error


# One command asks several questions of the same roster.
_parse_once = lru_cache(maxsize=1)(_parse)


def other_rosters(course: Course, assignment: str) -> list[Roster]:
    names = sorted(path.stem for path in course.roster(assignment).parent.glob("*.json"))
    return [load_roster(course, name) for name in names if name != assignment]
