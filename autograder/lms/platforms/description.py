"""What has to be said about a learning platform for the shared logic to work with it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from autograder.common.archive import Entry


@dataclass
class DownloadedFile:
    """One file of a download, and what its name says."""

    entry: Entry
    sender: str  # the platform's id for the student
    path: str  # the student's own name for the file
    prefix: str = ""  # what the platform put before that
    name: str = ""
    alias: str = ""  # text that may be the student's username or number
    anonymous: str = ""  # not empty if the name hides who the student is
    ids: dict[str, str] = field(default_factory=dict)  # the student's others, by kind
    partners: tuple[tuple[str, ...], ...] = ()  # who handed in with them: the ids and name of each
    time: str = ""  # as written in the name
    instant: str = ""  # in place of `time`, from `utc_text`, if the platform gives an exact one
    zone: str = ""  # such as EST, where the platform says what its time is in
    sequence: str = ""  # a number that grows with each upload
    late: str = ""  # not empty if the name says that it was late
    is_receipt: bool = False  # written by the platform, not by the student


@dataclass(frozen=True, kw_only=True)
class Platform:
    name: str

    # The download. The first pattern that fits a name gives the fields of its `DownloadedFile`.
    file_names: tuple[str, ...]  # each needs the groups `sender` and `path`
    index_files: tuple[str, ...] = ()  # that it adds to the download, and are nobody's work
    sender_kind: str  # the kind of id that its file names carry
    sender_is_account: bool = True  # two such ids are never one student, unlike two usernames
    times: Literal["in file names", "on the sheet", "late flag only", "none"] = "in file names"
    group_has_a_members_id: bool = False  # a group's file has its name, but one member's id
    names_partners: bool = False  # it says who else handed in the work

    # The grade sheet. Patterns match a whole heading, in any letter case.
    # The roles are the kinds of id, and name, first, last, time, group, maximum and scale.
    columns: dict[str, str]  # by role
    signature: tuple[str, ...]  # each must match some heading
    grade_column: str  # may have the groups `title`, `maximum` and `scale`
    how_to_use_points: str = "Choose another with --column"  # for a column of letters or a scale
    where_to_get_sheet: str
    id_prefix: str = ""  # what the sheet puts before each id
    sheet_is_for_one_assignment: bool = False  # so its ids of `sender_kind` differ in each one

    # The upload.
    upload_columns: str = ""  # those that go back with the grades; by default all of `columns`
    upload_steps: tuple[str, ...] = ()  # may name {sheet}, {encoding}, {separator} and {feedback}
    takes_feedback_zip: bool = False
    renames_feedback: bool = False  # to the name of the student's own upload
    needs_decimal_point: bool = False
    drops_grades_above_maximum: bool = False

    # For what patterns cannot say: correct the files, or put a sheet's lines in a regular form.
    refine_files: Callable[[list[DownloadedFile]], list[DownloadedFile]] = lambda files: files
    refine_sheet: Callable[[list[list[str]]], list[list[str]]] = lambda lines: lines
