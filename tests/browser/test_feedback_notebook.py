"""The feedback that goes back through Canvas, opened in JupyterLab."""

from dataclasses import replace

import nbformat
from playwright.sync_api import expect

from autograder.model.course import Course
from autograder.model.results import Output
from autograder.reports.feedback_notebook import feedback_notebook
from autograder.reports.publish import publish
from tests.support.recorded import DOT, WHY, give, record, result

TYPED = (
    "</code></pre><img src=x> <b>bold</b> ![a](b.png) [a](#b) www.example.org http://example.org "
    r"a@example.org $x^2$ \(y\) \begin{align}z\end{align} **strong** &amp;"
)
WITHOUT_FORMULAS = """part => {
  const copy = part.cloneNode(true);
  for (const each of copy.querySelectorAll("math, mjx-container, .jp-InternalAnchorLink")) {
    each.remove();
  }
  return copy.textContent.replace(/\\s/g, "");
}"""


def test_it_shows_what_the_page_shows_and_a_students_text_stays_text(tmp_path, lab, page):
    course, code = Course(tmp_path), f"```\n\n# Heading\n\n{TYPED} @@0@@ ~T"
    prose = r"Pay $50 or $20, as $a<b_1$ and $5%$. <b>Mine</b>"
    work = result(prose=prose, code=code, message=TYPED, share=0.5, pictures=(DOT,))
    saved = (Output("table", rows=((TYPED, "$y$"),)), Output("text", code))
    exercises = (replace(work.exercises[0], saved=saved), work.exercises[1])
    assignment = record(course, replace(work, exercises=exercises))
    give(course, "ada", WHY, score=2, comment="Name the **cost**: $50 or $20.")
    publish(course, assignment)
    feedback = course.feedback("ada", "quiz") / "quiz.html"
    page.goto(feedback.as_uri())
    on_page = page.locator("main").evaluate(WITHOUT_FORMULAS)
    formulas = page.locator("math").count()
    content = feedback_notebook([feedback.read_bytes()])
    nbformat.validate(nbformat.reads(content.decode(), 4))
    (lab.root / "feedback.ipynb").write_bytes(content)

    notebook = lab.open(page, "feedback.ipynb")
    shown = page.locator(".jp-Notebook .jp-RenderedMarkdown > div")
    expect(shown.locator("mjx-container")).to_have_count(formulas)
    assert "".join(part.evaluate(WITHOUT_FORMULAS) for part in shown.all()) == on_page
    assert "Name the cost: $50 or $20." in shown.last.inner_text()
    assert shown.locator("pre").all_inner_texts().count(code) == 2
    assert shown.locator("td").all_inner_texts() == [TYPED, "$y$"]
    assert shown.locator("img").evaluate("picture => picture.naturalWidth") == 1
    assert shown.locator("b, mjx-merror, a:not(.jp-InternalAnchorLink)").count() == 0
    assert b"secret" not in content
    notebook.shut_down()
