"""The explorers in real JupyterLab."""

import shutil
from itertools import product

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bayeslab import explore
from tests.support.chapters import CHAPTERS, WIDGET
from tests.support.explorers import words_at

NAMES = dir(explore)
TREE = "Of 10,000 people, 594 test positive, and 99 of those are ill"


PRESET_VALUES = ["1%", "99%", "5%"]
# Anything in a widget that is too small to touch or read, cut short, or outside the widget.
UNUSABLE = """widget => {
  const edge = widget.getBoundingClientRect().right + 1;
  const faults = [];
  for (const each of widget.querySelectorAll("input, select, button, label, text")) {
    const box = each.getBoundingClientRect();
    if (!each.checkVisibility()) continue;
    const least = {range: 100, text: 60, "select-one": 80, button: 44, submit: 44}[each.type];
    const cut = each.tagName !== "INPUT" && each.scrollWidth > each.clientWidth + 1;
    const unreadable = each.tagName === "text" ? box.height < 11 : cut;
    if (box.right > edge || unreadable || (least && (box.width < least || box.height < 32)))
      faults.push(each.outerHTML.slice(0, 120));
  }
  return faults;
}"""
# Colab's widget manager (`ClassicComm.send` in googlecolab/colab-cdn-widget-manager) reports "idle"
# once a message is sent. Here the messages also wait until the drag is over, as for a busy kernel.
DRAG_ON_COLAB = """async slider => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const comms = Object.getPrototypeOf(kernel.createComm("unopened")), { send } = comms, queued = [];
  comms.send = function (...message) {
    queued.push(() => send.apply(this, message));
    const future = {msg: {header: {msg_id: ""}}};
    const idle = {header: {msg_type: "status"}, content: {execution_state: "idle"}};
    queueMicrotask(() => future.onIOPub(idle));
    return future;
  };
  for (let position = slider.max - 10; position <= slider.max; position++) {
    slider.value = position;
    slider.dispatchEvent(new Event("input"));
    await new Promise(resolve => setTimeout(resolve));
  }
  comms.send = send;
  for (const deliver of queued) deliver();
  return queued.length;
}"""


@pytest.fixture(scope="module")
def notebook(lab, browser):
    """One touch screen and one kernel serve every explorer."""
    lab.write("gallery.ipynb", "", "")
    with browser.new_context(viewport={"width": 1100, "height": 900}, has_touch=True) as context:
        notebook = lab.open(context.new_page(), "gallery.ipynb")
        yield notebook
        notebook.shut_down()


def set_source(notebook, index, code):
    notebook.page.evaluate(
        "([i, code]) => jupyterapp.shell.currentWidget.model.sharedModel.cells[i].setSource(code)",
        [index, f"from bayeslab import explore, guess, practice\n{code}"],
    )


@pytest.fixture
def gallery(notebook):
    def show(name):
        set_source(notebook, 0, f"explore.{name}()")
        notebook.run_cell(0)
        cell, explorer = notebook.cell(0), getattr(explore, name)
        expect(cell.get_by_role("status")).to_have_text(words_at(explorer)[0])
        expect(cell.get_by_role("img", name=explorer.description)).to_have_count(1)
        return cell

    return show


def expect_values(cell, values):
    for box, value in zip(
        cell.get_by_role("textbox", name="type a value").all(), values, strict=True
    ):
        expect(box).to_have_value(value)


def test_a_slider_is_worked_by_keys_by_touch_and_by_typing(gallery):
    cell = gallery("frequency_tree")
    slider, sentence = cell.get_by_role("slider").first, cell.get_by_role("status")
    box, preset = cell.get_by_label("type a value").first, cell.get_by_text("Diagnostic test")
    expect(preset).to_have_attribute("aria-pressed", "true")
    slider.press("ArrowRight")
    expect(sentence).to_have_text(words_at(explore.frequency_tree, prior=0.02)[0])
    expect(slider).to_have_attribute("aria-valuetext", "2%")
    expect(preset).to_have_attribute("aria-pressed", "false")

    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 15})
    expect(sentence).to_contain_text("= 100%")

    box.tap()
    cell.page.keyboard.type("2.5\n")
    expect(sentence).to_have_text(words_at(explore.frequency_tree, prior=0.025)[0])
    expect(box).to_have_value("2.5%")
    box.fill("many")
    box.press("Enter")
    expect(cell.get_by_role("alert")).to_contain_text("It is still 2.5%.")
    preset.press("Enter")
    expect_values(cell, PRESET_VALUES)
    expect(cell.get_by_role("alert")).to_have_count(0)


def test_keys_on_a_menu_stay_in_the_menu(gallery):
    cell = gallery("calibration")
    menu = cell.get_by_role("combobox")
    for key, chosen in (
        ("ArrowDown", "radius, perimeter, area"),
        ("r", "radius, texture, smoothness"),
    ):
        menu.press(key)
        expect(cell.get_by_role("status")).to_have_text(
            words_at(explore.calibration, measurements=chosen)[0]
        )
        expect(menu).to_be_focused()


def test_choosing_a_count_keeps_the_chosen_prior(gallery):
    cell, chosen = gallery("proportion"), "Never above 50%"
    cell.get_by_role("combobox").select_option(chosen)
    cell.get_by_role("button", name="200 of 300").click()
    expect(cell.get_by_role("status")).to_have_text(
        words_at(explore.proportion, "200 of 300", other_prior=chosen)[0]
    )


