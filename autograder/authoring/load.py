"""Reading `source/<assignment>/` into an `Assignment`."""

from fnmatch import fnmatchcase
from hashlib import sha256
from itertools import combinations
from typing import Any

from autograder.common.errors import CourseError
from autograder.common.files import digest
from autograder.model.assignment import SCORING_VERSION, Assignment, SourceCell, SourceNotebook
from autograder.model.course import Course
from autograder.model.settings import read_settings
from autograder.model.stamp import STAMP, stamp
lazy from autograder.authoring.exercises import exercises_in, headings
lazy from autograder.authoring.generate import course_config, generate, ignored_names
lazy from autograder.authoring.student_files import student_files
lazy from autograder.authoring.withholding import going_out, named_by_tests


def source_digest(course: Course, name: str) -> str:
    if name not in course.assignments():
        raise CourseError(
            f"There is no assignment called {name!r} in source/. "
            f"The assignments are: {', '.join(course.assignments()) or 'none'}."
        )
    folder = course.source(name)
    files = [*course.notebooks(name), *(folder / path for path in course.supplies(name))]
    files += [course.nbgrader_config] if course.nbgrader_config.is_file() else []
    of_files, listed = digest(course.root, files), read_settings(course).files_in(f"source/{name}")
    return sha256("\n".join([of_files, *listed]).encode()).hexdigest() if listed else of_files


def is_current(course: Course, saved: Assignment) -> bool:
    """Whether loading its source again would give the same."""
    return (saved.digest, saved.scoring) == (source_digest(course, saved.name), SCORING_VERSION)


def load_assignment(course: Course, name: str) -> Assignment:
    return load_with_release(course, name)[0]


def load_with_release(course: Course, name: str) -> tuple[Assignment, dict[str, bytes]]:
    """The assignment, and the students' version of each of its notebooks by file name."""
    of_source = source_digest(course, name)  # first, as it refuses a mistyped name

    config = course_config(course)
    generated = {path.stem: generate(course, config, path) for path in course.notebooks(name)}
    notebooks = tuple(
        SourceNotebook(
            stem,
            each.released.metadata,
            tuple(
                map(_cell, each.source.cells, each.master.cells, each.released.cells, strict=True)
            ),
        )
        for stem, each in generated.items()
    )
    _refuse_copies(name, notebooks)
    to_finish = student_files(course, name, config)
    folder = course.source(name)
    supplies = [path for path in course.supplies(name) if path.as_posix() not in to_finish]
    cells = [*(cell for notebook in notebooks for cell in notebook.cells), *to_finish.values()]
    listed, ignored = read_settings(course).files_in(f"source/{name}"), ignored_names(config)
    offered = [
        path
        for path in supplies
        if path.as_posix() in listed
        or not any(fnmatchcase(part, each) for part in path.parts for each in ignored)
    ]
    out = going_out(folder, offered, (cell.given for cell in cells), listed, cells)
    withheld = [path for path in supplies if path not in out]
    test_data = named_by_tests(folder, withheld, cells)
    digests = {path.as_posix(): digest(folder, [folder / path]) for path in supplies if path in out}
    modules = {path: each for path, each in digests.items() if path.endswith(".py")}
    data = {path: each for path, each in digests.items() if path not in modules}
    for notebook in notebooks:
        released_cells = {cell.id: cell.released for cell in notebook.cells}
        notebook.metadata[STAMP] = stamp(released_cells, data, modules)
    texts = (cell.released for cell in notebooks[0].cells if cell.cell_type == "markdown")
    assignment = Assignment(
        name=name,
        title=next((found.title for text in texts for found in headings(text)), name),
        course_id=config.CourseDirectory.get("course_id") or "default_course",
        digest=of_source,
        notebooks=notebooks,
        scoring=SCORING_VERSION,
        data=data,
        modules=modules,
        exercises=exercises_in(name, notebooks),
        withheld=tuple(path.as_posix() for path in withheld),
        test_data=tuple(path.as_posix() for path in test_data),
        student_files={path: cell.released for path, cell in to_finish.items()},
    )
    released = {f"{stem}.ipynb": each.released_file() for stem, each in generated.items()}
    return Assignment.from_json(assignment.to_json()), released  # without nbformat's own types


def _refuse_copies(name: str, notebooks: tuple[SourceNotebook, ...]) -> None:
    """A spare copy would be handed out too, and halve the grade of all who hand in one notebook."""
    tagged = {nb.name: {(c.grade_id, c.source) for c in nb.cells if c.grade_id} for nb in notebooks}
    for one, other in combinations(sorted(tagged, key=len), 2):
        if 2 * len(tagged[one] & tagged[other]) > max(len(tagged[one]), len(tagged[other])):
            raise CourseError(
                f"source/{name}/{other}.ipynb is mostly a copy of {one}.ipynb, so its exercises "
                "would count twice. Move one of them out of source/."
            )


def _cell(source: Any, master: Any, released: Any) -> SourceCell:
    metadata = master.metadata.get("nbgrader", {})
    return SourceCell(
        id=source.id,
        cell_type=source.cell_type,
        source=source.source,
        released=released.source,
        master=master.source,
        nbgrader=metadata if "checksum" in metadata else {},
    )
