"""A judge takes one submission from its files to its result. `stages` has each notebook's way."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.common.words import without_surrogates
from autograder.execution.course_reference import import_reference
from autograder.execution.helper_modules import import_from_source, module_names
from autograder.execution.model_faults import needs_listing
from autograder.execution.planning import NeedsListing
from autograder.execution.proof import prove_confinement
from autograder.execution.releases import Releases
from autograder.execution.self_checks import Preview, self_checks
from autograder.execution.session import WorkerSession
from autograder.execution.source_code import libraries_used
from autograder.execution.stages import GradedNotebook, grade_copy
from autograder.execution.tasks import GRADER_FAILED, Graded, Job, Task
from autograder.execution.workspace import Workspace
from autograder.model.packages import INSTRUCTORS_PACKAGES
from autograder.model.results import ExerciseResult, Note, Result, Status
from autograder.model.stamp import stamp_key
from autograder.model.standing import set_of
from autograder.sandbox.outside.launcher import GraderFault, Launcher
from autograder.submission.appraising import appraise
from autograder.submission.attempts import AssignedNotebook
from autograder.submission.choosing import Candidate, Chooser
from autograder.submission.companions import files_beside, read_timestamp
from autograder.submission.files import HandedIn
from autograder.submission.notebook import NotANotebook, Notebook, as_released, read_notebook

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_NO_ANSWERS = Note("No answers were found: this may be the blank notebook.", True)
_OTHER_COPY = "This answer lost points, and another copy that was handed in differs here or above."
_NOTEBOOK_ADDED = "This notebook was added to the assignment later, and was not handed in."


@contextmanager
def open_judge(job: Job) -> Iterator[Judge]:
    """Only a judge's process may do this: it changes the working folder and the import path."""
    cells = [cell for each in job.assignment.notebooks for cell in each.cells if cell.is_code]
    supplies = job.course.supplies(job.assignment.name)
    helpers = module_names(supplies)
    libraries = libraries_used([cell.source for cell in cells], {*INSTRUCTORS_PACKAGES, *helpers})
    private, released = [job.course.root, *job.secrets], [cell.given for cell in cells]
    with Launcher(private, libraries, released, job.confined, helpers, job.memory) as launcher:
        os.chdir(launcher.folder)
        if job.is_build_check:  # scoring then also checks the instructor's figures
            os.environ["BAYESLAB_BUILD_CHECK"] = "1"
        tempfile.tempdir = str(launcher.folder)
        source = job.course.source(job.assignment.name)
        import_from_source(launcher.folder, source, supplies, job.assignment.student_files)
        import_reference(job.course.reference, source)
        yield Judge(job, launcher)


class Judge:
    def __init__(self, job: Job, launcher: Launcher) -> None:
        course, self._assignment = job.course, job.assignment
        if job.confined:
            empty = Workspace(launcher.folder, {}, {})
            with WorkerSession(launcher, empty, job.seconds, {}) as session:
                notebook = course.notebooks(job.assignment.name)[0]
                prove_confinement(session, notebook, course.reference_files(), job.secrets)
        self._notebooks = _plan_notebooks(job, launcher)
        assigned = {
            name: AssignedNotebook(each.today.source, each.today.plan.asked)
            for name, each in self._notebooks.items()
        }
        others = {} if job.is_build_check else dict(_other_notebooks(job))
        self._chooser = Chooser(assigned, others, _owners_of_stamps(job, others))
        self._illustrations = _illustrations(job)
        self._to_hand_in = [Path(name) for name in job.assignment.student_files]

    def grade(self, task: Task) -> Graded:
        """The submission's result. Where the grader is at fault twice over, it has no score."""
        with suppress(GraderFault):
            return self._grade(task)
        try:
            return self._grade(task)
        except GraderFault as fault:
            return Graded(Result(task.student, "unreadable", (GRADER_FAILED, Note(str(fault)))))

    def _grade(self, task: Task) -> Graded:
        handed_in = HandedIn.in_folder(task.folder)
        files = list(handed_in.unpacked())
        choice = self._chooser.choose(files)
        timestamp, notes = read_timestamp(handed_in)
        notes += choice.refusals
        if not choice.chosen:
            reasons = tuple(map(_printable, notes))
            return Graded(Result(task.student, "unreadable", reasons, timestamp=timestamp))

        repairs = choice.repairs
        exercises: list[ExerciseResult] = []
        outputs = self._illustrations | handed_in.exchange_files(has_time=timestamp is not None)
        own_ids: list[str] = []
        for name, releases in self._notebooks.items():
            if chosen := choice.chosen.get(name):
                own_files = files_beside(chosen.name, files, notes)
                notes += [_absent(file) for file in self._to_hand_in if file not in own_files]
                graded = _grade_chosen(releases, chosen, own_files)
                repairs += graded.repairs
            else:
                graded = self._grade_absent(releases)
                repairs.append(_not_found(name))
            exercises += graded.exercises
            notes += graded.notes
            own_ids += graded.own_ids
            outputs[f"{name}.ipynb"] = graded.autograded
        if exercises and not any(result.answer or result.pictures for result in exercises):
            notes.append(_NO_ANSWERS)
        result = Result(
            task.student,
            "repaired" if repairs else "graded",
            tuple(map(_printable, dict.fromkeys((*repairs, *notes)))),
            tuple(exercises),
            tuple(dict.fromkeys(own_ids)),
            timestamp,
        )
        return Graded(result, outputs)

    def _grade_absent(self, releases: Releases) -> GradedNotebook:
        """Nothing that was handed in shows whether the student was ever given this notebook."""
        present, assignment = releases.present, self._assignment
        blank = Notebook(list(map(as_released, present.notebook.cells)), present.stamp)
        graded = grade_copy(releases, blank, {})
        if present.notebook.name in assignment.added_notebooks and not assignment.present_figures:
            return graded.with_losses_held(present.exercises, _NOTEBOOK_ADDED)
        return graded

    def preview(self, task: Task) -> Preview:
        """What a student may be told at once. No hidden test runs."""
        files = list(HandedIn.in_folder(task.folder).unpacked())
        choice = self._chooser.choose(files)
        notes, checks = [*choice.refusals, *choice.repairs], []
        for name, releases in self._notebooks.items() if choice.chosen else ():
            if chosen := choice.chosen.get(name):
                own_files = files_beside(chosen.name, files, notes)
                notes += [_absent(file) for file in self._to_hand_in if file not in own_files]
                repairs, found = self_checks(releases, chosen.notebook, own_files)
                notes += repairs
                checks += found
            else:
                notes.append(_not_found(name))
        is_blank = not self._to_hand_in and not any(c.answers for c in choice.chosen.values())
        notes += [_NO_ANSWERS] if choice.chosen and is_blank else []
        read = [without_surrogates(chosen.name) for chosen in choice.chosen.values()]
        return Preview(read, list(map(_printable, dict.fromkeys(notes))), checks)

    def appraise(self, task: Task) -> Graded:
        appraisal = appraise(task.folder, self._chooser)
        status: Status = "unreadable" if appraisal.fault else "graded"
        return Graded(Result(task.student, status), appraisal=appraisal)


