"""Which questions a quiz asks. With the course's secret, its plan fixes every figure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle
from random import Random

from autograder.common.errors import CourseError
from autograder.quiz.catalogue import CHAPTERS, STYLES, Item, Style, catalogue
from autograder.quiz.drawing import MOST_VERSIONS, opening, versions

SHORTEST = 10  # minutes, in which one question of each style just fits
_PACE = 0.75  # of each further minute is filled. The rest is for checking
_FIRST: tuple[Style, ...] = ("fill", "concept", "interpretation", "calculation")
_THEN: tuple[Style, ...] = ("calculation", "concept", "calculation", "fill", "interpretation")
_TRIES_FOR_A_NEW_SETTING = 20


@dataclass(frozen=True)
class Slot:
    """One numbered question."""

    name: str  # in the catalogue
    draw: int = 0
    is_dropped: bool = False

    @property
    def item(self) -> Item:
        return catalogue()[self.name]

    def seed(self, secret: str) -> str:
        return f"{secret} {self.name} {self.draw}"


@dataclass(frozen=True)
class Plan:
    chapters: tuple[int, ...]
    minutes: int
    versions: int
    slots: tuple[Slot, ...]


def choose(
    chapters: Sequence[int], minutes: int, secret: str, seen: Collection[str]
) -> tuple[Slot, ...]:
    """Questions that fill the time, evenly from the chapters. `seen` are in other quizzes."""
    for chapter in chapters:
        if chapter not in CHAPTERS:
            raise CourseError(
                f"There are no quiz problems for chapter {chapter}. "
                f"Choose from chapters {CHAPTERS[0]} to {CHAPTERS[-1]}."
            )
    unused = _shuffled(chapters, secret)
    longest = int(SHORTEST + (sum(item.minutes for item in unused) - SHORTEST) / _PACE)
    if minutes > longest:
        raise CourseError(
            f"These chapters have questions for {longest} minutes, not {minutes}. "
            "Ask for fewer minutes, or for more chapters."
        )
    chosen: list[Item] = []
    left = SHORTEST + (minutes - SHORTEST) * _PACE

    def preference(item: Item) -> tuple[float, bool, int, int]:
        overrun = max(item.minutes - left, 0)
        on_its_chapter = [each for each in chosen if each.chapter == item.chapter]
        alike = [each.style for each in on_its_chapter].count(item.style)
        return overrun, _is_known(item, seen), alike, sum(each.minutes for each in on_its_chapter)

    def take(items: list[Item]) -> int:
        chosen.append(best := min(items, key=preference))
        unused.remove(best)
        return best.minutes

    for style in _FIRST:
        left -= take([item for item in unused if item.style == style])
    styles = cycle(_THEN)
    while fitting := [item for item in unused if item.minutes <= left]:
        style = next(styles)
        if of_that_style := [item for item in fitting if item.style == style]:
            left -= take(of_that_style)

    slots: list[Slot] = []
    for item in sorted(chosen, key=lambda item: (STYLES.index(item.style), item.chapter)):
        slots.append(_drawn(item, 0, secret, slots))
    return tuple(slots)


def redraw(plan: Plan, number: int, secret: str, seen: Collection[str]) -> Plan:
    """With a new story and figures for that question or, if it is a written one, another."""
    slot = _slot(plan, number)
    item = slot.item
    if not item.kind:
        item = _next_written(item, plan, secret, seen)
    return _with(plan, number, _drawn(item, slot.draw + 1, secret, plan.slots))


def drop(plan: Plan, number: int) -> Plan:
    plan = _with(plan, number, replace(_slot(plan, number), is_dropped=True))
    if all(slot.is_dropped for slot in plan.slots):
        raise CourseError("That would leave no question.")
    return plan


def _shuffled(chapters: Sequence[int], secret: str) -> list[Item]:
    items = [item for item in catalogue().values() if item.chapter in chapters]
    return Random(secret).sample(items, len(items))


def _is_known(item: Item, seen: Collection[str]) -> bool:
    """A problem has new figures each time, but a written question can be remembered."""
    return not item.kind and item.name in seen


def _next_written(item: Item, plan: Plan, secret: str, seen: Collection[str]) -> Item:
    """Going round in order, so that one redraw after another shows them all."""
    alike = [each for each in _shuffled(plan.chapters, secret) if each.style == item.style]
    place, asked = alike.index(item), {slot.name for slot in plan.slots}
    others = [each for each in alike[place:] + alike[:place] if each.name not in asked]
    return min(others, key=lambda each: _is_known(each, seen), default=item)


def _drawn(item: Item, first: int, secret: str, others: Sequence[Slot]) -> Slot:
    """The next draw that has every version, if possible in a setting that no other question has."""
    if not item.kind:
        return Slot(item.name, first)
    told = {opening(each.item, each.seed(secret)) for each in others if each.item.kind}
    for draw in count(first):
        slot = Slot(item.name, draw)
        seed = slot.seed(secret)
        is_fresh = draw > first + _TRIES_FOR_A_NEW_SETTING or opening(item, seed) not in told
        if is_fresh and len(versions(item, seed)) == MOST_VERSIONS:
            break
    return slot


def _slot(plan: Plan, number: int) -> Slot:
    if number > len(plan.slots):
        raise CourseError(f"There is no question {number}. The last is {len(plan.slots)}.")
    return plan.slots[number - 1]


def _with(plan: Plan, number: int, slot: Slot) -> Plan:
    return replace(plan, slots=(*plan.slots[: number - 1], slot, *plan.slots[number:]))
