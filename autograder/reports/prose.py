"""Markdown as HTML that runs nothing and loads nothing, in bounded time, whoever wrote it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from autograder.common import mathml
from autograder.common.markdown_maths import maths_plugin
from autograder.common.words import printable

# Past any of these, parsing can take seconds, so the text is shown as it was typed.
MAX_LENGTH = 20_000
MAX_SYMBOLS = 3_000
MAX_BRACKETS = 200
MAX_TABLE_CELLS = 5_000  # short rows are padded, so a small text can make a huge table

_TAGS = {
    *("p", "br", "hr", "blockquote", "pre", "code", "span", "ul", "ol", "li"),
    *("b", "i", "em", "strong", "s", "sub", "sup", "table", "thead", "tbody", "tr", "th", "td"),
}
_ATTRIBUTES = mathml.ATTRIBUTES | {
    "start": r"\d{1,4}",
    "class": "formula( inline)?",
    "tabindex": "0",
    "data-tex": "(?s).*",
}
# As nh3 writes them: it escapes every other "<", and every quote within a value.
_OPENING_TAG = re.compile(r'<(\w+)((?: [\w-]+="[^"]*")+)>')
_ATTRIBUTE = re.compile(r' ([\w-]+)="([^"]*)"')
_PICTURE = re.compile(r"data:image/(png|jpeg);base64,[A-Za-z0-9+/=\s]+")


def students(text: str) -> Markup:
    """A student's Markdown. Any HTML in it is shown as text, so nothing that they wrote is lost."""
    return _render(text, html=False)


@lru_cache(maxsize=1024)
def staff(text: str) -> Markup:
    """The instructor's Markdown, which many pages share. Plain HTML formatting is kept."""
    return _render(text, html=True)


@lru_cache(maxsize=256)
def phrase(text: str) -> Markup:
    """One line of Markdown, without a paragraph around it."""
    return Markup(students(text).strip().removeprefix("<p>").removesuffix("</p>"))


def verbatim(text: str) -> Markup:
    return Markup(f"<pre>{escape(printable(text, 200_000))}</pre>")


def is_picture(uri: str) -> bool:
    return bool(_PICTURE.fullmatch(uri))


def _is_too_much(text: str) -> bool:
    lines = text.splitlines() or [""]
    return (
        len(text) > MAX_LENGTH
        or text.count("[") > MAX_BRACKETS
        or len(re.findall(r"[^A-Za-z ,.\x80-\U0010ffff]", text)) > MAX_SYMBOLS
        or len(lines) * max(line.count("|") for line in lines) > MAX_TABLE_CELLS
    )


def _render(text: str, html: bool) -> Markup:
    if _is_too_much(text):
        return verbatim(text)
    parser = _parser(html)
    tokens = parser.parse(printable(text, MAX_LENGTH))
    # The parser drops, without a word, whatever lies deeper than this.
    if any(token.level >= parser.options["maxNesting"] - 1 for token in tokens):
        return verbatim(text)
    cleaned = _cleaner().clean(parser.renderer.render(tokens, parser.options, {}))
    return Markup(_OPENING_TAG.sub(_with_allowed_values, cleaned))


@cache
def _parser(html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": html, "breaks": not html})
    parser.enable(["table", "strikethrough"]).use(maths_plugin)
    if not html:
        # A link stays as it was typed.
        parser.disable(["link", "autolink", "reference"])
    rules = {
        "math_inline": _inline_formula,
        **dict.fromkeys(("math_inline_double", "math_block", "amsmath"), _block_formula),
        "image": _image,
        # A heading inside an answer must not become a heading of the page.
        "heading_open": lambda *_: "<p><strong>",
        "heading_close": lambda *_: "</strong></p>",
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(tags=_TAGS | mathml.TAGS, attributes={"*": set(_ATTRIBUTES)})


def _with_allowed_values(tag: re.Match[str]) -> str:
    """Not by nh3's own callback, which swallows a Ctrl-C that arrives while it runs."""
    kept = (
        f' {name}="{value}"'.replace("<", "&lt;").replace(">", "&gt;")
        for name, value in _ATTRIBUTE.findall(tag[2])
        if re.fullmatch(_ATTRIBUTES[name], value)
    )
    return f"<{tag[1]}{''.join(kept)}>"


def _formula(latex: str, block: bool) -> str:
    """MathML that carries its source, for the feedback notebook."""
    return mathml.mathml(latex, block).replace("<math", f'<math data-tex="{escape(latex)}"', 1)


def _inline_formula(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    latex = tokens[index].content.strip()
    formula = _formula(latex, block=False)
    # A formula cannot wrap, so a long one scrolls, from the keyboard too.
    return (
        f'<span class="formula inline" tabindex="0">{formula}</span>'
        if len(latex) > 30
        else formula
    )


def _block_formula(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    formula = _formula(tokens[index].content.strip(), block=True)
    return f'<span class="formula" tabindex="0">{formula}</span>'


def _image(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return f"<em>[picture: {escape(tokens[index].content or 'no description')}]</em>"
