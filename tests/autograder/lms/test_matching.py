"""Who is who: across a download, its sheet, and the next assignment."""

import re
from dataclasses import replace

import pytest

from autograder.common.errors import CourseError
from autograder.lms.roster import former_ids
from tests.support.classroom import handin, notebook
from tests.support.platforms import ADA, MING, OTHER_ADA, PLATFORMS, TOM, ZOE, write_files

ADAS = [ADA, OTHER_ADA]


def work_of(students, name="ps1"):
    return [handin(student, assignment=name) for student in students]


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("sheet_comes", ["before", "with", "after"])
def test_the_sheet_lists_who_handed_in_nothing_whenever_it_comes(room, platform, sheet_comes):
    work = work_of([ADA, ZOE, MING])
    download = room.download(platform, work)
    sheet = room.sheet(platform, [ADA, ZOE, MING, TOM], work)
    if sheet_comes == "before":
        room.take_in(sheet=sheet)
    room.take_in(download, sheet if sheet_comes == "with" else None)
    filed = room.work()
    room.take_in(sheet=sheet)
    assert room.work() == filed
    assert room.missing() == ["treed"]
    assert len(room.enrolments()) == 4
    assert "O'Núñez-Berg" in room.enrolments()[room.id_of("z_berg")].name
    assert room.warnings() == ""


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("with_sheet", [(), ("ps1",), ("ps2",), ("ps1", "ps2")])
def test_a_student_keeps_their_id_in_the_next_assignment(room, platform, with_sheet):
    students = [ADA, ZOE, MING]
    for name in ("ps1", "ps2"):
        sheet = room.sheet(platform, students, name=name) if name in with_sheet else None
        room.take_in(room.download(platform, work_of(students, name), name), sheet, name)
    assert room.work("ps1") == room.work("ps2")
    assert room.warnings(name="ps2") == ""


def test_moodle_namesakes_are_told_apart_by_address_even_after_a_change_of_name(room):
    room.take_in(room.download("moodle", work_of(ADAS)), room.sheet("moodle", ADAS))
    swapped = [replace(ADA, number=102, last="Reed"), replace(OTHER_ADA, number=101)]
    download = room.download("moodle", work_of(swapped, "ps2"), "ps2")
    room.take_in(download, room.sheet("moodle", swapped, name="ps2"), "ps2")
    assert room.work("ps1") == room.work("ps2") == {"aquill": "aquill", "aquill2": "aquill2"}


def test_moodle_namesakes_are_not_guessed_and_move_once_a_sheet_tells(room):
    room.take_in(room.download("moodle", work_of(ADAS)), room.sheet("moodle", ADAS))
    room.take_in(room.download("moodle", work_of([OTHER_ADA], "ps2"), "ps2"), name="ps2")
    assert room.work("ps2") == {"ada-quill": "aquill2"}
    assert "ada-quill (Ada Quill) may be aquill@example.edu or aquill2@" in room.warnings(
        name="ps2"
    )
    room.take_in(sheet=room.sheet("moodle", ADAS, name="ps2"), name="ps2")
    assert room.work("ps2") == {"aquill2": "aquill2"}
    assert former_ids(room.course, "ps2") == {"ada-quill": "aquill2"}
    assert (room.missing("ps2"), room.warnings(name="ps2")) == (["aquill"], "")
    assert not (room.course.root / "submitted/ada-quill").exists()


def test_brightspace_namesakes_are_settled_by_the_line_that_is_offered(room):
    room.take_in(room.download("brightspace", work_of(ADAS)), room.sheet("brightspace", ADAS))
    assert room.work() == {"ada-quill-41101": "aquill", "ada-quill-41102": "aquill2"}
    assert room.missing() == []
    line = re.search(r'"brightspace 41101" = "aquill"', room.warnings())[0]
    room.settings(f"[same_student]\n{line}")
    room.take_in()
    assert room.work() == {"aquill": "aquill", "aquill2": "aquill2"}
    assert room.warnings() == ""
    room.take_in(room.download("brightspace", work_of(ADAS, "ps2"), "ps2"), name="ps2")
    assert room.work("ps2") == room.work("ps1")


def test_a_wrong_settlement_can_be_put_right(room):
    room.take_in(room.download("brightspace", work_of(ADAS)), room.sheet("brightspace", ADAS))
    room.settings('[same_student]\nada-quill-41101 = "aquill2"')
    room.take_in()
    assert room.work() == {"aquill2": "aquill", "aquill": "aquill2"}
    room.settings('[same_student]\nada-quill-41101 = "aquill"')
    room.take_in()
    assert room.work() == {"aquill": "aquill", "aquill2": "aquill2"}


def test_both_namesakes_cannot_be_given_to_one_student(room):
    room.settings('[same_student]\n"brightspace 41101" = "aquill"\n"brightspace 41102" = "aquill"')
    room.take_in(room.download("brightspace", work_of(ADAS)), room.sheet("brightspace", ADAS))
    assert room.work() == {"ada-quill-41101": "aquill", "ada-quill-41102": "aquill2"}
    assert "stands for two accounts" in room.warnings()


