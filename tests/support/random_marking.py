"""Simulated markers, who click and type at random while their requests are delayed or fail.

They mark a quiz of three questions, which the instructor reweights meanwhile. `WHY` has two rubric
items, worth two thirds and one third. `FREE` has none, and `SUM` is scored by its test.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product

from autograder.model.assignment import RubricItem
from tests.support.marking import press, settle
from tests.support.recorded import RUBRIC, SUM, WHY, coded, entries, give, quiz, record, written

FREE = ("quiz", "free")
QUESTIONS = (WHY, FREE, SUM)  # in the order of the page's list
STUDENTS = ("ada", "bob", "cyd")
SHARES = {1: 2 / 3, 2: 1 / 3}
KEYS = {"0": (0, ()), "f": (1, SHARES), "u": (None, ())}  # the share and ticks that each gives
REUSABLE = "Show the working."
_SCREEN = """() => {
    const $ = (id) => document.getElementById(id);
    const ticks = [1, 2].filter((id) => $(`item-${id}`)?.checked);
    return {
        student: $("answer").innerText.match(/ADA|BOB|CYD/)[0].toLowerCase(),
        question: JSON.parse($("question").value),
        points: Number($("points").textContent),
        mark: [$("score").value, ticks, $("comment").value],
        status: $("status").textContent,
        conflict: !$("conflict").hidden,
        moving: document.querySelector("main").matches(".moving") || !$("stalled").hidden,
    };
}"""
_NOTE_POINTS = """() => addEventListener("input", () => {
    const points = document.getElementById("points");
    window.pointsSeen = points.checkVisibility({ visibilityProperty: true }) && +points.textContent;
}, { once: true, capture: true })"""


def weighted(points, first=RUBRIC[0].text):
    """The quiz, with each question worth `points`."""
    rubric = (RubricItem(first, points * SHARES[1]), RubricItem(RUBRIC[1].text, points * SHARES[2]))
    free = written(FREE[1], points, rubric=())
    return quiz(coded(points=points), written(points=points, rubric=rubric), free)


@dataclass(frozen=True)
class Mark:
    share: float | None = None
    items: frozenset = frozenset()
    comment: str = ""

    def toggling(self, item):
        items = self.items ^ {item}
        return self.scoring(sum(SHARES[id] for id in items) or None, items)

    def scoring(self, share, items=()):
        return replace(self, share=share and round(share, 3), items=frozenset(items))

    def adding(self, line):
        return replace(self, comment=f"{self.comment}\n{line}")

    def reusing(self):
        lines = self.comment.splitlines()
        others = [line for line in lines if line != REUSABLE]
        return replace(self, comment="\n".join([*lines, REUSABLE] if others == lines else others))


class Instructor:
    """Reweights the quiz, and reads each mark as a share of the points that it now has."""

    def __init__(self, course, rng):
        self.course, self.rng = course, rng
        self.reweight()
        give(course, "departed", WHY, comment=REUSABLE)

    def reweight(self):
        self.points = self.rng.choice([3, 6, 12, 15])
        record(self.course, assignment=weighted(self.points))

    def stored(self, student, question):
        entry = entries(self.course, student).get(question)
        if entry is None:
            return Mark()
        share = entry.score and entry.score / self.points
        return Mark(comment=entry.comment).scoring(share, entry.items)


class Marker:
    """A page whose every request waits until `release` passes it on, or loses it or its reply."""

    def __init__(self, page, link, rng):
        self.page, self.rng, self.waiting, self.is_reliable = page, rng, [], True
        # Before the page loads: Chromium can let a request slip past a route that is added later.
        page.route("**/mark/{show,check,mark}", self._intercept)
        page.goto(link)
        settle(page)

    def _intercept(self, route):
        if self.is_reliable:
            route.continue_()
        else:
            self.waiting.append(route)

    def release(self):
        while self.waiting and self.rng.random() < 0.6:
            route, fate = self.waiting.pop(0), self.rng.random()
            if fate < 0.6:
                route.fulfill(response=route.fetch())
            elif fate < 0.75:
                route.fetch()
                route.abort()
            elif fate < 0.9:
                route.abort()
            else:
                route.fulfill(status=500)
            self.page.wait_for_timeout(10)

    def catch_up(self):
        """Let every request through, and have the page look for other people's changes."""
        self.is_reliable = True
        while self.waiting:
            self.waiting.pop(0).continue_()
        settle(self.page)
        self.page.evaluate("dispatchEvent(new Event('focus'))")
        settle(self.page)
        self.is_reliable = False
        return self.screen()

    def screen(self):
        found = self.page.evaluate(_SCREEN)
        score, items, comment = found["mark"]
        share = float(score) / found["points"] if score else None
        mark = Mark(comment=comment).scoring(share, items)
        return found | {"mark": mark, "question": tuple(found["question"])}

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.release()

    def click(self, selector):
        """Replies can arrive while the button is down."""
        self.page.hover(selector)
        self.page.mouse.down()
        self.release()
        self.page.mouse.up()

    def click_item(self, item):
        """By key, while the question is still on its way."""
        if self.page.is_visible(f"#item-{item}"):
            self.click(f"#item-{item}")
        else:
            self.page.evaluate("document.activeElement.blur()")
            self.keys(str(item))

    def type_score(self):
        """Type a score, and return its share of the points that were on screen."""
        self.page.evaluate(_NOTE_POINTS)
        self.keys("s", "0")
        points = self.page.evaluate("window.pointsSeen")
        score = self.rng.randrange(6) / 2 if points else 0
        self.keys(*str(score), "Enter")
        return score and score / points

    def edit(self, mark, question=WHY):
        """Make a random edit, and return what it should turn `mark` into."""
        rng = self.rng
        item = rng.choice([1, 2])
        word = rng.choice(["ok", "fun", "n0"])  # each letter is also a key of the page
        if question == SUM:
            mark = mark.scoring(self.type_score())
            self.keys("Control+End", "Enter", *word, "Escape")
            return mark.adding(word)
        if question == FREE:
            key, share = rng.choice([("f", 1), ("0", 0), ("u", None)])
            self.keys(key)
            return mark.scoring(share)
        kind = rng.choice(["tick", "click", "score", "comment", "reuse", *KEYS])
        if kind in ("tick", "click"):
            self.keys(str(item)) if kind == "tick" else self.click_item(item)
            return mark.toggling(item)
        if kind == "score":
            return mark.scoring(self.type_score())
        if kind == "reuse":
            self.keys("r", *"work", "Enter")
            return mark.reusing()
        if kind == "comment":
            self.keys("c", "Control+End", "Enter", *word)
            mark = mark.adding(word)
            if rng.random() < 0.5:
                self.keys("Escape")
                return mark
            self.click_item(item)
            return mark.toggling(item)
        self.keys(kind)
        return mark.scoring(*KEYS[kind])


