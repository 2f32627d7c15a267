"""What the commands show while they work and when they finish."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import click

_T = TypeVar("_T")


def with_progress_bar(
    items: Iterator[_T], count: int, label: str, steps: Callable[[_T], int] = lambda _: 1
) -> Iterable[_T]:
    hidden = not (count and sys.stderr.isatty())
    with click.progressbar(
        length=count, label=label, show_pos=True, file=sys.stderr, hidden=hidden
    ) as bar:
        for item in items:
            yield item
            bar.update(steps(item))


def say(text: str, attention: bool = False) -> None:
    """Print text that may quote a student. Control characters could drive the terminal."""
    shown = "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
    click.secho(shown, fg="yellow" if attention else None)
