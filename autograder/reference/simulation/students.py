"""A simulated class hands in a problem set."""

import json
import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.model.exchange import TIMESTAMP, format_timestamp
from autograder.reference.simulation import coding, writing
from autograder.reference.simulation.damage import DAMAGE, FATAL, Notebook, intact
from autograder.reference.simulation.exercises import WorkedExercise, nbgrader_tags, read_exercises

ID_PREFIX = "simulated-"

_EVERY_NTH_IS_DAMAGED = 5
_LAST_HAND_IN = datetime(2026, 10, 9, 16)


@dataclass(frozen=True)
class SimulatedStudent:
    id: str
    right: tuple[str, ...]  # the answer cells, by grade_id, that deserve full marks
    blank: tuple[str, ...]  # those left as released
    damage: str  # a key of `damage.DAMAGE`, or empty

    @property
    def readable(self) -> bool:
        return self.damage not in FATAL


def simulate_class(
    course: Course, assignment: str, size: int, seed: int = 0, damaged: bool = True
) -> list[SimulatedStudent]:
    """Fill submitted/ with different notebooks from students called simulated-0001 and so on."""
    released = course.release(assignment) / f"{assignment}.ipynb"
    if not released.is_file():
        raise CourseError(f"There is no {released}. Run `bayes-course build` first.")
    blank = released.read_bytes()
    exercises, _ = read_exercises(course.source(assignment) / released.name)
    students = []
    for number in range(1, size + 1):
        student_id = f"{ID_PREFIX}{number:04}"
        random = Random(f"{seed} {assignment} {number}")
        notebook = json.loads(blank)
        right, skipped = _fill_in(notebook, exercises, student_id, random)
        turn, place = divmod(number - 1, _EVERY_NTH_IS_DAMAGED)
        damage = list(DAMAGE)[turn % len(DAMAGE)] if damaged and place == 2 else ""
        handed_in = _LAST_HAND_IN - timedelta(minutes=random.randrange(5_000))
        files = DAMAGE.get(damage, intact)(assignment, notebook)
        files[TIMESTAMP] = format_timestamp(handed_in)
        folder = course.submitted(student_id, assignment)
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        students.append(SimulatedStudent(student_id, right, skipped, damage))
    return students


def _fill_in(
    notebook: Notebook, exercises: list[WorkedExercise], student_id: str, random: Random
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Answer the questions, and say which were answered rightly and which left blank."""
    skill = random.betavariate(4, 2)
    typed: dict[str, str] = {}
    right, skipped = [], []
    for exercise in exercises:
        skips = (1 - skill) / 6 if exercise.points else 1 - skill / 2
        if exercise is not exercises[0] and random.random() < skips:
            skipped.append(exercise.id)
            continue
        if knows := random.random() < skill:
            right.append(exercise.id)
        # Now and then a student copies a friend's id, which the report should notice.
        own_id = f"{ID_PREFIX}0001" if random.random() < 0.03 else student_id
        for grade_id, code in coding.answer(exercise, own_id, knows, random).items():
            typed[grade_id] = f"# {student_id}\n{code}"
    for cell in notebook["cells"]:
        tags = nbgrader_tags(cell)
        if tags.get("grade_id") in typed:
            cell["source"] = typed[tags["grade_id"]]
        elif tags.get("grade") and tags.get("solution") and random.random() < 0.95:
            cell["source"] = writing.answer(tags["grade_id"], skill, random)
    return tuple(right), tuple(skipped)
