import pytest

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.model.settings import Settings, read_settings
from tests.support.notebooks import ROOT


@pytest.fixture
def read(tmp_path):
    for name in ("ps1", "hw"):
        (tmp_path / "source" / name).mkdir(parents=True)
        (tmp_path / "source" / name / f"{name}.ipynb").touch()

    def read(text):
        (tmp_path / "course.toml").write_text(text)
        return read_settings(Course(tmp_path))

    return read


def test_what_is_left_out_has_no_value(read):
    assert read("") == read("[handout]\n[unisolated]") == Settings()
    assert Settings().handout is None
    assert read("[handout]\nassignments = []").handout == ()


def test_the_shipped_file_sets_nothing_and_has_no_heading(read):
    text = (ROOT / "course.toml").read_text()
    assert read(text) == Settings()
    assert "\n[" not in text


def test_a_heading_may_be_repeated(read):
    settings = read('[groups.ps1]\na = "b"\n[late]\n[groups.ps1]  # again\nc = [\n"d"\n]')
    assert settings.groups == {"ps1": {"a": ["b"], "c": ["d"]}}


@pytest.mark.parametrize(
    ("shown", "meant"),
    [
        ("Dec 31 at 9:30am", "2026-12-31 09:30"),
        ("Jan 2 at 12:05am", "2027-01-02 00:05"),
        ("Jan 2 at  9pm", "2027-01-02 21:00"),
        ("2 Jan at 21:15", "2027-01-02 21:15"),
        ("Jan 2, 2027 at 9:30pm", "2027-01-02 21:30"),
    ],
)
def test_a_time_from_speedgrader_has_the_year_nearest_the_due_date(read, shown, meant):
    dates = f'time_zone = "UTC"\n[due]\nps1 = "2026-12-30"\n[handed_in.ps1]\nada = "{shown}"'
    assert f"{read(dates).handed_in['ps1']['ada']:%Y-%m-%d %H:%M}" == meant


def test_the_title_the_site_and_the_handout(read):
    settings = read(
        'title = " Odds  & ends"\nsite_url = "https://example.org/bayes"\n'
        '[handout]\nassignments = ["PS1", "hw"]'
    )
    assert settings.title == "Odds & ends"
    assert settings.site_url == "https://example.org/bayes/"
    assert settings.handout == ("ps1", "hw")


def test_only_the_tests_listed_are_unisolated(read):
    settings = read('[unisolated]\nps1 = ["test_plot"]\nhw = "all"')
    assert settings.unisolated == {"ps1": ("test_plot",), "hw": "all"}
    assert settings.unisolated == {"ps1": ("test_plot",), "hw": "all"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("title = [1]", "title should be text"),
        ('site_url = "example.org"', "whole address"),
        ('site_url = "javascript:alert(1)"', "whole address"),
        ('[groups]\ntitle = "Odds"', "title belongs at the top.* line 2"),
        ('[groups.ps1]\nsite_url = "https://a.org"', "site_url belongs at the top"),
        ("[groups.ps1]\n\nPercent per day = 1", "line 3"),
        ("[due]\npercent_per_day = 1", r"percent_per_day belongs under a line \[late\]"),
        ('chapters = ["a"]', r"chapters belongs under a line \[handout\]"),
        ('ps1 = "2026-03-02"', "ps1, at line 1, needs a heading"),
        (
            '[unisolated]\nhw = "all"\n[late]\n[unisolated]\nhw = ["t"]',
            "hw is given at line 5, but already stands under the same heading at line 2",
        ),
        ('[handout]\nchapters = ["07_more"]', "07_more is not a notebook in course/"),
        ('[handout]\nfiles = ["course/../lectures/a.pdf"]', "Only what is in course/"),
        ('[handout]\nfiles = ["source/hw"]', "Only what is in course/"),
        ('[handout]\nfiles = ["source/hw/gone.csv"]', "does not exist"),
        ('[handout]\nfiles = ["source/hw/hw.ipynb"]', "has the notebook"),
        ('[sandbox]\nwithout_landlock = "no"', "true or false"),
        ('[handed_in.ps1]\nada = "Mar 3 at 9:30am"', "cannot be read as a date for certain"),
        ('[handout]\nassignments = ["ps9"]', "ps9 is not an assignment"),
        ('[handout]\nsets = ["ps1"]', "sets is not a setting of"),
        ("[unisolated]\nhw = true", 'or "all"'),
        ('[unisolated]\nps9 = "all"', "ps9 is not an assignment"),
    ],
)
def test_a_mistake_is_named(read, text, said):
    with pytest.raises(CourseError, match=said):
        read(text)
