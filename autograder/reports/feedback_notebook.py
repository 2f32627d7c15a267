"""Feedback as a notebook, for a platform that returns it under the name of a student's notebook.

It is a translation of the feedback pages, so the two cannot differ. Each part of a page becomes a
Markdown cell of HTML, in which nothing is left that Jupyter would read as Markdown or a formula.
"""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape, unescape

from autograder.reports.freshness import OPENING

# A page has escaped or cleaned all that a student wrote, so every tag in it is well formed.
_PART = re.compile(r"<(header|section)\b[^>]*>(.*?)</\1>", re.DOTALL)
_TOKEN = re.compile(
    r'<math data-tex="(?P<latex>[^"]*)"(?P<rest>.*?)</math>'
    r'|<(?P<tag>/?\w+)(?P<attributes>(?:"[^"]*"|[^">])*)>'
    r"|(?P<text>[^<]+)",
    re.DOTALL,
)
_MARKDOWN = re.compile(r"[`$\\~@\n\r]")
_DELIMITER = re.compile("&#(36|92);")  # a dollar sign or a backslash
# A notebook keeps no style sheet. These go by class or tag, and suit a light or a dark theme.
_STYLES = {
    "split": "display: flex; justify-content: space-between; gap: 1em",
    "figure": "float: right; margin-left: 1em; white-space: nowrap",
    "notice": "border-left: 3px solid #4a90c2; padding-left: 1em; margin: 1em 0",
    "written": "border-left: 3px solid #999; padding-left: 1em",
    "steps": "list-style: none; padding: 0",
    "sign": "margin-right: 0.5em",
    "pre": "white-space: pre-wrap",
    "h3": "font-size: 1em; font-weight: bold",
}


def feedback_notebook(pages: Iterable[bytes]) -> bytes:
    ours = (page.decode() for page in pages if page.startswith(OPENING))
    parts = [part for page in ours for _, part in _PART.findall(page)]
    sources = [
        f'<div style="max-width: 50em">{_TOKEN.sub(_translated, part)}</div>' for part in parts
    ]
    cells = [
        {
            "cell_type": "markdown",
            "id": f"feedback-{place}",
            "metadata": {"editable": False},
            "source": source,
        }
        for place, source in enumerate(["This is your feedback. It has nothing to run.", *sources])
    ]
    notebook = {
        "cells": cells,
        # Without a kernel's name, JupyterLab opens a dialog to ask for one.
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _translated(token: re.Match[str]) -> str:
    if token["text"]:
        # MathJax pairs no delimiters across a tag.
        return _DELIMITER.sub(r"<span>\g<0></span>", _without_markdown(token["text"]))
    if token["tag"]:
        return _tag(token["tag"], token["attributes"])
    # Jupyter removes MathML, and draws a formula from its source.
    latex = re.sub(r"(?<!\\)%", r"\\%", unescape(token["latex"]))
    dollars = "$$" if 'display="block"' in token["rest"] else "$"
    return f"<span>{_without_markdown(dollars + escape(latex) + dollars)}</span>"


@lru_cache(maxsize=128)  # a class's pages repeat a few dozen tags
def _tag(tag: str, attributes: str) -> str:
    if tag in ("a", "/a"):  # Jupyter removes the ids that they lead to
        return ""
    if tag == "img":
        return f"<img {' '.join(attributes.split())}>"
    given = dict(re.findall(r'([\w-]+)="([^"]*)"', attributes))
    names = [tag, *given.get("class", "").split()]
    style = "; ".join(_STYLES[name] for name in names if name in _STYLES)
    kept = {"style": style, "start": given.get("start")}
    opening = [tag, *(f'{name}="{value}"' for name, value in kept.items() if value)]
    return f"<{' '.join(opening)}>"


def _without_markdown(html: str) -> str:
    return _MARKDOWN.sub(lambda found: f"&#{ord(found[0])};", html)
