"""The games of a `VectorEnv`, on a server."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._client import Client
from ._errors import HanabiError, translated
from ._profiles import with_stored_profiles
from ._server import local_server
from .v1 import env_pb2

Fields = tuple[Any, ...]
"""Those of `Batch`, in order."""

Arrays = list[NDArray[Any] | None] | None
"""For the fields of `Buffers`, in order."""

_Reply = TypeVar("_Reply")

_BUFFERED = (0, 1, 3, 4)
"""Where `Fields` has those of `Buffers`."""
_ATTEMPTS = 3
_CLOSE_SECONDS = 5


class RemoteGames:
    """Without a `client`, it runs a local server until it is closed."""

    def __init__(
        self,
        request: env_pb2.CreateEnvRequest,
        packed: bool,
        as_bytes: Callable[[ArrayLike], bytes],
        client: Client | None,
    ) -> None:
        self._closed = False
        with ExitStack() as resources:
            client = client or resources.enter_context(local_server())
            self._service = client.envs
            self.created = self._create(with_stored_profiles(request, client))
            self._id = self.created.env_id
            resources.callback(self._free)
            self._resources = resources.pop_all()
        self._next_step = self.created.batch.next_step
        self._rows = (len(self.created.own_seats),) if request.all_seats else ()
        self._packed = packed
        self._as_bytes = as_bytes

    def first(self, out: Arrays = None) -> Fields:
        """The games as they were dealt. Only before any other call."""
        self._check_open()
        return self._read(self.created.batch, out)

    def reset(self, request: env_pb2.ResetRequest, out: Arrays = None) -> Fields:
        self._check_open()
        request.env_id = self._id
        with translated():
            return self._read(self._service.Reset(request).batch, out)

    def inspect(self, game: int, finished: bool) -> tuple[str, str]:
        self._check_open()
        request = env_pb2.InspectEnvRequest(env_id=self._id, game=game, finished=finished)
        found = _repeated(lambda: self._service.InspectEnv(request))
        return found.text, found.file_text

    def step(
        self, actions: ArrayLike, out: Arrays, greedy: bytes | None, held: bytes | None
    ) -> Fields:
        request = env_pb2.StepRequest(
            env_id=self._id,
            step=self._next_step,
            actions=self._as_bytes(actions),
            greedy_actions=greedy or b"",
            held=held or b"",
        )
        self._check_open()
        return self._read(_repeated(lambda: self._service.Step(request)).batch, out)

    def close(self) -> None:
        self._closed = True
        self._resources.close()

    def _check_open(self) -> None:
        if self._closed:
            raise HanabiError(
                "the environment is closed", grpc.StatusCode.NOT_FOUND, "ENV_NOT_FOUND"
            )

    def _create(self, request: env_pb2.CreateEnvRequest) -> env_pb2.CreateEnvResponse:
        try:
            return _repeated(lambda: self._service.CreateEnv(request))
        except BaseException as error:
            # Unless it refused, the server may hold games whose id only the same request can tell.
            if not (isinstance(error, HanabiError) and error.reason):
                with suppress(grpc.RpcError, ValueError):
                    self._id = self._service.CreateEnv(request, timeout=_CLOSE_SECONDS).env_id
                    self._free()
            raise

    def _free(self) -> None:
        # A closed client raises ValueError. The server drops an idle environment by itself.
        with suppress(grpc.RpcError, ValueError):
            request = env_pb2.CloseEnvRequest(env_id=self._id)
            self._service.CloseEnv(request, timeout=_CLOSE_SECONDS)

    def _read(self, batch: env_pb2.EnvBatch, out: Arrays) -> Fields:
        self._next_step = batch.next_step
        fields = [
            self._observations(batch.observations, self._rows),
            _unpack(batch.legal_actions, self._rows, self.created.action_count).view(np.bool_),
            _array(batch.to_move),
            np.frombuffer(batch.rewards, np.int8).astype(np.float32),
            _array(batch.done).view(np.bool_),
            self._observations(batch.final_observations, self._rows),
            _array(batch.final_scores),
            _array(batch.final_stack_sums),
            batch.skipped_games,
            *self._extras(batch),
        ]
        for place, array in zip(_BUFFERED, out or (), strict=False):
            if array is not None:
                array[...], fields[place] = fields[place], array
        return tuple(fields)

    def _extras(self, batch: env_pb2.EnvBatch) -> Fields:
        games, counts = len(batch.to_move), batch.earlier_counts
        earlier = self._observations(batch.earlier_observations, ())
        cards = _array(batch.true_states).view(np.int8).reshape(games, -1)
        return (
            earlier if counts else None,
            _array(counts).reshape(games, *self._rows) if counts else None,
            cards if cards.size else None,
            _array(batch.teacher_actions) if batch.teacher_actions else None,
            _array(batch.partners) if batch.partners else None,
        )

    def _observations(self, data: bytes, seats: tuple[int, ...]) -> NDArray[np.uint8]:
        bits = self.created.observation_size
        return _rows(data, seats, bits) if self._packed else _unpack(data, seats, bits)


def _rows(data: bytes, seats: tuple[int, ...], bits: int) -> NDArray[np.uint8]:
    return _array(data).reshape(-1, *seats, (bits + 7) // 8)


def _unpack(data: bytes, seats: tuple[int, ...], bits: int) -> NDArray[np.uint8]:
    return np.unpackbits(_rows(data, seats, bits), axis=-1, count=bits)


def _repeated(call: Callable[[], _Reply]) -> _Reply:
    """Makes a call that is safe to repeat, and again if its connection is lost."""
    attempts = 1
    while True:
        try:
            with translated():
                return call()
        except HanabiError as error:
            if error.code != grpc.StatusCode.UNAVAILABLE or attempts == _ATTEMPTS:
                raise
            attempts += 1


def _array(data: bytes) -> NDArray[np.uint8]:
    """A copy, since a view of bytes cannot be written to, and some libraries refuse such arrays."""
    return np.frombuffer(bytearray(data), np.uint8)
