"""The site as `bayes-course site` builds it, with Pyodide's CDN answered from a local copy."""

import os
import re
import zipfile

import pytest
from playwright.sync_api import expect

from autograder.authoring.site.folder import write_site
from autograder.authoring.site.pages import site_files
from autograder.workflows.grade import grade
from autograder.workflows.site import site
from tests.support.accessibility import assert_accessible
from tests.support.courses import FULL, grades, hand_in, new_course
from tests.support.jupyterlab import PATIENCE_S
from tests.support.notebooks import RIGHT, Notebook, blank, solved
from tests.support.pyodide_copy import COPY
from tests.support.site import SitePage
from tests.support.web_host import web_host

ANSWER, LATER_ANSWER = "p_flagged = 0.021  # mine", "p_flagged = 0.0209  # later"
FIRST_BLANK = "# Define p_flagged and"
FILL_STORAGE = "() => { IDBObjectStore.prototype.put = function () { this.transaction.abort() } }"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("site") / "course", keep=["ps1"])
    site(course, course.root / "www/term 1/bayes")
    return course


@pytest.fixture
def host(course):
    with web_host(course.root / "www") as host:
        yield host


@pytest.fixture
def context(browser, host):
    with browser.new_context(proxy=host.proxy, ignore_https_errors=True) as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        yield context


def deploy(course, folder, edit=lambda content: content):
    """Another site on the same host, from the course's notebooks after `edit`."""
    with zipfile.ZipFile(course.students_zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files |= {name: edit(files[name]) for name in files if name.endswith(".ipynb")}
    write_site(course.root / "www" / folder, site_files("Another course", files, ["ps1"]))


def run_check_alone(student, check, told):
    """The set-up that a check needs is out of sight, so the page must have run it."""
    student.cell(check).locator(".cm-content").click()
    student.page.keyboard.press("ControlOrMeta+Enter")
    expect(student.cell(check).locator(".jp-OutputArea")).to_contain_text(told)


def visit(context, url):
    page = context.new_page()
    page.goto(url)
    return SitePage(page)


def test_from_the_front_page_through_a_chapter_and_a_set_to_a_grade(course, host, context):
    if not COPY.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("There is no local copy of Pyodide. With npm installed, run: make pyodide")
    student = visit(context, f"{host.url}term 1/bayes/")
    page, notebook = student.page, student.notebook
    page.get_by_role("link", name="Chapter 6").click()
    page.locator("#reading").get_by_text("Check your prediction").first.click()
    student.expect_status("Ready")
    expect(notebook.locator("details[open]")).to_be_in_viewport()  # the reader keeps their place
    expect(notebook.get_by_role("button", name="New problem")).to_have_count(1)
    # The plot shows as it was stored. Had it run, it would have failed: this CDN has no matplotlib.
    expect(student.cell("plt.hist").locator(".jp-RenderedImage img")).to_be_visible()
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    explorer = notebook.locator(".bayeslab-explorer").first
    before = explorer.locator(".bayeslab-sentence").inner_text()
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer.locator(".bayeslab-sentence")).not_to_have_text(before, use_inner_text=True)
    notebook.locator(".bl-concepts .bl-right summary").first.click()
    expect(notebook.locator(".bl-concepts").get_by_text("✓ Right.").first).to_be_visible()

    page.get_by_role("link", name="Bayes' theorem").click()
    page.get_by_role("link", name="Problem set 1").click()
    student.expect_status("Ready")
    run_check_alone(student, "fraud_question.check", "p_flagged: Not defined yet")
    student.write(RIGHT["fraud"], instead_of=FIRST_BLANK)
    # In effect endless, but it ends by itself if the test fails.
    loop = "import time\nend = time.time() + 300\nwhile time.time() < end: print('more')"
    student.write(loop, instead_of="# Define p_winner")
    student.choose("Run", "Run All Cells")
    expect(student.cell("The rest of this cell's output is not shown")).to_be_visible()
    student.press("Stop")
    run_check_alone(student, "absent_question.check", "Not a function yet")  # while it restarts
    student.write(RIGHT["winner"], instead_of="while time.time()")
    student.write(RIGHT["ids"], instead_of="# Define p_alert")
    student.write(RIGHT["ids_explain"], instead_of="YOUR ANSWER HERE")
    student.write(RIGHT["absent"], instead_of="def posterior_if_absent")
    student.expect_status("Ready")
    run_check_alone(student, "ids_question.check", "p_alert: Not defined yet")
    student.choose("Run", "Run All Cells")
    expect(student.cell("absent_question.check").locator(".jp-OutputArea")).to_contain_text("✓")
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    # On the next visit, Python has forgotten the answers until they are run.
    page.reload()
    student.expect_status("Ready")
    run_check_alone(student, "ids_question.check", "p_alert: Not defined yet")
    student.press("Run all")
    expect(student.cell("ids_question.check")).to_contain_text("no mistake found")
    expect(student.notices).to_be_empty()

    download = student.download()
    assert download.suggested_filename == "ps1.ipynb"
    handed_in = Notebook.read(download.path())
    assert handed_in.document["metadata"]["kernelspec"]["name"] == "python3"
    assert "".join(handed_in["ids_explain"]["source"]) == RIGHT["ids_explain"]
    hand_in(course, "ada", download.path().read_bytes())
    grade(course, "ps1")
    assert (float(grades(course)["ada"]["score"]), grades(course)["ada"]["notes"]) == (FULL, "")


