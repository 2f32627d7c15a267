"""Writing a file so that an interruption leaves the old one or the new one, never a part."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` with `content`, and leave it untouched if it already holds that."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run reuses what an interrupted one left.
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
