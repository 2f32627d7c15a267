"""What the instructor should look at before trusting the grades."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from autograder.common.times import format_time
from autograder.common.words import counted, listed, number
from autograder.model.assignment import Assignment
from autograder.model.results import Note
from autograder.model.standing import Line, Standing
from autograder.reports.own_numbers import classmates_values, shared_ids

HELD, UNMARKED = "Held for a marker", "Unmarked answers"


@dataclass(frozen=True)
class Concern:
    title: str
    advice: str
    count: int
    cases: list[tuple[Standing | None, str]]
    urgent: bool = True  # a grade may be wrong or absent until someone acts


def concerns(assignment: Assignment, standings: list[Standing], notes: list[Note]) -> list[Concern]:
    mark = f"`bayes-course mark {assignment.name}`"

    def among(
        heading: str, advice: str, reasons: Callable[[Standing], Iterable[str]], urgent: bool = True
    ) -> Concern:
        cases: list[tuple[Standing | None, str]] = [
            (standing, " ".join(found))
            for standing in standings
            if (found := list(reasons(standing)))
        ]
        return Concern(heading, advice, len(cases), cases, urgent)

    def exercises(
        heading: str, advice: str, applies: Callable[[Line], object], urgent: bool = True
    ) -> Concern:
        def titles(standing: Standing) -> list[str]:
            return [f"“{line.exercise.title}”" for line in standing.lines if applies(line)]

        return among(heading, advice, titles, urgent)

    def held_for(reason: str) -> Concern:
        advice = f"{reason} Decide in {mark}."
        return exercises(HELD, advice, lambda x: x.score is None and x.result.held == reason)

    def on_class(heading: str, advice: str, urgent: bool) -> Concern:
        texts = [note.text for note in notes if note.attention == urgent]
        return Concern(heading, advice, len(texts), [(None, text) for text in texts], urgent)

    def with_status(status: str) -> Callable[[Standing], list[str]]:
        return lambda s: [" ".join(n.text for n in s.notes)] if s.state == status else []

    waiting = {
        exercise.title: sum(s.lines[index].score is None for s in standings if s.lines)
        for index, exercise in enumerate(assignment.exercises)
    }
    reasons = {line.result.held for s in standings for line in s.lines if line.result.held}
    shared = shared_ids(standings)
    copied: list[tuple[Standing | None, str]] = [
        (
            s,
            f"In “{title}”, right for {listed([x.name or x.student for x in others], 3)}.",
        )
        for s, title, others in classmates_values(standings)
    ]
    found = [
        among(
            "Unreadable",
            "These have no score. Ask for the notebook again, then grade again.",
            with_status("unreadable"),
        ),
        on_class("To settle", "From the download, the grade sheet or `course.toml`.", urgent=True),
        among(
            "Hand-ins to check",
            "Check whose work this is, and that the right version was graded.",
            lambda s: (
                n.text for n in s.notes if n.attention and s.lines and n not in s.result.notes
            ),
        ),
        among(
            "Notebooks to check",
            "These have a score, but something in them was guessed at or could not be used.",
            lambda s: (note.text for note in s.result.notes if note.attention and s.lines),
        ),
        *map(held_for, sorted(reasons)),
        exercises(
            "Marks reopened",
            "The answer or its rubric changed after marking, so these count as unmarked. "
            f"{mark} shows the old mark.",
            lambda line: line.mark.reopened,
        ),
        among(
            "Marks above the maximum",
            f"The exercise is worth less than the mark that it was given. Change it in {mark}.",
            lambda s: (
                f"{line.exercise.title}: "
                f"{number(line.mark.score)} of {number(line.exercise.points)}."
                for line in s.lines
                if line.is_above_maximum
            ),
        ),
        Concern(
            UNMARKED,
            f"Scores leave these out until you run {mark}.",
            sum(waiting.values()),
            [(None, f"{counted(n, 'answer')} to “{name}”") for name, n in waiting.items() if n],
        ),
        among(
            "Late, penalty uncertain",
            "Check the time of handing in.",
            lambda s: [s.lateness.text] if s.lateness and s.lateness.attention else [],
        ),
        among(
            "Late",
            "Scores include the penalty. Deadlines and extensions are in `course.toml`.",
            lambda s: [s.lateness.text] if s.lateness and not s.lateness.attention else [],
            urgent=False,
        ),
        among(
            "Earlier figures",
            "The figures in `source/` have changed. These were graded by those in their own copy.",
            lambda s: {"" for x in s.lines if x.result.edition and not x.exercise.written},
            urgent=False,
        ),
        among("Make-ups", "Each stands for this set.", _on_make_up, urgent=False),
        among(
            "Not due yet",
            "Nothing handed in, and there is still time.",
            lambda s: [f"Due {format_time(s.has_until)}."] if s.has_until else [],
            urgent=False,
        ),
        among("Missing", "On the roster, with nothing handed in.", with_status("missing"), False),
        Concern(
            "Same id for own numbers",
            "These students typed the same id, and so had the same numbers.",
            sum(map(len, shared.values())),
            [(s, f"Used “{own_id}”.") for own_id, group in shared.items() for s in group],
        ),
        Concern(
            "A classmate's values",
            "These are wrong for the student's own numbers, and right for another's.",
            len(copied),
            copied,
        ),
        among(
            "Unknown id for own numbers",
            "It fits no name or id that the downloads and sheets give for the student.",
            lambda s: [f"Used “{own_id}”." for own_id in s.strange_ids],
            urgent=False,
        ),
        on_class("Left aside", "No grade depends on these.", urgent=False),
    ]
    return [concern for concern in found if concern.count]


def _on_make_up(standing: Standing) -> list[str]:
    if not standing.make_up:
        return []
    if standing.unmarked:
        answers = counted(standing.unmarked, "answer")
        return [f"{answers} to mark in `bayes-course mark {standing.make_up.assignment}`."]
    return ["No score." if standing.score is None else f"{counted(standing.score, 'point')}."]
