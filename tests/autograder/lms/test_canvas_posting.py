"""Posting to the stand-in for Canvas, on results that are put straight into the gradebook."""

from contextlib import closing

import pytest

from autograder.common.errors import CourseError
from autograder.workflows.export import export_to_canvas
from tests.support.canvas import DUE, Canvas, user_id
from tests.support.classroom import handin
from tests.support.platforms import ADA, MING, TOM, ZOE

LATER = "2026-03-04T10:00:00Z"


def graded(room, canvas, shares, **options):
    for student in shares:
        if user_id(student) not in canvas.submissions:
            canvas.enrol(student)
        canvas.hand_in(student, handin(student).files, **options)
    room.fetch(canvas)
    room.record(shares)


def posted(room, url=None, answer=lambda: True, **options):
    said = []

    def agrees(notes, students):
        said.extend(notes)
        return answer()

    said.append(export_to_canvas(room.course, "ps1", url, agrees, **options))
    return "\n".join(note.text for note in said)


def hand_in_again(canvas, student, time=LATER):
    canvas.hand_in(student, handin(student).files | {"notes.py": time.encode()}, time)


@pytest.mark.parametrize("upload_reply", [302, 201])
def test_grades_and_pages_are_shown_then_posted_then_only_what_changed(room, canvas, upload_reply):
    canvas.upload_reply = upload_reply
    canvas.enrol(MING)
    graded(room, canvas, {ADA: 1, TOM: 0, ZOE: None})
    said = posted(room, answer=lambda: False)
    assert "aquill: no grade → 20, with new feedback" in said
    assert "1 whose work cannot be read: z_berg" in said
    assert "1 who handed in nothing: mli" in said
    assert not canvas.sent("PUT") + canvas.sent("POST")

    assert "Posted to 2 students" in posted(room)
    assert canvas.scores() == {"aquill": 20, "treed": 0}
    assert canvas.pages(ADA) == [(room.course.feedback("aquill", "ps1") / "ps1.html").read_bytes()]

    canvas.requests.clear()
    assert "nothing new to post" in posted(room, canvas.url)
    assert not canvas.sent("PUT") + canvas.sent("POST")

    for share, pages in ((0.5, 2), (0, 3)):  # the second is a page that they have had before
        room.record({TOM: share})
        assert "Posted to 1 student" in posted(room)
        assert canvas.scores() == {"aquill": 20, "treed": 20 * share}
        assert (len(canvas.pages(ADA)), len(canvas.pages(TOM))) == (1, pages)

    canvas.assignment["points_possible"] = 4.0
    assert "aquill: 20 → 4\n" in posted(room)
    assert len(canvas.pages(ADA)) == 1


def test_points_are_not_taken_for_a_grade_of_that_name(room, canvas):
    canvas.assignment["grading_type"] = "gpa_scale"
    graded(room, canvas, {ADA: 0.2})
    posted(room)
    assert canvas.scores() == {"aquill": 4}
    canvas.is_old = True
    graded(room, canvas, {TOM: 0.2})
    with pytest.raises(CourseError, match="treed: Canvas recorded another grade"):
        posted(room)


def test_what_has_happened_in_canvas_since_is_left_alone(room, canvas):
    graded(room, canvas, {ADA: 1, TOM: 1, ZOE: 1, MING: 1})
    posted(room)
    room.record({ADA: 0.5, TOM: 0.5, ZOE: 0.5, MING: 0.5})
    hand_in_again(canvas, ADA)
    canvas.of(TOM).excused = True
    canvas.grade(ZOE, 17)
    said = posted(room)
    assert "1 whose latest hand-in has not been graded: aquill" in said
    assert "1 excused there: treed" in said
    assert "z_berg (17 there, 10 here)" in said
    assert canvas.scores() == {"aquill": 20, "treed": 20, "z_berg": 17, "mli": 10}

    room.fetch(canvas)
    room.record({ADA: 1})
    posted(room)
    assert canvas.of(ADA).grade_is_current
    assert canvas.scores()["z_berg"] == 17
    posted(room, overwrite=True)
    assert canvas.scores() == {"aquill": 20, "treed": 20, "z_berg": 10, "mli": 10}


