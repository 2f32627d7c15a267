"""What is found of work that is alike."""

from typing import NamedTuple

from autograder.common.words import counted, listed
from autograder.model.assignment import Assignment

ADVICE = "Work can be alike for innocent reasons. No score is changed, and no student is told."


class Similar(NamedTuple):
    """Hand-ins of which each is like at least one other, and in what."""

    students: tuple[str, ...]
    same_files: bool
    wording: list[int]  # the places of the exercises whose answers are worded alike
    values: list[tuple[int, str, str]]  # an exercise's place, a step's label and a wrong number

    def reasons(self, assignment: Assignment) -> str:
        if self.same_files:
            return "Identical files."
        titles = [f"“{assignment.exercises[place].title}”" for place in self.wording]
        wording = f"Similar wording in {listed(titles, 3)}." if titles else ""
        count = counted(len(self.values), "unusual wrong value")
        return f"{wording} {f'The same {count}.' if self.values else ''}".strip()
