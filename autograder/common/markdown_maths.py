"""Finding the mathematics in Markdown, where JupyterLab finds it."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_BRACKETED = {
    "math_inline": re.compile(r"\\\\\((.+?)\\\\\)", re.DOTALL),
    "math_inline_double": re.compile(r"\\\\\[(.+?)\\\\\]", re.DOTALL),
}
# "$5 an alert and $2000 a miss", or "$5 if $x$". JupyterLab takes it for the start of a formula.
_PRICE = re.compile(r"\$\d[^$\\]*\s\$[\w\\]")


def maths_plugin(parser: MarkdownIt) -> None:
    parser.use(amsmath_plugin).use(dollarmath_plugin, allow_labels=False, double_inline=True)
    parser.inline.ruler.before("math_inline", "price", _price)
    parser.inline.ruler.before("escape", "bracketed_maths", _bracketed)


def _price(state: StateInline, silent: bool) -> bool:
    if not _PRICE.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def _bracketed(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _BRACKETED.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "math", 0).content = found[1]
            state.pos = found.end()
            return True
    return False
