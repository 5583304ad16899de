"""Arguments as requests hold them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import SupportsIndex

import webencodings

from .v1.types_pb2 import Rules

Seed = str | int | None
FilePath = str | os.PathLike[str]
Cards = str | Sequence[str]


def seed_text(seed: Seed) -> str:
    """Empty for no seed."""
    return "" if seed is None else str(seed)


def read_text(path: FilePath) -> str:
    """UTF-8, unless a BOM says otherwise. A byte that does not fit becomes U+FFFD."""
    return webencodings.decode(Path(path).read_bytes(), "utf-8")[0]


def file_text(source: str | os.PathLike[str]) -> str:
    """A string is the text itself, and a path names its file."""
    if not isinstance(source, str):
        return read_text(source)
    if source.endswith((".json", ".toml")) and "\n" not in source:
        raise ValueError(f"a string is a file's text; to name a file, give Path({source!r})")
    return source


def deck_text(deck: Cards) -> str:
    cards = [deck] if isinstance(deck, str) or not isinstance(deck, Sequence) else deck
    if not all(isinstance(card, str) for card in cards) or not "".join(cards).strip():
        raise TypeError('deck is a list of cards, top card first, such as "R1 G3" or ["R1", "G3"]')
    return " ".join(cards)


def names(argument: str, given: Sequence[str | None]) -> list[str]:
    """Agents' names, with an empty one for None."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        example = given if isinstance(given, str) else "epistemic"
        listed = [example] if argument == "pool" else [None, example]
        raise TypeError(f"{argument} is a list, such as {listed!r}")
    listed = list(given)
    for name in listed:
        if not isinstance(name, str | None):
            raise TypeError(
                f"{argument} holds a {type(name).__name__}; give a built-in agent's name"
            )
    return [name or "" for name in listed]


def checked_rules(rules: Rules | None) -> Rules | None:
    if not isinstance(rules, Rules | None):
        raise TypeError(
            f'rules is a {type(rules).__name__}; give Rules(variant="small", players=3)'
        )
    return rules


def whole_number(argument: str, value: int, least: int = 0) -> int:
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{argument} is a {type(value).__name__}, not a whole number")
    if value < least:
        raise ValueError(f"{argument} is {value}, but must be at least {least}")
    return int(value)
