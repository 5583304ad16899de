"""Arguments as requests hold them."""

import json
import os
from pathlib import Path

Seed = str | int | None
FilePath = str | os.PathLike[str]


def seed_text(seed: Seed) -> str:
    """Empty for no seed."""
    return "" if seed is None else str(seed)


def read_text(path: FilePath) -> str:
    """A file in any of the encodings that the program reads."""
    data = Path(path).read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def file_text(source: str | os.PathLike[str]) -> str:
    """A string is the text itself, and a path names its file."""
    if not isinstance(source, str):
        return read_text(source)
    if source.endswith((".json", ".toml")) and "\n" not in source:
        raise ValueError(f"a string is a file's text; to name a file, give Path({source!r})")
    return source