def _plan_notebooks(job: Job, launcher: Launcher) -> dict[str, Releases]:
    """If tests need listing under [unisolated], the error names all that it takes to pass."""
    obstacles: dict[str, str] = {}
    trial = job
    while True:
        try:
            editions = job.assignment.present_editions()
            planned = {each.notebook.name: Releases(trial, launcher, each) for each in editions}
        except NeedsListing as more:
            obstacles |= more.obstacles
            trial = replace(job, trial_listing=tuple(obstacles))
        else:
            if obstacles:
                raise CourseError(needs_listing(job, obstacles))
            return planned


def _grade_chosen(
    releases: Releases, chosen: Candidate, own_files: Mapping[Path, bytes]
) -> GradedNotebook:
    exercises = releases.present.exercises
    # A later exercise may build on the answer that is in dispute.
    disputed = dropwhile(
        lambda each: each.written or chosen.disputed.isdisjoint(each.answer_ids), exercises
    )
    return grade_copy(releases, chosen.notebook, own_files).with_losses_held(disputed, _OTHER_COPY)


def _other_notebooks(job: Job) -> Iterator[tuple[str, Notebook]]:
    course = job.course
    names = [name for name in course.assignments() if name != job.assignment.name]
    # A source with hidden set-up has few cells in common with the students' copy.
    paths = {
        f"the notebook {p.name} of {n}": out if (out := course.release(n) / p.name).is_file() else p
        for n in names
        for p in course.notebooks(n)
    }
    paths |= {f"the chapter {path.stem}": path for path in course.chapters.glob("*.ipynb")}
    for description, path in paths.items():
        with suppress(NotANotebook):
            yield description, read_notebook(path.read_bytes())


def _owners_of_stamps(job: Job, others: Mapping[str, Notebook]) -> dict[str, str]:
    owners = {key: f"a notebook of {name}" for key, name in job.other_stamps.items()}
    owners |= {stamp_key(each.stamp): name for name, each in others.items() if each.stamp}
    # A make-up starts as a copy of its set, so an earlier release that both have had is the set's.
    ours = job.assignment
    earlier = ours.earlier if set_of(ours.name) == ours.name else ()
    return owners | {stamp_key(each.stamp): "" for each in (*ours.present_editions(), *earlier)}


def _illustrations(job: Job) -> dict[str, bytes]:
    """The pictures in the prompts, which formgrader looks for beside the autograded notebook."""
    course, assignment = job.course, job.assignment
    cells = (cell for notebook in assignment.notebooks for cell in notebook.cells)
    prose = "".join(cell.released for cell in cells if not cell.is_code)
    return {
        str(path): (course.source(assignment.name) / path).read_bytes()
        for path in job.handed_out_files()
        if path.suffix in _PICTURES and str(path) in prose
    }


def _not_found(notebook: str) -> Note:
    return Note(f"{notebook}.ipynb was not found, so no work in it was graded.", True)


def _absent(file: Path) -> Note:
    return Note(f"{file} was not found beside the notebook, so no work in it was graded.", True)


def _printable(note: Note) -> Note:
    return replace(note, text=without_surrogates(note.text))
