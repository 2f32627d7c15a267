"""Making and checking all that a build writes. Nothing is written here until `write` is called."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.handout import Handouts
from autograder.authoring.leaks import check_for_copies, check_for_markers, shown_solutions
from autograder.authoring.library import LIBRARY_ZIP, library
from autograder.authoring.load import is_current, load_assignment
from autograder.authoring.prose import misstated_points
from autograder.authoring.release import Release, make_release
from autograder.authoring.verify import check_scores
from autograder.common.errors import CourseError
from autograder.common.files import Files, files_in, write_whole, write_zip
from autograder.execution.pool import available_cores
from autograder.execution.tasks import UNISOLATED_RISK, Job
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import SETTINGS_FILE, read_settings

Saved = Callable[[str], Assignment | None]  # an assignment as it was last built or graded


@dataclass(frozen=True)
class Built:
    releases: list[Release]
    files: Files  # the whole course for students: chapters, guide, library and listed sets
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
    handouts = Handouts(course, site_url)
    releases, checks = [], []
    # Judges check each set's scores while this process goes on with the rest.
    threads = ThreadPoolExecutor(len(available_cores()))
    try:
        for name in names:
            releases.append(release := make_release(course, name, site_url))
            check_for_markers(release.assignment, release.files)
            job = Job(course, release.assignment, confined=confined)
            checks.append((job, threads.submit(check_scores, job, release.files)))
        whole, handed_out, zips = _handouts(course, handouts, releases, saved)
        has_model = [(job, check.result()) for job, check in checks]
    finally:
        threads.shutdown(cancel_futures=True)

    notes = [note for r in releases for note in _notes(r.assignment, handouts.listed)]
    notes += [note for job, has in has_model for note in _on_tests(job, has)]
    return Built(releases, whole, handed_out, zips, notes, all(has for _, has in has_model))


def _handouts(
    course: Course, handouts: Handouts, releases: Sequence[Release], saved: Saved
) -> tuple[Files, list[str], dict[Path, Files]]:
    """The whole course, the sets in it, and each zip. None of them holds a solution."""
    sets = {release.assignment.name: release.files for release in releases}
    names = list(sets)
    others = {other.name: other for other in _readable_others(course, names, saved)}
    zips = {course.handout(name): handouts.one_set(name, files) for name, files in sets.items()}
    for name in handouts.listed:
        if name not in sets and (files := _as_last_built(course, name, others.get(name))):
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
    withheld = assignment.withheld if assignment else ()
    files = {
        path: content
        for path, content in files_in(course.release(name)).items()
        if path not in withheld and not path.startswith("bayeslab/")
    }
    return files and files | library()


def _notes(assignment: Assignment, listed: Sequence[str]) -> Iterator[Note]:
    name = assignment.name
    if name not in listed:
        yield Note(
            f"Held back from students.zip and the site: {name}. To include it, list it under "
            f"[handout] in {SETTINGS_FILE}."
        )
    if assignment.withheld:
        yield Note(
            f"Held back from {name}: {', '.join(assignment.withheld)}. A file that a solution or "
            "hidden test names goes out only if the students' notebook names it too."
        )
    if modules := [path for path in assignment.student_files if path.endswith(".py")]:
        yield Note(
            f"Students finish and hand in {', '.join(modules)} for {name}. In what goes out, a "
            "stub replaces each solution region, or all of a model solution that marks none."
        )
    for where in shown_solutions(assignment):
        yield Note(f"{where}: the question shows the solution, for students to type.")
    for text in misstated_points(assignment):
        yield Note(text, attention=True)


def _on_tests(job: Job, has_model: bool) -> Iterator[Note]:
    name = job.assignment.name
    if job.unisolated:
        tests = "every test" if job.unisolated == "all" else ", ".join(job.unisolated)
        yield Note(f"Unisolated in {name}: {tests}. {UNISOLATED_RISK}")
    if not has_model:
        yield Note(
            f"{name} is taken to have no model solution, as its source scores no more than a "
            "blank notebook. Nothing has shown that its tests can be passed.",
            attention=True,
        )
