"""The Jinja environment. It is imported only when a page has to be drawn."""

import re
from base64 import b64encode
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from hashlib import sha256
from html import escape
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.common.words import counted, number, printable
from autograder.reports import prose
from autograder.reports.links import feedback_link


@cache
def environment(*packages: str) -> Environment:
    """Templates from `packages`, which may build on the ones here."""
    loader = ChoiceLoader([PackageLoader(name) for name in (*packages, "autograder.reports")])
    jinja = Environment(
        loader=loader,
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    @cache
    def asset(name: str) -> Markup:
        return Markup(loader.get_source(jinja, name)[0])

    jinja.globals.update(asset=asset, cached=_cached, feedback_link=feedback_link)
    jinja.tests.update(picture=prose.is_picture)
    jinja.filters.update(
        counted=counted,
        number=number,
        text=printable,
        sentence=_sentence,
        students_prose=prose.students,
        staff_prose=prose.staff,
        phrase=prose.phrase,
        verbatim=prose.verbatim,
        script_hash=lambda script: b64encode(sha256(script.encode()).digest()).decode(),
    )
    return jinja


def render(template: str, **values: Any) -> bytes:
    return environment().get_template(template).render(values).encode(errors="replace")


@lru_cache(maxsize=1024)
def _cached(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """Most of a feedback page is the same for many students, and need be drawn only once."""
    return macro(*arguments)


def _sentence(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    escaped = escape(printable(text, 5_000))
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", escaped))
