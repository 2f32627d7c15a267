"""nbgrader's own Validate, on the notebooks that students get."""

import nbformat
import pytest
from nbgrader.validator import Validator

from tests.support.problem_sets import EXERCISES, ROOT, SETS


def validate(name, answers, folder):
    notebook = nbformat.read(ROOT / "release" / name / f"{name}.ipynb", 4)
    for cell in notebook.cells:
        if cell.metadata.nbgrader.solution:
            written = "My answer." if cell.cell_type == "markdown" else f"{cell.source}\n# Mine"
            cell.source = answers.get(cell.id, written)
    nbformat.write(notebook, folder / f"{name}.ipynb")
    return Validator().validate(str(folder / f"{name}.ipynb"))


@pytest.mark.parametrize("name", SETS)
def test_right_answers_pass(name, tmp_path):
    tasks = [task for key, task in EXERCISES.items() if key.startswith(name)]
    answers = {grade_id: code for task in tasks for grade_id, code in task.solutions.items()}
    assert validate(name, answers, tmp_path) == {}


def test_mistakes_and_blanks_fail_in_a_few_lines(tmp_path):
    answers = {
        "fraud": "p_flagged = 0.02093; p_fraud_given_flagged = 0.95",
        "winner": "p_winner = 0.082; p_spam_given_winner = 0.915",
    }
    fraud, intrusion, absent = (
        failure["raw_error"] for failure in validate("ps1", answers, tmp_path)["failed"]
    )
    assert "Inverse fallacy" in fraud
    assert "p_alert: Not defined yet" in intrusion
    assert "raises NotImplementedError" in absent
    for error in (fraud, intrusion, absent):
        assert len(error.splitlines()) <= 6
        assert "Traceback" not in error
