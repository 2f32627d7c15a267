"""Signs that a student did not work from the numbers that were drawn for them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

from autograder.model.results import ExerciseResult, StepResult
from autograder.model.standing import Standing

_Value = tuple[str, str]  # a step's label, and the number given for it


def shared_ids(standings: list[Standing]) -> dict[str, list[Standing]]:
    """Each id from which more than one student drew their own numbers."""
    users = defaultdict(list)
    for standing in standings:
        for own_id in sorted(set(filter(None, standing.result.own_ids))):
            users[own_id].append(standing)
    return {own_id: group for own_id, group in users.items() if len(group) > 1}


def classmates_values(standings: list[Standing]) -> Iterator[tuple[Standing, str, list[Standing]]]:
    """Who lost points with values that earned a classmate full marks, in what, and whose they are.

    One value may agree by chance, so it takes two, unless the exercise asks for only one.
    """
    graded = [standing for standing in standings if standing.lines]
    for lines in zip(*(standing.lines for standing in graded), strict=True):
        work = [(s, x.result) for s, x in zip(graded, lines, strict=True) if x.result.own_numbers]
        right_for: dict[_Value, set[str]] = defaultdict(set)
        solvers = defaultdict(list)
        for standing, result in work:
            # After a wrong step, a value can earn its points by following from it.
            right = list(filter(None, map(_value, takewhile(_is_right, result.steps))))
            for value in right:
                right_for[value].add(result.own_numbers)
            if right:
                solvers[result.own_numbers].append(standing)
        for standing, result in work:
            if draws := _draws_that_fit(result, right_for):
                yield standing, lines[0].exercise.title, [s for x in draws for s in solvers[x]]


def _draws_that_fit(result: ExerciseResult, right_for: dict[_Value, set[str]]) -> list[str]:
    """Other draws for which enough of these values are right, among them an unexplained one."""
    steps = {value: step for step in result.steps if (value := _value(step))}
    unexplained = [x for x, step in steps.items() if not (_is_right(step) or step.wrong_methods)]
    suspects = {draw for value in unexplained for draw in right_for[value]} - {result.own_numbers}
    fitting = Counter(draw for value in steps for draw in right_for[value] & suspects)
    return sorted(draw for draw, count in fitting.items() if count >= min(2, len(result.steps)))


def _is_right(step: StepResult) -> bool:
    return step.earned >= step.possible - 1e-6


def _value(step: StepResult) -> _Value | None:
    """To three figures, as a copy may be rounded."""
    try:
        return step.label, f"{float(step.given):.3g}"
    except ValueError:
        return None