def test_one_of_two_namesakes_hands_in(room):
    room.take_in(room.download("brightspace", work_of([ADA])), room.sheet("brightspace", ADAS))
    assert "may be aquill or aquill2" in room.warnings()
    room.settings('[same_student]\n"brightspace 41101" = "nobody"')
    room.take_in()
    assert '"nobody", which is not one known student' in room.warnings()
    room.settings('[same_student]\n"brightspace 41101" = "00101"')
    room.take_in()
    assert (room.work(), room.missing()) == ({"aquill": "aquill"}, ["aquill2"])


def test_someone_who_is_not_on_the_sheet_is_graded_and_reported(room):
    room.take_in(room.download("canvas", work_of([ADA, TOM])), room.sheet("canvas", [ADA]))
    assert room.work() == {"aquill": "aquill", "reedtom": "treed"}
    assert "Not found on the sheet, so graded but not exported: reedtom." in room.warnings()


def test_a_student_who_has_left_is_no_longer_missing(room):
    room.take_in(room.download("canvas", work_of([ADA])), room.sheet("canvas", [ADA, TOM]))
    room.take_in(sheet=room.sheet("canvas", [ADA, ZOE]))
    assert room.missing() == ["z_berg"]


@pytest.mark.parametrize("label", ["AQuill", "101", "aquill@example.edu", "Quill, Ada", "adaquill"])
def test_a_plain_file_is_matched_by_any_id_or_the_name(room, label):
    sheet = room.folder / "class.csv"
    sheet.write_text(
        "Name;Student ID;Email\nAda Quill;0101;aquill@example.edu\nTom Reed;0105;treed@example.fr\n"
    )
    room.take_in(room.files({f"{label}_ps1.ipynb": notebook("mine")}), sheet)
    assert (room.work(), room.missing()) == ({"aquill": "mine"}, ["treed"])


def test_work_sent_by_email_joins_the_students_other_work(room):
    room.take_in(room.download("canvas", work_of([ADA, TOM])), room.sheet("canvas", [ADA, TOM]))
    room.take_in(room.files({"aquill/ps1.ipynb": notebook("by email")}))
    assert room.work() == {"aquill": "by email", "treed": "treed"}
    assert room.earlier("aquill") == ["aquill"]


def test_two_folders_that_turn_out_to_be_one_student_become_one(room):
    room.take_in(room.download("canvas", work_of([ADA])))
    room.take_in(room.files({"aquill/ps1.ipynb": notebook("by email")}))
    room.take_in(sheet=room.sheet("canvas", [ADA]))
    (student,) = room.enrolments()
    assert (room.work(), room.earlier(student)) == ({student: "by email"}, ["aquill"])


def test_folders_from_nbgraders_exchange_are_matched_and_left_alone(room):
    files = {"aquill/ps1/ps1.ipynb": notebook("collected"), "aquill/ps1/timestamp.txt": b"then"}
    write_files(room.course.root / "submitted", files)
    room.take_in(room.course.root / "submitted", room.sheet("moodle", [ADA, TOM], work_of([ADA])))
    assert (room.work(), room.missing()) == ({"aquill": "collected"}, ["treed"])
    assert room.timestamp("aquill") == "then"
    room.take_in(room.download("blackboard", work_of([ADA], "ps2"), "ps2"), name="ps2")
    assert room.work("ps2") == {"aquill": "aquill"}


def test_another_assignments_worksheet_serves_as_a_class_list_only(room):
    work = work_of([ADA, ZOE])
    room.take_in(room.download("moodle", work), room.sheet("moodle", [ADA, ZOE, TOM], work, "ps2"))
    assert (room.missing(), room.timestamp("aquill")) == (["treed"], None)
    assert "worksheet for another assignment" in room.warnings()
    room.take_in(sheet=room.sheet("moodle", [ADA, ZOE, TOM], work))
    assert (room.missing(), room.warnings()) == (["treed"], "")
    assert room.timestamp("aquill") == "2026-03-02 21:41:00.000000 UTC"


def test_a_moodle_groups_number_is_not_taken_for_a_participants(room):
    sheet = room.folder / "sheet.csv"
    sheet.write_text(
        "Identifier,Full name,Status,Group,Grade\n"
        "Participant 58,Tom Reed,,Team 1,\nParticipant 59,Ada Quill,,Team 3,\n"
    )
    room.take_in(room.files({"Team 3_58_assignsubmission_file/a.ipynb": notebook("ours")}), sheet)
    assert room.work() == {"team-3": "ours"}
    assert room.missing() == ["tom-reed"]


def test_a_roster_from_a_newer_release_is_refused(room):
    write_files(room.course.root, {"roster/ps1.json": b'{"format": 99}'})
    with pytest.raises(CourseError, match="newer bayes-course"):
        room.enrolments()
