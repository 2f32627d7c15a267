"""Export, on results that are put straight into the gradebook."""

import io
import re
import zipfile
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest

from autograder.common.errors import CourseError
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.workflows.export import export
from tests.support.classroom import assignment, handin, notebook
from tests.support.notebooks import zip_of
from tests.support.platforms import (
    ADA,
    MING,
    ON_TIME,
    OTHER_ADA,
    PLATFORMS,
    TOM,
    ZOE,
    Handin,
    Student,
    entries,
    read_grades,
    read_lines,
)


def graded(room, platform, shares, work=None):
    """Take in work and record that each student earned their share of the 10 points."""
    room.take_in(room.download(platform, work or [handin(student) for student in shares]))
    room.record(shares)


def exported(room, sheet, **options):
    out = room.folder / "out.csv"
    notes = export(room.course, "ps1", sheet, out, **options)
    return out, "\n".join(note.text for note in notes)


# The columns of each sheet that identify students or that the upload needs, and this assignment's.
UPLOADED = {
    "canvas": [0, 1, 2, 3, 4, 6],
    "moodle": range(9),
    "blackboard": [0, 1, 2, 3, 7],
    "brightspace": [0, 1, 4, 5],
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_only_finished_grades_are_written_and_no_other_column_can_change(room, platform):
    formula = Student('=1+1,"x"', "Odd", "odd", 106)
    graded(room, platform, {ADA: 0.875, ZOE: 0.0, MING: None})
    sheet = room.sheet(platform, [ADA, ZOE, MING, TOM, formula], grades={"mli": "7", "treed": "9"})
    out, said = exported(room, sheet)
    grades = {"aquill": "17.50", "z_berg": "0.00", "mli": "7", "treed": "9", "odd": ""}
    assert read_grades(out, platform) == grades
    expected = room.sheet(platform, [ADA, ZOE, MING, TOM, formula], grades=grades)
    assert read_lines(out, platform) == [
        [line[column] for column in UPLOADED[platform]] for line in read_lines(expected, platform)
    ]
    assert out.read_bytes()[:4] == sheet.read_bytes()[:4]
    assert "scaled from 10 points to its maximum of 20" in said
    assert "1 whose work cannot be read" in said
    assert "2 who handed in nothing: treed, odd." in said


def test_a_changed_grade_is_reported_and_an_excused_one_stays(room):
    graded(room, "canvas", {ADA: 0.5, ZOE: 0.5, TOM: 0.5})
    before = {"aquill": "EX", "z_berg": "3", "treed": "10"}
    out, said = exported(room, room.sheet("canvas", [ADA, ZOE, TOM], grades=before))
    assert read_grades(out, "canvas") == before | {"z_berg": "10.00"}
    assert re.search(r"that change: \S+ \(3 to 10\)\.", said)


@pytest.mark.parametrize(("platform", "cell"), [("canvas", ";17,50\r"), ("moodle", ";17.50;")])
def test_after_a_trip_through_a_continental_excel(room, platform, cell):
    graded(room, platform, {ZOE: 0.875})
    sheet = room.sheet(platform, [ZOE])
    lines = [";".join(line).replace("\n", " ") for line in read_lines(sheet, platform)]
    text = re.sub(r"(\d)\.(\d)0", r"\1,\2", "\r\n".join(lines).replace(".00", ""))
    sheet.write_bytes(text.replace(";00", ";").encode("cp1252"))
    out, _ = exported(room, sheet)
    assert cell.encode() in out.read_bytes()
    assert ZOE.last.encode("cp1252") in out.read_bytes()


def test_moodles_times_count_when_the_worksheet_comes_only_at_export(room):
    work = [handin(ADA), handin(TOM, time=ON_TIME + timedelta(days=2))]
    graded(room, "moodle", {ADA: 1, TOM: 1}, work)
    room.settings('time_zone = "Asia/Tokyo"\n[due]\nps1 = 2026-03-02\n[late]\npercent_per_day = 10')
    out, said = exported(room, room.sheet("moodle", [ADA, TOM], work))
    assert read_grades(out, "moodle") == {"aquill": "20.00", "treed": "16.00"}
    assert "penalty already taken off: tom-reed" in said


MOODLE_GROUPS = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),"
LATE_POLICY = 'time_zone = "UTC"\ndue.ps1 = 2026-03-02\nlate.percent_per_day = 10\n'


