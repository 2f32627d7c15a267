"""Compares a class's hand-ins in three ways, and gathers what is alike into groups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from autograder.common.archive import ArchiveError
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.exchange import EXCHANGE_FILES
from autograder.model.standing import Standing
from autograder.reports.similarity.similar import Similar
from autograder.reports.similarity.values import sharing_values
from autograder.reports.similarity.wording import Phrase, phrases_in, plain_words, worded_alike
from autograder.submission.files import HandedIn

_Students = tuple[str, ...]


def compare(
    course: Course, assignment: Assignment, standings: list[Standing], group: Mapping[str, str]
) -> list[Similar]:
    """The closest likeness comes first. Hand-ins with one label in `group` may well be alike."""

    def apart(alike: Iterable[Sequence[str]]) -> list[_Students]:
        return [each for each in _joined(alike) if len({group.get(s) or (s,) for s in each}) > 1]

    same_files = set(apart(_same_files(course, assignment.name, standings)))
    wording, given = defaultdict(list), given_phrases(assignment)
    values: dict[_Students, list[tuple[int, str, str]]] = defaultdict(list)
    for place, exercise in enumerate(assignment.exercises):
        if exercise.written:
            found = ((each.student, each.lines[place].result) for each in standings)
            answers = {student: x.answer for student, x in found if not x.answer_is_code}
            for students in apart(worded_alike(answers, given)):
                wording[students].append(place)
    for value, sharing in sorted(sharing_values(standings, _handout(assignment)).items()):
        for students in apart(sharing):
            values[students].append(value)
    similar = [
        Similar(students, students in same_files, wording[students], values[students])
        for students in sorted({*same_files, *wording, *values})
    ]
    return sorted(
        similar,
        key=lambda x: (not x.same_files, -len(x.wording) - bool(x.values), len(x.students)),
    )


def given_phrases(assignment: Assignment) -> set[Phrase]:
    return set(phrases_in(plain_words(_handout(assignment))))


def _handout(assignment: Assignment) -> str:
    """All the text that students were given, in any edition."""
    editions = (*assignment.earlier, *assignment.present_editions())
    cells = [cell.released for each in editions for cell in each.notebook.cells]
    prompts = [f"{e.prompt}\n{e.givens}" for each in editions for e in each.exercises]
    return "\n\n".join(dict.fromkeys(cells + prompts))


def _same_files(course: Course, name: str, standings: list[Standing]) -> Iterator[list[str]]:
    """Files are read only where the answers are the same, and not all blank."""
    by_answers = defaultdict(list)
    for standing in standings:
        if any(answers := tuple(line.result.answer for line in standing.lines)):
            by_answers[answers].append(standing.student)
    for students in (each for each in by_answers.values() if len(each) > 1):
        by_content = defaultdict(list)
        for student in students:
            with suppress(ArchiveError):  # gone or changed since it was graded
                by_content[_content(course.submitted(student, name))].append(student)
        yield from (same for content, same in by_content.items() if content)


def _content(folder: Path) -> frozenset[bytes]:
    """What the files hold, whatever they are called and however they were zipped."""
    unpacked = HandedIn.in_folder(folder).unpacked()
    files = (f for f in unpacked if not f.refusal and f.name not in EXCHANGE_FILES)
    return frozenset(sha256(file.read()).digest() for file in files)


def _joined(alike: Iterable[Sequence[str]]) -> list[_Students]:
    """Lists that have a student in common become one."""
    joined: dict[str, list[str]] = {}
    for first, *others in alike:
        for other in others:
            ours, theirs = (joined.setdefault(each, [each]) for each in (first, other))
            if ours is not theirs:
                smaller, larger = sorted((ours, theirs), key=len)
                larger += smaller
                joined |= dict.fromkeys(smaller, larger)
    return [tuple(sorted(each)) for student, each in joined.items() if student == each[0]]
