"""Confinement on macOS: the system's Seatbelt sandbox, through nono."""

import json
import os
import resource
from collections.abc import Callable
from pathlib import Path

import nono_py
from nono_py import AccessMode

# nono's own profile would not let the server end a worker, and would let a worker start programs,
# by itself or through a system service.
_RULES = ("(allow signal (target children))", "(deny process-exec*)", "(deny mach-lookup)")


def confine_server(readable: list[Path], listable: list[Path], scratch: Path) -> Callable[[], None]:
    """Confine this process's files and network, and return what confines each worker further."""
    allowed = nono_py.CapabilitySet()
    for path in readable:
        (allowed.allow_path if path.is_dir() else allowed.allow_file)(str(path), AccessMode.READ)
    quoted = (json.dumps(str(path), ensure_ascii=False) for path in listable)
    for rule in (*_RULES, *(f"(allow file-read-data (literal {path}))" for path in quoted)):
        allowed.platform_rule(rule)
    allowed.allow_file(os.devnull, AccessMode.READ_WRITE)
    allowed.allow_path(str(scratch), AccessMode.READ_WRITE)
    allowed.block_network()
    nono_py.apply(allowed)
    return lambda: resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
