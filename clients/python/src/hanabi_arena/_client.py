from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from ._channel import credentials, open_channel
from ._errors import translated
from ._requests import ClientCalls, Held, SeatCalls, TableCalls
from ._retry import replies
from .v1 import (
    admin_pb2_grpc,
    advisor_pb2_grpc,
    arena_pb2_grpc,
    env_pb2_grpc,
    game_pb2,
    game_pb2_grpc,
    profile_pb2_grpc,
)
from .v1.types_pb2 import Event

if TYPE_CHECKING:
    from typing_extensions import Self

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _blocking(
    call: Callable[Concatenate[Any, _Arguments], Coroutine[Any, Any, _Result]],
) -> Callable[Concatenate[Any, _Arguments], _Result]:
    """`call` as a plain method. `Client._call` never suspends, so it needs no event loop."""

    @wraps(call)
    def method(self: Any, /, *args: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        try:
            call(self, *args, **options).send(None)
        except StopIteration as end:
            return cast(_Result, end.value)
        raise RuntimeError(f"{call.__name__} awaited something besides its client")

    return method


class Client:
    """A connection to a server at `host:port` or a URL. A failed call raises `HanabiError`.

    `address` is $HANABI_SERVER or 127.0.0.1:50051 by default, and `api_key` is $HANABI_API_KEY. An
    `https://` address uses TLS, and trusts the PEM file that $HANABI_TLS_CA names, if it is set.
    """

    def __init__(self, address: str | None = None, *, api_key: str | None = None) -> None:
        self.address, self._api_key = credentials(address, api_key)
        self._channel = open_channel(self.address, self._api_key)
        self.games = self._games = game_pb2_grpc.GameServiceStub(self._channel)
        self.advisor = self._advisor = advisor_pb2_grpc.AdvisorServiceStub(self._channel)
        self.arena = arena_pb2_grpc.ArenaServiceStub(self._channel)
        self.envs = env_pb2_grpc.EnvServiceStub(self._channel)
        self.profiles = profile_pb2_grpc.ProfileServiceStub(self._channel)
        self.admin = admin_pb2_grpc.AdminServiceStub(self._channel)

    def close(self) -> None:
        """Closes the connection, and ends its open streams."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _call(self, method: Callable[[object], _Result], request: object) -> _Result:
        with translated():
            return method(request)

    def _table(self, game_id: str, seat_tokens: dict[int, str], host_token: str) -> Table:
        seats = {number: Seat(self, game_id, token) for number, token in seat_tokens.items()}
        return Table(self, game_id, seats, host_token)

    create_game = _blocking(ClientCalls["Table"].create_game)
    recommend = _blocking(ClientCalls.recommend)
    review = _blocking(ClientCalls.review)
    ask = _blocking(ClientCalls.ask)
    describe = _blocking(ClientCalls.describe)
    parse_move = _blocking(ClientCalls.parse_move)
    prove = _blocking(ClientCalls.prove)
    list_agents = _blocking(ClientCalls.list_agents)


@dataclass(frozen=True)
class Seat(Held):
    """One seat of a game, held by its token."""

    client: Client = field(repr=False)
    game_id: str
    token: str = field(repr=False)

    def _token(self) -> str:
        return self.token

    observe = _blocking(SeatCalls.observe)
    act = _blocking(SeatCalls.act)

    def watch(self, *, from_number: int = 0) -> Generator[Event, None, None]:
        """Yields the game's events, past and future, until it ends."""
        request = game_pb2.WatchRequest(
            game_id=self.game_id, token=self.token, from_number=from_number
        )
        with closing(replies(lambda: self.client.games.Watch(request))) as stream:
            for reply in stream:
                yield reply.event


@dataclass(frozen=True)
class Table(Held):
    """A game, as its creator holds it. `seats` has the external seats, by number."""

    client: Client = field(repr=False)
    game_id: str
    seats: dict[int, Seat]
    host_token: str = field(repr=False)

    def _token(self) -> str:
        return self.host_token

    replay = _blocking(TableCalls.replay)
    abandon = _blocking(TableCalls.abandon)
    delete = _blocking(TableCalls.delete)
