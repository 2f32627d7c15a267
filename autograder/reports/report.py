"""The class report: one offline page for the instructor."""

from statistics import fmean, median

from autograder.gradebook.workloads import Workload
from autograder.model.assignment import Assignment
from autograder.model.results import Note
from autograder.model.standing import Standing
from autograder.reports import summary
from autograder.reports.attention import concerns
from autograder.reports.rendering import render
from autograder.reports.similarity.side_by_side import side_by_side
from autograder.reports.similarity.similar import ADVICE, Similar


def report(
    course_title: str | None,
    assignment: Assignment,
    standings: list[Standing],
    similar: list[Similar],
    notes: list[Note],
    workloads: list[Workload],
) -> bytes:
    scores = [standing.score for standing in standings if standing.score is not None]
    return render(
        "report.html",
        course_title=course_title,
        assignment=assignment,
        standings=standings,
        similar=list(side_by_side(assignment, standings, similar)),
        similar_advice=ADVICE,
        concerns=concerns(assignment, standings, notes),
        scored=len(scores),
        answered=sum(bool(standing.lines) for standing in standings),
        unmarked=sum(standing.unmarked for standing in standings),
        mean=fmean(scores) if scores else None,
        median=median(scores) if scores else None,
        bands=summary.distribution(scores, assignment.max_score),
        successes=summary.successes(assignment, standings),
        workloads=workloads,
        mistakes=summary.mistakes(standings),
    )