def test_canvass_late_work_has_no_grade_until_the_time_of_that_very_hand_in_is_given(room):
    def cells(settings):
        room.settings(settings)
        out, said = exported(room, room.sheet("canvas", [ADA, TOM], grades={"treed": "3"}))
        assert read_grades(out, "canvas")["aquill"] == "20.00"
        return read_grades(out, "canvas")["treed"], said

    graded(room, "canvas", {ADA: 1, TOM: 1}, [handin(ADA), handin(TOM, late=True)])
    cell, said = cells("")
    assert (cell, "no due date or no penalty for them: reedtom" in said) == ("20.00", True)
    for extension in ("", "extensions.ps1.treed = 2026-03-05"):
        cell, said = cells(LATE_POLICY + extension)
        assert (cell, "under [handed_in.ps1] in course.toml: reedtom" in said) == ("3", True)
    assert cells(LATE_POLICY + "handed_in.ps1.treed = 2026-03-03")[0] == "18.00"

    changed = {"ps1.ipynb": notebook("treed") + b"\n"}
    graded(room, "canvas", {TOM: 1}, [Handin(TOM, changed, ON_TIME + timedelta(days=4), late=True)])
    cell, said = cells(LATE_POLICY + "handed_in.ps1.treed = 2026-03-03")
    assert (cell, "reedtom handed in again" in said) == ("3", True)
    assert cells(LATE_POLICY + 'handed_in.ps1."Tom Reed" = 2026-03-06')[0] == "12.00"


def test_a_time_that_cannot_be_read_holds_the_grade_back_too(room):
    graded(room, "moodle", {ADA: 1})
    room.settings(LATE_POLICY)
    sheet = room.sheet("moodle", [ADA], [handin(ADA)])
    sheet.write_bytes(sheet.read_bytes().replace(b"Monday, 2 March 2026", b"02/03/2026"))
    out, said = exported(room, sheet)
    assert read_grades(out, "moodle") == {"aquill": ""}
    assert '"02/03/2026, 9:41 PM" does not show which number is the month' in said
    assert "does not say when" not in said
    assert "does not count as late" not in said
    assert "Upload grading worksheet" not in said  # as no grade was filled in


@pytest.mark.parametrize("headings", [MOODLE_GROUPS, "Id,Nome,Stato,Gruppo,Voto,Massimo,Ora,Data"])
def test_a_moodle_groups_members_get_its_grade_and_its_lateness(room, headings):
    team = Student("Team", "3 Priors", "team", 58)
    graded(room, "moodle", {team: 0.5})
    room.settings(LATE_POLICY)
    sheet = room.folder / "sheet.csv"
    sheet.write_text(
        f"{headings}\nParticipant 70058,Tom Reed,,Team 1,,20,-,-\n"
        "Participant 2,Ada Quill,,Team_3: Priors,,20,3 March 2026 10:00,-\n"
        "Participant 3,Bea Stone,,Team_3: Priors,,20,3 March 2026 10:00,-\n"
    )
    out, said = exported(room, sheet)
    assert [line[4] for line in read_lines(out, "moodle")[1:]] == ["", "9.00", "9.00"]
    assert "their group's grade: ada-quill, bea-stone" in said
    assert (room.missing(), room.warnings()) == (["tom-reed"], "")
    room.settings(LATE_POLICY + 'extensions.ps1."Bea Stone" = 2026-03-03')
    out, _ = exported(room, sheet)
    assert [line[4] for line in read_lines(out, "moodle")[1:]] == ["", "10.00", "10.00"]


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace"])
def test_elsewhere_the_course_file_names_a_groups_members(room, platform):
    team = Student("Team", "Three", "team3", ADA.number if platform == "canvas" else 900)
    graded(room, platform, {team: 0.5, MING: 1})
    sheet, work = room.sheet(platform, [ADA, ZOE, MING, TOM]), room.id_of("team3")
    assert f"[groups.ps1]\n{work} = [" in exported(room, sheet)[1]
    room.settings(f'[groups.ps1]\n"{work}" = ["aquill", "z_berg", "mli", "nobody"]')
    out, said = exported(room, sheet)
    assert read_grades(out, platform) == {
        "aquill": "10.00",
        "z_berg": "10.00",
        "mli": "",
        "treed": "",
    }
    assert "could have the grade of" in said
    assert '"nobody", which is not one student' in said
    assert "[groups.ps1]\n" not in said


