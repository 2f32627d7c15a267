"""Making and checking all that a build writes. Nothing is written here until `write` is called."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from autograder.authoring.handout import Handouts
from autograder.authoring.leaks import check_for_copies, check_for_markers, shown_solutions
from autograder.authoring.library import LIBRARY_ZIP, library
from autograder.authoring.load import is_current, load_assignment
from autograder.authoring.prose import misstated_points
from autograder.authoring.release import Release, make_release
from autograder.authoring.verify import Checked, check_scores
from autograder.common import words
from autograder.common.errors import CourseError
from autograder.common.files import Files, files_in, write_whole, write_zip
from autograder.execution.pool import available_cores
from autograder.execution.tasks import UNISOLATED_RISK, Job
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import SETTINGS_FILE, how_to_set, read_settings
from autograder.model.standing import set_of

Saved = Callable[[str], Assignment | None]  # an assignment as it was last built or graded


@dataclass(frozen=True)
class Built:
    releases: list[Release]
    files: Files  # the whole course for students: chapters, guide, library and listed sets
    chapters: list[str]  # the chapters among `files`, in the instructor's order
    handed_out: list[str]  # the sets among `files`
    zips: dict[Path, Files]
    notes: list[Note]
    has_models: bool  # every assignment has a model solution

    @property
    def assignments(self) -> list[Assignment]:
        return [release.assignment for release in self.releases]

    def write(self, course: Course) -> None:
        for release in self.releases:
            release.write(course)
        write_whole(course.students_zip.with_name(LIBRARY_ZIP), self.files[LIBRARY_ZIP])
        for path, files in self.zips.items():
            write_zip(path, files.items())


def make_and_check(course: Course, names: Sequence[str], saved: Saved, confined: bool) -> Built:
    """Other assignments may be unfinished. Those that are listed go out as they were last built."""
    site_url = read_settings(course).site_url
    handouts = Handouts(course)
    releases, checks = [], []
    # Judges check each set's scores while this process goes on with the rest.
    threads, stop = ThreadPoolExecutor(len(available_cores())), Event()
    try:
        for name in names:
            releases.append(release := make_release(course, name, site_url))
            check_for_markers(release.assignment, release.files)
            job = Job(course, release.assignment, confined=confined)
            checks.append((job, threads.submit(check_scores, job, release.files, stop)))
        whole, handed_out, zips = _handouts(course, handouts, releases, saved)
        checked = [(job, check.result()) for job, check in checks]
    finally:
        stop.set()  # after Ctrl-C or a fault, no check is worth waiting for
        threads.shutdown(cancel_futures=True)

    notes = list(_unlisted(course, names, handouts.listed))
    notes += [note for release in releases for note in _notes(course, release)]
    notes += _left_out(course, handouts.in_folder, whole)
    notes += [note for job, found in checked for note in _on_tests(job, found)]
    has_models = all(found.has_model for _, found in checked)
    return Built(releases, whole, handouts.chapters, handed_out, zips, notes, has_models)


def _handouts(
    course: Course, handouts: Handouts, releases: Sequence[Release], saved: Saved
) -> tuple[Files, list[str], dict[Path, Files]]:
    """The whole course, the sets in it, and each zip. None of them holds a solution."""
    sets = {release.assignment.name: release.files for release in releases}
    names = list(sets)
    others = {other.name: other for other in _readable_others(course, names, saved)}
    zips = {course.handout(name): handouts.one_set(name, files) for name, files in sets.items()}
    for name in handouts.listed:
        if name not in sets and (
            files := _as_last_built(course, name, others.get(name) or saved(name))
        ):
            sets[name] = files
    whole = handouts.whole_course(sets)
    if course.students_zip.is_file() or set(names) >= set(handouts.listed):
        zips[course.students_zip] = whole

    going_out = {name: data for files in (whole, *zips.values()) for name, data in files.items()}
    check_for_copies(course, [*(r.assignment for r in releases), *others.values()], going_out)
    return whole, [name for name in handouts.listed if name in sets], zips


def _readable_others(course: Course, names: Sequence[str], saved: Saved) -> Iterator[Assignment]:
    """Their solutions must not go out either."""
    for name in course.assignments():
        if name not in names:
            with suppress(CourseError):
                last = saved(name)
                yield last if last and is_current(course, last) else load_assignment(course, name)


def _as_last_built(course: Course, name: str, assignment: Assignment | None) -> Files:
    """The set's files in `release/`, without any that were saved there or are now held back."""
    own = {path.name for path in course.notebooks(name)}
    if assignment:
        own |= {path.as_posix() for path in course.supplies(name)}.difference(assignment.withheld)
    files = {path: data for path, data in files_in(course.release(name)).items() if path in own}
    return files and files | library()


def _left_out(course: Course, in_course: Sequence[Path], whole: Files) -> Iterator[Note]:
    if nested := course.misplaced_notebooks():
        yield Note(
            f"Left out, and not graded: {', '.join(nested)}. An assignment's notebooks must be "
            "directly in its folder, as in source/hw/hw.ipynb.",
            attention=True,
        )
    if held := [path.as_posix() for path in in_course if path.as_posix() not in whole]:
        yield Note(
            f"Held back from course/: {', '.join(held)}. To hand one out, list it under [handout] "
            f"in {SETTINGS_FILE}: a notebook in `chapters`, which must also name the other "
            "chapters that go out, or another file in `files`."
        )


def _unlisted(course: Course, names: Sequence[str], listed: Sequence[str]) -> Iterator[Note]:
    """A make-up is not for the class, so no line is offered that would hand it out."""
    if held := [name for name in names if name not in listed and set_of(name) == name]:
        advice = how_to_set(course, "handout", {"assignments": [*listed, held[0]]})
        yield Note(
            f"Held back from students.zip and the site: {', '.join(held)}. "
            f"To include {held[0]}, {advice}"
        )


def _notes(course: Course, release: Release) -> Iterator[Note]:
    assignment, name = release.assignment, release.assignment.name
    if out := [p.as_posix() for p in course.supplies(name) if p.as_posix() in release.files]:
        yield Note(f"Going out with {name}: {words.listed(out, 30)}.")
    if assignment.withheld:
        yield Note(
            f"Held back from {name}: {', '.join(assignment.withheld)}. To hand one out, name it in "
            f"the question, or list it in `files` under [handout] in {SETTINGS_FILE}."
        )
    if modules := [path for path in assignment.student_files if path.endswith(".py")]:
        yield Note(
            f"Students finish and hand in {', '.join(modules)} for {name}. In what goes out, a "
            "stub replaces each solution region, or all of a model solution that marks none."
        )
    for where in shown_solutions(course, assignment):
        yield Note(f"{where}: the question shows the solution, on purpose.")
    for text in misstated_points(assignment):
        yield Note(text, attention=True)


def _on_tests(job: Job, checked: Checked) -> Iterator[Note]:
    name = job.assignment.name
    if job.unisolated:
        tests = "every test" if job.unisolated == "all" else ", ".join(job.unisolated)
        yield Note(f"Unisolated in {name}: {tests}. {UNISOLATED_RISK}")
    yield from map(Note, checked.cautions)
    if not checked.has_model:
        yield Note(
            f"{name} is taken to have no model solution, as its source scores no more than a "
            "blank notebook. Nothing has shown that its tests can be passed.",
            attention=True,
        )
