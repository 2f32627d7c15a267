"""`bayes-course markers`: who may mark, and who marks what. Each returns the lines to print."""

from collections import Counter
from collections.abc import Iterable, Sequence

from autograder.common.errors import CourseError
from autograder.common.words import counted
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.queues import INSTRUCTOR, NOBODY
from autograder.marking.links import Links, changing_links, link, read_links
from autograder.marking.refresh import refresh
from autograder.marking.shares import find_exercise, read_shares
from autograder.model.course import Course


def list_markers(course: Course) -> list[str]:
    links = read_links(course)
    if not links.tokens:
        return ["There are no markers. `bayes-course markers add NAME` adds one."]
    return _described(links, links.tokens)


def add(course: Course, names: Sequence[str]) -> list[str]:
    with changing_links(course) as links:
        links.add(names)
        return _described(links, _assistants(links, names))


def revoke(course: Course, names: Sequence[str]) -> list[str]:
    with changing_links(course) as links:
        revoked = _assistants(links, names)
        for name in revoked:
            del links.tokens[name]
    return [
        *(f"{name}'s link no longer works." for name in revoked),
        "Marks and shares are kept. `markers add` gives a new link, and `markers share` "
        "divides what is left of a question.",
    ]


def share(course: Course, name: str, question: str, typed: Sequence[str]) -> list[str]:
    shares = read_shares(typed, read_links(course))
    with Gradebook(course) as book, book.marking():
        if (assignment := book.assignment(name)) is None:
            raise CourseError(f"{name} has not been graded. Run `bayes-course grade {name}` first.")
        exercise, queues = find_exercise(assignment, question), book.marks(assignment).queues
        queues.share_out(exercise.key, shares)
        places = queues.of(exercise.key)
    if places:
        refresh(course, name)
    left = Counter(place.owner for place in places if place.waiting)
    lines = [f"{exercise.title} ({exercise.id}): {counted(left.total(), 'answer')} left to mark"]
    lines += [f"  {marker}: {left[marker]}" for marker in shares]
    if left[NOBODY]:
        lines.append(f"  In nobody's share: {left[NOBODY]}")
    return lines


def _assistants(links: Links, typed: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(map(links.find, typed)))
    if INSTRUCTOR in names:
        raise CourseError(f"{INSTRUCTOR} is whoever runs `mark`, and has a new link each time.")
    return names


def _described(links: Links, names: Iterable[str]) -> list[str]:
    if not links.url:
        return [f"Markers: {', '.join(links.tokens)}. `bayes-course mark` prints their links."]
    return [f"{name}: {link(links.url, links.tokens[name])}" for name in names]
