"""Making and mangling notebooks as students and instructors do."""

import io
import json
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]

RIGHT = {
    "fraud": "p_flagged = 0.95 * 0.001 + 0.02 * 0.999\n"
    "p_fraud_given_flagged = 0.95 * 0.001 / p_flagged",
    "winner": "p_winner = 0.082\np_spam_given_winner = 75 / 82",
    "ids": "p_alert = 0.010098\np_malicious_given_alert = 1 / 102\nfalse_alerts_per_true = 101",
    "ids_explain": "No: only one alert in 102 is real.",
    "absent": """\
def posterior_if_absent(h, p, f):
    if min(h, p, f) < 0 or max(h, p, f) > 1:
        raise ValueError("not a probability")
    quiet = (1 - h) * p + (1 - f) * (1 - p)
    if quiet == 0:
        raise ValueError("impossible")
    return (1 - h) * p / quiet""",
}


def cell(source, kind="code", **metadata):
    made = {"cell_type": kind, "metadata": metadata, "source": source}
    return made | {"outputs": [], "execution_count": None} if kind == "code" else made


def tagged(grade_id, source, kind="code", points=None, solution=False, task=False):
    tags = {"grade_id": grade_id, "grade": points is not None and not task, "solution": solution}
    tags |= {"locked": not solution, "schema_version": 3, "task": task}
    return cell(source, kind, nbgrader=tags | ({} if points is None else {"points": points}))


def answer(grade_id, solution, before=""):
    source = f"{before}### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    return tagged(grade_id, source, solution=True)


def hidden(grade_id, source, points=1):
    return tagged(
        grade_id, f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS", points=points
    )


def zip_of(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, bytes(content))
    return archive.getvalue()


class Notebook:
    """Each edit returns the notebook, so that edits chain. Cells are named by `grade_id`."""

    def __init__(self, document):
        self.document = document
        self.cells = document["cells"]
        for each in self.cells:
            each["source"] = "".join(each["source"])

    @classmethod
    def of(cls, *cells):
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        document = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
        return cls(document | {"cells": json.loads(json.dumps(cells))})

    @classmethod
    def read(cls, path):
        return cls(json.loads(Path(path).read_bytes()))

    def __bytes__(self):
        return json.dumps(self.document, indent=1).encode()

    def __getitem__(self, name):
        return self.cells[self.place(name)]

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(self))
        return self

    def place(self, name):
        names = [each["metadata"].get("nbgrader", {}).get("grade_id") for each in self.cells]
        return names.index(name)

    def fill(self, **sources):
        for name, source in sources.items():
            self[name]["source"] = source
        return self

    def prepend(self, name, text):
        return self.fill(**{name: f"{text}\n{self[name]['source']}"})

    def add(self, after, source, kind="code"):
        self.cells.insert(self.place(after) + 1, cell(source, kind) | self._new_id())
        return self

    def copy(self, name, source=None, after=None):
        made = json.loads(json.dumps(self[name])) | self._new_id()
        made["source"] = source or made["source"]
        self.cells.insert(self.place(after or name) + 1, made)
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.place(name)]
        return self

    def move(self, name, to):
        self.cells.insert(to, self.cells.pop(self.place(name)))
        return self

    def retype(self, name, kind):
        old = self[name]
        self.cells[self.place(name)] = cell(old["source"], kind, **old["metadata"]) | {
            "id": old["id"]
        }
        return self

    def tag(self, name, **tags):
        self[name]["metadata"]["nbgrader"] |= tags
        return self

    def strip(self, ids=False):
        self.document["metadata"] = {}
        for each in self.cells:
            each["metadata"] = {}
            if ids:
                each.pop("id", None)
        return self

    def _new_id(self):
        return {"id": f"new-{len(self.cells)}"} if self.document["nbformat_minor"] > 4 else {}


def blank(name="ps1"):
    return Notebook.read(ROOT / "release" / name / f"{name}.ipynb")


def solved(**sources):
    """ps1 with right answers, but for those given."""
    return blank().fill(**RIGHT | sources)
