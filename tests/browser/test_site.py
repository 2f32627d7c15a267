"""The site as `bayes-course site` builds it, with Pyodide's CDN answered from a local copy."""

import json
import os
import re
import zipfile

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL
from playwright.sync_api import expect

from autograder.authoring.site.folder import write_site
from autograder.authoring.site.pages import site_files
from autograder.gradebook.gradebook import Gradebook
from autograder.model.stamp import STAMP
from autograder.workflows.grade import grade
from autograder.workflows.site import site
from tests.support.accessibility import assert_accessible
from tests.support.courses import FULL, grades, hand_in, new_course
from tests.support.jupyterlab import PATIENCE_S
from tests.support.notebooks import RIGHT, Notebook, answer, blank, cell, hidden, solved, tagged
from tests.support.pyodide_copy import COPY
from tests.support.site import SitePage
from tests.support.web_host import web_host

ANSWER, LATER_ANSWER = "p_flagged = 0.021  # mine", "p_flagged = 0.0209  # later"
FIRST_BLANK = "# Define p_flagged and"
FILL_STORAGE = "() => { IDBObjectStore.prototype.put = function () { this.transaction.abort() } }"
IPHONE = {
    "user_agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) Safari/604.1",
    "has_touch": True,
}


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
def context(browser, host, request):
    device = {"reduced_motion": "reduce"} | getattr(request, "param", {})
    with browser.new_context(proxy=host.proxy, ignore_https_errors=True, **device) as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        yield context


def deploy(course, folder, edit=lambda content: content):
    """Another site on the same host, from the course's notebooks after `edit`."""
    with zipfile.ZipFile(course.students_zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files |= {name: edit(files[name]) for name in files if name.endswith(".ipynb")}
    with Gradebook(course) as book:
        made = site_files("Another course", files, [], [book.assignment("ps1")], {})
    write_site(course.root / "www" / folder, made)


def run_check_alone(student, check, told):
    """The set-up that a check needs is out of sight, so the page must have run it."""
    student.cell(check).locator(".cm-content").click()
    student.page.keyboard.press("ControlOrMeta+Enter")
    expect(student.cell(check).locator(".jp-OutputArea")).to_contain_text(told)


def needs_python():
    if not COPY.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("There is no local copy of Pyodide. With npm installed, run: make pyodide")


def visit(context, url):
    page = context.new_page()
    page.goto(url)
    return SitePage(page)


def test_from_the_front_page_through_a_chapter_and_a_set_to_a_grade(course, host, context):
    needs_python()
    student = SitePage(context.new_page())
    page, notebook = student.page, student.notebook
    with page.expect_worker() as python:
        page.goto(f"{host.url}term 1/bayes/")
    with python.value.expect_event("close", timeout=PATIENCE_S * 1000):
        pass
    assert page.evaluate("async url => (await caches.match(url)).ok", f"{PYODIDE_CDN_URL}/")
    page.get_by_role("link", name="Chapter 6").click()
    page.locator("#reading").get_by_text("Check your prediction").first.click()
    student.expect_status("Ready")
    expect(notebook.locator("details[open]")).to_be_in_viewport()  # the reader keeps their place
    expect(notebook.get_by_role("button", name="New problem")).to_have_count(3)
    # The plot shows as it was stored. Had it run, it would have failed: this CDN has no matplotlib.
    expect(student.cell("plt.hist").locator(".jp-RenderedImage img")).to_be_visible()
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    explorer = notebook.locator(".bayeslab-explorer").first
    before = explorer.locator(".bayeslab-sentence").inner_text()
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer.locator(".bayeslab-sentence")).not_to_have_text(before, use_inner_text=True)
    notebook.locator(".bl-concepts .bl-right summary").first.click()
    expect(notebook.locator(".bl-concepts").get_by_text("✓ Right.").first).to_be_visible()

    folded = notebook.locator(".jp-CodeCell:not(.set-up):has(.jp-InputPlaceholder)").first
    expect(folded.locator(".jp-OutputArea-output").first).to_be_visible()
    notebook.get_by_role("link", name="Part 2").first.click()
    expect(notebook.get_by_role("heading", name="Part 2")).to_be_in_viewport()
    notebook.locator(".jp-MarkdownOutput p").first.dblclick()
    expect(notebook.locator(".jp-MarkdownCell:not(.jp-mod-rendered)")).to_have_count(0)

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
    expect(student.notices).to_contain_text("Stopped")
    run_check_alone(student, "absent_question.check", "Not a function yet")  # while it restarts
    expect(student.notices).to_be_empty()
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
    page.reload()
    student.expect_status("Ready")
    expect(student.notices).to_contain_text("has not run them yet")
    student.choose("Run", "Run All Cells")
    expect(student.notices).to_be_empty()

    download = student.download()
    assert download.suggested_filename == "ps1.ipynb"
    handed_in = Notebook.read(download.path())
    assert handed_in.document["metadata"]["kernelspec"]["name"] == "python3"
    assert "".join(handed_in["ids_explain"]["source"]) == RIGHT["ids_explain"]
    hand_in(course, "ada", download.path().read_bytes())
    grade(course, "ps1")
    assert (float(grades(course)["ada"]["score"]), grades(course)["ada"]["notes"]) == (FULL, "")


