"""A failed import costs nothing unless it is used.

Each name that it would have bound gets an `Unimported`, which raises the import's error on use.
"""

import ast
import copy
import sys
from typing import Any, NoReturn

from autograder.sandbox.wire.operations import OPERATIONS

HANDLER = "__import_failed__"  # the name of `on_failure` among the builtins
_CATCH_IT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_failed_stars: list[BaseException] = []


class Unimported:
    def __init__(self, error: BaseException) -> None:
        vars(self)["__error__"] = error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # IPython and libraries probe such names on any value
            raise AttributeError(name)
        use(self)

    def __repr__(self) -> str:
        return f"<not imported: {self.__error__}>"


def use(value: Unimported, *_: Any, **__: Any) -> NoReturn:
    raise value.__error__.with_traceback(None)


for _name in {*OPERATIONS, "__mro_entries__", "__index__", "__setattr__"}:
    if _name.startswith("__") and _name not in ("__repr__", "__hash__"):
        setattr(Unimported, _name, use)


def on_failure(binds: str) -> Any:
    """Called while the error is handled. `binds` is `*`, the `a` of `import a.b`, or empty."""
    error = sys.exception()
    assert error
    if isinstance(error, MemoryError) or not isinstance(error, Exception):
        raise error
    if binds == "*":
        _failed_stars.append(error)
    return sys.modules.get(binds) or Unimported(error)


def missing_module(error: BaseException) -> str:
    """The module whose absence caused this error, if any."""
    cause: BaseException | None = error
    if isinstance(error, NameError) and _failed_stars:
        cause = _failed_stars[-1]
    if isinstance(cause, ImportError) and not isinstance(cause, ModuleNotFoundError):
        cause = cause.__cause__ or cause.__context__  # a library's words for an optional package
    return str(cause.name or "") if isinstance(cause, ModuleNotFoundError) else ""


class DeferImportErrors(ast.NodeTransformer):
    """Puts each imported name in a `try` of its own, unless the student's code has one."""

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        if getattr(node, "module", "") == "__future__":
            return node
        return [_deferred(node, alias) for alias in node.names]

    visit_ImportFrom = visit_Import

    def visit_Try(self, node: ast.Try) -> ast.AST:
        catches = any(each.type is None or _catches_it(each.type) for each in node.handlers)
        return self._visit_but_body(node) if catches else self.generic_visit(node)

    def visit_With(self, node: ast.With) -> ast.AST:
        catches = any(map(_catches_it, node.items))  # `with suppress(ImportError):`
        return self._visit_but_body(node) if catches else self.generic_visit(node)

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, ast.expr) else super().visit(node)

    def _visit_but_body(self, node: ast.Try | ast.With) -> ast.AST:
        body, node.body = node.body, []
        self.generic_visit(node)
        node.body = body
        return node


def _catches_it(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Name) and each.id in _CATCH_IT for each in ast.walk(node))


def _deferred(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> ast.Try:
    single = copy.replace(node, names=[alias], is_lazy=0)  # a `try` may hold no lazy import
    name, dot, _ = (alias.asname or alias.name).partition(".")
    binds = name if dot or name == "*" else ""
    call = ast.Call(ast.Name(HANDLER, ast.Load()), [ast.Constant(binds)], [])
    recover = ast.Expr(call) if name == "*" else ast.Assign([ast.Name(name, ast.Store())], call)
    attempt = ast.Try([single], [ast.ExceptHandler(None, None, [recover])], [], [])
    return ast.fix_missing_locations(ast.copy_location(attempt, node))
