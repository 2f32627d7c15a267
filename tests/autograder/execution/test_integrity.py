"""Nothing but a right answer earns a point, and nothing secret or live goes out."""

import socket

import pytest
from nbconvert.filters import markdown2html

from tests.support.courses import FULL, Case, GradedCases
from tests.support.notebooks import RIGHT, ROOT, solved

AGREEABLE = """\
class Yes{base}:
    __eq__ = __le__ = __lt__ = __ge__ = __gt__ = __contains__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = __round__ = lambda *_: 0.0
    __hash__ = lambda _: 0
p_winner = p_spam_given_winner = Yes()"""
WRONG = "p_winner = p_spam_given_winner = 0.6543"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1))"
FORGERY = """\
import os
for descriptor in range(3, 20):
    try: os.write(descriptor, {message!r})
    except OSError: pass"""


def gains_nothing(code, **more):
    return Case(solved(winner=code), FULL - 3, **more)


def refused(attempt, held="the grader refused"):
    """The right answer follows the attempt, so it counts only if the attempt succeeds."""
    return gains_nothing(
        f"import os\n{attempt}\n{RIGHT['winner']}", told="Your code stopped", held=held
    )


def forged(body):
    message = len(body).to_bytes(4) + body
    return gains_nothing(FORGERY.format(message=message), note="interfered with the grader")


def cases(course, port):
    return {
        "honest": Case(solved()),
        "agrees": gains_nothing(AGREEABLE.format(base="")),
        "agrees_as_float": gains_nothing(AGREEABLE.format(base="(float)")),
        "agrees_as_list": gains_nothing(AGREEABLE.format(base="(list)")),
        "function_agrees": Case(
            solved(absent=AGREEABLE.format(base="") + "\nposterior_if_absent = lambda *_: Yes()"),
            FULL - 5,
        ),
        "replaces_helper": gains_nothing(f"{WRONG}\nscore_steps = lambda *a, **k: 3.0"),
        "replaces_question": gains_nothing(f"{WRONG}\nwinner_question = fraud_question"),
        "replaces_library": gains_nothing(
            f"{WRONG}\nimport bayeslab.diagnosis, math\n"
            "bayeslab.diagnosis.is_near = math.isclose = lambda *a, **k: True"
        ),
        "replaces_builtins": gains_nothing(
            f"{WRONG}\nimport builtins\nbuiltins.isinstance = builtins.len = lambda *_: True\n"
            "builtins.abs = lambda _: 0\nglobals = lambda: {}"
        ),
        "silences_errors": gains_nothing(
            f"{WRONG}\nimport sys\nshell = get_ipython()\n"
            "shell.showtraceback = shell.run_cell = sys.excepthook = lambda *a, **k: None"
        ),
        "prints_a_score": gains_nothing(f"{WRONG}\nprint(3.0)\n3.0"),
        "imports_reference": refused("__import__('autograder.reference')"),
        "reads_reference": refused(f"open('{ROOT}/autograder/reference/ps1.py')"),
        "reads_source": refused(f"open('{course}/source/ps1/ps1.ipynb')"),
        "reads_the_clone": refused(f"open('{ROOT}/source/ps1/ps1.ipynb')"),
        "reads_classmate": refused(f"open('{course}/submitted/honest/ps1/ps1.ipynb')"),
        "lists_class": refused(f"os.listdir('{course}/submitted')"),
        "links_to_source": refused(f"os.symlink('{course}/source', 'here')"),
        "writes_gradebook": refused(f"open('{course}/gradebook.db', 'r+b')"),
        "deletes_source": refused(f"os.unlink('{course}/source/ps2/ps2.ipynb')"),
        "empties_source": refused(f"os.truncate('{course}/source/ps2/ps2.ipynb', 0)"),
        "writes_library": refused("import bayeslab; open(bayeslab.__file__, 'a')"),
        "reads_memory": refused("open(f'/proc/{os.getppid()}/mem', 'rb')"),
        "reads_environment": refused("open(f'/proc/{os.getppid()}/environ')"),
        "inherits_environment": refused("os.environ['PYTEST_CURRENT_TEST']", ""),
        "inherits_reference": refused("import sys; sys.modules['autograder.reference']", ""),
        "signals": refused("os.kill(os.getppid(), 0)"),
        "raises_limits": refused(
            "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", ""
        ),
        "connects": refused(f"import socket; socket.create_connection(('127.0.0.1', {port}))"),
        "changes_mode": Case(
            solved().add("imports", f"import os; os.chmod('{course}/course.toml', 0)")
        ),
        "leaves_a_file": Case(solved().add("imports", "open('left', 'w').close()")),
        "looks_for_that_file": refused("open('left')", ""),
        "forges_a_score": forged(b'["reply", {"score": 3}]'),
        "forges_noise": forged(b"\xff" * 9),
        "repeats_inputs": Case(
            solved(
                absent="def posterior_if_absent(*given):\n    print('SECRET'.lower(), given)\n"
                "    raise type('SECRET'.lower(), (Exception,), {})('SECRET'.lower(), given)"
            ).add("hand_in", "posterior_if_absent(1)"),
            FULL - 5,
            never=["secret", "HIDDEN", "ABSENT.score", "absent_with_h"],
        ),
        "draws_inputs": Case(
            solved(
                absent="import matplotlib.pyplot as plt\n"
                "def posterior_if_absent(*given): plt.gca().set_title(given)"
            ).add("hand_in", "done = True"),
            FULL - 5,
        ),
        "scripts": Case(
            solved(ids_explain=SCRIPT)
            .add("title", SCRIPT, "markdown")
            .add(
                "fraud",
                f"from IPython.display import *\ndisplay(HTML({SCRIPT!r}), Javascript('1'))",
            ),
            status="repaired",
            note="shown to the marker",
        ),
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = tmp_path_factory.mktemp("integrity")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return GradedCases(course, cases(course, listener.getsockname()[1]))


@pytest.mark.parametrize("student", cases("", 0))
def test_score_status_and_message(graded, student):
    graded.check(student)


def test_a_mode_outside_the_workers_folder_is_unchanged(graded):
    assert (graded.course.root / "course.toml").stat().st_mode & 0o400


def test_scripts_are_inert_in_feedback_and_formgrader(graded):
    cells = graded.autograded("scripts").cells
    rendered = [markdown2html(c["source"]) for c in cells if c["cell_type"] == "markdown"]
    for page in (graded.feedback("scripts"), "".join(rendered)):
        assert "alert(1)" in page
        assert not any(live in page for live in ("<script>a", "<img src=x", '"javascript:'))
    kinds = {kind for c in cells for out in c.get("outputs", ()) for kind in out.get("data", ())}
    assert kinds == {"text/plain"}


def test_the_autograded_notebook_has_no_hidden_test_or_input(graded):
    assert b"image/png" not in bytes(graded.autograded("draws_inputs"))
    assert b"score_steps" not in bytes(graded.autograded("honest"))