def _alike(first, second):
    """Equal but for blank lines, which depend on when a move ended."""
    a, b = (replace(mark, comment=mark.comment.split()) for mark in (first, second))
    return a == b


def mark_alone(page, link, course, seed, steps=20):
    """The gradebook must end up with all that was entered, each on the answer it was meant for."""
    rng = random.Random(seed)
    instructor = Instructor(course, rng)
    marker, orders = Marker(page, link, rng), defaultdict(list)
    for question in QUESTIONS:
        for _ in STUDENTS:
            orders[question].append(marker.screen()["student"])
            press(page, "j")
        press(page, "q", "ArrowDown", "Escape")
    expected, student = defaultdict(Mark), marker.screen()["student"]
    marker.is_reliable = False
    for _ in range(steps):
        action = rng.choice(["step", "search", "failed search", "question", "reweight", *[""] * 4])
        if action == "step":
            key, step = rng.choice([("j", 1), ("k", -1)])
            marker.keys(key)
            student = orders[question][(orders[question].index(student) + step) % 3]
        if action == "failed search":  # two students match, or none
            marker.keys("/", rng.choice("dz"), "Enter")
            if rng.random() < 0.7:
                marker.keys(rng.choice("1f"), "c", *"lost", "Escape")
        if action == "question" or (action.endswith("search") and rng.random() < 0.4):
            was, question = question, rng.choice(QUESTIONS)
            step = QUESTIONS.index(question) - QUESTIONS.index(was)
            marker.keys("q", *["ArrowDown" if step > 0 else "ArrowUp"] * abs(step))
        if action.endswith("search"):
            student = rng.choice(STUDENTS)
            marker.keys("/", *student, "Enter")
        if action == "reweight":
            instructor.reweight()
        here = student, question
        expected[here] = marker.edit(expected[here], question)
        screen = marker.screen()
        assert not screen["conflict"]
        if not screen["moving"]:
            assert (screen["student"], screen["question"]) == here
            assert _alike(screen["mark"], expected[here]), (screen, expected[here])
        if screen["status"] == "Saved":
            assert instructor.stored(*here) == screen["mark"]
    assert marker.catch_up()["status"] == "Saved"
    for place in product(STUDENTS, QUESTIONS):
        assert _alike(instructor.stored(*place), expected[place]), place


def mark_together(pages, link, course, seed, steps=15):
    """No reply changes what a marker entered, and a screen that is out of step says so."""
    rng = random.Random(seed)
    instructor = Instructor(course, rng)
    markers = [Marker(page, link, rng) for page in pages]
    for marker in markers:
        press(marker.page, "/", *"ada", "Enter")
        marker.is_reliable = False
    for _ in range(steps):
        marker = rng.choice(markers)
        before, choice = marker.screen(), rng.random()
        if choice < 0.1:
            marker.keys(rng.choice("jkn"))
        elif choice < 0.2:
            marker.keys("/", *"ada", "Enter")
        elif choice < 0.3:
            instructor.reweight()
        elif choice < 0.6 and before["conflict"]:
            marker.click(rng.choice(["#keep", "#insist"]))
        else:
            wanted = marker.edit(before["mark"])
            assert before["moving"] or _alike(marker.screen()["mark"], wanted)
        if rng.random() < 0.4:
            _assert_truthful(markers, instructor)
    _assert_truthful(markers, instructor)


def _assert_truthful(markers, instructor):
    for marker in markers:
        marker.catch_up()
    for marker in markers:
        screen = marker.catch_up()
        if screen["conflict"]:
            assert screen["status"] in ("Not saved", "Out of date")
        else:
            assert screen["status"] in ("Saved", "All marked", "")
            assert screen["mark"] == instructor.stored(screen["student"], WHY)
