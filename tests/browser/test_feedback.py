"""A student's feedback page in Chromium."""

from autograder.model.course import Course
from autograder.model.results import Note
from autograder.reports.publish import publish
from tests.support.accessibility import ACTIVE, assert_accessible, assert_inert
from tests.support.recorded import DOT, WHY, give, record, result


def test_feedback_is_self_contained_inert_and_accessible(page, tmp_path):
    course = Course(tmp_path)
    work = result(
        prose=f"# Title\n\n{ACTIVE}\n\n$$\\frac{{99}}{{10098}}$$\n\n{'w' * 400}",
        code=ACTIVE,
        message=ACTIVE,
        share=0.5,
        methods=("joint_only",),
        notes=(Note(ACTIVE),),
        pictures=(DOT, "picture.png"),
    )
    assignment = record(course, work)
    give(course, "ada", WHY, by_rubric=True, items=(2,), comment=ACTIVE)
    publish(course, assignment, solutions=True)

    address, requests = (course.feedback("ada", "quiz") / "quiz.html").as_uri(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert requests == [address]
    assert_inert(page)
    assert page.locator("img").evaluate("picture => picture.naturalWidth") == 1
    above, below = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"], "the fraction is drawn as one"
    assert_accessible(page)
