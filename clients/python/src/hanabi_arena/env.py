"""Many games a call, as NumPy arrays of HLE's vectors. Needs the extra `numpy`."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Cards,
    FilePath,
    Seed,
    checked_rules,
    deck_text,
    file_text,
    names,
    seed_text,
    whole_number,
)
from ._client import Client
from ._game import Game
from ._remote_games import RemoteGames
from .v1 import env_pb2
from .v1.game_pb2 import Player
from .v1.types_pb2 import Rules

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Batch", "Game", "VectorEnv"]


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
    earlier_observations: NDArray[np.uint8] | None = None
    """With `every_turn`: what each row's seat saw since its last row, row after row."""
    earlier_counts: NDArray[np.uint8] | None = None
    """With `every_turn`: how many of those each row has."""
    true_states: NDArray[np.int8] | None = None
    """With `true_state`: each hand from the mover's on, then the deck. 5 * suit + rank - 1, or -1."""
    teacher_actions: NDArray[np.uint8] | None = None
    """With `teacher`: the action that it would choose."""
    partners: NDArray[np.uint8] | None = None
    """With `pool`: the partner's place in it."""


class VectorEnv:
    """`games` games side by side, each dealt again when it ends.

    Each of `seats` is a built-in partner's name, or None for a seat that you play. By default you
    play all of `rules.players`, or two. With a `pool` of names instead, each game draws a seat for
    you and a partner for the others. Rows are the mover's, or with `all_seats` one for each of your
    seats. With `packed`, observations stay as `numpy.packbits` leaves them. `every_turn`,
    `true_state` and `teacher` each fill a field of `Batch`.

    Without a `client`, the games run in this process if hanabi-arena-native is installed, and can
    then be copied and pickled. Otherwise they run on a local server until the environment is closed.
    """

    def __init__(
        self,
        games: int = 1,
        *,
        seats: Sequence[str | None] | None = None,
        pool: Sequence[str] | None = None,
        rules: Rules | None = None,
        seed: Seed = None,
        all_seats: bool = False,
        packed: bool = False,
        every_turn: bool = False,
        true_state: bool = False,
        teacher: str | None = None,
        client: Client | None = None,
    ) -> None:
        rules = checked_rules(rules)
        if seats is None:
            seats = [None] * (rules.players if rules and rules.players else 2)
        if pool is not None and not pool:
            raise ValueError("pool is empty; give at least one built-in agent")
        request = env_pb2.CreateEnvRequest(
            rules=rules,
            seats=[Player(agent=agent) for agent in names("seats", seats)],
            pool=names("pool", pool or ()),
            games=whole_number("games", games, 1),
            seed=seed_text(seed),
            all_seats=all_seats,
            every_turn=every_turn,
            true_state=true_state,
            teacher=names("teacher", [teacher])[0],
            request_id=uuid.uuid4().hex,
        )
        self._shown = False
        self._open(request, packed, client, None)

    def _open(
        self,
        request: env_pb2.CreateEnvRequest,
        packed: bool,
        client: Client | None,
        saved: bytes | None,
    ) -> None:
        as_bytes = partial(_as_bytes, request.games)
        # The extension's class has the same methods.
        self._games: RemoteGames
        if client is None and (native := _native.extension()):
            encoded = request.SerializeToString()
            self._games = (made := native.Games(encoded, saved, packed, as_bytes, _native.refusal))
            created = env_pb2.CreateEnvResponse.FromString(made.created)
        else:
            self._games = RemoteGames(request, packed, as_bytes, client)
            created = self._games.created
        self._request, self._packed = request, packed
        self.games = request.games
        self.rules: Rules = created.rules
        self.own_seats: tuple[int, ...] = tuple(created.own_seats)
        self.observation_size: int = created.observation_size
        self.action_count: int = created.action_count

    def reset(
        self,
        seed: Seed = None,
        *,
        deck: Cards | None = None,
        game: FilePath | None = None,
        turn: int | None = None,
    ) -> Batch:
        """Deals new games: the first of `seed`, or else the next that were not yet shown.

        With a `deck`, or a recorded `game` and its `turn` (1 by default), every game starts there.
        """
        if deck is not None and game is not None:
            raise ValueError("deck and game are both given, but a recorded game has its own deck")
        if (seed, deck, game, turn) == (None, None, None, None) and not self._shown:
            fields = self._games.first()
        else:
            request = env_pb2.ResetRequest(seed=seed_text(seed))
            if deck is not None:
                request.deck = deck_text(deck)
            if game is not None:
                request.file_text = file_text(game)
            if turn is not None:
                request.turn = whole_number("turn", turn, 1)
            fields = self._games.reset(request)
        self._shown = True
        return Batch(*fields)

    def step(self, actions: ArrayLike) -> Batch:
        """Makes a move in every game. An illegal one raises `HanabiError`, and changes no game."""
        fields = self._games.step(actions)
        self._shown = True
        return Batch(*fields)

    def render(self, game: int = 0, *, finished: bool = False) -> str:
        """The mover's view as text: of the game in play, or of the last that ended in its place."""
        return self._inspect(game, finished)[0]

    def replay(self, game: int = 0, *, finished: bool = True) -> str:
        """A hanab.live file: of the last game that ended in this place, or of the one in play."""
        return self._inspect(game, finished)[1]

    def _inspect(self, game: int, finished: bool) -> tuple[str, str]:
        return self._games.inspect(whole_number("game", game), finished)

    def __getstate__(self) -> dict[str, Any]:
        request, games = self._request.SerializeToString(), self._games.save()
        return {"request": request, "packed": self._packed, "games": games, "shown": self._shown}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _native.required_extension("A saved environment")
        self._shown = state["shown"]
        request = env_pb2.CreateEnvRequest.FromString(state["request"])
        self._open(request, state["packed"], None, state["games"])

    def close(self) -> None:
        """Frees the games, and stops the local server if there is one."""
        self._games.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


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
