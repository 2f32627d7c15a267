"""`quizzes/` in a course folder: the secret, and each quiz's plan."""

import json
import secrets
from dataclasses import asdict
from pathlib import Path

import cattrs

from autograder.common.errors import CourseError
from autograder.common.files import write_whole
from autograder.quiz.catalogue import catalogue
from autograder.quiz.planning import Plan

PLAN_FILE = "quiz.json"


def course_secret(quizzes: Path) -> str:
    """Made on first use. Students have the generator, so only this keeps the figures from them."""
    path = quizzes / ".secret"
    if not path.exists():
        write_whole(quizzes / ".gitignore", b"*\n")
        write_whole(path, secrets.token_hex(16).encode())
        path.chmod(0o600)
    secret = path.read_text("utf-8-sig", errors="replace").strip()
    if not secret:
        raise CourseError(f"{path} is empty. Restore it from a backup, or delete it for a new one.")
    return secret


def read_plan(folder: Path) -> Plan | None:
    path = folder / PLAN_FILE
    if not path.exists():
        return None
    try:
        plan = cattrs.structure(json.loads(path.read_bytes()), Plan)
    except ValueError, cattrs.BaseValidationError:
        plan = None
    if plan is None or any(slot.name not in catalogue() for slot in plan.slots):
        raise CourseError(f"{path} cannot be read. Restore it from a backup, or delete it.")
    return plan


def plan_file(plan: Plan) -> bytes:
    return json.dumps(asdict(plan), indent=1).encode()


def asked_elsewhere(folder: Path) -> set[str]:
    """The names of the questions in the course's other quizzes."""
    plans = (read_plan(other) for other in folder.parent.iterdir() if other != folder)
    return {slot.name for plan in plans if plan for slot in plan.slots}
