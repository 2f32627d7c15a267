"""The explorers in real JupyterLab."""

import shutil

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bayeslab import explore
from tests.support.chapters import CHAPTERS, WIDGET
from tests.support.explorers import words_at

NAMES = dir(explore)
TREE = "Of 10,000 people, 594 test positive, and 99 of those are ill"


@pytest.fixture(scope="module")
def gallery(lab, browser):
    """One kernel serves every explorer: each is run in turn in the only cell."""
    lab.write("gallery.ipynb", "")
    with browser.new_context(viewport={"width": 1100, "height": 900}) as context:
        notebook = lab.open(context.new_page(), "gallery.ipynb")

        def show(name):
            notebook.page.evaluate(
                "code => jupyterapp.shell.currentWidget.model.sharedModel.cells[0].setSource(code)",
                f"from bayeslab import explore\nexplore.{name}()",
            )
            notebook.run_cell(0)
            alt = getattr(explore, name).description
            expect(notebook.cell(0).get_by_role("img", name=alt)).to_be_visible()
            return notebook.cell(0)

        yield show
        notebook.shut_down()


@pytest.mark.parametrize("name", NAMES)
def test_it_is_worked_from_the_keyboard(gallery, name):
    explorer, cell = getattr(explore, name), gallery(name)
    picture, sentence = cell.locator("img:visible"), cell.get_by_role("status")
    expect(picture).to_have_count(1)
    expect(sentence).to_have_text(words_at(explorer)[0])
    expect(picture).to_have_js_property("naturalWidth", 720)
    key, control = next((k, c) for k, c in explorer.controls.items() if hasattr(c, "readout"))
    slider = cell.get_by_role("slider").first

    for press, value in ("End", control.stops[-1]), ("Home", control.stops[0]):
        before = picture.get_attribute("src")
        slider.press(press)
        expect(sentence).to_have_text(words_at(explorer, **{key: value})[0])
        expect(picture).not_to_have_attribute("src", before)
        expect(slider).to_have_attribute("aria-valuetext", control.readout(value))
    slider.press("ArrowRight")
    expect(sentence).to_have_text(words_at(explorer, **{key: control.stops[1]})[0])

    preset = list(explorer.presets)[-1]
    cell.get_by_role("button", name=preset).press("Enter")
    expect(sentence).to_have_text(words_at(explorer, preset)[0])
    cut_short = "labels => labels.filter(l => l.scrollWidth > l.clientWidth).map(l => l.innerText)"
    assert cell.locator(".widget-label, .widget-readout").evaluate_all(cut_short) == []
    too_narrow = """menus => menus.filter(menu => {
      const width = menu.offsetWidth;
      menu.style.cssText = "flex: none; width: auto; max-width: none";
      return menu.offsetWidth > width;
    }).map(menu => menu.value)"""
    assert cell.locator("select").evaluate_all(too_narrow) == []


def test_a_message_can_be_typed_and_tab_visits_every_control(gallery):
    cell = gallery("spam_filter")
    box = cell.get_by_role("textbox", name="Type a message")
    box.clear()
    box.press_sequentially("<b>Call</b>")
    expect(cell.get_by_role("status")).to_have_text(
        words_at(explore.spam_filter, message="call")[0]
    )
    for role, name in ("slider", "Prior, P(spam)"), ("slider", "Smoothing"), ("button", "Prize"):
        cell.page.keyboard.press("Tab")
        expect(cell.get_by_role(role, name=name)).to_be_focused()


def test_a_screen_reader_is_told_about_every_part(gallery):
    cell = gallery("evidence_chain")
    expect(cell.get_by_role("slider", name="Tests taken so far")).to_be_visible()
    results = Axe().run(cell.page, context=".bayeslab-explorer")
    assert not results.violations_count, results.generate_report()


def test_moving_a_slider_in_a_chapter_changes_picture_and_sentence(lab, page):
    chapter = nbformat.read(shutil.copy(CHAPTERS[0], lab.root / "explored.ipynb"), as_version=4)
    sources = [cell.source for cell in chapter.cells]
    first_code = next(i for i, cell in enumerate(chapter.cells) if cell.cell_type == "code")
    tree = sources.index("explore.frequency_tree()")
    notebook = lab.open(page, "explored.ipynb")
    cell = notebook.cell(tree)
    picture = cell.locator("img:visible")
    expect(picture).to_have_count(1)
    expect(cell.get_by_text(TREE)).to_be_visible()

    notebook.run_cell(first_code)
    notebook.run_cell(tree)
    slider = cell.get_by_role("slider", name="Prior, P(ill)")
    slider.hover()
    expect(picture).to_have_count(1)
    expect(cell.get_by_text(TREE).filter(visible=True)).to_have_count(1)
    before = picture.screenshot()
    slider.drag_to(cell.locator(".widget-readout").first)
    expect(cell.get_by_role("status")).to_contain_text("P(ill | positive) = 100%")
    assert picture.screenshot() != before
    notebook.shut_down()


def test_a_notebook_saved_with_live_widgets_reopens_with_its_pictures(lab, page):
    lab.write("saved.ipynb", "from bayeslab import explore\nexplore.frequency_tree()")
    notebook = lab.open(page, "saved.ipynb")
    notebook.run_all()
    expect(page.get_by_role("slider")).to_have_count(3)
    page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
    notebook.shut_down()
    saved = (lab.root / "saved.ipynb").read_text(encoding="utf-8")
    assert WIDGET in saved
    # Any change breaks the signature by which JupyterLab trusts a notebook.
    (lab.root / "untrusted.ipynb").write_text(saved.replace("tree()", "tree( )"), encoding="utf-8")

    for name, trusted in ("saved.ipynb", True), ("untrusted.ipynb", False):
        notebook = lab.open(page, name)
        cell = notebook.cell(0)
        # Only a trusted notebook tries to load the widget, whose kernel has gone.
        expect(cell.get_by_text("Error displaying widget")).to_have_count(int(trusted))
        expect(cell.locator("img:visible")).to_have_count(1)
        expect(cell.get_by_text(TREE)).to_be_visible()
        assert "widget" not in cell.inner_text()
        notebook.shut_down()
