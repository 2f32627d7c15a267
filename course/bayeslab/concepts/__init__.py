"""Concept questions: choose an answer, and read why it is right or which mistake it is."""

from bayeslab.concepts.bank import read_questions
from bayeslab.concepts.view import to_html, to_widget
from bayeslab.figures.live import is_unattended, show_live


def ask(chapter: int, part: int | None = None) -> None:
    """Show a chapter's questions, or those of one part of it."""
    questions = [each for each in read_questions(chapter) if part in (None, each.part)]
    if not questions:
        raise ValueError(f"Chapter {chapter} has no part {part!r}.")
    if not is_unattended():
        show_live(to_widget(questions), to_html(questions))
