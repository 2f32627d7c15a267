"""What can be told of a cell by reading it. It may use IPython's magics, or not parse at all."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

lazy import parso.utils
lazy from IPython.core.inputtransformer2 import TransformerManager

_WORD = re.compile(r"[^\W\d]\w*")
_MAGIC = re.compile(r"(?:^|=)[ \t]*[%!]", re.MULTILINE)
_CODE_IN_MAGIC = re.compile(r"get_ipython\(\)\.run_\w+_magic\(('(?:time|capture)', .*)\)")
_OTHER_MAGIC = re.compile(r"get_ipython\(\)\..*")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_LONGEST_PARSED = 200_000  # characters
_LONGEST_SALVAGED = 20_000

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Import(NamedTuple):
    name: str  # the one that it binds, or `*`
    statement: str  # imports only that name


def words(code: str) -> set[str]:
    return set(_WORD.findall(code))


def is_python(code: str) -> bool:
    """Whether it parses as it stands, and is more than comments."""
    return bool((tree := _tree(code)) and tree.body)


def parse(code: str) -> ast.Module:
    """As much of the cell as is Python. The tree is cached, so it must not be changed."""
    return _tree(_plain_python(code)) or ast.Module([], [])


def parse_whole(code: str) -> ast.Module:
    """A tree of the caller's own. Raises SyntaxError unless all of the cell is plain Python."""
    return ast.parse(code)


def bound_by(node: ast.AST) -> set[str]:
    """The names that a statement gives a value outside any function."""
    names, pending = set(), [node]
    while pending:
        node = pending.pop()
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(_bound(node))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending += ast.iter_child_nodes(node)
    return names


@lru_cache(maxsize=256)
def defined_names(code: str) -> frozenset[str]:
    """The global names that the cell defines. `x = None` and `x = ...` only hold a place."""
    real = (statement for statement in parse(code).body if not _is_placeholder(statement))
    return frozenset(name for statement in real for name in bound_by(statement))


@lru_cache(maxsize=256)
def global_names(code: str) -> frozenset[str]:
    """The global names that the cell reads or sets, in its functions too."""
    with suppress(*_UNPARSABLE), warnings.catch_warnings(action="ignore"):
        return frozenset(_globals_in(symtable.symtable(_plain_python(code), "<cell>", "exec")))
    return frozenset()


def imports(code: str) -> list[Import]:
    found = []
    for node in ast.walk(parse(code)) if "import" in code else ():
        if isinstance(node, IMPORTS):
            start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            found += [Import(_bound(a), f"{start} {ast.unparse(a)}") for a in node.names]
    return found


def imported_packages(code: str) -> dict[str, str]:
    """The top-level name of each module that the cell imports, with a statement that does so."""
    return {each.statement.split()[1].partition(".")[0]: each.statement for each in imports(code)}


@lru_cache(maxsize=256)
def _tree(code: str) -> ast.Module | None:
    with suppress(*_UNPARSABLE), warnings.catch_warnings(action="ignore"):
        return ast.parse(code) if len(code) <= _LONGEST_PARSED else None
    return None


@lru_cache(maxsize=256)
def _plain_python(code: str) -> str:
    if _tree(code):
        return code
    code = code[:_LONGEST_SALVAGED]
    with suppress(*_UNPARSABLE):
        code = _without_magics(code)
        return code if _tree(code) else "\n".join(_salvaged(code))
    return ""


def _without_magics(code: str) -> str:
    """`%time x = 1` becomes `x = 1`, and any other magic or shell command `None`."""
    if not _MAGIC.search(code):  # IPython is slow to import
        return code

    calls = TransformerManager().transform_cell(code)
    code = _CODE_IN_MAGIC.sub(lambda call: _without_magics(ast.literal_eval(call[1])[-1]), calls)
    return _OTHER_MAGIC.sub("None", code)


def _salvaged(code: str) -> Iterator[str]:
    """The statements that parse. A broken one still counts as an attempt to define its name."""

    lines = parso.utils.split_lines(code)
    for node in parso.parse(code).children:
        first = node.get_first_leaf()
        second = first.get_next_leaf()
        if lines[first.line - 1][: first.column].strip():  # the tail of a broken line
            continue
        if _tree(text := node.get_code(include_prefix=False)):
            yield text
        elif second and first.value in ("def", "class") and second.type == "name":
            yield f"{second.value} = 0"
        elif second and first.type == "name" and second.value == "=":
            yield f"{first.value} = 0"


def _bound(alias: ast.alias) -> str:
    return (alias.asname or alias.name).partition(".")[0]


def _is_placeholder(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    value = statement.value
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _globals_in(child)