def test_only_a_grade_from_before_the_work_that_counts_is_replaced(room, canvas):
    graded(room, canvas, {TOM: 1})
    canvas.enrol(ADA)
    canvas.grade(ADA, 0, time="2026-03-03T00:05:00Z")  # for missing work
    canvas.grade(TOM, 12, time="2026-03-03T00:05:00Z")
    graded(room, canvas, {ADA: 1, TOM: 1}, time=LATER)  # Tom's is the same notebook again
    posted(room)
    assert canvas.scores() == {"aquill": 20, "treed": 12}


def test_a_change_while_the_question_waits_is_seen(room, canvas):
    graded(room, canvas, {ADA: 1, TOM: 1, ZOE: 1, MING: 1})

    def slowly():
        hand_in_again(canvas, ADA)
        canvas.grade(TOM, 3)
        canvas.of(ZOE).excused = True
        return True

    with pytest.raises(CourseError, match=r"aquill, treed, z_berg: Their hand-in or grade changed"):
        posted(room, answer=slowly)
    assert canvas.scores() == {"treed": 3, "mli": 20}


@pytest.mark.parametrize(
    ("method", "path", "how", "times", "succeeds"),
    [
        ("PUT", "/4101", "lose reply", 1, True),
        ("PUT", "/4101", "cut", 1, True),
        ("PUT", "/4101", "throttle", 3, True),
        ("PUT", "/4101", 502, 1, False),
        ("PUT", "/4101", "html", 1, False),
        ("PUT", "/4101", 400, 1, False),
        ("POST", "/upload", "lose reply", 1, True),
        ("POST", "/4101/comments", 500, 3, False),
    ],
)
def test_nothing_is_posted_twice(room, canvas, method, path, how, times, succeeds):
    graded(room, canvas, {ADA: 1, TOM: 0.5})
    canvas.fail(method, path, how, times)
    if not succeeds:
        with pytest.raises(CourseError, match=r"Posted to 1 student.\nNot confirmed for aquill"):
            posted(room)
    assert "Posted to" in posted(room)
    assert "nothing new" in posted(room)
    assert canvas.scores() == {"aquill": 20, "treed": 10}
    assert (len(canvas.pages(ADA)), len(canvas.pages(TOM))) == (1, 1)


def test_a_grade_whose_posting_was_never_confirmed_is_still_ours(room, canvas):
    graded(room, canvas, {ADA: 1})
    canvas.fail("PUT", "", "lose reply")
    canvas.before = lambda request: request.method == "PUT" and canvas.fail("GET", "", 503, 3)
    with pytest.raises(CourseError, match="Not confirmed"):
        posted(room)
    canvas.before = lambda request: None
    room.record({ADA: 0.5})
    assert "aquill: 20 → 10" in posted(room)
    canvas.grade(ADA, 20)
    assert "20 there, 10 here" in posted(room)


@pytest.mark.parametrize(("canvas_percent", "score"), [(None, 16), (0, 16), (5, 18)])
def test_one_late_penalty_is_taken(room, canvas, canvas_percent, score):
    room.settings('time_zone = "UTC"\nlate.percent_per_day = 10\naccommodations.treed = "2 days"')
    graded(room, canvas, {ADA: 1, TOM: 1}, time=LATER)
    canvas.late_percent = canvas_percent  # even if it is set after grading
    said = posted(room)
    assert canvas.scores()["aquill"] == score
    assert (b"penalty is taken in Canvas" in canvas.pages(ADA)[0]) == bool(canvas_percent)
    assert ("Canvas will take its late penalty from: treed" in said) == bool(canvas_percent)
    assert "nothing new" in posted(room)


@pytest.mark.parametrize(("canvas_percent", "due"), [(None, DUE), (None, None), (5, DUE)])
@pytest.mark.parametrize(
    ("status", "score"),
    [
        ({"late_policy_status": "late", "seconds_late_override": 0}, 20),
        ({"late_policy_status": "late", "seconds_late_override": 86_400}, 19),
        ({"late_policy_status": "extended"}, 20),
        ({"late_policy_status": "missing"}, 20),
        ({"custom_grade_status_id": 7}, 20),
    ],
)
def test_a_status_set_in_the_gradebook_is_followed(
    room, canvas, canvas_percent, due, status, score
):
    room.settings('time_zone = "UTC"\nlate.percent_per_day = 5\ndue.ps1 = 2026-03-02')
    canvas.late_percent = canvas_percent
    canvas.enrol(ADA, TOM, due=due)
    graded(room, canvas, {ADA: 1, TOM: 1}, time=LATER)
    vars(canvas.of(ADA)).update(status)
    assert "will take its late penalty" not in posted(room)
    assert canvas.scores() == {"aquill": score, "treed": 18}


