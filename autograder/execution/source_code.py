"""The instructor's cells as statements and tests that the judge can run."""

import ast
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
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


def libraries_used(cells: Sequence[str], own: Collection[str]) -> list[str]:
    """The modules that the cells import, less their `own`, as `pkgutil.resolve_name` reads them.

    Then come those that a package may load on first use, such as `np.testing`. No other attribute
    is named, since a worker can read this list, and the cells hold the solutions.
    """
    imported = {name for code in cells for each in statements(code) for name in each.modules}
    libraries = sorted(name for name in imported if name.partition(".")[0] not in own)
    nodes = [node for code in cells for node in ast.walk(parse(code))]
    aliases = (alias for node in nodes if isinstance(node, ast.Import) for alias in node.names)
    bound = {each.asname or each.name: each.name for each in aliases if each.name in libraries}
    reached = {
        (bound[node.value.id], node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute)
        and isinstance(node.value, ast.Name)
        and node.value.id in bound
    }
    return libraries + sorted(":".join(names) for names in reached if _is_submodule(*names))


def _is_submodule(package: str, name: str) -> bool:
    """Whether a top-level package has this module. Neither is imported."""
    spec = None if "." in package else PathFinder.find_spec(package)
    return bool(spec and PathFinder.find_spec(name, spec.submodule_search_locations or []))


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
