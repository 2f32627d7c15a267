"""The course file, and the penalties that follow from it."""

import re
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.common.errors import CourseError
from autograder.lms.roster.deadlines import Deadlines
from tests.support.classroom import Classroom, handin
from tests.support.platforms import ADA, TOM

SHIPPED = Path(__file__).parents[3] / "course.toml"


def rules(due='"2026-03-02 12:00"', late="", more=""):
    late = f"percent_per_day = 10\n{late}"
    return f'time_zone = "Europe/Berlin"\n[due]\nps1 = {due}\n[late]\n{late}\n{more}'


def lateness(room, utc, student="aquill", marked_late=False):
    return Deadlines(room.course).lateness("ps1", student, utc, marked_late)


def share(room, utc, student="aquill"):
    late = lateness(room, utc, student)
    return late and late.share


@pytest.mark.parametrize(
    ("utc", "expected"),
    [
        ("2026-03-02T11:00:00", None),
        ("2026-03-02T11:15:00", None),
        ("2026-03-02T11:15:01", 0.1),
        ("2026-03-03T11:00:00", 0.1),
        ("2026-03-03T11:00:01", 0.2),
        ("2026-06-01T00:00:00", 0.25),
        (None, None),
    ],
)
def test_grace_days_begun_and_cap(room, utc, expected):
    room.settings(rules(late="grace_minutes = 15\ncap_percent = 25"))
    assert share(room, utc) == expected


def test_the_reason_is_given_in_the_courses_zone(room):
    room.settings(rules())
    text = "2 days late (due 2 March 2026, 12:00 CET): 20% off"
    assert lateness(room, "2026-03-04T10:00:00").text == text


def test_the_end_of_summer_time_adds_no_day(room):
    room.settings(rules('"2026-10-24 12:00"'))
    assert share(room, "2026-10-25T10:59:00") == 0.1


@pytest.mark.parametrize(
    "due",
    [
        '"2026-03-13 12:59"',
        '"2026-03-13 12-59-00"',
        '"13 March 2026, 12:59"',
        '"March 13, 2026 12:59 PM"',
        '"13/03/2026 12:59"',
        '"3/13/2026 12:59"',
        '"13.03.2026 12:59"',
        '"2026-03-13T11:59:00Z"',
        "2026-03-13 12:59:00",
        "2026-03-13T06:59:00-05:00",
    ],
)
def test_spellings_of_a_due_time(room, due):
    room.settings(rules(due))
    assert (share(room, "2026-03-13T11:59:00"), share(room, "2026-03-13T11:59:01")) == (None, 0.1)


@pytest.mark.parametrize("due", ["2026-03-02", '"2 March 2026"', '"2026-03-02 11:59 pm"'])
def test_a_day_or_its_last_minute_runs_until_midnight(room, due):
    room.settings(rules(due))
    assert (share(room, "2026-03-02T22:59:59"), share(room, "2026-03-02T23:00:00")) == (None, 0.1)


def test_an_hour_without_minutes(room):
    room.settings(rules('"2026-03-02 5pm"'))
    assert (share(room, "2026-03-02T16:00:00"), share(room, "2026-03-02T16:00:01")) == (None, 0.1)


@pytest.mark.parametrize("handle", ["AQuill", '"aquill@example.edu"', '"Ada Quill"', "ada-quill"])
def test_an_extension_holds_for_one_student_by_any_of_their_names(room, handle):
    work = [handin(student, time=datetime(2026, 3, 5, 11)) for student in (ADA, TOM)]
    room.take_in(room.download("moodle", work))
    room.take_in(sheet=room.sheet("moodle", [ADA, TOM], work))
    room.settings(rules(more=f'[extensions.ps1]\n{handle} = "2026-03-04 12:00"'))
    assert (share(room, None, "ada-quill"), share(room, None, "tom-reed")) == (0.1, 0.3)
    assert "1 day late (extended to 4 March" in lateness(room, None, "ada-quill").text
    assert room.warnings() == ""


def test_an_extension_for_nobody_is_reported(room):
    room.settings(rules(more="[extensions.ps1]\na.quil = 2026-03-04"))
    assert '"a.quil", which is not one known student' in room.warnings()


def test_canvas_late_marker_costs_nothing_until_the_time_is_given(room):
    room.take_in(room.download("canvas", [handin(ADA, late=True)]), room.sheet("canvas", [ADA]))
    room.settings(rules())
    unknown = lateness(room, None, marked_late=True)
    assert (unknown.share, unknown.attention) == (0, True)
    assert "[handed_in.ps1]" in unknown.text
    room.settings(rules(more='[handed_in.ps1]\naquill = "2026-03-03 13:00"'))
    assert lateness(room, None, marked_late=True).share == 0.2


def test_work_without_a_time_is_reported_once_there_is_a_due_date(room):
    room.take_in(room.download("moodle", [handin(ADA)]))
    room.settings(rules())
    assert "no penalty is worked out: ada-quill. If the platform" in room.warnings()


