"""Each lecture, projected at 1280×720 from real JupyterLab and moved by the arrow keys."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.jupyterlab import OpenNotebook
from tests.support.notebooks import ROOT

SHOWN = ".jp-Cell.jp-deck-mod-onscreen.jp-deck-mod-visible"
KERNEL_IS_IDLE = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
LABEL_SIZES = (
    "all => all.map(each => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a)"
)
# A step is measured in the page, as soon as it is shown: each call from here takes a frame or more.
MEASURE = """([index, steps, shown]) => {
    const notebook = jupyterapp.shell.currentWidget.content
    const visible = document.querySelectorAll(shown).length
    if (notebook.activeCellIndex !== index || visible !== steps) return false
    const cell = notebook.activeCell.node
    const {top, bottom} = cell.getBoundingClientRect()
    const text = cell.querySelector(".jp-RenderedMarkdown")
    return [top, bottom, text && parseFloat(getComputedStyle(text).fontSize)]
}"""


@pytest.fixture(scope="module")
def projector(browser, lab):
    """One window for all the lectures, since JupyterLab is slow to load, and what it fetched."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page, fetched = context.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        yield page, fetched


def open_instead(page, name):
    notebook = OpenNotebook(page)
    page.evaluate("() => jupyterapp.shell.currentWidget.dispose()")  # with no offer to save
    notebook.command("docmanager:open", path=name)
    page.wait_for_function(KERNEL_IS_IDLE)
    return notebook


def use_the_explorer(page):
    form = page.locator(f"{SHOWN} .bayeslab-form")
    sentence = form.locator(".bayeslab-sentence")
    expect(sentence).not_to_be_empty()
    before = sentence.inner_text()
    form.locator("[type=range]").first.press("End")
    expect(sentence).not_to_have_text(before)
    assert min(form.locator("svg text").evaluate_all(LABEL_SIZES)) >= 20
    form.locator("svg").click()  # which gives the arrow keys back


@pytest.mark.parametrize("path", sorted(ROOT.glob("lectures/*.ipynb")), ids=lambda path: path.stem)
def test_every_step_fits_in_large_type_and_shows_nothing_early(lab, projector, path):
    page, fetched = projector
    name = f"lecture-{path.name}"
    shutil.copy(path, lab.root / name)
    cells = nbformat.read(path, 4).cells
    styles = [cell.metadata.slideshow.slide_type for cell in cells]
    notebook = lab.open(page, name) if page.url == "about:blank" else open_instead(page, name)
    notebook.run_all()
    page.locator(".jp-Notebook h1").click()
    page.locator("[data-command='deck:toggle']").click()

    steps = 0
    for index, (cell, style) in enumerate(zip(cells, styles, strict=True)):
        if style in ("notes", "skip"):
            continue
        steps = 1 if style == "slide" else steps + 1
        if cell.cell_type == "code":
            use_the_explorer(page)
        top, bottom, size = page.wait_for_function(MEASURE, arg=[index, steps, SHOWN]).json_value()
        assert cell.cell_type == "code" or size > 30
        assert 0 <= top < bottom <= 720, cell.source
        page.keyboard.press("ArrowRight")

    page.keyboard.press("Escape")
    expect(page.locator(".jp-Deck")).to_have_count(0)
    notebook.shut_down()
    assert not [url for url in fetched if url.startswith("http") and not url.startswith(lab.url)]