def test_work_is_not_lost(course, host, context):
    host.cdn_is_up = False  # none of this needs Python
    deploy(course, "other")
    address = f"{host.url}other/course/ps1/ps1.html"
    first = visit(context, address)
    expect(first.notices).to_contain_text("Python could not be loaded")
    first.write(ANSWER, instead_of=FIRST_BLANK)
    expect(first.page.locator("#saved")).to_have_text("Saved in this browser")

    # A second tab has the work, and changing it there pauses the first.
    student = visit(context, address)
    student.write(LATER_ANSWER, instead_of=ANSWER)
    expect(first.notices).to_contain_text("changed this notebook in another tab")
    expect(first.page.locator("iframe")).to_have_count(0)
    student.page.close()

    # The other course on this host has none of it.
    first.page.goto(f"{host.url}term 1/bayes/course/ps1/ps1.html")
    assert not any("p_flagged = " in source for source in first.downloaded_sources())
    first.page.close()

    # After a new deployment, the browser still has the old pages in its cache.
    deploy(course, "other", lambda notebook: notebook.replace(b"A card company", b"A bank"))
    student = visit(context, address)
    expect(student.notices).to_contain_text("has been reissued")
    student.press("Take the new version")
    expect(student.cell("A bank")).to_be_visible()
    expect(student.cell(LATER_ANSWER)).to_be_visible()
    expect(student.notices).not_to_contain_text("has been reissued")

    for content, refusal in (b"%PDF-1.7", "not a readable"), (bytes(blank("ps2")), "not a copy"):
        student.upload("wrong.ipynb", content)
        expect(student.page.locator("#refusal")).to_contain_text(refusal)
        student.press("Close")
    student.upload("ps1 (1).ipynb", bytes(solved()))
    expect(student.notices).to_contain_text("This is ps1 (1).ipynb")
    assert RIGHT["winner"] in student.downloaded_sources()

    student.press("Your work")
    student.press("Take a fresh copy")
    expect(student.notices).to_contain_text("This is a fresh copy")
    assert RIGHT["winner"] not in student.downloaded_sources()

    student.press("Your work")
    expect(student.page.locator("#earlier li")).to_have_count(3)
    student.press("Open")
    expect(student.notices).to_contain_text("This is your copy from")
    student.page.reload()
    expect(student.cell("A card company")).to_be_visible()

    # With the browser's storage full, the work can be downloaded, and nothing may replace it.
    student.page.evaluate(FILL_STORAGE)
    student.write(ANSWER, instead_of=LATER_ANSWER)
    expect(student.notices).to_contain_text("not saving your work")
    student.press("Your work")
    student.press("Take a fresh copy")
    expect(student.page.locator("#refusal")).to_contain_text("cannot keep your present work")
    student.press("Close")
    assert ANSWER in student.downloaded_sources()
    with student.page.expect_event("dialog") as warning:
        student.page.close(run_before_unload=True)
    warning.value.accept()


def test_a_new_version_keeps_what_the_student_wrote_and_nothing_else(host, context):
    def notebook(*cells):
        return {"metadata": {}, "cells": [{"id": i, "source": s, "metadata": {}} for i, s in cells]}

    issued = [("a", "prompt"), ("b", "stub"), ("c", "faulty stub"), ("d", "withdrawn")]
    theirs = notebook(issued[0], ("b", "answer"), ("b", "pasted"), ("z", "added"), *issued[2:])
    released = notebook(("a", "new prompt"), ("b", "stub"), ("c", "mended stub"), ("e", "extra"))
    merged = visit(context, f"{host.url}term 1/bayes/").page.evaluate(
        "async both => (await import('copies')).carriedOver(...both).cells.map(c => c.source)",
        [{"notebook": theirs, "issued": list(map(list, issued))}, released],
    )
    assert merged == ["new prompt", "answer", "pasted", "added", "mended stub", "extra"]


def test_on_a_phone_the_guide_is_in_view_and_a_bayes_table_fits(host, context):
    host.cdn_is_up = False
    page = visit(context, f"{host.url}term 1/bayes/").page
    page.set_viewport_size({"width": 390, "height": 700})
    guide = page.get_by_role("link", name="student's guide")
    expect(guide).to_be_in_viewport()
    guide.click()
    expect(page.get_by_role("heading", level=2).first).to_have_text("Work on the course's site")
    page.get_by_role("link", name="6. Priors").click()
    table = page.locator("#reading table", has_text="Prior × likelihood").first
    expect(table).to_be_visible()
    assert table.evaluate("table => table.scrollWidth <= table.clientWidth")


def test_a_chapter_can_be_read_without_jupyter_and_is_never_stale(course, host, context):
    host.cdn_is_up = False
    deploy(course, "chapters")
    page = visit(context, f"{host.url}chapters/").page
    assert_accessible(page)
    page.get_by_role("link", name="Chapter 1").click()
    expect(page.locator("#reading img").first).to_have_attribute("alt", re.compile("icons"))
    expect(page.locator("#reading math").first).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Another course").click()

    deploy(course, "chapters", lambda notebook: notebook.replace(b"An alarm", b"A siren"))
    page.get_by_role("link", name="Chapter 1").click()
    expect(page.locator("#reading")).to_contain_text("A siren rings")
