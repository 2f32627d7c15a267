"""Where the reports find a student's feedback."""

import os
from urllib.parse import quote

from autograder.model.assignment import Assignment
from autograder.model.standing import Standing


def feedback_link(assignment: Assignment, standing: Standing, notebook: str = "") -> str:
    """The address of a page, by default the first, from the course's folder."""
    name, first = assignment.name, assignment.notebooks[0].name
    if standing.make_up:
        name, first = standing.make_up.assignment, standing.make_up.notebook
    return quote(os.fsencode(f"feedback/{standing.student}/{name}/{notebook or first}.html"))
