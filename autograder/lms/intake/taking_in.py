"""Taking in a download and a sheet. Doing it again, or after an interruption, changes nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from itertools import count
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.common.files import digest, files_in
from autograder.common.times import read_times
from autograder.common.words import one_line
from autograder.lms.intake.contents import AssignmentDetector, digest_of, read_contents
from autograder.lms.intake.download import Download, read_download
from autograder.lms.intake.folders import VersionFolders
from autograder.lms.platforms.description import DownloadedFile
from autograder.lms.platforms.plain import is_work
from autograder.lms.roster.deadlines import pin_given_times
from autograder.lms.roster.matching import folder_sender, match
from autograder.lms.roster.people import has_wrong_sheet
from autograder.lms.roster.records import (
    Roster,
    Sender,
    SheetRow,
    Version,
    load_roster,
    other_rosters,
)
from autograder.lms.roster.sheet import Sheet, read_sheet
from autograder.lms.roster.sheet_times import apply_sheet_times
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.exchange import EXCHANGE_FILES, TIMESTAMP
from autograder.model.results import Note
from autograder.model.settings import read_settings

_SAMPLE = 12  # hand-ins that are looked at to see whether the download is the right one


def take_in(
    course: Course, assignment: Assignment, download: Path | None, sheet: Path | None
) -> None:
    """File the work under `submitted/`, and finish whatever an interrupted run left."""
    roster = load_roster(course, assignment.name, to_change=True)
    download = _unless_submitted(course, download)
    if not (download or sheet or roster.senders or roster.rows):
        return
    class_list = read_sheet(sheet) if sheet else None
    intake = Intake(course, roster)
    if download:
        handed_in = read_download(download, assignment)
        intake.refuse_another_assignments(handed_in, str(download))
        intake.add(handed_in)
        roster.remark(f"download {download.name}", handed_in.notes)
    intake.finish(class_list)


def take_in_collected(course: Course, assignment: str, collected: Mapping[str, Path]) -> None:
    """Make each folder its student's latest hand-in, and keep the one that it replaces."""
    intake = Intake(course, load_roster(course, assignment, to_change=True))
    for student, folder in collected.items():
        intake.add_collected(student, folder)
    intake.finish(None)


def take_in_sheet(course: Course, assignment: str, sheet: Sheet) -> Roster:
    """Match a sheet to work that is already graded, moving none of it. The caller saves."""
    roster = load_roster(course, assignment, to_change=True)
    Intake(course, roster).match_in_place(sheet)
    return roster


