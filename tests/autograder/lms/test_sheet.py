"""Sheets as platforms write them and as people save them."""

import csv
import io
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.common.errors import CourseError
from autograder.common.files import decode
from autograder.common.times import read_times
from autograder.lms.export.grade_column import find_column, maximum_of
from autograder.lms.roster.sheet import read_sheet
from autograder.lms.roster.table import SEPARATORS, split
from tests.support.classroom import assignment, handin
from tests.support.platforms import ADA, PLATFORMS, TOM, ZOE, Student, read_lines, write_sheet

EVENING = datetime(2026, 3, 2, 21, 41)


def read(room, text):
    path = room.folder / "typed.csv"
    path.write_text(text)
    return read_sheet(path)


def summary(sheet):
    column = find_column(sheet, assignment(), None)
    return sheet.platform.name, list(sheet.rows.values()), column.heading, column.maximum


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    ("separator", "encoding", "above"),
    [
        (";", "cp1252", ""),
        (",", "utf-8-sig", "Grades, spring term\r\n\r\n"),
        ("\t", "utf-16", ""),
        (";", "utf-8", "sep=;\r\n"),
    ],
)
def test_a_sheet_saved_another_way_reads_the_same(room, platform, separator, encoding, above):
    path = room.sheet(platform, [ADA, Student("José", "Müller", "jm", 103), TOM], [handin(ADA)])
    clean = summary(read_sheet(path))
    lines = [[*line, "", ""] for line in read_lines(path, platform)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*lines[:-1], [], lines[-1], [""] * 4])
    path.write_bytes((above + text.getvalue()).encode(encoding))
    assert summary(read_sheet(path)) == clean
    assert len(clean[1]) == 3


@pytest.mark.parametrize(
    "text",
    [
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        'Teilnehmer/in70311,Ada Quill,a@example.edu,Abgegeben,,"20,00",Ja,'
        '"Montag, 2. März 2026, 21:41",-,\n',
        "Identificador,Nome completo,Endereço de email,Status,Nota,Nota máxima,Pode,"
        "Última modificação (envio),Última modificação (nota),Comentários\n"
        'Participante70311,Ada Quill,a@example.edu,Enviado,"20,00","20,00",Sim,'
        '"segunda, 2 mar 2026, 21:41",-,\n',
        "ID,Name,Email address,Status,Bewertung,Bestwertung,Abgabe,Bewertet\n"
        'Teilnehmer/in70311,Ada Quill,a@example.edu,Abgegeben,,"20,00",02.03.2026 21:41,-\n',
    ],
)
def test_moodles_worksheet_in_another_language(room, text):
    platform, (row,), heading, maximum = summary(read(room, text))
    assert (platform, maximum) == ("Moodle", "20,00")
    assert heading in ("Bewertung", "Nota")
    assert read(room, text).upload_columns == list(range(8 if "Name,Email" in text else 9))
    assert (row.name, row.time) == ("Ada Quill", EVENING.isoformat())
    assert row.ids == {"moodle": "70311", "email": "a@example.edu"}


def test_blackboard_in_another_language(room):
    sheet = read(room, "Etternavn,Fornavn,Brukernavn,ps1 [Poeng: 20] |904\nQuill,Ada,aquill,\n")
    assert summary(sheet)[1][0].ids == {"login": "aquill"}


def test_canvas_with_separate_names_and_no_points_row(room):
    sheet = read(room, "LastName,FirstName,ID,Section,ps1 (5501)\nQuill,Ada,4101,A,\n")
    assert [(row.name, row.key) for row in sheet.rows.values()] == [("Ada Quill", "canvas 4101")]


def test_rounded_and_shared_ids_identify_nobody(room):
    lines = "Username,ID,Email\nada,1.23457E+11,none@example.edu\ntom,1.23457E+11,none@example.edu"
    sheet = read(room, lines)
    assert [row.ids for row in sheet.rows.values()] == [{"login": "ada"}, {"login": "tom"}]
    assert 'line 2 (2 in all), "1.23457E+11" is an id that a spreadsheet' in sheet.notes[0].text


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 2 March 2026, 9:41 PM",
        "Monday 2 March 2026 at 21:41",
        "Mar 2, 2026 941 PM",
        "2026-03-02T21:41:00",
        "lunes, 2 de marzo de 2026, 21:41",
        "lundi 2 mars 2026, 21:41",
        "Понедельник, 2 марта 2026, 21:41",
        "2026年 03月 2日(月曜日) 21:41",
        "2.3.26 21:41",
    ],
)
def test_times(text):
    assert read_times([text]) == {text: EVENING}


def test_a_numeric_date_is_read_only_if_its_column_shows_the_order():
    assert read_times(["02/03/2026 21:41"]) == {}
    assert read_times(["02/03/2026 21:41", "28/02/2026 12:05 AM"]) == {
        "02/03/2026 21:41": EVENING,
        "28/02/2026 12:05 AM": datetime(2026, 2, 28, 0, 5),
    }


@pytest.mark.parametrize(
    ("titles", "wanted", "found"),
    [
        (["ps10", "PS 1", "ps2"], None, "PS 1"),
        (["ps1 resit", "ps1"], None, "ps1"),
        (["Quiz 1", "Problem Set 01: Bayes"], None, "Problem Set 01: Bayes"),
        (["Bayes HW1"], None, "Bayes HW1"),
        (["HW1", "Quiz 1"], "hw 1", "HW1"),
        (["HW1", "HW1"], "5501", "HW1"),
    ],
)
def test_finding_the_column(room, titles, wanted, found):
    assert find_column(canvas_sheet(room, titles), assignment(), wanted).title == found