def test_namesakes_get_no_grade_until_they_are_settled(room):
    graded(room, "brightspace", {ADA: 1, OTHER_ADA: 0.5})
    sheet = room.sheet("brightspace", [ADA, OTHER_ADA])
    out, said = exported(room, sheet)
    assert read_grades(out, "brightspace") == {"aquill": "", "aquill2": ""}
    assert "2 who cannot be matched" in said
    assert '"brightspace 41101" = "aquill"' in said
    room.settings('[same_student]\n"brightspace 41101" = "aquill"')
    out, _ = exported(room, sheet)
    assert read_grades(out, "brightspace") == {"aquill": "20.00", "aquill2": "10.00"}


def test_another_assignments_worksheet_is_refused(room):
    graded(room, "moodle", {ADA: 1})
    before = (room.course.root / "roster/ps1.json").read_bytes()
    with pytest.raises(CourseError, match="worksheet of another assignment"):
        exported(room, room.sheet("moodle", [ADA], name="ps2"))
    assert (room.course.root / "roster/ps1.json").read_bytes() == before
    assert not (room.folder / "out.csv").exists()


def test_a_plain_class_list_without_a_maximum(room):
    graded(room, "plain", {ADA: 0.75})
    sheet = room.folder / "class.csv"
    sheet.write_text("Username,PS 1\naquill\ntreed\n")
    out, said = exported(room, sheet)
    assert out.read_text() == "Username,PS 1\naquill,7.50\ntreed\n"
    assert "out of 10 and not scaled" in said


def test_export_before_grading(room):
    with pytest.raises(CourseError, match="Run `bayes-course grade ps1` first"):
        exported(room, room.sheet("canvas", [ADA]))


@pytest.mark.parametrize(
    ("platform", "name"),
    [
        ("canvas", "quillada_4101_612141001010_ps1-feedback.ipynb"),
        ("moodle", "Ada Quill_70101_assignsubmission_file/ps1-feedback.html"),
        ("brightspace", "41101-260001 - Ada Quill - Mar 2, 2026 941 PM/ps1-feedback.html"),
        ("blackboard", "aquill/ps1-feedback.html"),
    ],
)
def test_feedback_goes_back_under_the_platforms_names_with_solutions_only_on_request(
    room, platform, name
):
    graded(room, platform, {ADA: 0.5})
    for solutions in (None, True):
        exported(room, room.sheet(platform, [ADA, TOM]), solutions=solutions)
        with zipfile.ZipFile(room.folder / "out-feedback.zip") as archive:
            assert archive.namelist() == [name]
            assert (b"formula = 0.18" in archive.read(name)) == bool(solutions)


@pytest.mark.parametrize("platform", ["canvas", "moodle", "brightspace"])
def test_a_sheet_saved_as_a_workbook_comes_back_as_csv(room, platform):
    graded(room, platform, {ZOE: 0.875})
    book = openpyxl.Workbook()
    for line in read_lines(room.sheet(platform, [ZOE, TOM], grades={"treed": "9.5"}), platform):
        book.active.append(
            [float(cell) if re.fullmatch(r"[\d.]+", cell) else cell for cell in line]
        )
    book.save(room.folder / "sheet.xlsx")
    out, _ = exported(room, room.folder / "sheet.xlsx")
    assert read_grades(out, platform) == {"z_berg": "17.50", "treed": "9.5"}


def test_a_name_that_excel_garbled_does_not_undo_a_match(room):
    graded(room, "brightspace", {MING: 1})
    sheet = room.sheet("brightspace", [MING])
    room.take_in(sheet=sheet)
    sheet.write_bytes(sheet.read_text("utf-8-sig").encode("cp1252", "replace"))
    out, _ = exported(room, sheet)
    assert read_grades(out, "brightspace") == {"mli": "20.00"}
    assert [each.name for each in room.enrolments().values()] == [MING.name]


def test_work_that_came_after_grading_stops_the_export(room):
    graded(room, "canvas", {ADA: 1})
    room.take_in(room.download("canvas", [handin(ADA, "again", ON_TIME + timedelta(days=1))]))
    with pytest.raises(CourseError, match=r"changed since grading \(1 student"):
        exported(room, room.sheet("canvas", [ADA]))


