"""Nothing that a worker sends can crash or hang the judge, or earn a point."""

import json
import random

from autograder.authoring.load import load_assignment
from autograder.execution.pool import GRADER_FAILED, grade_all
from autograder.execution.tasks import Job, Task
from tests.support.courses import hand_in, new_course
from tests.support.notebooks import solved

# The worker's nth message from here on is replaced. Each of these workers ends by itself.
FORGER = """\
import gc, signal
signal.alarm(30)
channel = next(each for each in gc.get_objects() if type(each).__name__ == "Channel")
honest, countdown = channel.send, [{nth}]
def send(message):
    countdown[0] -= 1
    honest(message) if countdown[0] else channel._link.sendall({message!r})
channel.send = send
def posterior_if_absent(*_): return 2"""
ATOMS = [
    *(None, True, 0, -1, 10**30, 1e308, float("nan"), "", "\ud800", "SystemExit", "__eq__", "<f8"),
    *("object", "class", "array", "Fraction", "set", "dict", "int", "pickle", "yours", "gone"),
    ["shared", 1, ["list", [["shared", 1, 0, None]]], [True, 1, [0, [8]]]],
    ["record", ["class", 6, "__main__", "Case", [], []], []],
    ["class", 1, "os", "system", [], ["__call__", "__init__", "__del__"]],
    ["object", 2, ["class", 3, "builtins", "KeyboardInterrupt", [], []]],
    ["object", 4, ["class", 5, "builtins", "float", [], ["__float__", "__eq__"]]],
]
KEYS = ["value", "error", "printed", "cut", "pictures", "names", "changed", "posterior_if_absent"]


def junk(chance, depth=3):
    shape = chance.randrange(3) if depth else 0
    parts = [junk(chance, depth - 1) for _ in range(chance.randrange(5) if shape else 0)]
    return [chance.choice(ATOMS), parts, {chance.choice(KEYS): part for part in parts}][shape]


def forgery(chance):
    reply = json.dumps([chance.choice(["reply"] * 5 + ["callback"]), junk(chance)]).encode()
    body = chance.choice([reply] * 8 + [chance.randbytes(20), b"[" * 10**5, b"9" * 10**4])
    length = chance.choice([len(body)] * 20 + [len(body) + 1, 2**32 - 1, 0])
    return length.to_bytes(4) + body


def test_forged_replies_cost_only_the_exercise_that_sent_them(tmp_path):
    course = new_course(tmp_path, keep=["ps1"])
    for seed in range(150):
        chance = random.Random(seed)
        code = FORGER.format(nth=chance.randint(1, 3), message=forgery(chance))
        hand_in(course, str(seed), solved(absent=code))
    tasks = [Task(student, course.submitted(student, "ps1")) for student in course.students("ps1")]
    job = Job(course, load_assignment(course, "ps1"), seconds=0.5)
    results = [graded.result for graded in grade_all(job, tasks)]
    assert not [result.student for result in results if GRADER_FAILED in result.notes]
    assert {tuple(e.offered for e in result.exercises) for result in results} == {
        (3, 3, 4, None, 0)
    }
    notes = " ".join(note.text for result in results for note in result.notes)
    assert "interfered" in notes
    assert "timed out" in notes
