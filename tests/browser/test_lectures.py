"""Each lecture, projected at 1280×720 from real JupyterLab and moved by the arrow keys."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.notebooks import ROOT

SHOWN = ".jp-Cell.jp-deck-mod-onscreen.jp-deck-mod-visible"
AT_CELL = "index => jupyterapp.shell.currentWidget.content.activeCellIndex === index"


def use_the_explorer(page):
    form = page.locator(f"{SHOWN} .bayeslab-form")
    sentence = form.locator(".bayeslab-sentence")
    expect(sentence).not_to_be_empty()
    before = sentence.inner_text()
    form.locator("[type=range]").first.press("End")
    expect(sentence).not_to_have_text(before)
    form.locator("svg").click()  # which gives the arrow keys back


@pytest.mark.parametrize("path", sorted(ROOT.glob("lectures/*.ipynb")), ids=lambda path: path.stem)
def test_every_step_fits_in_large_type_and_shows_nothing_early(lab, page, path):
    name = f"lecture-{path.name}"
    shutil.copy(path, lab.root / name)
    cells = nbformat.read(path, 4).cells
    styles = [cell.metadata.slideshow.slide_type for cell in cells]
    page.set_viewport_size({"width": 1280, "height": 720})
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    notebook = lab.open(page, name)
    notebook.run_all()
    page.locator(".jp-Notebook h1").click()
    page.locator("[data-command='deck:toggle']").click()

    steps = 0
    for index, (cell, style) in enumerate(zip(cells, styles, strict=True)):
        if style in ("notes", "skip"):
            continue
        page.wait_for_function(AT_CELL, arg=index)
        steps = 1 if style == "slide" else steps + 1
        expect(page.locator(SHOWN)).to_have_count(steps)
        if cell.cell_type == "code":
            use_the_explorer(page)
        else:
            text = notebook.cell(index).locator(".jp-RenderedMarkdown")
            assert text.evaluate("text => parseFloat(getComputedStyle(text).fontSize)") > 30
        box = notebook.cell(index).bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= 720, cell.source
        page.keyboard.press("ArrowRight")

    page.keyboard.press("Escape")
    expect(page.locator(".jp-Deck")).to_have_count(0)
    notebook.shut_down()
    assert not [url for url in fetched if url.startswith("http") and not url.startswith(lab.url)]
