"""Brings everything that is made from the gradebook up to date with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from filelock import FileLock

from autograder.common.files import write_whole
from autograder.gradebook.gradebook import Choices, Gradebook
from autograder.gradebook.make_ups import MakeUps
from autograder.gradebook.standings import Standings, compacted, notes_on_class
from autograder.gradebook.workloads import workloads
from autograder.lms.roster.membership import membership
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Result
from autograder.model.settings import read_settings
from autograder.model.standing import Standing, make_up_for, set_of
from autograder.reports.feedback import Feedback
from autograder.reports.freshness import first_line, opens_with
from autograder.reports.grades import grades_csv
from autograder.reports.similarity.listing import read_similar, update_similar
from autograder.reports.term.sets import summarise
from autograder.reports.term.updating import has_summary, keep_summary, update_term
lazy from autograder.reports.projection import projection
lazy from autograder.reports.report import report


def publish(
    course: Course, assignment: Assignment, solutions: bool | None = None
) -> list[Standing]:
    """Write feedback, `grades.csv`, the class and term reports, and nbgrader's late penalties.

    With `solutions=None`, feedback has worked solutions if it had them the last time.
    """
    name = set_of(assignment.name)
    with Gradebook(course) as book:
        if solutions is not None:
            book.remember(assignment.name, Choices(solutions))
        graded = sorted(set(book.graded_names()).intersection(course.assignments()))
        # The make-up goes first, since its pages are the set's for whoever has one.
        for each in (make_up_for(name), name):
            if each == assignment.name:
                standings = _publish_one(course, book, each, assignment)
            elif each in graded:
                _publish_one(course, book, each)
        sets = [x for x in graded if x == set_of(x) or not book.assignment(set_of(x))]
        for each in sets:
            if not has_summary(course, each):
                _publish_one(course, book, each)
    update_term(course, sets)
    return standings


def _publish_one(
    course: Course, book: Gradebook, name: str, unsaved: Assignment | None = None
) -> list[Standing]:
    # Grading and marking both publish. Whichever goes second reads the newer gradebook.
    with _lock(course, name):
        with book.reading():
            assignment = book.assignment(name) or unsaved
            assert assignment
            feedback = Feedback(course, assignment, bool(book.choices(name).solutions))
            make_ups, first_lines = MakeUps(course, assignment, book), []

            def with_feedback() -> Iterator[Standing]:
                for standing in Standings(course, assignment, book):
                    if not make_ups.replaces(standing.student):
                        first_lines.append(feedback.update(standing))
                    yield standing

            handed_in = compacted(with_feedback())
            fingerprints, work = book.fingerprints(name), workloads(book.marks(assignment))
        standings = make_ups.among(handed_in)
        for standing in standings:
            if standing.make_up and make_ups.replaces(standing.student):
                feedback.copy_make_up(standing, standing.make_up.assignment)
        feedback.keep_only({each.student for each in standings if each.has_work})
        book.set_penalties(name, _penalties(handed_in))
        book.give_names({each.student: each.name for each in handed_in if each.name})

        reports, members = course.reports(name), membership(course, name)
        write_whole(reports / "grades.csv", grades_csv(assignment, standings))
        notes, title = notes_on_class(course, name, book), read_settings(course).title
        compared = update_similar(course, assignment, standings, fingerprints, members.group)
        not_in_feedback = [
            each if each.make_up else (str(each.has_until), each.strange_ids) for each in standings
        ]
        current = first_line(assignment, first_lines, not_in_feedback, compared, notes, title, work)
        if not opens_with(reports / "index.html", current):
            write_whole(reports / "project.html", projection(title, assignment.title, standings))
            page = report(title, assignment, standings, read_similar(course, name), notes, work)
            write_whole(reports / "index.html", current + page)
        keep_summary(course, summarise(course, assignment, standings, members))
    return standings


class EarlyFeedback:
    """Writes each student's feedback as their result arrives, while others are still being graded.

    This only saves time: `publish` finds these pages up to date, or writes them again.
    """

    def __init__(
        self, course: Course, assignment: Assignment, book: Gradebook, solutions: bool | None
    ) -> None:
        wanted = book.choices(assignment.name).solutions if solutions is None else solutions
        self._feedback = Feedback(course, assignment, bool(wanted))
        self._standings = Standings(course, assignment, book)
        self._lock = _lock(course, assignment.name)

    def write(self, results: Iterable[Result]) -> None:
        with self._lock:
            for result in results:
                self._feedback.update(self._standings.of(result))


def _lock(course: Course, name: str) -> FileLock:
    return FileLock(course.reports(name) / ".publishing.lock")


def _penalties(standings: list[Standing]) -> dict[tuple[str, str], float]:
    """Each late student's penalty, shared among their notebooks as nbgrader keeps it."""
    points: dict[tuple[str, str], float] = defaultdict(float)
    for standing in standings:
        if standing.lateness and standing.lateness.share:
            for line in standing.lines:
                lost = (line.score or 0.0) * standing.lateness.share
                points[standing.student, line.exercise.notebook] += lost
    return {key: round(lost, 4) for key, lost in points.items()}
