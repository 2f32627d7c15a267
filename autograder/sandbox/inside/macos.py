"""Confinement on macOS: the system's Seatbelt sandbox.

The profile is written here because nono, the library for this, always lets a process look up names
in DNS, signal its parent and share memory with other processes.
"""

import ctypes
import json
import os
import resource
from collections.abc import Callable
from pathlib import Path

_LIBRARY = "/usr/lib/libSystem.B.dylib"
# Whatever is not allowed fails: so the network, system services and starting programs do.
_PROFILE = """\
(version 1)
(deny default)
(allow process-fork)
(allow signal (target self) (target children))
(allow process-info* (target self))
(allow sysctl-read system-info system-fsctl file-read-metadata)
{files}
(deny file-write-create (vnode-type SYMLINK))
(deny file-link)
"""


def confine_server(readable: list[Path], listable: list[Path], scratch: Path) -> Callable[[], None]:
    """Confine this process's files and network, and return what confines each worker further."""
    reason = ctypes.c_char_p()
    text = profile(readable, listable, scratch).encode()
    if ctypes.CDLL(_LIBRARY).sandbox_init(text, ctypes.c_uint64(0), ctypes.byref(reason)):
        raise OSError((reason.value or b"the sandbox refused its profile").decode())
    return lambda: resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))


def profile(readable: list[Path], listable: list[Path], scratch: Path) -> str:
    """With a rule for each path: the system limits the size of any one rule."""
    writing = "file-read* file-write* file-ioctl"
    rules = [
        *(_allow("file-read* file-map-executable", "subpath", p) for p in (*readable, scratch)),
        *(_allow("file-read-data", "literal", path) for path in (*listable, Path("/"))),
        _allow(writing, "subpath", scratch),
        _allow(writing, "literal", Path(os.devnull)),
    ]
    return _PROFILE.format(files="\n".join(rules))


def _allow(operations: str, kind: str, path: Path) -> str:
    return f"(allow {operations} ({kind} {json.dumps(str(path), ensure_ascii=False)}))"
