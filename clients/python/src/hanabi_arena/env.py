"""Many games a call, as NumPy arrays of HLE's vectors. Needs the extra `numpy`."""

from __future__ import annotations

import importlib
import uuid
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Seed, seed_text
from ._client import Client
from ._errors import HanabiError
from ._remote_games import RemoteGames
from .v1 import env_pb2
from .v1.game_pb2 import Player
from .v1.types_pb2 import Rules

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Batch", "VectorEnv"]

_NATIVE_INTERFACE = 1
"""Rises, here and in the extension, whenever their private calls change."""


@dataclass(slots=True)
class Batch:
    """Every game after a step. The first axis is the game; with `all_seats`, rows have one more.

    Where `done` is set, all but `rewards` already belongs to the next game. The `final_` arrays
    hold the games that are done and no others, as in `scores[batch.done] = batch.final_scores`.
    """

    observations: NDArray[np.uint8]
    legal_actions: NDArray[np.bool_]
    to_move: NDArray[np.uint8]
    """The seat to move, always one of yours."""
    rewards: NDArray[np.float32]
    """The change in score, partners' moves included."""
    done: NDArray[np.bool_]
    final_observations: NDArray[np.uint8]
    final_scores: NDArray[np.uint8]
    final_stack_sums: NDArray[np.uint8]
    skipped_games: int
    """The games so far that partners ended before your first turn."""


class VectorEnv:
    """`games` games side by side, each dealt again when it ends.

    Each of `seats` is a built-in partner's name, or None for a seat that you play. By default you
    play all of `rules.players`, or two. Rows are the mover's, or with `all_seats` one for each of
    your seats. With `packed`, observations stay as `numpy.packbits` leaves them. Without a
    `client`, the games run in this process if hanabi-arena-native is installed, and otherwise on a
    local server until the environment is closed.
    """

    def __init__(
        self,
        games: int = 1,
        *,
        seats: Sequence[str | None] | None = None,
        rules: Rules | None = None,
        seed: Seed = None,
        all_seats: bool = False,
        packed: bool = False,
        client: Client | None = None,
    ) -> None:
        if games < 1:
            raise ValueError(f"games is {games}, but must be at least 1")
        if seats is None:
            seats = [None] * (rules.players if rules and rules.players else 2)
        request = env_pb2.CreateEnvRequest(
            rules=rules,
            seats=[Player(agent=agent or "") for agent in seats],
            games=games,
            seed=seed_text(seed),
            all_seats=all_seats,
            request_id=uuid.uuid4().hex,
        )
        as_bytes = partial(_as_bytes, games)
        # The extension's class has the same methods.
        self._games: RemoteGames
        if client is None and (native := _native()):
            encoded = request.SerializeToString()
            self._games = (made := native.Games(encoded, packed, as_bytes, _refusal))
            created = env_pb2.CreateEnvResponse.FromString(made.created)
        else:
            self._games = RemoteGames(request, packed, as_bytes, client)
            created = self._games.created
        self.games = games
        self.rules: Rules = created.rules
        self.own_seats: tuple[int, ...] = tuple(created.own_seats)
        self.observation_size: int = created.observation_size
        self.action_count: int = created.action_count
        self._shown = False

    def reset(self, seed: Seed = None) -> Batch:
        """Deals new games: the first of `seed`, or else the next that were not yet shown."""
        if seed is None and not self._shown:
            fields = self._games.first()
        else:
            fields = self._games.reset(seed_text(seed))
        self._shown = True
        return Batch(*fields)

    def step(self, actions: ArrayLike) -> Batch:
        """Makes a move in every game. An illegal one raises `HanabiError`, and changes no game."""
        fields = self._games.step(actions)
        self._shown = True
        return Batch(*fields)

    def close(self) -> None:
        """Frees the games, and stops the local server if there is one."""
        self._games.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _native() -> ModuleType | None:
    try:
        native = importlib.import_module("_hanabi_arena_native")
    except ModuleNotFoundError:
        return None
    if native.INTERFACE != _NATIVE_INTERFACE:
        message = "hanabi-arena-native is from another release, so it is not used; install it again"
        warnings.warn(message, stacklevel=3)
        return None
    return native


def _refusal(message: str, code: int, reason: str) -> HanabiError:
    status = next(status for status in grpc.StatusCode if status.value[0] == code)
    return HanabiError(message, status, reason)


def _as_bytes(games: int, actions: ArrayLike) -> bytes:
    given = np.asarray(actions)
    if given.shape != (games,) or given.dtype.kind not in "iu":
        raise ValueError(
            f"expected {games} whole numbers, one for each game, "
            f"but got {given.dtype} of shape {given.shape}"
        )
    narrow = given.astype(np.uint8)
    if np.count_nonzero(wrapped := narrow != given):
        game = int(wrapped.argmax())
        raise ValueError(f"game {game}: there is no action {given[game]}; see `action_count`")
    return narrow.tobytes()
