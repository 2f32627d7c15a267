"""What to install on Gradescope: the versions that are installed here, so that scores agree."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.common.python_code import imported_packages
from autograder.execution.tasks import Job
from autograder.model.packages import STUDENT_PACKAGES

_FOR_GRADING = """
    cattrs chardet cloudpickle ipython nh3 parso psutil python-dateutil rapidfuzz traitlets
"""
_FOR_LINUX = ("landlock>=1.0.0.dev5,<1.1", "pyseccomp")  # not installed on a Mac


def requirements(job: Job, packages: Sequence[str]) -> str:
    names = {*_FOR_GRADING.split(), *STUDENT_PACKAGES, *_imported(job), *packages}
    pinned = {_pinned(name) for name in names if name != "bayes-course"}
    return "".join(f"{line}\n" for line in (*sorted(pinned), *_FOR_LINUX))


def _pinned(name: str) -> str:
    with suppress(metadata.PackageNotFoundError, ValueError):
        found = metadata.distribution(name)
        return f"{found.name}=={found.version.partition('+')[0]}"
    raise CourseError(f"The package {name} is not installed here. Install it first, with pip.")


def _imported(job: Job) -> Iterator[str]:
    """The installed packages that the assignment, its modules or the reference import."""
    course, assignment = job.course, job.assignment
    notebooks = (*assignment.notebooks, *(edition.notebook for edition in assignment.earlier))
    files = [course.source(assignment.name) / path for path in course.supplies(assignment.name)]
    modules = [path for path in (*files, *course.reference_files()) if path.suffix == ".py"]
    code = [cell.source for notebook in notebooks for cell in notebook.cells if cell.is_code]
    code += (path.read_text("utf-8-sig", "replace") for path in modules)
    own = {
        "autograder",
        "bayeslab",
        "reference",
        *map(_top_level, course.supplies(assignment.name)),
    }
    providers = metadata.packages_distributions()
    for module in {module for text in code for module in imported_packages(text)} - own:
        yield from providers.get(module, ())


def _top_level(path: Path) -> str:
    return path.parts[0].removesuffix(".py")
