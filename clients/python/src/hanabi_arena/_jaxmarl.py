"""JaxMARL's vectors and masks, which follow from HLE's."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._hle_dict import RANKS, Layout
from .v1.types_pb2 import Rules

_COPIES = np.array([3, 2, 2, 2, 1])
_STANDARD = {658: (2, 5), 956: (3, 5), 1041: (4, 4), 1280: (5, 4)}
"""By a vector's length, the players and the size of a hand."""


class JaxmarlEncoding:
    """`rules` has every field set."""

    def __init__(self, rules: Rules) -> None:
        layout = Layout(rules, "JaxMARL's vector")
        self._parts, self._slots = layout.parts, rules.players * rules.hand_size
        self._copies = np.tile(_COPIES, layout.suits).astype(np.float32)
        identities = np.arange(len(self._copies))
        # Which identities a bit of the stacks, and one of the discards, takes a copy from.
        same_suit = identities[:, None] // RANKS == identities // RANKS
        self._played = (same_suit & (identities[:, None] >= identities)).astype(np.float32)
        of_bit = identities.repeat(self._copies.astype(int))
        self._discarded = (of_bit[:, None] == identities).astype(np.float32)

    def vectors(self, hle: NDArray[Any]) -> NDArray[np.float32]:
        """An array of `float32` is changed in place."""
        vectors = hle.astype(np.float32, copy=False)
        stacks, discards, knowledge = (
            vectors[..., self._parts[name]] for name in ("stacks", "discards", "knowledge")
        )
        left = self._copies - stacks @ self._played - discards @ self._discarded
        slots = knowledge.reshape(
            *vectors.shape[:-1], self._slots, knowledge.shape[-1] // self._slots
        )
        beliefs = slots[..., : len(self._copies)]
        weights = beliefs * left[..., None, :]
        np.divide(weights, np.maximum(weights.sum(-1, keepdims=True), 1), out=beliefs)
        return vectors

    @staticmethod
    def masks(hle: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """With the last action, which is all that a seat has when it is not to move."""
        return np.concatenate([hle, ~hle.any(-1, keepdims=True)], -1)


def encoding_named(name: str, rules: Rules) -> JaxmarlEncoding | None:
    if name not in ("hle", "jaxmarl"):
        raise ValueError(f"encoding is {name!r}; use 'hle' or 'jaxmarl'")
    return JaxmarlEncoding(rules) if name == "jaxmarl" else None


def to_jaxmarl(vectors: ArrayLike | bytes, rules: Rules | None = None) -> NDArray[np.float32]:
    """JaxMARL's form of one of HLE's vectors, such as a bot is sent, or of an array of them.

    For any game but the standard one, give the `rules` of its environment or its turn.
    """
    given = np.frombuffer(vectors, np.uint8) if isinstance(vectors, bytes) else np.asarray(vectors)
    if rules is None:
        if (size := given.shape[-1]) not in _STANDARD:
            raise ValueError(f"no vector of the standard game has {size} entries; give the rules")
        players, hand = _STANDARD[size]
        rules = Rules(
            variant="standard", players=players, hand_size=hand, max_clue_tokens=8, lives=3
        )
    return JaxmarlEncoding(rules).vectors(given.astype(np.float32))
