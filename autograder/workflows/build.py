"""`bayes-course build`: `source/` to `release/` and the students' zips, if every check passes."""

from collections.abc import Sequence

from autograder.authoring.building import Built, make_and_check
from autograder.authoring.editions import with_editions
from autograder.authoring.handout import listed_sets
from autograder.authoring.prose import stale_figures
from autograder.common.errors import CourseError
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.lock import exclusive
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.standing import set_of
lazy from autograder.reports.publish import publish


def build(course: Course, names: Sequence[str] = (), unconfined: bool = False) -> Built:
    """The named assignments, or all of them."""
    if not course.assignments():
        found = ", ".join(course.misplaced_notebooks()) or "one"
        raise CourseError(
            f"There is no notebook to build from. Put {found} directly in a folder of source/, "
            "as in source/hw/hw.ipynb."
        )
    with exclusive(course):
        names = list(dict.fromkeys(names)) or course.assignments()
        return build_with_lock_held(course, names, unconfined)


def build_handout(course: Course, unconfined: bool = False) -> Built:
    """Only the assignments that `students.zip` and the site hold."""
    with exclusive(course):
        return build_with_lock_held(course, listed_sets(course), unconfined)


def build_with_lock_held(course: Course, names: Sequence[str], unconfined: bool = False) -> Built:
    reweighted = []
    with Gradebook(course) as book:
        built = make_and_check(course, names, book.assignment, confined=not unconfined)
        for assignment in built.assignments:
            saved = book.assignment(assignment.name)
            # A new make-up is compared with the set that it was copied from.
            last = assignment.name if saved else set_of(assignment.name)
            stale = stale_figures(assignment, course.release(last), saved or book.assignment(last))
            built.notes.extend(Note(text, attention=True) for text in stale)
            if book.save_assignment(with_editions(course, assignment, saved)):
                reweighted.append(assignment)
    built.write(course)
    for assignment in reweighted:
        publish(course, assignment)  # reports and late penalties follow the scores
    return built
