"""What a simulated student types into the answer cells: right, or wrong in a typical way."""

import ast
import re
from random import Random

from autograder.reference import FORMULAS
from autograder.reference.simulation.exercises import WorkedExercise
from bayeslab.checks import (
    ChoiceQuestion,
    FunctionQuestion,
    OwnQuestion,
    Question,
    SimulationQuestion,
)
from bayeslab.own_ids import read_id
from bayeslab.rounding import is_near
from bayeslab.working import Working

_COMPLEMENT = re.compile(r"\(1 - (\w+)\)")
_COMPLAINTS = ("bad input", "not allowed", "check the arguments", "that cannot happen")


def answer(exercise: WorkedExercise, own_id: str, right: bool, random: Random) -> dict[str, str]:
    """The code for each of this exercise's answer cells."""
    question, cells = exercise.question, dict(exercise.solutions)
    cells[exercise.id] = _in_own_words(cells[exercise.id], random)
    if isinstance(question, OwnQuestion):
        id_cell = next(iter(cells))
        cells[id_cell] = re.sub(r"(?m)^my_id = .*", f'my_id = "{own_id}"', cells[id_cell])
        question = question.draw(read_id(own_id))
    if isinstance(question, FunctionQuestion | SimulationQuestion):
        cells[exercise.id] = cells[exercise.id] if right else _with_bug(cells[exercise.id], random)
    elif isinstance(question, ChoiceQuestion):
        if not right:
            name, letters = random.choice(list(question.letters.items()))
            cells[exercise.id] += f'\n{name} = "{random.choice(letters)}"  # on second thoughts'
    elif not right or random.random() < 0.4:
        cells[exercise.id] = _from_paper(question, right, random)
    return cells


def _in_own_words(solution: str, random: Random) -> str:
    """The same working, with its factors in another order and another error message."""
    tree = ast.parse(solution)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and random.random() < 0.5:
            node.left, node.right = node.right, node.left
        elif isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc.args = [ast.Constant(random.choice(_COMPLAINTS))]
    return ast.unparse(tree)


def _from_paper(question: Question, right: bool, random: Random) -> str:
    """Numbers worked out by hand. One step may be wrong, and the later ones follow from it."""
    working = Working(FORMULAS, question.givens)
    slip = None if right else random.choice(question.parts)
    assumed: dict[str, float] = {}
    lines = []
    for part in question.parts:
        if part.key not in FORMULAS and part.key not in question.givens:
            lines.append(
                f"{part.name} = {round(random.random(), 3) if part is slip else 'unknown'!r}"
            )
            continue
        value, figures = working.value(part.key, assumed), random.randint(4, 7)
        if part is slip:
            known = (x for _, x in part.wrong_values(value) if x)  # 0 may be a divisor later
            known = (x for x in known if not is_near(x, value, part.form))  # those would wait
            wrong = [*known, value * random.uniform(1.1, 1.9)]
            # As in a real class, a few mistakes are much commoner than the rest.
            weights = [1 / rank for rank in range(1, len(wrong) + 1)]
            value = assumed[part.key] = random.choices(wrong, weights)[0]
            figures = 2 if random.random() < 0.1 else 7
        lines.append(f"{part.name} = {value:.{figures}g}")
    return "\n".join(lines)


def _with_bug(solution: str, random: Random) -> str:
    bugs = [_without_checks(solution), re.sub(r"(?m)^    return (.*)", r"    print(\1)", solution)]
    # A changed sum inside a loop might never end, and the demo should not wait for that.
    if "while " not in solution:
        bugs += 2 * [_COMPLEMENT.sub(lambda found: random.choice(found.group(0, 1)), solution)]
    return random.choice([bug for bug in bugs if bug != solution] or [solution])


def _without_checks(solution: str) -> str:
    tree = ast.parse(solution)
    function = next(node for node in tree.body if isinstance(node, ast.FunctionDef))
    kept = [
        node
        for node in function.body
        if not (isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise))
    ]
    if len(kept) == len(function.body):
        return solution
    function.body = kept
    return ast.unparse(tree)
