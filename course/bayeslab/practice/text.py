"""A problem's parts as HTML, for the widget and for the notebook that has not been run."""

from html import escape

from bayeslab.practice.problem import Problem
from bayeslab.practice.wording import number


def statement(problem: Problem) -> str:
    return f"<p>{escape(problem.story)}</p><p><b>{escape(problem.question)}</b></p>"


def solution(problem: Problem) -> str:
    items, said = [], set()
    for step in problem.steps:
        lines = [step.hint, *(line for line in step.uses if line not in said)]
        if step.why_unknown:
            result = f"<b>unknown</b>. {escape(step.why_unknown)}"
        else:
            said |= {*step.uses, step.result}
            result = f"{escape(step.working)} = <b>{number(step.answer)}</b>"
        items.append(
            f"<li>{'<br>'.join(map(escape, lines))}<br><i>{escape(step.label)}</i>: {result}</li>"
        )
    return f"<ol>{''.join(items)}</ol>"


def on_paper(problem: Problem) -> str:
    """The whole problem with its help folded away, which needs no kernel."""
    paper = (
        f"<p>On paper, start the tree from {problem.tree_root}.</p>" if problem.tree_root else ""
    )
    return (
        f"{statement(problem)}{paper}"
        f"<details><summary>Hint</summary><p>{escape(problem.steps[0].hint)}</p></details>"
        f"<details><summary>Worked solution</summary>{solution(problem)}</details>"
        "<p><i>Run the notebook for new problems, and to check your answers.</i></p>"
    )