def test_a_failing_set_up_numpy_on_demand_and_a_loop_that_clears_its_output(course, host, context):
    needs_python()
    # Packed, as a set's is. Nothing has loaded `parso`, one of Pyodide's packages.
    set_up = "import parso\\nif 'mended' not in globals(): 1 / 0"
    failing = json.dumps(f'exec("{set_up}")\nfrom bayeslab.checks import unpack')[1:-1].encode()
    deploy(
        course, "failing", lambda each: each.replace(b"from bayeslab.checks import unpack", failing)
    )
    student = visit(context, f"{host.url}failing/course/ps1/ps1.html")
    expect(student.notices).to_contain_text("ZeroDivisionError")
    assert host.bytes_sent < 12.7e6  # what bare JupyterLite fetches

    def run(code, instead_of):
        student.write(f"from IPython.display import clear_output  # mine\n{code}", instead_of)
        student.page.keyboard.press("ControlOrMeta+Enter")
        return student.cell("# mine").locator(".jp-OutputArea").first

    expect(run("mended = 6 * 7; mended", FIRST_BLANK)).to_contain_text("42")
    chapter_1 = "icon_array", "frequency_tree", "unit_square", "posterior_curve"
    load = f"import sys, bayeslab\n[getattr(bayeslab.explore, name) for name in {chapter_1}]"
    expect(run(f"{load}\nprint('NumPy:', 'numpy' in sys.modules)", "# mine")).to_have_text(
        "NumPy: False"
    )
    expect(student.notices).to_be_empty()
    context.route("**/numpy-*", lambda route: route.abort(), times=1)
    expect(run("bayeslab.explore.population()", "# mine")).to_contain_text("could not be fetched")
    expect(run("bayeslab.explore.population()", "# mine")).to_contain_text("simulated people,")
    fetched = host.bytes_sent
    expect(run("import numpy\nprint(numpy.linalg.det([[25]]) > 0)", "# mine")).to_have_text("True")
    assert host.bytes_sent - fetched < 1e6

    output = run("for i in range(20_000): clear_output(); print(i)\ni + 1", "# mine")
    expect(output).to_have_text(re.compile(r"^\s*19999\s*\[\d+\]:20000\s*$"))
    # In effect endless, but each ends by itself if the test fails.
    loop = "import time\nend = time.time() + 300\nwhile time.time() < end:"
    frame = "clear_output(wait=True); print('frame', round(end - time.time()))"
    widget = "import ipywidgets\ndisplay(out := ipywidgets.Output())"
    for code in (f"{loop} {frame}", f"{widget}\n{loop}\n  with out: {frame}"):
        expect(run(code, "# mine")).to_contain_text(re.compile(r"frame (29[0-7]|2[0-8]\d)"))
        student.press("Stop")
        student.expect_status("Ready")


