"""JSON Lines that grow as a run goes on, and survive its being cut short."""

from __future__ import annotations

import io
import json
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .._arguments import FilePath, read_text

Line = dict[str, Any]


def read_lines(path: FilePath, *keys: str, is_journal: bool = False) -> list[Line]:
    """Each line must have `keys`. In a journal, one that a killed run left unfinished is skipped."""
    lines = []
    for number, text in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
        except ValueError as error:
            if is_journal and text.startswith("{"):
                continue
            raise ValueError(f"{path}, line {number}, is not JSON: {error}") from None
        if missing := [key for key in keys if not isinstance(line, dict) or key not in line]:
            raise ValueError(f"{path}, line {number}, has no {missing[0]!r}")
        lines.append(line)
    return lines


def replace_lines(path: FilePath, lines: Iterable[Line]) -> None:
    """The file has all of its old lines or all of the new, wherever this is cut short."""
    whole = Path(path).resolve()
    whole.parent.mkdir(parents=True, exist_ok=True)
    draft = whole.with_name(f"{whole.name}.new")
    draft.write_bytes(b"".join(map(_encoded, lines)))
    draft.replace(whole)


class Journal:
    """Lines that any thread or process may add to a file."""

    def __init__(self, path: FilePath) -> None:
        self._path, self._lock = Path(path), threading.Lock()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            # An unfinished line stays, since another process may be writing it.
            if file.read(1) not in (b"", b"\n"):
                file.write(b"\n")

    def add(self, line: Line) -> None:
        # One write to the end of a file is not mixed with another process's.
        with self._lock, self._path.open("ab") as file:
            file.write(_encoded(line))


def _encoded(line: Line) -> bytes:
    return f"{json.dumps(line)}\n".encode()
