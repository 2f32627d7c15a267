"""The instructor's cells as statements and tests that the judge can run."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from types import CodeType

from autograder.common.python_code import DEFINITIONS, IMPORTS, bound_by, parse, words

_PATCHED_MODULE = re.compile(r"""patch\(\s*["']([\w.]+)\.""")


@dataclass(frozen=True)
class Statement:
    code: CodeType
    words: set[str]
    binds: set[str]
    modules: list[str]  # the ones that it imports
    is_definition: bool
    is_class: bool


@cache
def statements(code: str) -> tuple[Statement, ...]:
    """The cell's top-level statements, without IPython's magics and shell commands."""
    return tuple(map(_statement, parse(code).body))


def imports_of_what_it_may_patch(code: str) -> list[CodeType]:
    """Code that loads a test's modules, so that their functions are noted before it patches any."""
    imported = [module for statement in statements(code) for module in statement.modules]
    modules = (*imported, *_PATCHED_MODULE.findall(code))
    return [compile(f"__import__({module!r})", "<set-up>", "exec") for module in modules]


def _statement(node: ast.stmt) -> Statement:
    modules = [alias.name for alias in node.names] if isinstance(node, IMPORTS) else []
    if isinstance(node, ast.ImportFrom):
        modules = [str(node.module), *(f"{node.module}.{name}" for name in modules)]
    return Statement(
        code=compile(ast.Module([node], []), "<set-up>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT),
        words=words(ast.unparse(node)),
        binds=bound_by(node),
        modules=modules,
        is_definition=isinstance(node, DEFINITIONS + IMPORTS),
        is_class=isinstance(node, ast.ClassDef),
    )
