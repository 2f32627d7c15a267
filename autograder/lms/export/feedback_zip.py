"""The class's feedback as one zip, named as the platform wants it back."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.common.files import write_zip, zipped
from autograder.common.words import counted, listed
from autograder.lms.platforms.description import Platform
from autograder.lms.platforms.plain import is_work
from autograder.lms.roster.records import Roster
from autograder.lms.roster.sheet_times import missed_handins
from autograder.lms.roster.versions import in_order
from autograder.model.results import Note
from autograder.model.standing import Standing


def write_feedback_zip(
    path: Path, roster: Roster, platform: Platform, files: Iterable[tuple[Standing, str, bytes]]
) -> list[Note]:
    """`files` gives whose each file is, its name and its content."""
    students, missed = roster.senders_by_student(), missed_handins(roster)
    shared = {row.shares for row in roster.rows}
    written, unplaced = [], set()

    def entries() -> Iterator[tuple[str, bytes]]:
        for standing, name, content in files:
            student = standing.student
            if student in missed and not standing.make_up:
                continue
            # A platform knows whose a file is by the prefix that it gave their latest upload.
            uploads = in_order(s for s in students.get(student, []) if s.platform == platform.name)
            if standing.make_up and student in shared:  # it must not go to their whole group
                uploads = []
            prefix = uploads[-1].prefix if uploads and platform.takes_feedback_zip else ""
            if prefix and platform.renames_feedback:
                new_name = uploads[-1].upload_name or name
                if not is_work(new_name):
                    prefix = ""  # it could not be opened under that name
                elif new_name.lower().endswith(".zip"):
                    name, content = f"{Path(name).stem}.zip", zipped([(name, content)])
            written.append(name)
            if not prefix:
                unplaced.add(student)
                prefix = f"{student}/make-up-" if standing.make_up else f"{student}/"
            yield prefix + name, content

    write_zip(path, entries())
    done = f"{path} holds {counted(len(written), 'feedback file')}"
    if not platform.takes_feedback_zip:
        return [Note(f"{done}, in a folder for each student, to hand out one by one.")]
    text = (
        f"{platform.name} cannot return the feedback of {listed(sorted(unplaced))}, as its "
        "download has no notebook of theirs. Hand it out yourself, from their folders in the zip."
    )
    return [Note(f"{done}."), *([Note(text, attention=True)] if unplaced else [])]
