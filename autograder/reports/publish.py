"""Brings everything that is made from the gradebook up to date with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from filelock import FileLock

from autograder.common.files import write_whole
from autograder.gradebook.gradebook import Choices, Gradebook
from autograder.gradebook.standings import Standings, compacted, notes_on_class
from autograder.gradebook.workloads import workloads
from autograder.lms.roster.membership import membership
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Result
from autograder.model.settings import read_settings
from autograder.model.standing import Standing
from autograder.reports.feedback import Feedback
from autograder.reports.freshness import first_line, opens_with
from autograder.reports.grades import grades_csv
from autograder.reports.similarity.listing import read_similar, update_similar
from autograder.reports.term.sets import summarise
from autograder.reports.term.updating import update_term


def publish(
    course: Course, assignment: Assignment, solutions: bool | None = None
) -> list[Standing]:
    """Write feedback, `grades.csv`, the class and term reports, and nbgrader's late penalties.

    With `solutions=None`, feedback has worked solutions if it had them the last time.
    """
    reports = course.reports(assignment.name)
    # Grading and marking both publish. Whichever goes second reads the newer gradebook.
    with _lock(course, assignment), Gradebook(course) as book:
        if solutions is not None:
            book.remember(assignment.name, Choices(solutions))
        solutions = bool(book.choices(assignment.name).solutions)
        first_lines = []
        with book.reading():
            assignment = book.assignment(assignment.name) or assignment
            feedback = Feedback(course, assignment, solutions)

            def with_feedback() -> Iterator[Standing]:
                for standing in Standings(course, assignment, book):
                    first_lines.append(feedback.update(standing))
                    yield standing

            standings = compacted(with_feedback())
            fingerprints = book.fingerprints(assignment.name)
            work = workloads(book.marks(assignment))
        feedback.keep_only({s.student for s in standings if s.result.status != "missing"})
        book.set_penalties(assignment.name, _penalties(standings))
        book.give_names({s.student: s.name for s in standings if s.name})
        write_whole(reports / "grades.csv", grades_csv(assignment, standings))
        notes = notes_on_class(course, assignment.name, book)
        title = read_settings(course).title
        members = membership(course, assignment.name)
        compared = update_similar(course, assignment, standings, fingerprints, members.group)
        current = first_line(assignment, first_lines, compared, notes, title, work)
        if not opens_with(reports / "index.html", current):
            from autograder.reports.report import report

            similar = read_similar(course, assignment.name)
            page = report(title, assignment, standings, similar, notes, work)
            write_whole(reports / "index.html", current + page)
        update_term(course, book, title, summarise(course, assignment, standings, members))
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
        self._lock = _lock(course, assignment)

    def write(self, results: Iterable[Result]) -> None:
        with self._lock:
            for result in results:
                self._feedback.update(self._standings.of(result))


def _lock(course: Course, assignment: Assignment) -> FileLock:
    return FileLock(course.reports(assignment.name) / ".publishing.lock")


def _penalties(standings: list[Standing]) -> dict[tuple[str, str], float]:
    """Each late student's penalty, shared among their notebooks as nbgrader keeps it."""
    points: dict[tuple[str, str], float] = defaultdict(float)
    for standing in standings:
        if standing.lateness and standing.lateness.share:
            for line in standing.lines:
                lost = (line.score or 0.0) * standing.lateness.share
                points[standing.student, line.exercise.notebook] += lost
    return {key: round(lost, 4) for key, lost in points.items()}