def test_work_is_not_lost(course, host, context):
    host.cdn_is_up = False  # none of this needs Python
    deploy(course, "other")
    address = f"{host.url}other/course/ps1/ps1.html"
    first = visit(context, address)
    expect(first.notices).to_contain_text("Python could not be loaded")
    expect(first.notices).not_to_contain_text("iOS")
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

    student = visit(context, address)
    expect(student.cell(LATER_ANSWER)).to_be_visible()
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
    earlier = student.page.locator("#earlier li")
    expect(earlier).to_contain_text(["5 of 5 answers begun", "1 of 5 answers begun"])
    expect(earlier.locator("code")).to_have_text([RIGHT["fraud"].splitlines()[0], LATER_ANSWER])
    student.press("Open")
    expect(student.notices).to_contain_text("This is your copy from")
    student.page.reload()
    expect(student.cell(LATER_ANSWER)).to_be_visible()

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


def homework(coins=3, name="double", title="Warm-up"):
    return Notebook.of(
        cell(f"# Homework\n## {title}\nWhat is twice 4?", "markdown"),
        answer(name, "eight = 8", "# your eight\n"),
        hidden(f"test_{name}", "assert eight == 8"),
        cell(f"## Ways\nHow many ways can {coins} coins fall?", "markdown"),
        answer("ways", f"ways = 2 ** {coins}", "# your ways\n"),
        hidden("test_ways", f"assert ways == {2**coins}"),
        tagged("prompt", "## Total\nRead data.txt.", "markdown"),
        answer("total", "total = int(open('data.txt').read())", "# your total\n"),
        hidden("test_total", "assert total == int(open('data.txt').read())"),
    )


def test_a_set_is_reissued_and_then_withdrawn(tmp_path, course, host, context):
    host.cdn_is_up = False
    own, address = new_course(tmp_path / "own", keep=[]), f"{host.url}own/course/hw/hw.html"

    def publish(notebook, data="7", listed='"hw"'):
        notebook.save(own.source("hw") / "hw.ipynb")
        (own.source("hw") / "data.txt").write_text(data)
        settings = f"[handout]\nassignments = [{listed}]\nchapters = []"
        (own.root / "course.toml").write_text(settings)
        site(own, course.root / "www/own")

    def take_new_version(offer):
        student.page.goto(address)  # the browser still has the old page in its cache
        expect(student.notices).to_contain_text(offer)
        student.press("Take the new version")
        expect(student.notices).not_to_contain_text(offer)
        expect(student.cell("ways = 8")).to_be_visible()

    publish(homework())
    student = visit(context, address)
    student.page.set_viewport_size({"width": 390, "height": 700})
    marked = student.notebook.locator(".jp-Cell", has=student.notebook.locator(".to-check"))
    student.write("eight = 4 + 4", instead_of="# your eight")
    student.write("ways = 8", instead_of="# your ways")
    expect(student.page.locator("#saved")).to_have_text("Saved in this browser")
    first = student.download().path().read_bytes()

    publish(homework(title="To begin"))
    take_new_version("It asks the same questions")
    expect(student.cell("To begin")).to_be_visible()
    expect(marked).to_have_count(0)

    publish(homework(coins=4, title="To begin"))
    take_new_version("with changed questions")
    student.page.reload()
    expect(marked).to_have_text([re.compile("This question has changed.*ways = 8")])
    expect(student.notices).to_contain_text("You may still hand in the old version")
    assert student.page.locator("body > header").bounding_box()["height"] < 700 / 3.5
    student.press("Old version")
    expect(student.page.locator("#earlier li").first).to_contain_text("which you may hand in")
    student.press("Close")
    marked.get_by_role("button", name="Done").press("Enter")
    expect(student.notices).not_to_contain_text("marked questions")

    # An upload brings no record of what its cells were, and these prompts are not locked.
    student.upload("hw.ipynb", first)
    student.press("Take the new version")
    expect(student.cell("4 coins")).to_be_visible()
    assert not [text for text in student.downloaded_sources() if "3 coins" in text]

    publish(homework(coins=4, title="To begin"), data="9")
    take_new_version("now runs with its new files")
    expect(marked.last).to_contain_text("# your total")

    publish(homework(coins=4, title="To begin", name="twice"), data="9")
    take_new_version("It asks the same questions")
    expect(student.cell("eight = 4 + 4")).to_contain_text("has no box in the new version")

    unknown = Notebook(json.loads(first))
    unknown.document["metadata"].pop(STAMP)
    student.upload("hw.ipynb", bytes(unknown))
    expect(student.notices).to_contain_text("may not be of the present version")
    student.press("Take the new version")
    expect(marked.filter(has_text="may have changed")).to_have_count(3)
    expect(student.notices).to_contain_text("marked questions")
    expect(student.notices).not_to_contain_text("may still hand in")

    publish(homework(), listed="")
    student.page.goto(f"{host.url}own/")
    with student.page.expect_download() as download:
        student.page.locator("#withdrawn").get_by_role("button", name="Download").first.click()
    assert Notebook.read(download.value.path())["ways"]["source"] == "ways = 8"
    assert_accessible(student.page)


