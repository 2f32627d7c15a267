"""What `site` writes, and where it refuses to. tests/browser/test_site.py uses the result."""

import io
import re
import zipfile
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from autograder.authoring.site.folder import write_site
from autograder.common.errors import CourseError
from autograder.common.files import files_in, write_files
from autograder.workflows.site import site
from tests.support.courses import new_course
from tests.support.notebooks import Notebook

TITLE = "Stats <b>101</b> & </script>"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path / "course", keep=["ps1", "ps2"])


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
    for page in [
        folder / "index.html",
        *folder.glob("course/0*.html"),
        *folder.glob("*/ps1/*.html"),
    ]:
        for target in re.findall(r'(?:href|src)="([^"#:?]+)[?"]', page.read_text("utf-8")):
            assert (page.parent / unquote(target)).resolve().is_relative_to(folder.resolve())
            assert (page.parent / unquote(target)).is_file(), (page, target)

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
