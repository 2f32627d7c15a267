"""`grades.csv`: a row for each student."""

import csv
import io

from autograder.common.words import number, printable
from autograder.model.assignment import Assignment
from autograder.model.standing import Standing

COLUMNS = (
    "student_id",
    "status",
    "score",
    "max_score",
    "notes",
    "name",
    "unmarked",
    "late_penalty",
)


def grades_csv(assignment: Assignment, standings: list[Standing]) -> bytes:
    plain = len(assignment.notebooks) == 1
    exercises = [
        as_text(e.id if plain and e.id not in COLUMNS else f"{e.notebook}/{e.id}")
        for e in assignment.exercises
    ]
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow([*COLUMNS, *exercises])
    for standing in standings:
        notes = [note.text for note in standing.notes]
        if standing.lateness:
            notes.append(standing.lateness.text)
        scores = [number(line.score, 4) for line in standing.lines]
        writer.writerow(
            [
                as_text(standing.student),
                standing.status,
                number(standing.score, 4),
                number(assignment.max_score, 4),
                as_text(" ".join(notes)),
                as_text(standing.name),
                standing.unmarked,
                number(standing.penalty, 4),
                *(scores or [""] * len(exercises)),
            ]
        )
    return sheet.getvalue().encode()


def as_text(value: str) -> str:
    """One line that no spreadsheet takes for a formula."""
    value = printable(" ".join(value.splitlines()), 30_000)
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