@pytest.mark.parametrize(("platform", "grade"), [("moodle", "20.00"), ("canvas", "22.00")])
def test_extra_credit_is_held_to_the_maximum_only_where_it_would_be_dropped(room, platform, grade):
    graded(room, platform, {ADA: 1})
    with Gradebook(room.course) as book, book.marking():
        book.marks(assignment()).write(
            room.id_of("aquill"), ("ps1", "test_sum"), StoredMark(extra_credit=1)
        )
    out, _ = exported(room, room.sheet(platform, [ADA]))
    assert read_grades(out, platform) == {"aquill": grade}


def test_grades_made_with_an_older_reference_stop_the_export(room, monkeypatch):
    graded(room, "canvas", {ADA: 1})
    monkeypatch.setattr("autograder.execution.fingerprints.digest", lambda *_: "corrected")
    with pytest.raises(CourseError, match="Run `bayes-course grade ps1` first"):
        exported(room, room.sheet("canvas", [ADA]))


DAY = timedelta(days=1)
FIRST, RESUBMITTED = handin(ADA, "draft"), handin(ADA, time=ON_TIME + 5 * DAY)


def moodle_cell(room, *work):
    """Ada's exported grade, given a worksheet that shows this work, and what export said."""
    out, said = exported(room, room.sheet("moodle", [ADA], work))
    return read_grades(out, "moodle")["aquill"], said


@pytest.mark.parametrize("sheet_comes", ["with the first", "with both", "at export"])
def test_a_moodle_resubmission_does_not_take_the_first_hand_ins_time(room, sheet_comes):
    room.settings(LATE_POLICY)
    old = room.sheet("moodle", [ADA], [FIRST])
    room.take_in(room.download("moodle", [FIRST]), old if sheet_comes != "at export" else None)
    if sheet_comes == "with both":
        room.take_in(room.download("moodle", [RESUBMITTED]), old)
    graded(room, "moodle", {ADA: 1}, [RESUBMITTED])
    cell, said = moodle_cell(room, FIRST)
    assert cell == ""
    assert re.search(r"needs their time of handing in, from a newer sheet or .*quill\.", said)
    assert moodle_cell(room, RESUBMITTED)[0] == "10.00"


def test_a_time_that_a_roster_of_0_1_0_gave_to_both_hand_ins_is_held_too(room):
    room.settings(LATE_POLICY)
    room.take_in(room.download("moodle", [FIRST]), room.sheet("moodle", [ADA], [FIRST]))
    room.take_in(room.download("moodle", [RESUBMITTED]))
    roster = room.course.roster("ps1")
    roster.write_text(roster.read_text().replace('"time": ""', f'"time": "{ON_TIME.isoformat()}"'))
    graded(room, "moodle", {ADA: 1}, [RESUBMITTED])
    assert moodle_cell(room, FIRST)[0] == ""
    assert moodle_cell(room, RESUBMITTED)[0] == "10.00"


@pytest.mark.parametrize("first_sheet", [True, False])
def test_a_worksheet_that_shows_a_newer_hand_in_gets_no_old_grade(room, first_sheet):
    if first_sheet:
        room.take_in(sheet=room.sheet("moodle", [ADA], [handin(ADA)]))
    graded(room, "moodle", {ADA: 0.5})
    cell, said = moodle_cell(room, RESUBMITTED)
    assert cell == ""
    assert re.search(r"exported for \S*quill\. Download the work and the sheet again", said)
    assert zipfile.ZipFile(room.folder / "out-feedback.zip").namelist() == []
    assert moodle_cell(room, FIRST)[0] == ""
    room.settings(LATE_POLICY + "handed_in.ps1.aquill = 2026-03-03")
    assert moodle_cell(room, RESUBMITTED)[0] == "9.00"


def test_a_first_hand_in_after_the_download_is_not_called_nothing(room):
    graded(room, "moodle", {ADA: 1})
    _, said = exported(room, room.sheet("moodle", [ADA, TOM], [FIRST, handin(TOM)]))
    assert "1 whose latest hand-in has not been graded: treed" in said


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("between", [[], ["changed"]])
def test_the_same_files_again_after_the_deadline_are_not_late(room, platform, between):
    room.settings(LATE_POLICY)
    for days, text in enumerate([None, *between, None]):
        work = [handin(ADA, text, ON_TIME + days * DAY, late=days > 0)]
        sheet = room.sheet(platform, [ADA], work)
        room.take_in(room.download(platform, work), sheet)
    graded(room, platform, {ADA: 1}, work)
    assert read_grades(exported(room, sheet)[0], platform) == {"aquill": "20.00"}


