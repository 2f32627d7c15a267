"""What `site` writes, and where it refuses to. tests/browser/test_site.py uses the result."""

import io
import json
import re
import zipfile
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from autograder.authoring.editions import with_declaration, with_editions
from autograder.authoring.load import load_with_release
from autograder.authoring.site.editions import known_stamps
from autograder.authoring.site.folder import write_site
from autograder.authoring.site.reading import prose
from autograder.common.errors import CourseError
from autograder.common.files import files_in, write_files
from autograder.model.course import Course
from autograder.model.stamp import MODULES, STAMP
from autograder.workflows.site import site
from tests.support.courses import new_course
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged

TITLE = "Stats <b>101</b> & </script>"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path / "course", keep=["ps1", "ps2"])


def crawl(folder):
    """The pages that links lead to from the front page. No link is dead."""
    pages = [folder.resolve() / "index.html"]
    for page in pages:
        html = page.read_text("utf-8")
        if page.with_suffix(".ipynb").is_file():  # what shows once Jupyter has started
            html += "".join(
                prose(c["source"])
                for c in Notebook.read(page.with_suffix(".ipynb")).cells
                if c["cell_type"] == "markdown"
            )
        ids = {each["id"] for each in BeautifulSoup(html, "html.parser").select("[id]")}
        assert set(map(unquote, re.findall(r'href="#([^"]+)"', html))) <= ids, page
        for target in re.findall(r'(?:href|src)="([^"#:?]+)[#?"]', html):
            path = (page.parent / unquote(target)).resolve()
            assert path.is_relative_to(folder.resolve()), (page, target)
            assert path.is_file(), (page, target)
            if path.suffix == ".html" and path not in pages:
                pages.append(path)
    return pages


def test_the_front_page_follows_the_listed_chapters_and_shows_due_dates(course):
    text = "# My own\nSee [odds](02_odds_form.ipynb), [priors](06_priors.ipynb#a), [the guide]"
    text += "(README.md), [a set](ps2/ps2.ipynb), [another](ps1/ps1.ipynb) and ![a map](map.svg)."
    Notebook.of(cell(text, "markdown")).save(course.chapters / "my own.ipynb")
    (course.chapters / "map.svg").write_text("<svg/>")
    settings = """time_zone = "Europe/London"
        handout.chapters = ["03_base_rates", "my own", "02_odds_form"]
        handout.assignments = ["ps2"]
        extensions.ps2.aquill = 2026-07-01
        due.ps2 = 2026-06-0"""
    versions = set()
    for day, shown in ((1, "Monday 1"), (2, "Tuesday 2")):
        (course.root / "course.toml").write_text(f"{settings}{day}")
        site(course, folder := course.root / "site")
        front = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")
        assert [each.text for each in front.select("time")] == [f"{shown} June 2026, 23:59 BST"]
        versions.add((folder / "version.json").read_text())
    assert len(versions) == 2  # or browsers would go on showing the old date
    titles = [link.text.split(":")[0] for link in front.select("h3 a")]
    assert titles == ["Chapter 3", "My own", "Chapter 2", "Problem set 2"]
    assert set(crawl(folder)) == {folder / "index.html", *folder.glob("course/**/*.html")}


def test_the_site_holds_the_listed_sets_and_every_link_is_relative_and_whole(course):
    settings = f'title = "{TITLE}"\n[handout]\nassignments = ["ps1"]'
    (course.root / "course.toml").write_text(settings)
    folder = course.root / "site"
    site(course, folder)

    front = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")
    assert front.h1.text == front.title.text == TITLE
    assert [link.text.split(":")[0] for link in front.select("h3 a")] == [
        *(f"Chapter {number}" for number in range(1, 7)),
        "Problem set 1",
    ]
    assert len(crawl(folder)) == 9  # with the front page and the guide

    files = {n: c for n, c in files_in(folder).items() if not n.startswith("jupyterlite")}
    assert files["bayeslab.zip"] == (course.root / "release/bayeslab.zip").read_bytes()
    for name in [name for name in files if name.endswith(".zip")]:
        with zipfile.ZipFile(io.BytesIO(files[name])) as archive:
            files |= {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
    assert not [name for name in files if "ps2" in name]
    secrets = (b"BEGIN SOLUTION", b"HIDDEN TESTS", b"autograder.reference")
    assert not [name for name, content in files.items() if any(s in content for s in secrets)]


def test_a_solution_in_a_chapter_stops_the_site(course):
    solution = "".join(Notebook.read(course.source("ps1") / "ps1.ipynb")["absent"]["source"])
    (course.chapters / "requirements.txt").write_text(
        re.sub(r".*(BEGIN|END) SOLUTION", "", solution)
    )
    with pytest.raises(CourseError, match=r"requirements\.txt"):
        site(course, course.root / "site")
    assert not (course.root / "site").exists()


@pytest.mark.parametrize("name", [".", "www", "course.toml", "course/site", "source/ps1/site"])
def test_a_folder_that_site_did_not_make_is_left_alone(course, name):
    write_files(course.root / "www", {"index.html": b"mine"})
    before = files_in(course.root)
    with pytest.raises(CourseError, match=r"did not make it|which `build` uses"):
        site(course, course.root / name)
    assert files_in(course.root) == before


def test_a_new_site_replaces_only_the_files_of_the_old(tmp_path):
    write_site(tmp_path, {"index.html": b"old", "course/ps9/ps9.html": b"withdrawn"})
    write_files(tmp_path, {".git/HEAD": b"ref", "CNAME": b"example.org"})
    write_site(tmp_path, {"index.html": b"new"})
    assert files_in(tmp_path) == {"CNAME": b"example.org", "index.html": b"new"}
    assert (tmp_path / ".git/HEAD").is_file()
    assert not (tmp_path / "course").exists()
    with pytest.raises(CourseError, match="CNAME is not one of the site's files"):
        write_site(tmp_path, {"index.html": b"newer", "CNAME": b""})
    assert files_in(tmp_path)["index.html"] == b"new"


def test_the_page_is_told_what_differs_for_each_stamp_that_a_copy_can_carry(tmp_path):
    course = Course(tmp_path)

    def published(rate, saved):
        Notebook.of(
            tagged("setup", "from figures import rate"),
            answer("twice", "twice = 2 * rate"),
            hidden("test_twice", "assert twice == 2 * rate"),
            answer("one", "one = 1"),
            hidden("test_one", "assert one == 1"),
        ).save(course.source("hw") / "hw.ipynb")
        (course.source("hw") / "figures.py").write_text(f"rate = {rate}")
        loaded, files = load_with_release(course, "hw")
        stamp = json.loads(files["hw.ipynb"])["metadata"][STAMP]
        return with_editions(course, loaded, saved), stamp

    def told(assignment, stamp):
        known = known_stamps(assignment, assignment.present_editions()[0])
        return next(each for each in known if each.pop("stamp") == stamp)

    first, old = published(3, None)
    of_0_2_0 = {key: value for key, value in old.items() if key != MODULES}
    assert told(first, old)["isPresent"]
    assert told(first, of_0_2_0)["isPresent"]
    second, new = published(4, first)
    assert told(second, new)["isPresent"]
    differs = {"isPresent": False, "marks": {"twice": "changed"}, "hasOtherFiles": True}
    assert told(second, old) == told(second, of_0_2_0) == differs | {"mayHandIn": True}
    assert not told(with_declaration(second, present_figures=True), old)["mayHandIn"]