class Intake:
    """Brings the roster's senders up to date: with the disk first, then with a download."""

    def __init__(self, course: Course, roster: Roster) -> None:
        self._course, self._roster, self._settings = course, roster, read_settings(course)
        self._folders = VersionFolders(course, roster)
        self._downloaded: set[str] = set()  # the ids of the versions in the download
        arrivals = [version.arrival for each in roster.senders for version in each.versions]
        self._arrivals = count(max(arrivals, default=0) + 1)
        for sender in roster.senders:
            sender.versions = tuple(v for v in sender.versions if v.id in self._folders.places)
        self._senders = {sender.key: sender for sender in roster.senders if sender.versions}
        for student, folder in self._folders.unregistered.items():
            sender = folder_sender(student)
            arrival = next(self._arrivals)
            version = Version(_digest(student, arrival), arrival)
            self._senders.setdefault(sender.key, sender).versions += (version,)
            self._folders.places[version.id] = folder
        roster.senders = tuple(self._senders.values())

    def add(self, download: Download) -> None:
        times = read_times(handin[0].time for handin in download.handins)
        source = f"{download.platform.name} {download.form}"
        dates = (file.entry.modified for handin in download.handins for file in handin)
        newest_date = max(dates, default="")
        for handin in download.handins:
            sender, contents = self._sender(download, handin), read_contents(handin)
            first = max(handin, key=lambda file: is_work(file.path))
            sequence = max(int(file.sequence or 0) for file in handin)
            id = _digest(sender.key, first.time or first.instant, sequence, contents.digest)
            time = times[first.time].isoformat() if first.time in times else first.instant
            file_date = max(file.entry.modified for file in handin)
            version = next((each for each in sender.versions if each.id == id), None)
            version = version or _by_other_route(sender, sequence, contents.content, time)
            if version is None:
                version = Version(
                    id,
                    next(self._arrivals),
                    source=source,
                    zone=max(file.zone for file in handin),
                    sequence=sequence,
                    file_date=file_date,
                    prefix=first.prefix,
                    notes=contents.notes + _note_on_time(first.time, first.time in times),
                )
                sender.versions += (version,)
                self._folders.add(id, contents.files)
            self._downloaded.add(version.id)
            version.time = version.time or time
            version.content, version.upload_name = contents.content, one_line(first.path)
            version.downloaded = max(version.downloaded, newest_date)
            # The late flag on the same files changes if the platform's due date is moved.
            if source == version.source and file_date >= version.last_file_date:
                version.late, version.last_file_date = bool(first.late), file_date
        self._roster.senders = tuple(self._senders.values())

    def add_collected(self, student: str, folder: Path) -> None:
        new = folder_sender(student)
        sender = self._senders.setdefault(new.key, new)
        for version in sender.versions:
            version.content = version.content or _content_of(self._folders.places[version.id])
        content = _content_of(folder)
        id = _digest(sender.key, content, digest(folder, folder.glob(TIMESTAMP)))
        others = [version for version in sender.versions if version.id != id]
        if len(others) == len(sender.versions):
            self._folders.add_folder(id, folder)
        sender.versions = (*others, Version(id, next(self._arrivals), content=content))

    def finish(self, sheet: Sheet | None) -> None:
        """Match the work to students, and move it into place."""
        course, roster = self._course, self._roster
        roster.senders = tuple(self._senders.values())
        if sheet:
            add_rows(course, roster, sheet.rows.values(), sheet.notes)
        match(course, roster, self._settings, refile=True)
        apply_sheet_times(roster, sheet, self._downloaded)
        # The roster is saved first, so that a run after an interruption can finish the moves.
        roster.save(course)
        self._folders.arrange(self._settings.zone)

    def match_in_place(self, sheet: Sheet | None) -> None:
        """Match the rows to the work under the ids that it has. Nothing is moved or saved."""
        if sheet:
            add_rows(self._course, self._roster, sheet.rows.values(), sheet.notes)
        match(self._course, self._roster, self._settings, refile=False)
        apply_sheet_times(self._roster, sheet, downloaded=set())
        pin_given_times(self._course, self._roster)

    def _sender(self, download: Download, handin: list[DownloadedFile]) -> Sender:
        file = handin[0]
        kind = "anonymous" if file.anonymous else download.platform.sender_kind
        id = one_line(file.sender)
        new = Sender(f"{kind} {id}", download.platform.name, ids={kind: id})
        sender = self._senders.setdefault(new.key, new)
        sender.name = one_line(file.name).strip() or sender.name
        sender.alias = one_line(file.alias)
        sender.ids |= {kind: one_line(id) for kind, id in file.ids.items()}
        if download.platform.names_partners:
            sender.partners = file.partners
        return sender

    def refuse_another_assignments(self, download: Download, origin: str) -> None:
        expected = self._roster.assignment
        assignments = AssignmentDetector(self._course, expected)
        sample = download.handins[:: -(-len(download.handins) // _SAMPLE) or 1]
        found = Counter(
            name for each in sample for name in assignments.found_in(read_contents(each))
        )
        other, number = next(iter(found.most_common(1)), (expected, 0))
        if number >= 2 and number > 4 * found[expected]:
            raise CourseError(
                f"{origin} holds work for {other}, not {expected}, so nothing was taken in. "
                f"Grade it as {other}, or give the work for {expected}."
            )


def _by_other_route(sender: Sender, sequence: int, content: str, time: str) -> Version | None:
    """The same upload, if it has come before with its time and now without, or the reverse."""
    same = (
        each for each in sender.versions if (each.sequence, each.content) == (sequence, content)
    )
    return next((each for each in same if sequence and bool(each.time) != bool(time)), None)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _content_of(folder: Path) -> str:
    return digest_of(file for file in files_in(folder).items() if file[0] not in EXCHANGE_FILES)


def _note_on_time(time: str, was_read: bool) -> tuple[Note, ...]:
    text = f'The time of handing in, "{one_line(time)}", cannot be read for certain.'
    return (Note(text, attention=True),) if time and not was_read else ()


def _unless_submitted(course: Course, download: Path | None) -> Path | None:
    submitted = (course.root / "submitted").resolve()
    if download is None or download.resolve() == submitted:
        return None
    if submitted.is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds the course itself. Give the download's own folder.")
    if download.is_dir() and download.resolve().is_relative_to(submitted):
        raise CourseError(f"{download} is inside submitted/. Move it out, or give no download.")
    return download


def add_rows(
    course: Course, roster: Roster, listed: Iterable[SheetRow], notes: tuple[Note, ...]
) -> None:
    """The latest sheet says who is expected. What earlier ones said of who is who is kept."""
    wrong, before = has_wrong_sheet(roster), {row.key for row in roster.rows if row.listed}
    rows = {row.key: row for row in roster.rows if not (wrong and row.listed)}
    for row in rows.values():
        row.listed = False
    for row in map(copy, listed):
        if old := rows.get(row.key):
            row.student, row.time = old.student, max(row.time, old.time)
            if row.due is None:
                row.due, row.due_by_status = old.due, old.due_by_status
            # Saving in an encoding that lacks a letter leaves a question mark.
            names = [name for name in (row.name, old.name, *old.other_names) if name]
            row.ids, row.name = old.ids | row.ids, min(names, key=lambda n: "?" in n, default="")
            row.other_names = tuple(sorted(set(names) - {row.name}))
        rows[row.key] = row
    roster.rows = tuple(rows.values())
    if before != {row.key for row in roster.rows if row.listed}:
        others = other_rosters(course, roster.assignment)
        roster.sheet_order = 1 + max((each.sheet_order for each in others), default=0)
    roster.remark("sheet", notes)
