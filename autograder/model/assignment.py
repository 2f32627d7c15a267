"""An assignment as its source notebooks define it. Submissions have no say in any of this."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from autograder.common.stored import Stored, stored_as
from autograder.model.packing import TITLE, unpacked
from autograder.model.stamp import checksum, stamp

# Raise this with any change to the engine that could read a source differently, or change a score
# or its reasons. `grade` then redoes all work, and `mark` and `export` wait until it has.
SCORING_VERSION = 4

Key = tuple[str, str]  # a notebook's name and an exercise's id


def cell_place(assignment: str, notebook: str, cell: str | int) -> str:
    """A source cell, as messages name it. Two sets may have notebooks of the same name."""
    return f"source/{assignment}/{notebook}.ipynb, cell {cell}"


@stored_as("id cell_type source released master nbgrader")
@dataclass(frozen=True)
class SourceCell:
    id: str
    cell_type: str
    source: str  # the instructor's text, with solutions and hidden tests
    released: str  # what students get
    master: str  # what nbgrader keeps in the gradebook: hidden tests, but no solutions
    nbgrader: dict[str, Any]  # nbgrader's metadata for `master`; empty for an ordinary cell

    @property
    def given(self) -> str:
        """What students get, with any hidden set-up decoded."""
        return unpacked(self.released)

    @property
    def is_hidden_setup(self) -> bool:
        return self.source.startswith(TITLE)

    @property
    def grade_id(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.nbgrader.get("grade")) and not self.is_answer

    @property
    def is_setup(self) -> bool:
        """Code that students are given: it is neither an answer nor a test."""
        return self.is_code and not self.is_answer and not self.is_test

    @property
    def is_locked(self) -> bool:
        return bool(self.nbgrader.get("locked"))

    @property
    def is_marked(self) -> bool:
        """Whether a person gives this cell its points."""
        return bool(self.nbgrader.get("task") or (self.nbgrader.get("grade") and self.is_answer))


@stored_as("name metadata cells")
@dataclass(frozen=True)
class SourceNotebook:
    name: str  # without `.ipynb`
    metadata: dict[str, Any]
    cells: tuple[SourceCell, ...]


@stored_as("text points")
@dataclass(frozen=True)
class RubricItem:
    text: str
    points: float


@stored_as(
    "notebook id title prompt givens points written answer_ids solution solution_is_code", "rubric"
)
@dataclass(frozen=True)
class Exercise:
    """One graded cell (a test, or a written answer) with what leads up to it."""

    notebook: str
    id: str  # the graded cell's grade_id, unique within its notebook
    title: str  # plain text: the nearest heading above
    prompt: str  # Markdown, as released, without that heading
    givens: str  # code of the set-up cells between the prompt and the answer
    points: float
    written: bool  # marked by the instructor, not by a test
    answer_ids: tuple[str, ...]  # grade_ids of the answer cells that it judges
    solution: str  # the model answer: secret unless the instructor asks for it in feedback
    solution_is_code: bool
    rubric: tuple[RubricItem, ...]

    @property
    def key(self) -> Key:
        return self.notebook, self.id


@stored_as("id notebook exercises data modules")
@dataclass(frozen=True)
class Edition:
    """A notebook as it stood at one time, whole. Students may have copies of it."""

    id: str  # changes whenever what students get does
    notebook: SourceNotebook
    exercises: tuple[Exercise, ...]
    data: dict[str, str] = field(default_factory=dict)  # each data file's digest, by its name
    modules: dict[str, str] = field(default_factory=dict)  # and each supplied module's

    @property
    def files(self) -> dict[str, str]:
        return self.data | self.modules

    @cached_property
    def stamp(self) -> dict[str, str]:
        """What each of its copies carries."""
        cells = {cell.id: cell.released for cell in self.notebook.cells}
        return stamp(cells, self.data, self.modules)


@stored_as(
    "name title course_id digest notebooks exercises scoring data earlier present_figures",
    "withheld test_data student_files added_notebooks modules handed_out",
)
@dataclass(frozen=True)
class Assignment(Stored):
    name: str
    title: str
    course_id: str
    digest: str  # changes whenever anything in the assignment's source folder does
    notebooks: tuple[SourceNotebook, ...]
    exercises: tuple[Exercise, ...]
    scoring: int = 0  # the SCORING_VERSION that read the source
    data: dict[str, str] = field(default_factory=dict)  # each data file's digest, by its name
    earlier: tuple[Edition, ...] = ()  # the oldest first
    present_figures: bool = False  # the instructor wants every copy judged by the source's figures
    withheld: tuple[str, ...] = ()  # files in the source folder that students do not get
    test_data: tuple[str, ...] = ()  # those of them that the tests name
    student_files: dict[str, str] = field(default_factory=dict)  # modules to finish, as released
    added_notebooks: tuple[str, ...] = ()  # those that an earlier release did not have
    modules: dict[str, str] = field(default_factory=dict)  # each supplied module's digest
    handed_out: tuple[
        str, ...
    ] = ()  # the ids of the earlier editions that the instructor says were

    @property
    def files(self) -> dict[str, str]:
        return self.data | self.modules

    @property
    def max_score(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    def present_editions(self) -> list[Edition]:
        editions = []
        for notebook in self.notebooks:
            texts = [f"{cell.released} {cell.points:g}" for cell in notebook.cells]
            id = checksum("\n".join([*texts, *self.files.values()]))
            exercises = tuple(each for each in self.exercises if each.notebook == notebook.name)
            editions.append(Edition(id, notebook, exercises, self.data, self.modules))
        return editions

    def in_edition(self, exercise: Exercise, edition: str) -> Exercise:
        """The exercise in the words and figures of an edition, if one is named."""
        exercises = (e for each in self.earlier if each.id == edition for e in each.exercises)
        old = next((e for e in exercises if e.key == exercise.key), None) if edition else None
        if old is None:
            return exercise
        return replace(exercise, prompt=old.prompt, givens=old.givens, solution=old.solution)