def test_canvas_members_who_each_have_their_groups_attachment(room):
    team = notebook("team")
    files = {f"team3_{4000 + s.number}_880011_ps1.ipynb": team for s in (ADA, TOM)}
    files |= entries("canvas", [handin(ZOE)])
    room.take_in(room.files(files), room.sheet("canvas", [ADA, TOM, ZOE]))
    assert room.work() == {"aquill": "team", "treed": "team", "z_berg": "z_berg"}
    assert room.warnings() == ""


def test_feedback_for_canvas_opens_under_the_name_of_the_students_upload(room):
    work = [
        Handin(ADA, {"ps1.ipynb": notebook("aquill")}),
        Handin(TOM, {"work.zip": zip_of({"ps1.ipynb": notebook("treed")})}),
        Handin(ZOE, {"ps1.pdf": b"%PDF"}),
    ]
    room.take_in(room.download("canvas", work), room.sheet("canvas", [ADA, TOM, ZOE]))
    for each in (TOM, ZOE):
        (room.course.submitted(each.login, "ps1") / "a.ipynb").write_bytes(notebook(each.login))
    graded(room, "canvas", {ADA: 1, TOM: 1, ZOE: None}, work)
    _, said = exported(room, room.sheet("canvas", [ADA, TOM, ZOE]))
    with zipfile.ZipFile(room.folder / "out-feedback.zip") as archive:
        ada, tom, zoe = sorted(archive.namelist())
        assert b"<strong>10</strong> / 10" in archive.read(ada)
        assert zipfile.ZipFile(io.BytesIO(archive.read(tom))).namelist() == ["ps1-feedback.ipynb"]
        assert zoe == "z_berg/ps1-feedback.ipynb"
    assert "cannot return the feedback of z_berg" in said


def test_moodles_steps_put_the_grades_first_and_name_the_box_to_tick(room):
    graded(room, "moodle", {ADA: 1})
    first, _, last = moodle_cell(room, FIRST)[1].splitlines()[-3:]
    assert "out.csv with Upload grading worksheet, as UTF-8 with the separator comma" in first
    assert 'Tick "Allow updating records that have been modified more recently' in first
    assert "out-feedback.zip with Upload multiple feedback files" in last


def test_no_file_of_the_course_is_overwritten(room, monkeypatch):
    graded(room, "canvas", {ADA: 1})
    root, sheet = room.course.root, room.sheet("canvas", [ADA])
    monkeypatch.chdir(root)
    for name in ("upload.csv", "upload.csv", "gradebook.csv", "reports/ps1/upload.csv"):
        export(room.course, "ps1", sheet, Path(name))
    (root / "notes.csv").write_text("mine")
    (room.folder / "link.csv").symlink_to(root / "gradebook.db")
    (room.folder / "linked").symlink_to(root)
    (root / "other-feedback.zip").symlink_to("notes.csv")
    before = room.state(), sheet.read_bytes()
    for name in (
        *("gradebook.db", "gradebook.db-wal", "course.toml", "notes.csv", "roster/ps1.json"),
        *("reports/ps1/grades.csv", "source/ps1/new.csv", "reports/../gradebook.db", "other.csv"),
        *("../link.csv", "../linked/notes.csv", "../linked/release/new.csv", f"../{sheet.name}"),
    ):
        with pytest.raises(CourseError, match="Choose another name"):
            export(room.course, "ps1", sheet, Path(name))
    assert (room.state(), sheet.read_bytes()) == before


def test_a_mark_above_its_maximum_is_named(room):
    graded(room, "canvas", {ADA: 1, TOM: 1})
    with Gradebook(room.course) as book, book.marking():
        book.marks(assignment()).write("reedtom", ("ps1", "test_sum"), StoredMark(score=11))
    _, said = exported(room, room.sheet("canvas", [ADA, TOM]))
    assert "above its exercise's maximum: reedtom." in said


def test_the_column_is_remembered_once_it_has_been_found(room):
    graded(room, "canvas", {ADA: 1})
    sheet = room.sheet("canvas", [ADA], title="Homework A")
    exported(room, sheet, column="Homework A")
    with pytest.raises(CourseError, match="Choose with --column"):
        exported(room, sheet, column="Homework B")
    assert 'under "Homework A (5501)"' in exported(room, sheet)[1]
