"""However the cells were moved, copied or lost, the answers in them are graded."""

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade

from tests.support.courses import FULL, Case, GradedCases
from tests.support.notebooks import RIGHT, Notebook, blank, cell, solved

FIRST, SECOND = RIGHT["fraud"].split("\n")
STUB = {name: blank()[name]["source"] for name in RIGHT}
WRONG = "p_flagged = 0.5\np_fraud_given_flagged = 0.123"
PROSE = "Typed **somewhere** else."
USES_GIVENS = "p_winner = 0.082\np_spam_given_winner = p_spam * 0.25 / p_winner"
USES_MATH = "p_winner = math.fsum([0.075, 0.007])\np_spam_given_winner = 0.075 / p_winner"


def repaired(work, note, score=FULL, **more):
    return Case(work, score, "repaired", note, **more)


def old_schema():
    work = solved()
    for each in work.cells:
        each["metadata"]["nbgrader"]["schema_version"] = 1
        del each["metadata"]["nbgrader"]["task"]
    return work


CASES = {
    "answer_copied": repaired(solved().copy("fraud"), "fraud was copied or split"),
    "answer_corrected_in_copy": repaired(
        solved(fraud=WRONG).copy("fraud", RIGHT["fraud"]), "copied"
    ),
    "answer_spoilt_in_copy": repaired(
        solved().copy("fraud", WRONG), "copied", FULL - 3, attention=True
    ),
    "stub_left_below": repaired(solved().copy("absent", STUB["absent"]), "copied"),
    "answer_split": repaired(solved(fraud=FIRST).copy("fraud", SECOND), "copied or split"),
    "split_untagged": repaired(solved(fraud=FIRST).add("fraud", SECOND), "found in another cell"),
    "split_past_check": repaired(solved(fraud=FIRST).add("test_fraud", SECOND), "another cell"),
    "copy_far_below": repaired(
        solved().copy("fraud", WRONG, after="hand_in"), "another value", attention=True
    ),
    "copy_used_for_next": repaired(
        solved().copy("fraud", RIGHT["winner"], after="winner").delete("winner"), "copied"
    ),
    "no_metadata": repaired(solved().strip(), "matched by their cell ids"),
    "no_metadata_no_ids": repaired(solved().strip(ids=True), "matched by their text and place"),
    "no_landmarks": repaired(
        solved()
        .delete("fraud_prompt", "winner_prompt", "test_fraud", "winner_givens")
        .strip(ids=True),
        "text and place",
    ),
    "old_schema": Case(old_schema()),
    "test_deleted": repaired(solved().delete("test_ids"), "test_ids was deleted"),
    "test_edited": repaired(solved(fraud=WRONG, test_fraud="3"), "test_fraud was edited", FULL - 3),
    "test_retyped": repaired(solved().retype("test_ids", "markdown"), "test_ids was edited"),
    "test_moved_up": repaired(solved().move("test_absent", 0), "test_absent was moved"),
    "test_moved_down": repaired(solved().move("test_fraud", 99), "test_fraud was moved"),
    "test_copied": repaired(solved().copy("test_ids"), "test_ids was copied"),
    "points_raised": repaired(solved().tag("test_ids", points=100), "given other points"),
    "answer_made_a_test": Case(solved(fraud=WRONG).tag("fraud", grade=True, points=9), FULL - 3),
    "answer_deleted": repaired(
        solved().delete("winner"), "winner was deleted", FULL - 3, told="No answer was given"
    ),
    "answer_deleted_but_elsewhere": repaired(
        solved().delete("winner").add("hand_in", RIGHT["winner"]), "found in another cell"
    ),
    "answer_as_markdown": repaired(solved().retype("absent", "markdown"), "was run as code"),
    "answer_fenced": repaired(
        solved(ids=f"```python\n{RIGHT['ids']}\n```").retype("ids", "markdown"), "run as code"
    ),
    "code_below_prompt": repaired(
        solved(absent=STUB["absent"]).add("absent_prompt", RIGHT["absent"]), "another cell"
    ),
    "code_above_its_givens": repaired(
        solved(winner=STUB["winner"]).add("winner_prompt", USES_GIVENS),
        "another cell",
    ),
    "code_below_stub": repaired(
        solved(absent=STUB["absent"]).add("absent", RIGHT["absent"]), "another cell"
    ),
    "code_in_test_cell": repaired(
        solved(ids=STUB["ids"]).prepend("test_ids", RIGHT["ids"]), "another cell"
    ),
    "function_in_an_earlier_answer": repaired(
        solved(absent=STUB["absent"]).prepend("fraud", RIGHT["absent"]), "another cell"
    ),
    "code_among_prose": repaired(
        solved(ids=f"Here it is:\n\n```python\n{RIGHT['ids']}\n```\nDone.").retype(
            "ids", "markdown"
        ),
        "run as code",
    ),
    "code_in_new_markdown": repaired(
        solved(ids=STUB["ids"]).add("ids_prompt", RIGHT["ids"], "markdown"), "another cell"
    ),
    "number_without_its_name": Case(
        solved(winner=STUB["winner"]).add("winner", "75 / 82"),
        FULL - 3,
        note="What was typed near it could not be graded",
        attention=True,
    ),
    "corrected_below_check": Case(
        solved(fraud=WRONG).add("test_fraud", RIGHT["fraud"]),
        FULL - 3,
        note="More than one cell gives p_flagged",
        attention=True,
    ),
    "import_in_locked_cell_below": repaired(
        solved(winner=USES_MATH).prepend("test_winner", "import math"), "test_winner was edited"
    ),
    "import_after_a_missing_one": repaired(
        solved(winner=USES_MATH).prepend(
            "imports", "import google.colab\nimport os, math  # (sums)"
        ),
        "imports was edited",
    ),
    "import_in_a_broken_answer": Case(solved(fraud="import math\n(", winner=USES_MATH), FULL - 3),
    "only_answers_that_use_givens": repaired(
        Notebook.of(*map(cell, (RIGHT | {"winner": USES_GIVENS, "ids_explain": ""}).values())).add(
            None, PROSE, "markdown"
        ),
        "recognised by their names",
        attention=True,
    ),
    "helper_below_check": Case(
        solved(absent="def posterior_if_absent(*given):\n    return helper(*given)").add(
            "test_absent", RIGHT["absent"].replace("posterior_if_absent", "helper")
        )
    ),
    "prose_in_new_cell": repaired(
        solved(ids_explain=STUB["ids_explain"]).add("ids_explain", PROSE, "markdown"),
        "shown to the marker",
        attention=True,
        told="somewhere",
    ),
    "prose_in_prompt": repaired(
        solved(ids_explain=STUB["ids_explain"]).prepend("ids_explain_prompt", PROSE),
        "shown to the marker",
        attention=True,
        told="somewhere",
    ),
    "prose_at_the_end": repaired(
        solved().delete("ids_explain").add("hand_in", PROSE, "markdown"),
        "shown to the marker",
        attention=True,
        told="somewhere",
    ),
    "prose_as_code": Case(
        solved(ids_explain=PROSE).retype("ids_explain", "code"), told="somewhere"
    ),
    "import_in_locked_cell": repaired(
        solved(winner=USES_MATH).prepend("imports", "import math"), "imports was edited"
    ),
    "import_in_test_cell": repaired(
        solved(winner=USES_MATH).prepend("test_fraud", "import math"), "test_fraud was edited"
    ),
    "givens_deleted": repaired(
        solved(winner=USES_GIVENS).delete("winner_givens"),
        "has been put back",
    ),
    "givens_changed_to_fit": repaired(
        solved(
            fraud="p_flagged = 0.485\np_fraud_given_flagged = 0.475 / 0.485",
            fraud_givens=blank()["fraud_givens"]["source"].replace("0.001", "0.5"),
        ),
        "fraud_givens was edited",
        FULL - 3,
    ),
    "name_reused_at_once": Case(solved().add("test_fraud", WRONG)),
    "name_reused_in_next_answer": Case(solved(winner=f"{RIGHT['winner']}\n{WRONG}")),
    "name_reused_at_the_end": Case(solved().add("hand_in", "posterior_if_absent = None")),
    "everything_at_once": repaired(
        {
            "final (2).ipynb": solved(fraud=FIRST)
            .add("fraud", SECOND)
            .copy("winner")
            .move("test_fraud", 0)
            .delete("test_ids")
            .retype("absent", "markdown")
            .add("hand_in", WRONG)
            .strip(ids=True)
        },
        "text and place",
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return GradedCases(tmp_path_factory.mktemp("cells"), CASES)


@pytest.mark.parametrize("student", CASES)
def test_score_status_and_message(graded, student):
    graded.check(student)


@pytest.mark.parametrize("student", CASES)
def test_the_written_answer_waits_for_a_person(graded, student):
    assert graded.rows[student]["unmarked"] == "1"


def test_nbgrader_reads_the_same_scores_from_the_autograded_notebooks(graded):
    for student, case in CASES.items():
        notebook = nbformat.from_dict(graded.autograded(student).document)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        tests = [c for c in notebook.cells if c.id.startswith("test_")]
        assert len(tests) == 4
        assert sum(determine_grade(test)[0] for test in tests) == case.score
