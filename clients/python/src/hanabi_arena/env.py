"""Many games a call, as NumPy arrays of HLE's vectors. Needs the extra `numpy`."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._client import Client
from ._errors import HanabiError, translated
from ._server import local_server
from ._shortcut import Shortcut
from .v1 import env_pb2, env_pb2_grpc
from .v1.types_pb2 import Rules

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Batch", "VectorEnv"]

_ATTEMPTS = 3
_CLOSE_SECONDS = 5


@dataclass(slots=True)
class Batch:
    """Every game after a step. The first axis is the game; with `all_seats`, rows have one more.

    Where `done` is set, all but `rewards` already belongs to the next game. The `final_` arrays
    hold the games that are done and no others, as in `scores[batch.done] = batch.final_scores`.
    """

    observations: NDArray[np.uint8]
    legal_actions: NDArray[np.bool_]
    seats: NDArray[np.uint8]
    """The seat to move."""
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
    `client`, the environment runs a local server until it is closed.
    """

    def __init__(
        self,
        games: int = 1,
        *,
        seats: Sequence[str | None] | None = None,
        rules: Rules | None = None,
        seed: str | int = "",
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
            seats=[agent or "" for agent in seats],
            games=games,
            seed=str(seed),
            all_seats=all_seats,
            request_id=uuid.uuid4().hex,
        )
        with ExitStack() as resources:
            client = client or resources.enter_context(local_server())
            self._service = env_pb2_grpc.EnvServiceStub(client._channel)
            with translated():
                created = self._service.CreateEnv(request)
            self._resources = resources.pop_all()
        self._resources.callback(self._free)
        self._shortcut = Shortcut.open(
            client.address, client._api_key, "/hanabi.v1.EnvService/Step"
        )
        self.games = games
        self.rules: Rules = created.rules
        self.own_seats: tuple[int, ...] = tuple(created.own_seats)
        self.observation_size: int = created.observation_size
        self.action_count: int = created.action_count
        self._id = created.env_id
        self._rows = (len(self.own_seats),) if all_seats else ()
        self._packed = packed
        self._next_step = created.batch.next_step
        self._unseen: env_pb2.EnvBatch | None = created.batch

    def reset(self, seed: str | int | None = None) -> Batch:
        """Deals new games: the first of `seed`, or else the next that were not yet shown."""
        if seed is None and self._unseen is not None:
            return self._read(self._unseen)
        request = env_pb2.ResetRequest(env_id=self._id, seed="" if seed is None else str(seed))
        with translated():
            return self._read(self._service.Reset(request).batch)

    def step(self, actions: ArrayLike) -> Batch:
        """Makes a move in every game. An illegal one raises `HanabiError`, and changes no game."""
        request = env_pb2.StepRequest(
            env_id=self._id, step=self._next_step, actions=self._as_bytes(actions)
        )
        if self._shortcut and (reply := self._shortcut.call(request.SerializeToString())):
            return self._read(env_pb2.StepResponse.FromString(reply).batch)
        attempts = 1
        while True:
            try:
                with translated():
                    batch = self._service.Step(request).batch
                # It failed where gRPC works, so it is of no use with this server.
                self._drop_shortcut()
                return self._read(batch)
            except HanabiError as error:
                if error.code != grpc.StatusCode.UNAVAILABLE or attempts == _ATTEMPTS:
                    raise
                attempts += 1

    def close(self) -> None:
        """Frees the games, and stops the local server if there is one."""
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _drop_shortcut(self) -> None:
        if self._shortcut:
            self._shortcut.close()
        self._shortcut = None

    def _free(self) -> None:
        self._drop_shortcut()
        # A closed client raises ValueError. The server drops an idle environment by itself.
        with suppress(grpc.RpcError, ValueError):
            request = env_pb2.CloseEnvRequest(env_id=self._id)
            self._service.CloseEnv(request, timeout=_CLOSE_SECONDS)

    def _as_bytes(self, actions: ArrayLike) -> bytes:
        given = np.asarray(actions)
        if given.shape != (self.games,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"expected {self.games} whole numbers, one for each game, "
                f"but got {given.dtype} of shape {given.shape}"
            )
        narrow = given.astype(np.uint8)
        if np.count_nonzero(wrapped := narrow != given):
            game = int(wrapped.argmax())
            last = self.action_count - 1
            raise ValueError(f"game {game}: there is no action {given[game]}; they are 0 to {last}")
        return narrow.tobytes()

    def _read(self, batch: env_pb2.EnvBatch) -> Batch:
        self._next_step, self._unseen = batch.next_step, None
        return Batch(
            self._observations(batch.observations),
            self._unpack(batch.legal_actions, self.action_count).view(np.bool_),
            _array(batch.seats),
            np.frombuffer(batch.rewards, np.int8).astype(np.float32),
            _array(batch.done).view(np.bool_),
            self._observations(batch.final_observations),
            _array(batch.final_scores),
            _array(batch.final_stack_sums),
            batch.skipped_games,
        )

    def _observations(self, data: bytes) -> NDArray[np.uint8]:
        if self._packed:
            return _array(data).reshape(-1, *self._rows, (self.observation_size + 7) // 8)
        return self._unpack(data, self.observation_size)

    def _unpack(self, data: bytes, bits: int) -> NDArray[np.uint8]:
        rows = np.frombuffer(data, np.uint8).reshape(-1, *self._rows, (bits + 7) // 8)
        return np.unpackbits(rows, axis=-1, count=bits)


def _array(data: bytes) -> NDArray[np.uint8]:
    """A copy, since a view of bytes cannot be written to, and some libraries refuse such arrays."""
    return np.frombuffer(bytearray(data), np.uint8)
