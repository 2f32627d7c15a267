"""One submission, from its files to its result: choose, repair, run, and put into words."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from autograder.common.words import without_surrogates
from autograder.execution.course_reference import import_reference
from autograder.execution.helper_modules import import_from_source, module_names
from autograder.execution.notebook_grader import NotebookGrader
from autograder.execution.proof import prove_confinement
from autograder.execution.runner import NotebookRunner
from autograder.execution.self_checks import Preview
from autograder.execution.source_code import statements
from autograder.execution.tasks import Graded, Job, Task
from autograder.execution.workspace import Workspace
from autograder.model.results import ExerciseResult, Note, Result, Status
from autograder.sandbox.outside.launcher import Launcher
from autograder.submission.appraising import appraise
from autograder.submission.choosing import Chooser
from autograder.submission.companions import files_beside, read_timestamp
from autograder.submission.files import HandedIn
from autograder.submission.notebook import NotANotebook, Notebook, read_notebook

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_NO_ANSWERS = Note("No answers were found: this may be the blank notebook.", True)


@contextmanager
def open_grader(job: Job) -> Iterator["Grader"]:
    """Only a judge's process may do this: it changes the working folder and the import path."""
    notebooks = job.assignment.notebooks
    released = [cell.given for notebook in notebooks for cell in notebook.cells if cell.is_code]
    modules = {
        module
        for code in released
        for statement in statements(code)
        for module in statement.modules
        if not module.startswith("autograder")
    }
    supplies = job.course.supplies(job.assignment.name)
    helpers = module_names(job.worker_files())
    private = [job.course.root, *job.secrets]
    with Launcher(
        private, sorted(modules), released, job.confined, helpers, job.memory
    ) as launcher:
        os.chdir(launcher.folder)
        tempfile.tempdir = str(launcher.folder)
        source = job.course.source(job.assignment.name)
        import_from_source(launcher.folder, source, supplies, job.assignment.student_files)
        import_reference(job.course.reference, source)
        yield Grader(job, launcher)


class Grader:
    def __init__(self, job: Job, launcher: Launcher) -> None:
        course, name = job.course, job.assignment.name
        if job.confined:
            with NotebookRunner(
                launcher, Workspace(launcher.folder, {}, {}), job.seconds, {}
            ) as runner:
                prove_confinement(
                    runner, course.notebooks(name)[0], course.reference_files(), job.secrets
                )
        self._notebooks = {
            edition.notebook.name: NotebookGrader(job, launcher, edition)
            for edition in job.assignment.present_editions()
        }
        assigned = {name: each.assigned for name, each in self._notebooks.items()}
        others = {} if job.is_build_check else dict(_other_notebooks(job))
        self._chooser = Chooser(assigned, others)
        self._illustrations = _illustrations(job)
        self._to_hand_in = [Path(name) for name in job.assignment.student_files]

    def grade(self, task: Task) -> Graded:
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
        for name, notebook in self._notebooks.items():
            if chosen := choice.chosen.get(name):
                own_files = files_beside(chosen.name, files, notes)
                notes += [_absent(file) for file in self._to_hand_in if file not in own_files]
                graded = notebook.grade(chosen.notebook, own_files)
                repairs += graded.repairs
            else:
                graded = notebook.grade_absent()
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

    def preview(self, task: Task) -> Preview:
        """What a student may be told at once. No hidden test runs."""
        files = list(HandedIn.in_folder(task.folder).unpacked())
        choice = self._chooser.choose(files)
        notes, checks = [*choice.refusals, *choice.repairs], []
        for name, notebook in self._notebooks.items() if choice.chosen else ():
            if chosen := choice.chosen.get(name):
                own_files = files_beside(chosen.name, files, notes)
                notes += [_absent(file) for file in self._to_hand_in if file not in own_files]
                repairs, found = notebook.self_check(chosen.notebook, own_files)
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


def _illustrations(job: Job) -> dict[str, bytes]:
    """The pictures in the prompts, which formgrader looks for beside the autograded notebook."""
    course, assignment = job.course, job.assignment
    cells = (cell for notebook in assignment.notebooks for cell in notebook.cells)
    prose = "".join(cell.released for cell in cells if not cell.is_code)
    return {
        str(path): (course.source(assignment.name) / path).read_bytes()
        for path in assignment.worker_files(course.supplies(assignment.name))
        if path.suffix in _PICTURES and str(path) in prose
    }


def _not_found(notebook: str) -> Note:
    return Note(f"{notebook}.ipynb was not found, so no work in it was graded.", True)


def _absent(file: Path) -> Note:
    return Note(f"{file} was not found beside the notebook, so no work in it was graded.", True)


def _printable(note: Note) -> Note:
    return replace(note, text=without_surrogates(note.text))
