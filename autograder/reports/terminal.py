"""The few lines that `build` and `grade` end with."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.common.terminal import say
from autograder.common.words import counted, listed
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.standing import Standing, set_of
from autograder.reports.attention import UNMARKED, Concern, concerns
from autograder.reports.similarity.similar import ADVICE, Similar
lazy from autograder.authoring.building import Built

_MOST_LISTED = 10
_TALLIED = ("graded", "repaired", "made up", "unreadable", "missing", "not due")


@dataclass(frozen=True)
class GradingRun:
    assignment: Assignment
    standings: list[Standing]
    graded_now: list[str]
    moves: list[str]
    notes: list[Note]  # about the class as a whole
    similar: Sequence[Similar] = ()


def show_release(course: Course, built: Built) -> None:
    for each in built.assignments:
        say(
            f"Built {each.name}: {counted(len(each.exercises), 'exercise')}, "
            f"{counted(each.max_score, 'point')}, in {os.path.relpath(course.handout(each.name))}"
        )
    if built.has_models:
        say(
            "The model solutions score 100%, blanks score 0, "
            "and no solution or hidden test goes out."
        )
    for note in built.notes:
        say(note.text, note.attention)
    if course.students_zip in built.zips:
        sets = ", ".join(built.handed_out) or "no problem set"
        whole = os.path.relpath(course.students_zip)
        say(f"Give your students one set's zip, or {whole}: the chapters and {sets}.")


def show_outcome(course: Course, name: str, outcome: GradingRun) -> None:
    standings = outcome.standings
    statuses = Counter("made up" if each.make_up else each.status for each in standings)
    handed_in = {each.student for each in standings if each.has_work and not each.make_up}
    unchanged = len(handed_in.difference(outcome.graded_now))
    tally = ", ".join(f"{statuses[each]} {each}" for each in _TALLIED if statuses[each])
    tally = tally or "no work"
    say(f"{name}: {tally}. {len(outcome.graded_now)} graded now, {unchanged} unchanged.")
    if outcome.moves:
        say(f"\n{counted(len(outcome.moves), 'score')} moved:\n  " + "\n  ".join(outcome.moves))
    for concern in concerns(outcome.assignment, standings, outcome.notes):
        if concern.title != UNMARKED:  # their count ends the output
            _show_concern(concern)
    if outcome.similar:
        _show_concern(_similar_work(outcome))

    reports = os.path.relpath(course.reports(name))
    say(f"\nReport:   {reports}/index.html\nGrades:   {reports}/grades.csv")
    say(f"Term:     {os.path.relpath(course.term_reports)}/index.html")
    say(f"Feedback: {os.path.relpath(course.feedback('<student>', name))}/")
    if unmarked := sum(each.unmarked for each in standings if not each.make_up):
        say(f"Next:     bayes-course mark {name}  ({counted(unmarked, 'answer')} to mark)")
    else:
        exported = set_of(name) if course.source(set_of(name)).is_dir() else name
        say(f"Next:     bayes-course export {exported} --sheet FILE --out FILE")


def _similar_work(outcome: GradingRun) -> Concern:
    names = {standing.student: _who(standing) for standing in outcome.standings}
    cases: list[tuple[Standing | None, str]] = [
        (None, f"{listed([names[s] for s in each.students])}: {each.reasons(outcome.assignment)}")
        for each in outcome.similar
    ]
    advice = f"{ADVICE} The report has the answers side by side."
    return Concern("Similar work", advice, len(cases), cases, urgent=False)


def _show_concern(concern: Concern) -> None:
    say(f"\n{concern.title} ({concern.count}). {concern.advice}", attention=concern.urgent)
    for standing, text in concern.cases[:_MOST_LISTED]:
        say("  " + ": ".join(filter(None, (_who(standing) if standing else "", text))))
    if rest := concern.cases[_MOST_LISTED:]:
        say(f"  ... and {len(rest):,} more, in the report.")


def _who(standing: Standing) -> str:
    return f"{standing.student} ({standing.name})" if standing.name else standing.student
