"""The files of the zip: two scripts, both packages, and a course folder with no student in it."""

import json
import shlex
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from autograder.authoring.gradescope import COURSE, SETUP
from autograder.authoring.gradescope.requirements import requirements
from autograder.authoring.library import library
from autograder.common.files import Files, files_in, inside, package_folder
from autograder.execution.tasks import Job
from autograder.model.settings import SETTINGS_FILE
from autograder.sandbox.environment import GRADING_ENVIRONMENT
from autograder.sandbox.limits import MB, MEMORY
from autograder.submission.notebook import NotANotebook, read_notebook

_FOR_THE_GRADER = 320  # MB of the container's: the judge, the fork servers, and Gradescope's own
_NOT_NEEDED = ("template/", "quiz/")  # the course, and the questions for papers


def package(job: Job, container_mb: int, packages: Sequence[str]) -> Files:
    memory = min((container_mb - _FOR_THE_GRADER) * MB, 2 * MEMORY)
    setup = [job.seconds, memory, job.assignment.to_json(), job.other_stamps]
    ours = files_in(package_folder("autograder"))
    return {
        **_scripts(),
        "requirements.txt": requirements(job, packages).encode(),
        SETUP: json.dumps(setup).encode(),
        **inside(COURSE, _course(job)),
        **inside("autograder", {n: c for n, c in ours.items() if not n.startswith(_NOT_NEEDED)}),
        **library(),
    }


def _scripts() -> Files:
    environment = shlex.join(f"{name}={value}" for name, value in GRADING_ENVIRONMENT.items())
    return {
        name: script.replace(b"{python}", sysconfig.get_python_version().encode())
        .replace(b"{environment}", environment.encode())
        .replace(b"\r\n", b"\n")  # as git may have checked it out
        for name, script in files_in(Path(__file__).with_name("scripts")).items()
    }


def _course(job: Job) -> Files:
    course, name = job.course, job.assignment.name
    digests = {digest for edition in job.assignment.earlier for digest in edition.files.values()}
    paths = [
        *course.notebooks(name),
        *(course.source(name) / path for path in course.supplies(name)),
        *course.reference_files(),
        *filter(Path.is_file, map(course.kept_file, sorted(digests))),
    ]
    contents = {path: path.read_bytes() for path in paths} | dict(_other_notebooks(job))
    files = {path.relative_to(course.root).as_posix(): data for path, data in contents.items()}
    # The other settings name students, and grading needs none of them.
    if job.unisolated:
        key, tests = (json.dumps(each, ensure_ascii=False) for each in (name, job.unisolated))
        files[SETTINGS_FILE] = f"[unisolated]\n{key} = {tests}\n".encode()
    return files


def _other_notebooks(job: Job) -> Iterator[tuple[Path, bytes]]:
    """Enough of each to tell a student that they handed it in by mistake, and no solution."""
    course = job.course
    others = (name for name in course.assignments() if name != job.assignment.name)
    paths = [path for name in others for path in course.notebooks(name)]
    for path in (*paths, *sorted(course.chapters.glob("*.ipynb"))):
        with suppress(NotANotebook):
            cells = [
                {
                    "cell_type": "raw",
                    "id": cell.id,
                    "metadata": {"nbgrader": {"grade_id": cell.grade_id}},
                    "source": "" if "BEGIN" in cell.text or cell.grade_id else cell.text,
                }
                for cell in read_notebook(path.read_bytes()).cells
            ]
            yield path, json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}).encode()