def test_one_members_extension_is_the_groups(room, canvas):
    room.settings('time_zone = "UTC"\nlate.percent_per_day = 10')
    canvas.enrol(ADA, TOM)
    canvas.group(1, ADA, TOM)
    graded(room, canvas, {ADA: 1}, time=LATER)
    canvas.of(TOM).custom_grade_status_id = 7
    posted(room)
    assert canvas.scores() == {"aquill": 20, "treed": 20}


def test_it_says_truly_who_will_see_a_change_at_once(room, canvas):
    canvas.assignment["post_manually"] = True
    graded(room, canvas, {ADA: 1, TOM: 1})
    assert "Students will see these changes once you post grades" in posted(room)
    canvas.of(ADA).posted_at = LATER
    room.record({ADA: 0.5, TOM: 0.5})
    assert "will see their changes at once: aquill." in posted(room)
    canvas.of(TOM).posted_at = LATER
    room.record({ADA: 1, TOM: 1})
    assert "Students will see these changes at once." in posted(room)


@pytest.mark.parametrize("staying", [[TOM], [TOM, ZOE]])
def test_a_member_who_has_left_gets_no_feedback(room, canvas, staying):
    canvas.enrol(ADA, enrolment="inactive")
    canvas.enrol(*staying)
    canvas.group(1, ADA, *staying)
    graded(room, canvas, {TOM: 1})
    posted(room)
    assert [len(canvas.pages(each)) for each in (ADA, *staying)] == [0, *(1 for _ in staying)]


def test_a_course_that_lists_no_students_is_refused_and_its_roster_kept(room, canvas):
    graded(room, canvas, {ADA: 1})
    before = room.course.roster("ps1").read_bytes()
    canvas.of(ADA).enrolment = "completed"
    for command in (lambda: posted(room), lambda: room.fetch(canvas)):
        with pytest.raises(CourseError, match="lists no students"):
            command()
    assert room.course.roster("ps1").read_bytes() == before


def test_a_group_is_posted_to_as_one(room, canvas):
    canvas.enrol(ADA, TOM, ZOE, MING)
    canvas.group(1, ADA, TOM, ZOE)
    canvas.of(ADA).excused = True
    graded(room, canvas, {ADA: 1, MING: 0.5})
    posted(room)
    assert canvas.scores() == {"treed": 20, "z_berg": 20, "mli": 10}
    assert [len(canvas.pages(each)) for each in (TOM, ZOE, MING)] == [1, 1, 1]
    assert (canvas.of(ADA).excused, canvas.pages(ADA)) == (True, [])

    canvas.of(ZOE).comments.clear()
    posted(room)
    assert [len(canvas.pages(each)) for each in (TOM, ZOE)] == [1, 1]

    # Canvas would give Ming's grade to Zoe, or Zoe's to Ming.
    canvas.group(1, ADA, TOM)
    canvas.group(2, ZOE, MING)
    room.record({ADA: 0.9})
    assert "2 whose group in Canvas is no longer those who handed in together" in posted(room)
    assert canvas.scores() == {"treed": 18, "z_berg": 20, "mli": 10}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"moderated_grading": True, "grades_published": False}, "is moderated"),
        ({"grading_type": "pass_fail"}, "takes no score"),
        ({"points_possible": None}, "worth no points"),
    ],
)
def test_assignments_that_cannot_take_a_score(room, canvas, change, message):
    graded(room, canvas, {ADA: 1})
    canvas.assignment |= change
    with pytest.raises(CourseError, match=message):
        posted(room)
    assert not canvas.sent("PUT")


def test_grades_go_only_where_the_work_came_from(room, canvas):
    graded(room, canvas, {ADA: 1})
    with closing(Canvas()) as other:
        with pytest.raises(CourseError, match="was not fetched from"):
            posted(room, other.url)
        graded(room, other, {TOM: 0.5})
        posted(room)
    room.fetch(canvas)
    posted(room)
    assert (canvas.scores(), other.scores()) == ({"aquill": 20}, {"treed": 10})
