"""`bayes-course mark`: serve the marking page until Ctrl-C."""

from autograder.marking.refresh import refresh
from autograder.marking.session import Session
from autograder.model.course import Course
from autograder.model.errors import CourseError
from autograder.model.lock import exclusive
from autograder.model.words import counted
from autograder.records.gradebook import Gradebook
from autograder.workflows.regrading import out_of_date


def mark(course: Course, name: str, port: int | None = None, open_browser: bool = True) -> None:
    if not course.gradebook.exists():
        raise CourseError(f"Nothing has been graded here. Run `bayes-course grade {name}` first.")
    session = Session(course, name)
    with exclusive(course), Gradebook(course) as book:
        session.page(xsrf="")  # says why, if there is nothing to mark
        if course.source(name).is_dir() and (stale := out_of_date(course, name, book)):
            raise CourseError(
                f"The tests or the work changed since grading ({counted(len(stale), 'student')}). "
                f"Run `bayes-course grade {name}` first. It keeps the marks given so far."
            )

    from autograder.marking.server import make_server

    server = make_server(session, port, open_browser)
    print(f"Mark {name} at {server.link}\nEach mark is saved at once. Ctrl-C stops.", flush=True)
    server.start()
    unmarked = sum(standing.unmarked for standing in refresh(course, name))
    print(f"Feedback and reports are up to date, with {counted(unmarked, 'answer')} left to mark.")
