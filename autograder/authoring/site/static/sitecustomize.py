"""Runs as Python starts in the student's browser, and reuses the last visit's compiled modules.

Pyodide has no bytecode, and compiling is most of its time to start. Only modules that are built
into the interpreter are imported here, because any other would be compiled first.
"""

import _imp
import marshal
import sys
import zipimport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

with open("/bytecode", "rb") as file:  # noqa: PTH123
    _kept = file.read()
_modules: dict[str, tuple[bytes, bytes]] = marshal.loads(_kept) if _kept else {}
_compiled: list[str] = []
del _kept


def new_bytecode() -> bytes | None:
    """All that is to be kept, if a module has been compiled since the last call."""
    if not _compiled:
        return None
    _compiled.clear()
    return marshal.dumps(_modules)


def _compile(source: Any, path: Any, *arguments: Any, **options: Any) -> Any:
    if not isinstance(source, bytes):
        return compile(source, path, *arguments, **options)
    checksum, code = _modules.get(str(path), (b"", b""))
    if checksum == _imp.source_hash(0, source):
        return marshal.loads(code)
    module = compile(source, path, *arguments, **options)
    _modules[str(path)] = _imp.source_hash(0, source), marshal.dumps(module)
    _compiled.append(path)
    return module


for _importer in (sys.modules["_frozen_importlib_external"], zipimport):
    vars(_importer)["compile"] = _compile
