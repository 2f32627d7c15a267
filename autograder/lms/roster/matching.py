"""Giving each sender and row its student, and saying what is left in doubt."""

from autograder.common.words import listed, one_line
from autograder.lms.roster.groups import how_to_share, share_work
from autograder.lms.roster.people import Person, has_wrong_sheet, identify
from autograder.lms.roster.records import Roster, Sender, SheetRow, other_rosters
from autograder.lms.roster.student_ids import student_ids
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import SETTINGS_FILE, Settings, how_to_set


def folder_sender(student: str) -> Sender:
    """Someone known only by a folder in `submitted/`, made by hand or by nbgrader's exchange."""
    return Sender(f"folder {student}", "", ids={"folder": student}, alias=student, student=student)


def match(course: Course, roster: Roster, settings: Settings, *, refile: bool) -> None:
    """Without `refile`, work stays under the id that it has, and rows follow it there."""
    rosters = [*other_rosters(course, roster.assignment), roster]
    rosters.append(_unlisted_folders(course, rosters))
    people, unknown = identify(sorted(rosters, key=lambda each: each.order), settings.same_student)
    ids = student_ids(people, roster)
    notes = []
    for person in people:
        senders, rows = person.senders(roster), person.rows(roster)
        for sender in senders:
            if refile and sender.student != ids[person]:
                old = (*sender.former, sender.student)
                sender.former = tuple(each for each in old if each and each != ids[person])
                sender.student = ids[person]
        filed = sorted({sender.student for sender in senders})
        for row in rows:
            row.student = filed[0] if filed else ids[person]
            may_have_sent = not senders and any(each.senders(roster) for each in person.candidates)
            row.in_doubt = len(filed) > 1 or may_have_sent
        if len(filed) > 1:
            notes.append(
                f"{listed(filed)} are one student. Grade again to bring their work together."
            )
    notes += share_work(course, roster, settings.groups.get(roster.assignment, {}))
    shared = {row.shares for row in roster.rows if row.shares}
    people = [p for p in people if not any(each.student in shared for each in p.senders(roster))]
    for person in people:
        senders = person.senders(roster)
        if senders and person.candidates and not person.rows(roster):
            notes.append(_ambiguity(course, senders[0], person.candidates))
    notes += _not_on_the_sheet(course, people, roster)
    if has_wrong_sheet(roster):
        notes.append(
            "The sheet is the worksheet for another assignment, so only its names and "
            f"addresses were used. Give the worksheet of {roster.assignment} for its times."
        )
    notes += [
        f'[same_student] in {SETTINGS_FILE} has "{one_line(handle)}", which is not one known '
        "student, or stands for two accounts. Correct it, or give the sheet that lists them."
        for handle in unknown
    ]
    roster.remark("matching", tuple(Note(text, attention=True) for text in notes))


def _unlisted_folders(course: Course, rosters: list[Roster]) -> Roster:
    known = {record.student for each in rosters for record in each.records}
    known |= {old for each in rosters for sender in each.senders for old in sender.former}
    folders = {path.name for path in course.student_folders()}
    return Roster("", order=-1, senders=tuple(map(folder_sender, sorted(folders - known))))


def _ambiguity(course: Course, sender: Sender, candidates: list[Person]) -> str:
    names = list(dict.fromkeys(map(_handle, candidates)))
    return (
        f"{sender.student} ({sender.name or sender.alias}) may be {' or '.join(names[:10])}, "
        "so the work is graded but not exported. Unless a sheet's ids settle it, find out who it "
        f"is. If it is {names[0]}, {how_to_set(course, 'same_student', {sender.key: names[0]})}"
    )


def _not_on_the_sheet(course: Course, people: list[Person], roster: Roster) -> list[str]:
    unlisted = [
        senders[0]
        for person in people
        if (senders := person.senders(roster)) and not person.rows(roster) and not person.candidates
    ]
    if not roster.rows or not unlisted:
        return []
    names = listed([sender.student for sender in unlisted], 50)
    if len(unlisted) == len(roster.senders) and not any(row.name for row in roster.rows):
        return [f"The sheet has no names by which to find {names}. Export it again with names."]
    alias = how_to_set(course, "same_student", {unlisted[0].key: "their username or email"})
    return [
        f"Not found on the sheet, so graded but not exported: {names}. If one is there under "
        f"another name, {alias}\nIf it is a group, "
        + how_to_share(course, roster, unlisted[0].student)
    ]


def _handle(person: Person) -> str:
    records = sorted((record for _, record in person.records), key=lambda r: isinstance(r, Sender))
    kinds = ("login", "email", "number")
    known = [record.ids[kind] for kind in kinds for record in records if kind in record.ids]
    first = records[0]
    if known:
        return known[0]
    return first.key if isinstance(first, SheetRow) else first.student or first.key
