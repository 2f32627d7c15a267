"""Guess-first and practice, driven in JupyterLab."""

from random import Random

from playwright.sync_api import expect

from bayeslab.practice.kinds import theorem
from bayeslab.practice.problem import draw
from bayeslab.practice.wording import number

SEED = 4


def guess_by_keyboard(page, cell):
    expect(cell.get_by_role("slider")).to_be_visible()
    expect(cell.get_by_text("Write down your guess")).to_be_hidden()
    cell.get_by_role("slider").press("ArrowRight")
    expect(cell.get_by_label("type a value")).to_have_value("51%")
    cell.get_by_role("button", name="Show the answer").press("Enter")
    for text in ("51%", "16.7%", "too high"):
        expect(cell.locator(".bayeslab-guess")).to_contain_text(text)


def practise_with_help(page, cell):
    problem = draw(theorem.share_from_counts, Random(SEED))
    total, posterior = problem.steps
    widget, feedback = cell.locator(".bl-practice"), cell.get_by_role("alert")
    expect(widget).to_contain_text(problem.story)

    expect(widget.get_by_text(total.hint)).to_be_visible()

    widget.get_by_label(posterior.label).fill(number(posterior.methods["inverse_fallacy"]))
    widget.get_by_role("button", name="Check").click()
    expect(feedback).to_contain_text("Inverse fallacy")

    widget.get_by_label(posterior.label).fill("0.987654")
    page.keyboard.press("Enter")
    expect(feedback).to_contain_text("no common mistake")
    expect(widget.get_by_label(posterior.label)).to_be_focused()
    widget.get_by_label(total.label).fill(number(total.answer))
    widget.get_by_label(posterior.label).fill(f"{posterior.answer:.3%}")
    page.keyboard.press("Enter")
    expect(widget).to_contain_text("1 solved")

    widget.get_by_role("button", name="Worked solution").click()
    expect(widget).to_contain_text(posterior.working)
    widget.get_by_role("button", name="New problem").click()
    expect(widget).not_to_contain_text(problem.story)
    expect(widget.get_by_role("textbox").last).to_have_value("")
    expect(widget.get_by_text("without their hints")).to_be_visible()


def click_slowly(button, reply):
    """The kernel answers the box that the click has left before the mouse comes up."""
    button.hover()
    button.page.mouse.down()
    reply()
    button.page.mouse.up()


def ask_for_the_solution_straight_after_typing(cell):
    cell.locator(".bl-practice").get_by_role("textbox").fill("0.987654")
    checked = expect(cell.get_by_role("alert")).to_be_visible
    click_slowly(cell.get_by_role("button", name="Worked solution"), checked)
    expect(cell.locator("ol:visible")).to_have_count(1)


def correct_a_guess_and_click(page, cell):
    box = cell.get_by_label("type a value")
    box.fill("lots")
    box.press("Enter")
    expect(cell.get_by_role("alert")).to_be_visible()
    box.fill("0.8")
    button = cell.get_by_role("button", name="Show the answer")
    click_slowly(button, lambda: page.wait_for_timeout(500))
    expect(cell.locator(".bayeslab-bar").first).to_have_text("Your guess80%")


def fill_in_a_tree_by_keyboard(page, cell):
    steps = draw(theorem.frequency_tree, Random(SEED)).steps
    boxes = cell.locator(".bl-practice").get_by_role("textbox")
    expect(boxes).to_have_count(7)
    tops = [box.bounding_box()["y"] for box in boxes.all()]
    assert tops[0] == tops[1] < tops[2] == tops[5] < tops[6]

    boxes.first.fill(number(steps[1].answer))
    page.keyboard.press("Enter")
    expect(cell.get_by_role("alert")).to_contain_text("Priors swapped")
    boxes.first.select_text()
    for step in steps:
        page.keyboard.type(number(step.answer))
        page.keyboard.press("Tab")
    expect(cell.locator(".bl-row.bl-right")).to_have_count(7)
    expect(cell).to_contain_text("1 solved")


def test_a_student_guesses_and_practises(lab, page):
    lab.write(
        "practice.ipynb",
        "from bayeslab import guess, practice\nguess.ask('positive test')",
        f"practice.posteriors(seed={SEED})",
        f"practice.frequency_trees(seed={SEED})",
        f"practice.review(seed={SEED})",
        "guess.ask('three seeds')",
    )
    notebook = lab.open(page, "practice.ipynb")
    try:
        notebook.run_all()
        guess_by_keyboard(page, notebook.cell(0))
        practise_with_help(page, notebook.cell(1))
        fill_in_a_tree_by_keyboard(page, notebook.cell(2))
        ask_for_the_solution_straight_after_typing(notebook.cell(3))
        correct_a_guess_and_click(page, notebook.cell(4))
        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.wait_for_function(
            "live => getComputedStyle(live, '::before').content.includes('run all the cells')",
            arg=notebook.cell(1).locator(".bayeslab-live").element_handle(),
        )
    finally:
        notebook.shut_down()
