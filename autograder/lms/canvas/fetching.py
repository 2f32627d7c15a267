"""Taking in Canvas's students, dates and hand-ins, as a sheet and a download would be."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.common.archive import MAX_FILE_BYTES, Entry, too_large
from autograder.common.errors import CourseError
from autograder.common.files import write_whole
from autograder.common.words import counted, listed, one_line
from autograder.lms.canvas.address import Address
from autograder.lms.canvas.client import CanvasClass, Client
from autograder.lms.canvas.records import Attachment, Attempt, Submission, User
from autograder.lms.canvas.session import RequestError
from autograder.lms.intake.download import Download
from autograder.lms.intake.taking_in import Intake, add_rows
from autograder.lms.platforms.canvas import CANVAS
from autograder.lms.platforms.description import DownloadedFile
from autograder.lms.roster.records import Roster, SheetRow, load_roster
from autograder.lms.roster.sheet import drop_shared_ids
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Note


def take_in_canvas(course: Course, assignment: Assignment, address: Address) -> Note:
    """Fetch the hand-ins that are not yet here, and say how many there were."""
    client = Client(address)
    if client.assignment.anonymize_students:
        raise CourseError(
            f'"{one_line(client.assignment.name)}" is graded anonymously in Canvas, and fetching '
            "it would show your markers whose work is whose. Turn Anonymous Grading off, or give "
            "the zip from Download Submissions, which names nobody."
        )
    found = client.read_class(["submission_history", "group"])
    roster = load_roster(course, assignment.name, to_change=True)
    intake = Intake(course, roster)
    held = {each.key: {version.time for version in each.versions} for each in roster.senders}
    teams = _teams(found, client.assignment.grades_whole_groups, lambda user: key_of(user) in held)
    new = [
        (found.users[sender.user_id], attempt)
        for sender, *_ in teams
        for attempt in sender.attempts
        if attempt.time not in held.get(key_of(sender.user_id), ())
    ]
    # Files wait here until they are taken in, so that an interrupted run need not fetch them again.
    waiting = course.root / "submitted" / ".fetched" / assignment.name
    failed = _fetch(client, [file for _, attempt in new for file in attempt.attachments], waiting)
    handins, lacking = [], []
    for user, attempt in new:
        if causes := [failed[file.id] for file in attempt.attachments if file.id in failed]:
            lacking.append(f"{one_line(user.name)} ({causes[0]})")
        else:
            handins.append(_files(user, attempt, waiting))
    download = Download(CANVAS, "API", handins, ())
    if roster.canvas_url != str(address):
        try:
            intake.refuse_another_assignments(download, str(address))
        except CourseError:
            _clear(waiting)
            raise
    intake.add(download)
    partners = {key_of(first.user_id): others for first, *others in teams}
    for sender in roster.senders:
        if sender.platform == CANVAS.name:
            sender.partners = tuple((key_of(x.user_id),) for x in partners.get(sender.key, ()))
    roster.canvas_url = str(address)
    text = f"A hand-in could not be fetched for {listed(lacking, 50)}. Run `grade` again for it."
    roster.remark("fetching", (Note(text, attention=True),) if lacking else ())
    record_class(course, roster, found)
    intake.finish(None)
    _clear(waiting)
    return Note(
        f'Fetched {counted(len(handins), "new hand-in")} of "{one_line(client.assignment.name)}", '
        f"which has {counted(len(found.users), 'student')} in Canvas."
    )


def key_of(user: int) -> str:
    """Of their row and their sender: the same as from Canvas's sheet and zip."""
    return f"{CANVAS.sender_kind} {user}"


def record_class(course: Course, roster: Roster, found: CanvasClass) -> None:
    rows = [_row(user, found.submissions[id]) for id, user in found.users.items()]
    drop_shared_ids(rows)
    add_rows(course, roster, rows, ())
    roster.platform_takes_penalty = found.takes_penalty


def _row(user: User, submission: Submission) -> SheetRow:
    known = {"login": user.login_id, "email": user.email, "number": user.sis_user_id}
    ids = {CANVAS.sender_kind: str(user.id)} | {k: one_line(id) for k, id in known.items() if id}
    row = SheetRow(key_of(user.id), CANVAS.name, one_line(user.name), ids)
    return replace(row, due=submission.due, due_by_status=submission.due_by_status)


def _teams(
    found: CanvasClass, by_group: bool, has_work_here: Callable[[int], bool]
) -> list[list[Submission]]:
    """Those who handed in together. Their work is filed once, under the first."""
    teams = defaultdict(list)
    for each in found.submissions.values():
        group = each.group.id if by_group and each.group else None
        if each.time:
            teams[(group, each.time) if group else each.user_id].append(each)

    def rank(member: Submission) -> tuple[bool, int, int]:
        return not has_work_here(member.user_id), -len(member.attempts), member.user_id

    return [sorted(team, key=rank) for team in teams.values()]


def _fetch(client: Client, files: list[Attachment], folder: Path) -> dict[int, str]:
    """Save each file under its id, and return why any could not be."""

    def fetch(file: Attachment) -> None:
        write_whole(folder / str(file.id), client.download(file))

    wanted = {
        file.id: file for file in files if not (_refusal(file) or (folder / str(file.id)).exists())
    }
    outcomes = client.session.for_each(fetch, list(wanted.values()), "Fetching")
    return {file.id: error.cause for file, error in outcomes if isinstance(error, RequestError)}


def _refusal(file: Attachment) -> str:
    return too_large(file.size or 0, MAX_FILE_BYTES)


def _files(user: User, attempt: Attempt, folder: Path) -> list[DownloadedFile]:
    """Work that is no upload has the name that it would have in Canvas's zip."""
    typed = (attempt.body or attempt.url or "").encode(errors="replace")
    entry = Entry("link.html" if attempt.url else "text.html", len(typed), "", "", lambda: typed)
    sent = DownloadedFile(entry, str(user.id), entry.name, name=user.name, instant=attempt.time)
    files = []
    for file in attempt.attachments:
        name, read = file.display_name.replace("/", "_"), (folder / str(file.id)).read_bytes
        entry = Entry(name, file.size or 0, "", _refusal(file), read)
        prefix = f"canvas_{user.id}_{file.id}_"  # by which Canvas would place a feedback file
        files.append(replace(sent, entry=entry, path=name, prefix=prefix, sequence=str(file.id)))
    return files or [sent]


def _clear(waiting: Path) -> None:
    shutil.rmtree(waiting, ignore_errors=True)
    if waiting.parent.is_dir() and not any(waiting.parent.iterdir()):
        waiting.parent.rmdir()