@pytest.mark.parametrize("titles", [["HW1", "Quiz 1"], ["ps1", "PS1"], ["ps2"], ["Midterm"]])
def test_a_column_in_doubt_is_not_guessed(room, titles):
    with pytest.raises(CourseError, match=rf'--column, from: "{titles[0]} \(5500\)"'):
        find_column(canvas_sheet(room, titles), assignment(), None)


def canvas_sheet(room, titles):
    headings = ",".join(f"{title} ({5500 + n})" for n, title in enumerate(titles))
    return read(room, f"Student,ID,Section,{headings}\nAda,4101,A,12\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no headings"),
        (b"a,b\n1,2\n", "no headings that say who the students are"),
        (b"Student,ID,Section\n", "lists no students"),
        (b"PK\x03\x04", "CSV UTF-8"),
        (b'Student,ID,Section,ps1 (1)\n"""Quill, Ada"",4101,A,"\n', "each line into a single cell"),
    ],
)
def test_what_is_no_sheet(room, content, message):
    (room.folder / "sheet").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        read_sheet(room.folder / "sheet")


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.text('aé李 ,;\t"\r\n=#', max_size=6), min_size=2, max_size=4), min_size=1),
    st.sampled_from(list(SEPARATORS)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_one_cell_changes_and_nothing_else(lines, separator, encoding):
    def saved():
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([["Student", "Grade"], *lines])
        return text.getvalue().encode(encoding)

    lines[-1][1] = "old"
    table = split(*decode(saved(), "sheet"), separator)
    assert table.to_bytes() == saved()
    table.put(len(lines), 1, "17.50")
    lines[-1][1] = "17.50"
    assert table.to_bytes() == saved()


@settings(max_examples=60)
@given(st.sampled_from(PLATFORMS), st.integers(0, 500), st.integers(0, 40), st.binary(max_size=9))
def test_a_damaged_sheet_is_kept_byte_for_byte_or_refused(
    tmp_path_factory, platform, at, cut, junk
):
    path = write_sheet(tmp_path_factory.mktemp("sheet") / "sheet.csv", platform, [ADA, ZOE])
    content = path.read_bytes()
    path.write_bytes(content[:at] + junk + content[at + cut :])
    try:
        assert read_sheet(path).table.to_bytes() == path.read_bytes()
    except CourseError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_polish_names_in_the_windows_encoding(room, platform):
    students = [Student("Łukasz", "Wójcik", "lw", 1), Student("Małgorzata", "Dąbrowska", "md", 2)]
    path = room.sheet(platform, [ADA, TOM, *students])
    clean = summary(read_sheet(path))
    text = path.read_text("utf-16" if platform == "blackboard" else "utf-8-sig")
    path.write_bytes(text.encode("cp1250"))
    assert summary(read_sheet(path)) == clean
    assert "Łukasz" in clean[1][2].name


def test_a_line_of_totals_is_no_student_and_an_id_is_no_decimal(room):
    sheet = read(room, "Name,ID,ps1\nAda Quill,4101.0,3\nAverage,,3\n")
    assert [row.ids for row in sheet.rows.values()] == [{"number": "4101"}]


@pytest.mark.parametrize("maximum", ["1,000", "2E+999", "n/a"])
def test_a_maximum_in_doubt_is_not_guessed(room, maximum):
    sheet = read(room, f'Student,ID,Section,ps1 (1)\nPoints Possible,,,"{maximum}"\nAda,4101,A,\n')
    with pytest.raises(CourseError, match="cannot be read for certain"):
        maximum_of(sheet.columns[0], sheet)


MOODLE_HEADINGS = {
    "en": "Identifier,Full name,Status,Grade,{},Last modified (submission),Last modified (grade)",
    "de": "ID,Name,Status,Bewertung,{},Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
}


def worksheet(language, heading, cell):
    row = f'Participant 70311,Ada Quill,Submitted,,"{cell}",02.03.2026 21:41,-'
    return f"{MOODLE_HEADINGS[language].format(heading)}\n{row}\n"


@pytest.mark.parametrize("language", MOODLE_HEADINGS)
@pytest.mark.parametrize("maximum", ["2.000E+01", "2,00E+01", "2e1"])
def test_a_maximum_as_a_spreadsheet_writes_it(room, language, maximum):
    sheet = read(room, worksheet(language, "Maximum Grade", maximum))
    assert maximum_of(sheet.columns[0], sheet) == 20


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (worksheet("en", "Scale", "Poor\nFair\nGood"), "Type to Point"),
        (worksheet("en", "Scale", "1\n2\n3"), "Type to Point"),
        (worksheet("de", "Skala", "schlecht\ngut"), "Type to Point"),
        ("Student,ID,Section,ps1 (1)\nAda,4101,A,B+\nTom,4102,A,\n", "Display Grade as"),
        ("Last,First,Username,ps1 [Total Pts: 20 Letter] |9\nQ,Ada,aquill,\n", "to Score"),
        ("Last,First,Username,ps1 [Total Pts: 20 Percentage] |9\nQ,Ada,aquill,\n", "to Score"),
        ("Username,ps1 Grade Symbol,End-of-Line Indicator\n#aquill,,#\n", "Numeric"),
        ("Username,ps1\naquill,Pass\n", "--column"),
    ],
)
def test_a_column_of_letters_or_a_scale_is_refused(room, text, advice):
    with pytest.raises(CourseError, match=f"does not hold points.*{advice}"):
        find_column(read(room, text), assignment(), None)
