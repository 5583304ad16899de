"""JSON Lines that grow as a run goes on, and survive its being cut short."""

from __future__ import annotations

import json
import threading
from pathlib import Path
from typing import Any

from .._arguments import FilePath, read_text

Line = dict[str, Any]


def read_lines(path: FilePath, *keys: str) -> list[Line]:
    """Each line must have `keys`."""
    lines = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}, is not JSON: {error}") from None
        if missing := [key for key in keys if not isinstance(line, dict) or key not in line]:
            raise ValueError(f"{path}, line {number}, has no {missing[0]!r}")
        lines.append(line)
    return lines


class Journal:
    """Lines that any thread may add to a file."""

    def __init__(self, path: FilePath) -> None:
        self._path, self._lock = Path(path), threading.Lock()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab+") as file:
            file.seek(0)
            whole, newline, rest = file.read().rpartition(b"\n")
            if rest.startswith(b"{") and not _is_json(rest):
                # A run was killed as it wrote this line.
                file.truncate(len(whole + newline))
            elif rest:
                file.write(b"\n")

    def add(self, line: Line) -> None:
        with self._lock, self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")


def _is_json(text: bytes) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
