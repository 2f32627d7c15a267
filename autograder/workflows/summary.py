"""The few lines that `grade` ends with."""

import os
from collections import Counter

from autograder.model.course import Course
from autograder.model.words import counted
from autograder.workflows.grade import Outcome
from autograder.workflows.terminal import say

_MOST_LISTED = 20


def show_outcome(course: Course, name: str, outcome: Outcome) -> None:
    standings = outcome.standings
    statuses = Counter(standing.result.status for standing in standings)
    unchanged = len(standings) - statuses["missing"] - len(outcome.graded_now)
    tally = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    say(f"{name}: {tally}. {len(outcome.graded_now)} graded now, {unchanged} unchanged.")
    if outcome.moves:
        say(f"\n{counted(len(outcome.moves), 'score')} moved:\n  " + "\n  ".join(outcome.moves))

    to_see = [
        f"{standing.student}: {' '.join(texts)}"
        for standing in standings
        if (texts := [note.text for note in standing.notes if note.attention])
    ]
    if missing := [s.name or s.student for s in standings if s.result.status == "missing"]:
        to_see.insert(0, f"Handed in nothing: {'; '.join(missing)}")
    if len(to_see) > _MOST_LISTED:
        to_see[_MOST_LISTED:] = [f"... and {len(to_see) - _MOST_LISTED} more, in the report."]
    if to_see:
        say("\nTo look at:\n  " + "\n  ".join(to_see), attention=True)
    for note in outcome.notes:
        say(note.text, note.attention)

    reports = os.path.relpath(course.reports(name))
    say(f"\nReport:   {reports}/index.html\nGrades:   {reports}/grades.csv")
    say(f"Feedback: {os.path.relpath(course.feedback('<student>', name))}/")
    if unmarked := sum(standing.unmarked for standing in standings):
        say(f"{counted(unmarked, 'written answer')} to mark: bayes-course mark {name}")
