"""The class report in Chromium."""

from dataclasses import replace
from random import Random

import pytest
from playwright.sync_api import expect

from autograder.model.course import Course
from autograder.model.results import Note, Result
from autograder.reports.publish import publish
from tests.support.accessibility import ACTIVE, assert_accessible, assert_inert
from tests.support.invented_prose import honest
from tests.support.recorded import coded, enrol, held, quiz, record, result, written


@pytest.fixture
def report(page, tmp_path):
    course, assignment = Course(tmp_path), quiz(coded(points=10), written())
    record(
        course,
        result("ada", of=assignment, share=0.9, methods=("joint_only",), own_ids=(ACTIVE,)),
        Result("bo", "unreadable", (Note(ACTIVE),)),
        result("cy #1?", of=assignment, own_ids=(ACTIVE,)),
        result("di", of=assignment, share=0),
        assignment=assignment,
    )
    publish(course, assignment)
    page.goto((course.reports("quiz") / "index.html").as_uri())
    return page


def students(page):
    return page.locator("#students tbody tr:visible th a").all_inner_texts()


def test_the_table_sorts_filters_and_leads_to_feedback(report):
    score = report.get_by_role("button", name="Score")
    score.press("Enter")
    assert students(report) == ["di", "ada", "cy #1?", "bo"]
    score.press("Enter")
    assert students(report) == ["cy #1?", "ada", "di", "bo"]
    report.fill("#filter", "CY")
    assert students(report) == ["cy #1?"]
    report.click("#students a:visible")
    assert report.inner_text(".total").startswith("10 / 13")


def test_back_keeps_the_filter(report):
    report.fill("#filter", "cy")
    report.click("#students a:visible")
    report.go_back()
    expect(report.locator("#filter")).to_have_value("cy")
    expect(report.locator("#students tbody tr:visible")).to_have_count(1)


def test_on_a_phone_names_and_headings_stay_in_view(page, tmp_path):
    course, assignment = Course(tmp_path), quiz(*(coded(f"q{n}") for n in range(12)))
    work = [result(f"s{n:02}", of=assignment) for n in range(40)]
    publish(course, record(course, *work, assignment=assignment))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((course.reports("quiz") / "index.html").as_uri())
    page.locator("#students td").last.evaluate("cell => cell.scrollIntoView(false)")
    expect(page.get_by_role("link", name="s39")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Q12")).to_be_in_viewport(ratio=0.9)


def test_the_filter_matches_names_as_the_marking_page_does(page, tmp_path):
    course = Course(tmp_path)
    enrol(course, dc1="Chen, Dan", dc2="Chenoweth, Daniela", zm="Müßig, Zoë")
    publish(course, record(course, result("dc2"), result("zm")))
    page.goto((course.reports("quiz") / "index.html").as_uri())
    for typed, expected in [
        ("Dan Chen", ["dc1"]),
        ("dan che", ["dc1", "dc2"]),
        ("zoe mussig", ["zm"]),
        ("missing", ["dc1"]),
        ("nobody", []),
        ("", ["dc1", "dc2", "zm"]),
    ]:
        page.fill("#filter", typed)
        assert page.locator("#students tbody tr:visible .muted").all_inner_texts() == expected


def test_the_report_is_inert_and_accessible(report):
    assert_inert(report)
    assert_accessible(report)


def test_similar_answers_stand_side_by_side_and_stay_text(page, tmp_path):
    course, essay = Course(tmp_path), honest(Random(1))
    work = result("ada", prose=essay), result("bo", prose=f"{essay} {ACTIVE}")
    publish(course, record(course, *work))
    page.goto((course.reports("quiz") / "index.html").as_uri())
    page.locator("#similar summary").press("Enter")
    left, right = (each.bounding_box() for each in page.locator("#similar .written").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    assert_inert(page)
    assert_accessible(page)


def test_the_term_sorts_filters_and_leads_to_each_set_and_its_feedback(page, tmp_path):
    course = Course(tmp_path)
    enrol(course, bo=ACTIVE)
    for name in ("quiz", "quiz #2"):
        wrong = [result(f"s{n}", share=0, prose="", methods=("joint_only",)) for n in range(5)]
        work = result("cy #1?"), held("di"), *wrong
        publish(course, record(course, *work, assignment=replace(quiz(), name=name)))
    page.goto((course.reports("quiz") / "index.html").as_uri())
    page.get_by_role("link", name="The term").press("Enter")
    page.wait_for_selector("#behind")
    assert_inert(page)
    assert_accessible(page)
    names = page.locator("#students tbody tr:visible th")
    page.fill("#filter", "behind")
    assert [x.split()[-1] for x in names.all_text_contents()] == [
        "bo",
        "s0",
        "s1",
        "s2",
        "s3",
        "s4",
    ]
    page.fill("#filter", "")
    page.get_by_role("button", name="quiz #2").dblclick()
    assert names.first.text_content() == "cy #1?"
    page.locator("#students a").nth(1).click()
    assert page.inner_text(".total").startswith("2 / 5")
    page.go_back()
    page.locator("#sets a").last.click()
    page.wait_for_url("**/quiz%20%232/index.html")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_long_term_draws_only_rows_in_sight_but_reaches_them_all(page, tmp_path, width):
    course = Course(tmp_path)
    enrol(course, **{f"s{n:03}": f"Student {n}" for n in range(200)})
    for name in ("quiz", "a_set_with_a_long_name"):
        publish(course, record(course, result("s199"), assignment=replace(quiz(), name=name)))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((course.term_reports / "index.html").as_uri())
    link, heading = page.locator("#students a").last, page.locator("#students button").last
    assert not link.evaluate("x => x.checkVisibility({contentVisibilityAuto: true})")
    assert page.evaluate("find('Student 150')")
    heading.press("Tab")
    page.keyboard.press("Tab")
    expect(link).to_be_focused()
    link.evaluate("x => x.parentElement.scrollIntoView(false)")
    for part in link, heading, page.locator("#students tbody th").last:
        expect(part).to_be_in_viewport(ratio=0.9)
    cell, above = (each.locator("..").bounding_box() for each in (link, heading))
    assert (cell["x"], cell["width"]) == (above["x"], above["width"])
