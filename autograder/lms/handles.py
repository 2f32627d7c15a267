"""Whom a line of the course file means."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from autograder.lms.people import handles, normal
from autograder.lms.register import Register, other_registers
from autograder.model.course import Course


def students_named(course: Course, register: Register, wanted: set[str]) -> dict[str, str]:
    """The handles that name one student: by their id, or else an id of the platform's or a name."""
    found: dict[str, set[str]] = {}
    namings = _namings(course, register)
    while wanted - found.keys() and (naming := next(namings, None)) is not None:
        students = _grouped(naming)
        found = {
            each: students[normal(each)] for each in wanted if normal(each) in students
        } | found
    return {handle: min(students) for handle, students in found.items() if len(students) == 1}


def _namings(course: Course, register: Register) -> Iterator[Iterable[tuple[str, str]]]:
    """Pairs of a handle and a student, from the surest kind to the least sure."""
    folders = {path.name for path in course.student_folders()}
    yield ((id, id) for id in folders | {row.student for row in register.rows})
    yield ((old, each.student) for each in register.senders for old in each.former)
    yield ((handle, each.student) for each in register.records for handle in handles(each))
    registers = [register, *other_registers(course, register.assignment)]
    records = [record for each in registers for record in each.records]
    yield ((handle, each.student) for each in records for handle in handles(each))
    yield ((name, each.student) for each in records for name in each.names)


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[normal(key)].add(value)
    return groups
