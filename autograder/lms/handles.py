"""Whom a line of the course file means."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from autograder.lms.people import handles, normal, spellings_of
from autograder.lms.register import Register, other_registers
from autograder.model.course import Course

_Spell = Callable[[str], Iterable[str]]
_Naming = Iterable[tuple[str, str]]  # pairs of a handle and a student


def students_named(course: Course, register: Register, wanted: set[str]) -> dict[str, str]:
    """The handles that name one student: by their id, or else an id of the platform's or a name."""
    found: dict[str, set[str]] = {}
    namings = _namings(course, register)
    while (rest := wanted - found.keys()) and (step := next(namings, None)):
        spell, naming = step
        students = defaultdict(set)
        for handle, student in naming:
            for spelling in spell(handle):
                students[spelling].add(student)
        for handle in rest:
            if fitting := {each for spelling in spell(handle) for each in students[spelling]}:
                found[handle] = fitting
    return {handle: min(students) for handle, students in found.items() if len(students) == 1}


def _namings(course: Course, register: Register) -> Iterator[tuple[_Spell, _Naming]]:
    """From the surest kind to the least sure."""
    folders = {path.name for path in course.student_folders()}
    yield _exactly, ((id, id) for id in folders | {row.student for row in register.rows})
    yield _exactly, ((old, each.student) for each in register.senders for old in each.former)
    yield _exactly, ((id, each.student) for each in register.records for id in handles(each))
    registers = [register, *other_registers(course, register.assignment)]
    records = [record for each in registers for record in each.records]
    yield _exactly, ((id, each.student) for each in records for id in handles(each))
    for spell in (_exactly, spellings_of):
        yield spell, ((name, each.student) for each in records for name in each.names)


def _exactly(handle: str) -> list[str]:
    return [normal(handle)]
