"""Confinement on macOS: the system's Seatbelt sandbox, through nono."""

import os
import resource
from collections.abc import Callable
from pathlib import Path

import nono_py
from nono_py import AccessMode


def confine_server(readable: list[Path], listable: list[Path], scratch: Path) -> Callable[[], None]:
    """Confine this process's files and network, and return what confines each worker further."""
    allowed = nono_py.CapabilitySet()
    for path in readable:
        (allowed.allow_path if path.is_dir() else allowed.allow_file)(str(path), AccessMode.READ)
    # nono cannot allow listing alone. Imports use the listings that Python has already cached.
    allowed.allow_file(os.devnull, AccessMode.READ_WRITE)
    allowed.allow_path(str(scratch), AccessMode.READ_WRITE)
    allowed.block_network()
    nono_py.apply(allowed)
    return lambda: resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