def test_a_new_version_keeps_what_the_student_wrote_and_nothing_else(host, context):
    host.cdn_is_up = False
    page = visit(context, f"{host.url}term 1/bayes/").page

    def notebook(*cells, stamp=None):
        """A cell is its id and text, and for an answer its name in nbgrader."""
        made = [
            {"id": id, "source": text, "metadata": {}}
            | ({"metadata": {"nbgrader": {"grade_id": name[0], "solution": True}}} if name else {})
            for id, text, *name in cells
        ]
        return {"metadata": {STAMP: stamp} if stamp else {}, "cells": made}

    def merged(theirs, issued, released):
        return page.evaluate(
            "async both => (await import('copies')).carriedOver(...both).cells.map(c => c.source)",
            [{"notebook": theirs, "issued": issued and list(map(list, issued))}, released],
        )

    issued = [
        ("a", "prompt"),
        ("b", "stub"),
        ("c", "faulty stub"),
        ("d", "gone"),
        ("f", "gone too"),
    ]
    theirs = [
        issued[0],
        ("b", "answer"),
        ("b", "pasted"),
        ("z", "added"),
        *issued[2:4],
        ("f", "own"),
    ]
    released = notebook(("a", "new prompt"), ("b", "stub"), ("c", "mended stub"), ("e", "extra"))
    chapter = merged(notebook(*theirs), issued, released)
    assert chapter == ["new prompt", "answer", "pasted", "added", "mended stub", "own", "extra"]

    # The instructor has changed a prompt, one answer's id and another's name. An editor has
    # dropped a third's metadata.
    theirs = [("a", "edited"), ("b", "1st", "x"), ("c", "2nd", "y"), ("d", "3rd"), ("e", "notes")]
    released = [("a", "new"), ("B", "", "x"), ("c", "", "Y"), ("d", "", "z"), ("e", "scratch")]
    before, after = dict.fromkeys("abcde", "1"), dict.fromkeys("Bcde", "1") | {"a": "2"}
    problem_set = merged(notebook(*theirs, stamp=before), None, notebook(*released, stamp=after))
    assert problem_set == ["new", "1st", "2nd", "3rd", "notes"]


@pytest.mark.parametrize("context", [IPHONE], indirect=True, ids=["iPhone"])
def test_on_a_phone_the_guide_is_in_view_a_table_fits_and_ios_is_named(host, context):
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
    expect(page.locator("#notices")).to_contain_text("update iOS")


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
