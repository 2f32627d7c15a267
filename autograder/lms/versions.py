"""Which of the things that a student handed in counts."""

from collections.abc import Iterable

from autograder.common.words import counted
from autograder.lms.register import Sender, Version
from autograder.model.results import Note

EARLIER = ".earlier"


def in_order(senders: Iterable[Sender]) -> list[Version]:
    """From the earliest to the latest. Where nothing shows which is later, the last taken in."""
    versions = [version for sender in senders for version in sender.versions]
    order: list[Version] = []
    for version in sorted(versions, key=lambda version: version.arrival):
        place = len(order)
        while place and _compare(version, order[place - 1]) < 0:
            place -= 1
        order.insert(place, version)
    return order


def counting(senders: Iterable[Sender]) -> Version:
    """The latest with a notebook in it: a PDF sent afterwards does not undo the work."""
    order = in_order(senders)
    return ([version for version in order if version.has_work] or order)[-1]


def notes_on_versions(senders: list[Sender]) -> list[Note]:
    order, chosen = in_order(senders), counting(senders)
    notes = list(chosen.notes)
    kept = f"kept in the folder {EARLIER}"
    others = [version for version in order if version is not chosen]
    if chosen is not order[-1]:
        text = "The latest hand-in has no notebook for this assignment, so the one before counts."
        notes += [Note(f"{text} The latest is {kept}.", attention=True), *order[-1].notes]
    elif any(_is_doubtful(chosen, other) for other in others if other.has_work):
        text = f"The download does not show for certain which of {len(order)} hand-ins is the last."
        notes.append(Note(f"{text} Those that do not count are {kept}.", attention=True))
    elif others:
        earlier = counted(len(others), "earlier hand-in")
        notes.append(Note(f"The latest hand-in counts, with {earlier} {kept}."))
    return notes


def _by_platform(one: Version, other: Version) -> int:
    if one.sequence and other.sequence:
        return one.sequence - other.sequence
    if one.time and other.time:
        return _sign(one.time, other.time)
    return 0


def _compare(one: Version, other: Version) -> int:
    """Negative if `one` came first, and 0 if there is no telling."""
    by_date = _sign(one.file_date, other.file_date) if one.source == other.source else 0
    return _by_platform(one, other) or by_date


def _is_doubtful(chosen: Version, other: Version) -> bool:
    """Files' dates are trusted only as far as they agree with the order of taking in."""
    came_back = other.source == chosen.source and other.last_file_date > chosen.last_file_date
    in_step = _compare(chosen, other) > 0 and chosen.arrival > other.arrival
    return not _by_platform(chosen, other) and (came_back or not in_step)


def _sign(one: str, other: str) -> int:
    return (one > other) - (one < other)