def test_a_change_of_zone_moves_the_timestamps(room):
    room.take_in(room.download("blackboard", [handin(ADA, time=datetime(2026, 3, 2, 12, 59))]))
    room.settings('time_zone = "america/new york"')
    room.take_in()
    assert room.timestamp("aquill") == "2026-03-02 17:59:00.000000 UTC"


@pytest.mark.parametrize(("zone", "warned"), [("America/Toronto", False), ("Europe/Berlin", True)])
def test_a_receipt_in_another_zone_is_reported(room, zone, warned):
    room.take_in(room.download("blackboard", [handin(ADA)]))
    room.settings(rules().replace("Europe/Berlin", zone))
    assert ("The download's times are in EST" in room.warnings()) == warned


def test_the_shipped_file_sets_no_due_date_and_its_examples_work(room):
    text = SHIPPED.read_text()
    room.settings(text.replace("ps1", "removed"))
    assert lateness(room, "2099-01-01T00:00:00") is None
    room.settings(re.sub(r"(?m)^# (?=\S+ = |\[)(?!assignments|chapters|files)", "", text))
    assert share(room, "2026-03-03T00:00:00", "treed") == 0.1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[due]\nps1 = "2026-03-02"', "due dates need a zone"),
        ('time_zone = "EST"', "not the name of a zone"),
        ('time_zone = "Berlin"', 'like "Europe/Berlin"'),
        ("[late]\npercent_a_day = 10", "percent_a_day is not a setting of .late.. Use one of"),
        ("[late]\ncap_percent = 150", "from 0 to 100"),
        ("[late]\ngrace_minutes = -5", 'grace_minutes is "-5"'),
        (rules().replace("ps1", "ps9"), "ps9 is not an assignment.*ps1, ps2"),
        (rules('"02/03/2026 12:00"'), "02/03/2026 12:00.*year first"),
        (rules('"2026-02-30 12:00"'), "cannot be read as a date"),
        (rules('"2026-03-02 12:00 PST"'), "cannot be read as a date"),
        (rules('"2 March 2026 noon"'), "cannot be read as a date"),
        (rules('"next Friday"'), "cannot be read as a date"),
        (rules("2 March"), "line 3"),
        (rules(more='[extensions]\nps1 = "2026-03-04"'), r"should be a line \[extensions.ps1\]"),
    ],
)
def test_a_mistake_is_named(room, text, message):
    room.settings(text)
    with pytest.raises(CourseError, match=message):
        Deadlines(room.course)


@settings(max_examples=60)
@given(st.lists(st.datetimes(datetime(2026, 2, 25), datetime(2026, 4, 5)), min_size=2))
def test_handing_in_later_never_costs_less(tmp_path_factory, times):
    room = Classroom(tmp_path_factory.mktemp("room"))
    room.settings(rules('"2026-03-25 02:30"', "grace_minutes = 90\ncap_percent = 75"))
    shares = [share(room, time.isoformat()) or 0 for time in sorted(times)]
    assert shares == sorted(shares)
    assert shares[-1] <= 0.75


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_course_file_from_a_word_processor(room, encoding):
    text = "Time-Zone =\u00a0“Europe/Berlin”\r[Due]\rPS1 = 2026-03-02 # März\r"
    (room.course.root / "course.toml").write_bytes(text.encode(encoding))
    assert "due 2 March 2026, 23:59 CET" in lateness(room, "2026-03-03T12:00:00").text


@pytest.mark.parametrize("extra", ["2 days", "48 hours", "+2d", "2,0 Days"])
def test_an_accommodation_moves_every_due_date_unless_there_is_an_extension(room, extra):
    room.take_in(
        room.download("canvas", [handin(ADA), handin(TOM)]), room.sheet("canvas", [ADA, TOM])
    )
    more = f'[accommodations]\naquill = "{extra}"\ntreed = "1 week"\nnobody = "1 day"\n'
    more += '[extensions.ps1]\ntreed = "2026-03-03 12:00"'
    room.settings(rules('"2026-03-02 12:00"\nps2 = "2026-03-27 12:00"', more=more))
    assert share(room, "2026-03-04T11:00:00") is None
    assert "1 day late (extended to 4 March" in lateness(room, "2026-03-04T11:00:01").text
    assert share(room, "2026-03-04T11:00:00", "treed") == 0.1
    # Summer time begins in between, and the hour of day stays.
    in_ps2 = Deadlines(room.course).lateness("ps2", "aquill", "2026-03-29T10:30:00", False)
    assert "extended to 29 March 2026, 12:00 CEST" in in_ps2.text
    assert '[accommodations] in course.toml has "nobody"' in room.warnings()


@pytest.mark.parametrize("extra", ["2", '"-1 day"', '"soon"', "2026-03-05"])
def test_an_accommodation_needs_its_unit(room, extra):
    room.settings(f"[accommodations]\naquill = {extra}")
    with pytest.raises(CourseError, match='Write it like "2 days"'):
        Deadlines(room.course)
