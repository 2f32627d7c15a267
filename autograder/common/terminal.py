"""What the commands show while they work and when they finish."""

import sys
from collections.abc import Callable, Iterable, Iterator

import click


def with_progress_bar[T](
    items: Iterator[T], count: int, label: str, steps: Callable[[T], int] = lambda _: 1
) -> Iterable[T]:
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
