"""`bayes-course quiz`: papers to print, and their key."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from autograder.authoring.handout import listed_chapters
from autograder.common.errors import CourseError
from autograder.common.files import Files, write_files
from autograder.common.words import counted, listed
from autograder.model.course import Course
from autograder.model.settings import read_settings
from autograder.quiz import planning, printing
from autograder.quiz.catalogue import CHAPTERS
from autograder.quiz.folder import PLAN_FILE, asked_elsewhere, course_secret, plan_file, read_plan
from autograder.quiz.planning import Plan

_MINUTES, _VERSIONS = 15, 2


def quiz(
    course: Course,
    name: str,
    agrees: Callable[[str], bool],
    chapters: tuple[int, ...] = (),
    minutes: int | None = None,
    versions: int | None = None,
    redraw: Sequence[int] = (),
    drop: Sequence[int] = (),
) -> str:
    """Write the quiz, and say what was written. An option that is left out stays as it was."""
    if not re.fullmatch(r"\w([\w .-]{0,58}\w)?", name):
        raise CourseError(
            f"“{name}” cannot name a quiz. Use up to 60 letters, digits, spaces and hyphens, "
            "as in week-3."
        )
    folder, title = course.root / "quizzes" / name, read_settings(course).title
    before = read_plan(folder)
    if before is None and (redraw or drop):
        raise CourseError(f"There is no quiz {name} to change. Make it first.")
    secret, seen = f"{course_secret(folder.parent)} {name}", asked_elsewhere(folder)

    plan = before or Plan(chapters or _handed_out(course), _MINUTES, _VERSIONS, ())
    plan = Plan(
        chapters or plan.chapters, minutes or plan.minutes, versions or plan.versions, plan.slots
    )
    if not before or (plan.chapters, plan.minutes) != (before.chapters, before.minutes):
        plan = replace(plan, slots=planning.choose(plan.chapters, plan.minutes, secret, seen))
    for number in redraw:
        plan = planning.redraw(plan, number, secret, seen)
    for number in drop:
        plan = planning.drop(plan, number)

    files = printing.files(name, title, plan, secret)
    paths = [*folder.glob("[A-Z].html"), *(folder / each for each in printing.KEY_FILES)]
    present = {path.name: path.read_bytes() for path in sorted(paths) if path.is_file()}
    changed = [each for each in present if present[each] != files.get(each)]
    if changed:
        as_made: Files = {}
        with suppress(CourseError):
            as_made = printing.files(name, title, before, secret) if before else {}
        warning = _warning(changed, present, as_made)
        if warning and not agrees(f"{warning} Replace them?"):
            raise CourseError(
                f"quizzes/{name} is as it was. Give a new quiz a new name, or add --yes to replace "
                "this one."
            )
    write_files(folder, {PLAN_FILE: plan_file(plan), **files})
    for each in present.keys() - files.keys():
        (folder / each).unlink()
    return _summary(name, plan, files)


def _handed_out(course: Course) -> tuple[int, ...]:
    """By the numbers that their files' names begin with."""
    names = listed_chapters(course)
    chapters = tuple(n for n in CHAPTERS if any(name.startswith(f"{n:02}_") for name in names))
    if not chapters:
        raise CourseError(
            "None of the chapters that are handed out has quiz problems. "
            "Name some, as in --chapters 1,2."
        )
    return chapters


def _warning(changed: list[str], present: Files, as_made: Files) -> str:
    """What replacing these files would lose. A key that only gains versions loses nothing."""
    if unknown := [each for each in changed if present[each] != as_made.get(each)]:
        return (
            f"{listed(unknown)} would be replaced, and any question may change. They were edited, "
            "or made with another title, secret or release."
        )
    if papers := [each for each in changed if each not in printing.KEY_FILES]:
        return f"{listed(papers)} would change, so printed copies may no longer match the key."
    return ""


def _summary(name: str, plan: Plan, files: Files) -> str:
    asked = [slot.item for slot in plan.slots if not slot.is_dropped]
    chapters = [str(chapter) for chapter in sorted({item.chapter for item in asked})]
    return (
        f"quizzes/{name}: {counted(len(asked), 'question')} for {plan.minutes} minutes, on "
        f"{'chapters' if chapters[1:] else 'chapter'} {', '.join(chapters)}.\n"
        f"Print these from a browser: {', '.join(each for each in files if each != 'key.csv')}"
    )
