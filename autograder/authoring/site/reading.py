"""A notebook as plain HTML, to read while JupyterLite and Python load."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.common.markdown_maths import maths_plugin
from autograder.common.mathml import mathml


@dataclass(frozen=True)
class Reading:
    cells: list[Markup]
    heading: str  # the first, as plain text
    opening: Markup  # the first paragraph


def reading(notebook: Any) -> Reading:
    cells = [Markup(_cell(cell)) for cell in notebook.cells]
    heading = re.search(r"<h[12]\b[^>]*>(.*?)</h[12]>", "".join(cells), re.DOTALL)
    opening = re.search(r"<p>(.*?)</p>", "".join(cells), re.DOTALL)
    return Reading(
        cells,
        Markup(heading[1]).striptags() if heading else "",
        Markup(re.sub(r"</?(a|img)\b[^>]*>", "", opening[1]) if opening else ""),
    )


def prose(text: str) -> Markup:
    """The instructor's own Markdown, whose HTML is trusted. A link to a notebook opens its page."""
    html = _parser().render(text).replace("<th></th>", "<td></td>")
    html = html.replace("<table>", '<table tabindex="0">')  # a wide one scrolls
    html = re.sub(r"<(h\d)>(.*?)</h\d>", _with_anchor, html)
    return Markup(re.sub(r'(<a href="[^":]*)\.ipynb(?=[#"])', r"\1.html", html))


def _with_anchor(heading: re.Match[str]) -> str:
    """The heading with the id that Jupyter gives it, so that a link to it works here too."""
    tag, text = heading.groups()
    id = Markup(text).striptags().replace(" ", "-")
    return f'<{tag} id="{escape(id)}">{text}</{tag}>'


def _cell(cell: Any) -> str:
    if cell.cell_type == "markdown":
        text = cell.source
        for name, bundle in cell.get("attachments", {}).items():
            for kind, data in bundle.items():
                text = text.replace(f"attachment:{name}", f"data:{kind};base64,{data}")
        return prose(text)
    outputs = "".join(map(_output, cell.get("outputs", ())))
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        return outputs
    code = highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="code">{code}</pre>{outputs}'


def _output(output: Any) -> str:
    data = output.get("data", {"text/plain": output.get("text", "")})
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    if "image/png" in data:
        shown = {"alt": ""} | output.metadata.get("image/png", {})
        attributes = " ".join(f'{name}="{escape(str(value))}"' for name, value in shown.items())
        return f'<img class="output" src="data:image/png;base64,{data["image/png"]}" {attributes}>'
    return f'<pre class="output">{escape(data.get("text/plain", ""))}</pre>'


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(maths_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _formula)
    return parser


def _formula(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    token = tokens[place]
    if token.type == "math_inline":
        return mathml(token.content.strip(), block=False)
    return f'<span class="formula" tabindex="0">{mathml(token.content.strip(), block=True)}</span>'
