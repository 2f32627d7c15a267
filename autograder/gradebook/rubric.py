"""A rubric in use: the source notebook's items, as markers have since changed and added to them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from math import isclose
from typing import Self

from autograder.common.stored import Stored, stored_as
from autograder.model.assignment import RubricItem


@stored_as("id text points source_points")
@dataclass(frozen=True)
class Item:
    id: int  # never reused, so that a mark cannot come to mean another item
    text: str
    points: float
    source_points: float | None = None  # None for an item that a marker added

    def times(self, factor: float) -> Self:
        source_points = self.source_points and self.source_points * factor
        return replace(self, points=round(self.points * factor, 12), source_points=source_points)


@stored_as("items next_id out_of")
@dataclass(frozen=True)
class Rubric(Stored):
    items: tuple[Item, ...] = ()
    next_id: int = 1
    out_of: float = 0.0  # the exercise's points, or its last ones if it now has none

    def has(self, ids: Collection[int]) -> bool:
        return set(ids) <= {item.id for item in self.items}

    def score(self, ids: Collection[int], most: float) -> float:
        total = sum(item.points for item in self.items if item.id in ids)
        return round(min(max(total, 0.0), most), 6)

    def with_item(self, text: str, points: float) -> Self:
        items = (*self.items, Item(self.next_id, text, points))
        return replace(self, items=items, next_id=self.next_id + 1)

    def with_points(self, id: int, points: float) -> Self:
        items = (replace(item, points=points) if item.id == id else item for item in self.items)
        return replace(self, items=tuple(items))

    def without(self, id: int) -> Self:
        return replace(self, items=tuple(item for item in self.items if item.id != id))

    def following(self, source: tuple[RubricItem, ...], points: float) -> Self:
        """This rubric after an edit to the source notebook.

        An item that is moved or slightly reworded is still the same item. It keeps the share of the
        `points` that a marker gave it, unless the source has changed that share too.
        """
        factor = points / self.out_of if points and self.out_of else 1.0
        unmatched = [item.times(factor) for item in self.items]
        matches: dict[int, Item] = {}
        for likeness in (1.0, 0.8):
            for n, new in enumerate(source):
                texts = [item.text for item in unmatched]
                if n not in matches and (close := get_close_matches(new.text, texts, 1, likeness)):
                    matches[n] = unmatched.pop(texts.index(close[0]))
        items, next_id = [], self.next_id
        for n, new in enumerate(source):
            if old := matches.get(n):
                kept = old.source_points is not None and isclose(old.source_points, new.points)
                items.append(Item(old.id, new.text, old.points if kept else new.points, new.points))
            else:
                items.append(Item(next_id, new.text, new.points, new.points))
                next_id += 1
        items += [item for item in unmatched if item.source_points is None]
        return replace(self, items=tuple(items), next_id=next_id, out_of=points or self.out_of)
