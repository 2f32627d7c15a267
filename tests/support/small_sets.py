"""A course of small sets that are really built and graded: two tested answers and a written one."""

from autograder.model.course import Course
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged

POINTS = {"test_sum": 2, "test_root": 4, "why": 3}


def write_set(course, name, figure, points=POINTS, any_root=False):
    """The test of `root` wrongly refuses the negative one, unless `any_root` is set."""
    notebook = Notebook.of(
        cell(f"# Set {name}\n\n### The sum\nAdd {figure} and 1, as `total`.", "markdown"),
        answer("sum", f"total = {figure} + 1"),
        hidden("test_sum", f"assert total == {figure + 1}", points["test_sum"]),
        cell(f"### The root\nFind a `root` of {figure**2}.", "markdown"),
        answer("root", f"root = {figure**2} ** 0.5"),
        hidden(
            "test_root",
            f"assert {'abs(root)' if any_root else 'root'} == {figure}",
            points["test_root"],
        ),
        cell("### The reason\nWhy?", "markdown"),
        tagged("why", f"Since it is {figure}.", "markdown", points["why"], solution=True),
    )
    for place, each in enumerate(notebook.cells):
        each["id"] = f"cell-{place}"
    notebook.document["nbformat_minor"] = 5
    notebook.save(course.source(name) / "set.ipynb")


def small_course(path):
    course = Course(path)
    path.mkdir(parents=True)
    (path / "course.toml").write_text("")
    return course


def answered(course, name, total, root, why=""):
    """The released notebook, with these answers."""
    released = Notebook.read(course.release(name) / "set.ipynb")
    answers = {"sum": f"total = {total}", "root": f"root = {root}"}
    return bytes(released.fill(**answers, **({"why": why} if why else {})))
