"""The client for asyncio. Its calls take the same arguments as those of `hanabi_arena.Client`."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

import grpc

from . import _requests, _server
from ._arguments import Cards, FilePath, Seed
from ._channel import authorization, bare_channel, credentials
from ._errors import HanabiError, translated
from ._retry import BUSY, Patience
from .v1 import advisor_pb2, advisor_pb2_grpc, game_pb2, game_pb2_grpc
from .v1.types_pb2 import Event, Move, Observation, Rules

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Client", "Seat", "Table", "local_server"]

_Reply = TypeVar("_Reply")


class Client:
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

    async def create_game(
        self,
        seats: Sequence[str | None],
        *,
        rules: Rules | None = None,
        seed: Seed = None,
        deal: int = 0,
        request_id: str | None = None,
        deck: Cards | None = None,
        fork: Table | FilePath | None = None,
        turn: int | None = None,
    ) -> Table:
        request = _requests.create_game(seats, rules, seed, deal, request_id, deck, fork, turn)
        created = await self._call(self._games.CreateGame, request)
        game_id, tokens = created.game.game_id, enumerate(created.seat_tokens)
        external = {number: Seat(self, game_id, token) for number, token in tokens if token}
        return Table(self, game_id, external, created.host_token)

    async def recommend(
        self,
        situation: Seat | Observation | FilePath,
        *,
        agent: str | None = None,
        turn: int | None = None,
        seed: Seed = None,
        partners: Sequence[str | None] = (),
    ) -> advisor_pb2.RecommendResponse:
        request = _requests.recommend(situation, agent, turn, seed, partners)
        return await self._call(self._advisor.Recommend, request)

    async def review(
        self,
        situation: Seat | Observation | FilePath,
        *,
        agent: str | None = None,
        seat: int | None = None,
        seed: Seed = None,
        partners: Sequence[str | None] = (),
    ) -> advisor_pb2.ReviewResponse:
        request = _requests.review(situation, agent, seat, seed, partners)
        return await self._call(self._advisor.Review, request)

    async def ask(
        self,
        situation: Seat | Observation | FilePath,
        formula: str,
        *,
        turn: int | None = None,
        seat: int | None = None,
    ) -> advisor_pb2.AskResponse:
        moment = _requests.situation(situation, turn)
        request = advisor_pb2.AskRequest(situation=moment, formula=formula, seat=seat)
        return await self._call(self._advisor.Ask, request)

    async def describe(
        self,
        situation: Seat | Observation | FilePath,
        *,
        turn: int | None = None,
        seat: int | None = None,
        history: bool = True,
        legal_moves: bool = True,
        deductions: bool = False,
        version: int | None = None,
    ) -> advisor_pb2.DescribeResponse:
        detail = (history, legal_moves, deductions, version)
        request = _requests.describe(situation, turn, seat, *detail)
        return await self._call(self._advisor.Describe, request)

    async def parse_move(self, situation: Seat | Observation | FilePath, text: str) -> Move:
        request = advisor_pb2.ParseMoveRequest(situation=_requests.situation(situation), text=text)
        return (await self._call(self._advisor.ParseMove, request)).move

    async def prove(self, formula: str) -> advisor_pb2.ProveResponse:
        return await self._call(self._advisor.Prove, advisor_pb2.ProveRequest(formula=formula))

    async def list_agents(self) -> advisor_pb2.ListAgentsResponse:
        return await self._call(self._advisor.ListAgents, advisor_pb2.ListAgentsRequest())


@dataclass(frozen=True)
class Seat(_requests.Held):
    """One seat of a game, held by its token."""

    client: Client = field(repr=False)
    game_id: str
    token: str = field(repr=False)

    def _token(self) -> str:
        return self.token

    async def observe(self, *, wait: bool = False) -> Observation:
        request = game_pb2.ObserveRequest(game_id=self.game_id, token=self.token, wait=wait)
        return (await self.client._call(self.client._games.Observe, request)).observation

    async def act(self, turn: int, move: Move, *, wait: bool = True) -> Observation:
        request = _requests.act(self.game_id, self.token, turn, move, wait)
        return (await self.client._call(self.client._games.Act, request)).observation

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
class Table(_requests.Held):
    """A game, as its creator holds it. `seats` has the external seats, by number."""

    client: Client = field(repr=False)
    game_id: str
    seats: dict[int, Seat]
    host_token: str = field(repr=False)

    def _token(self) -> str:
        return self.host_token

    async def replay(self, *, for_site: bool = False) -> game_pb2.GetReplayResponse:
        request = game_pb2.GetReplayRequest(
            game_id=self.game_id, token=self.host_token, for_site=for_site
        )
        return await self.client._call(self.client._games.GetReplay, request)

    async def abandon(self) -> None:
        request = game_pb2.AbandonGameRequest(game_id=self.game_id, token=self.host_token)
        await self.client._call(self.client._games.AbandonGame, request)

    async def delete(self) -> None:
        request = game_pb2.DeleteGameRequest(game_id=self.game_id, token=self.host_token)
        await self.client._call(self.client._games.DeleteGame, request)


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