def test_controls_and_picture_agree_after_a_drag_and_a_click_on_a_busy_kernel(
    gallery, notebook, tmp_path
):
    cell, busy = gallery("frequency_tree"), tmp_path / "busy"
    # JupyterLab gives widgets a thread of their own, so the cell also holds up the drawing.
    hold = f"""
import pathlib, threading, time
busy, lock, draw = pathlib.Path({str(busy)!r}), threading.Lock(), explore.frequency_tree.draw
def held(*given, **values):
    with lock: return draw(*given, **values)
explore.frequency_tree.draw = held
with lock:
    busy.touch(); print("asl" + "eep")
    for _ in range(900):
        if busy.exists(): time.sleep(0.1)
explore.frequency_tree.draw = draw"""
    set_source(notebook, 1, hold)
    notebook.page.evaluate("""() => {
      jupyterapp.shell.currentWidget.content.activeCellIndex = 1;
      jupyterapp.commands.execute("notebook:run-cell");
    }""")
    expect(notebook.cell(1)).to_contain_text("asleep")
    slider = cell.get_by_role("slider").first
    slider.drag_to(slider, target_position={"x": 250, "y": 15}, steps=5)
    cell.get_by_role("button", name="Spam").click()
    expect(cell.locator("[data-waiting]")).to_be_visible()
    busy.unlink()
    expect(cell.get_by_role("status")).to_have_text(words_at(explore.frequency_tree, "Spam")[0])
    expect_values(cell, ["40%", "30%", "5%"])
    expect(slider).to_have_attribute("aria-valuetext", "40%")
    expect(cell.locator("[data-waiting]")).to_have_count(0)


def test_on_colab_a_drag_keeps_one_request_in_flight(gallery):
    cell = gallery("frequency_tree")
    cell.get_by_role("slider").first.press("ArrowRight")  # its answer follows any for the width
    expect(cell.get_by_role("status")).to_have_text(words_at(explore.frequency_tree, prior=0.02)[0])
    assert cell.get_by_role("slider").first.evaluate(DRAG_ON_COLAB) == 1
    expect(cell.get_by_role("status")).to_contain_text("= 100%")


def test_every_widget_is_usable_on_a_phone_and_beside_the_file_browser(notebook):
    calls = [f"explore.{name}()" for name in NAMES]
    calls += ["guess.ask('bank alert')", "practice.frequency_trees()", "practice.odds()"]
    set_source(notebook, 0, "; ".join(calls))
    notebook.run_cell(0)
    page, widgets = notebook.page, notebook.cell(0).locator(".bayeslab-live")
    expect(widgets).to_have_count(len(calls))
    try:
        for width, browser, least, most in (360, "collapse", 0, 257), (768, "expand", 257, 660):
            page.set_viewport_size({"width": width, "height": 900})
            page.evaluate(f"jupyterapp.shell.{browser}Left()")
            page.wait_for_function(
                f"""() => [...document.querySelectorAll(".bayeslab-picture svg")].every(
                    svg => svg.viewBox.baseVal.width > {least} && svg.viewBox.baseVal.width < {most}
                )"""
            )
            assert [fault for each in widgets.all() for fault in each.evaluate(UNUSABLE)] == []
    finally:
        page.evaluate("jupyterapp.shell.collapseLeft()")
        page.set_viewport_size({"width": 1100, "height": 900})


def test_pictures_and_a_typed_guess_follow_the_dark_theme(gallery, notebook):
    cell = gallery("icon_array")
    set_source(notebook, 1, "guess.ask('positive test')")
    notebook.run_cell(1)
    guess = notebook.cell(1)
    guess.get_by_label("type a value").fill("16.7")
    guess.get_by_role("button", name="Show the answer").click()
    expect(guess.locator(".bayeslab-bar").first).to_have_text("Your guess16.7%")
    expect(guess.get_by_role("status")).to_contain_text("A good guess")
    notebook.use_theme("Dark")
    try:
        expect(cell.locator("svg text").first).to_have_css("fill", "rgb(232, 235, 238)")
        track, bar = guess.locator(".bayeslab-bar").first.locator("div").all()
        expect(track).to_have_css("background-color", "rgb(40, 44, 48)")
        expect(bar).to_have_css("background-color", "rgb(82, 180, 240)")
    finally:
        notebook.use_theme("Light")


def test_a_message_can_be_typed_and_tab_visits_every_control(gallery):
    cell = gallery("spam_filter")
    box = cell.get_by_role("textbox", name="Type a message")
    box.clear()
    box.press_sequentially("<b>Call</b>")
    expect(cell.get_by_role("status")).to_have_text(
        words_at(explore.spam_filter, message="call")[0]
    )
    sliders = product(("Prior, P(spam)", "Smoothing"), ("slider", "textbox"))
    for name, role in *sliders, ("Prize", "button"):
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
    picture = cell.locator("img:visible, .bayeslab-picture svg")
    expect(picture).to_have_count(1)
    expect(cell.get_by_text(TREE)).to_be_visible()

    notebook.run_cell(first_code)
    notebook.run_cell(tree)
    slider = cell.get_by_role("slider", name="Prior, P(ill)")
    slider.hover()
    expect(picture).to_have_count(1)
    expect(cell.get_by_text(TREE).filter(visible=True)).to_have_count(1)
    before = picture.screenshot()
    slider.drag_to(cell.get_by_label("type a value").first)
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
        expect(cell.locator("img:visible")).to_have_js_property("naturalWidth", 720)
        expect(cell.get_by_text(TREE)).to_be_visible()
        assert "widget" not in cell.inner_text()
        notebook.shut_down()
