"""The view of the class's wrong methods that can be shown to the class."""

from bs4 import BeautifulSoup

from autograder.model.course import Course
from autograder.reports.publish import publish
from tests.support.recorded import record, result


def projected(tmp_path, *results):
    course = Course(tmp_path)
    publish(course, record(course, *results))
    assert b'href="project.html"' in (course.reports("quiz") / "index.html").read_bytes()
    return (course.reports("quiz") / "project.html").read_text("utf-8")


def test_each_method_has_its_commonest_example_and_its_section_and_nobody_is_named(tmp_path):
    inverse = {"share": 0.31, "methods": ("inverse_fallacy",)}
    page = projected(
        tmp_path,
        result("aquill", share=0.31, methods=("joint_only",), message="<b>Divide</b>"),
        result("bstone", **inverse, message="A rarer case."),
        result("cmarsh", **inverse, message="The other way round."),
        result("dfield", **inverse, message="The other way round."),
    )
    soup = BeautifulSoup(page, "html.parser")
    summary, first, second = (" ".join(each.text.split()) for each in soup("section"))
    assert summary.endswith("Inverse fallacy 3 students Joint probability only 1 student")
    assert first == (
        "Inverse fallacy The sum P(E): answered 0.18 The other way round. "
        "Reread “Conditional probability” in chapter 1."
    )
    assert "<b>Divide</b>" in second
    assert not [text for text in ("aquill", "bstone", "cmarsh", "dfield", "0.62") if text in page]
    assert not soup("a")


def test_a_class_without_mistakes_is_told_so(tmp_path):
    assert "No answer matched" in projected(tmp_path, result())
