"""The client for asyncio. Its calls take the same arguments as those of `hanabi_arena.Client`."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

import grpc

from . import _server
from ._arguments import FilePath
from ._channel import authorization, bare_channel, credentials
from ._errors import HanabiError, translated
from ._requests import ClientCalls, SeatCalls, TableCalls
from ._retry import BUSY, Patience
from .v1 import advisor_pb2_grpc, game_pb2, game_pb2_grpc
from .v1.types_pb2 import Event

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Client", "Seat", "Table", "local_server"]

_Reply = TypeVar("_Reply")


class Client(ClientCalls["Table"]):
    """A connection to a server. Make it inside the event loop that will use it."""

    def __init__(self, address: str | None = None, *, api_key: str | None = None) -> None:
        self.address, key = credentials(address, api_key)
        self._headers = authorization(key)
        self._channel = bare_channel(self.address, grpc.aio)
        self._games = game_pb2_grpc.GameServiceStub(self._channel)
        self._advisor = advisor_pb2_grpc.AdvisorServiceStub(self._channel)

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(
        self, method: grpc.UnaryUnaryMultiCallable[Any, _Reply], request: object
    ) -> _Reply:
        patience, send = Patience(), cast(Callable[..., Awaitable[_Reply]], method)
        while True:
            try:
                with translated():
                    return await send(request, metadata=self._headers)
            except HanabiError as error:
                if error.reason not in BUSY or (pause := patience.next_pause()) is None:
                    raise
                await asyncio.sleep(pause)

    def _table(self, game_id: str, seat_tokens: dict[int, str], host_token: str) -> Table:
        seats = {number: Seat(self, game_id, token) for number, token in seat_tokens.items()}
        return Table(self, game_id, seats, host_token)


@dataclass(frozen=True)
class Seat(SeatCalls):
    """One seat of a game, held by its token."""

    client: Client = field(repr=False)
    game_id: str
    token: str = field(repr=False)

    def _token(self) -> str:
        return self.token

    async def watch(self, *, from_number: int = 0) -> AsyncIterator[Event]:
        request = game_pb2.WatchRequest(
            game_id=self.game_id, token=self.token, from_number=from_number
        )
        stream: Any = self.client._games.Watch(request, metadata=self.client._headers)
        try:
            with translated():
                async for reply in stream:
                    yield reply.event
        finally:
            stream.cancel()


@dataclass(frozen=True)
class Table(TableCalls):
    """A game, as its creator holds it. `seats` has the external seats, by number."""

    client: Client = field(repr=False)
    game_id: str
    seats: dict[int, Seat]
    host_token: str = field(repr=False)

    def _token(self) -> str:
        return self.host_token


@asynccontextmanager
async def local_server(
    *, binary: FilePath | None = None, db: FilePath | None = None
) -> AsyncIterator[Client]:
    """As `hanabi_arena.local_server`, for an `async with` block."""
    running = ExitStack()
    try:
        server = _server.local_server(binary=binary, db=db)
        started = await asyncio.to_thread(running.enter_context, server)
        async with Client(started.address) as client:
            yield client
    finally:
        await asyncio.to_thread(running.close)
