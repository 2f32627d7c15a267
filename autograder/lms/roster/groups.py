"""Who shares the grade of a group's work: from the sheet, the download or the course file."""

import re
from collections import Counter, defaultdict

from autograder.common.words import listed, one_line
from autograder.lms.platforms import platform_named
from autograder.lms.roster.handles import students_named
from autograder.lms.roster.people import group_key
from autograder.lms.roster.records import Roster, Sender
from autograder.model.course import Course
from autograder.model.settings import SETTINGS_FILE, how_to_set


def share_work(course: Course, roster: Roster, groups: dict[str, list[str]]) -> list[str]:
    """Give each member's row its group's work, and return what the instructor must settle."""
    work, notes = roster.senders_by_student(), []
    named = defaultdict(set)
    for sender in roster.senders:
        named[group_key(sender.name)].add(sender.student)
    shares = {
        row.student: min(found)
        for row in roster.rows
        if row.group and len(found := named[group_key(row.group)]) == 1
    }
    handles = {*groups, *(member for members in groups.values() for member in members)}
    handles |= {handle for each in roster.senders for known in each.partners for handle in known}
    students = students_named(course, roster, handles)
    claims = defaultdict(set)
    table = f"[groups.{roster.assignment}] in {SETTINGS_FILE}"
    on_sheet = {row.student for row in roster.rows}
    for sender in roster.senders if on_sheet else ():
        for known in () if sender.student in map(students.get, groups) else sender.partners:
            if rows := [students[each] for each in known if students.get(each) in on_sheet]:
                claims[rows[0]].add(sender.student)
            else:
                notes.append(
                    f"{one_line(known[-1])} handed in with {sender.student}, but is not found on "
                    f"the sheet. To give them the grade, "
                    + how_to_share(course, roster, sender.student)
                )
    for group, members in groups.items():
        if students.get(group) not in work:
            notes.append(
                f'{table} has "{one_line(group)}", under which no work was handed in, so that '
                "line does nothing. Use the work's id from grades.csv."
            )
            continue
        for member in members:
            if students.get(member) in on_sheet:
                claims[students[member]].add(students[group])
            elif on_sheet:
                notes.append(
                    f'{table} has "{one_line(member)}", which is not one student on the sheet, so '
                    "gets no grade. Use their username or email."
                )
    shares |= {member: min(found) for member, found in claims.items()}
    for row in roster.rows:
        shared = shares.get(row.student, row.student)
        row.shares = "" if shared == row.student else shared
        # Their own hand-in may be a draft or the better version: only the instructor knows.
        claimed = {shared, *claims.get(row.student, ())} | ({row.student} & work.keys())
        if len(claimed) > 1:
            row.shares, row.in_doubt = "", True
            notes.append(
                f"{row.student} could have the grade of {' or '.join(sorted(claimed))}, so none is "
                f"exported. Leave them one, under {table} or in submitted/."
            )
    if unclaimed := _groups_without_members(roster):
        notes.append(
            f"{listed(unclaimed, 50)}: this looks like a group's work, but the download names only "
            f"one member. For the others to get its grade, "
            + how_to_share(course, roster, unclaimed[0])
        )
    return notes


def how_to_share(course: Course, roster: Roster, work: str) -> str:
    advice = how_to_set(course, f"groups.{roster.assignment}", {work: ["username", "username"]})
    return f"with the members' own usernames, {advice}"


def _groups_without_members(roster: Roster) -> list[str]:
    """Work that has a group's name and one member's id, and that no other member has a copy of."""
    rows = {row.student: row for row in roster.rows}
    shared = {row.shares for row in roster.rows}
    copies = Counter(version.sequence for each in roster.senders for version in each.versions)

    def is_groups(sender: Sender) -> bool:
        if not platform_named(sender.platform).group_has_a_members_id or sender.student not in rows:
            return False
        if copies[sender.versions[-1].sequence] > 1:
            return False
        words = [word for name in rows[sender.student].names for word in re.findall(r"\w+", name)]
        return bool(words) and not any(group_key(word) in group_key(sender.name) for word in words)

    return sorted({s.student for s in roster.senders if is_groups(s)} - shared)
