from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _requests
from ._arguments import Cards, FilePath, Seed
from ._channel import credentials, open_channel
from ._errors import translated
from ._retry import replies
from .v1 import (
    admin_pb2_grpc,
    advisor_pb2,
    advisor_pb2_grpc,
    arena_pb2_grpc,
    env_pb2_grpc,
    game_pb2,
    game_pb2_grpc,
)
from .v1.types_pb2 import Event, Move, Observation, Rules

if TYPE_CHECKING:
    from typing_extensions import Self


class Client:
    """A connection to a server at `host:port` or a URL. A failed call raises `HanabiError`.

    `address` is $HANABI_SERVER or 127.0.0.1:50051 by default, and `api_key` is $HANABI_API_KEY. An
    `https://` address uses TLS, and trusts the PEM file that $HANABI_TLS_CA names, if it is set.
    """

    def __init__(self, address: str | None = None, *, api_key: str | None = None) -> None:
        self.address, self._api_key = credentials(address, api_key)
        self._channel = open_channel(self.address, self._api_key)
        self.games = game_pb2_grpc.GameServiceStub(self._channel)
        self.advisor = advisor_pb2_grpc.AdvisorServiceStub(self._channel)
        self.arena = arena_pb2_grpc.ArenaServiceStub(self._channel)
        self.envs = env_pb2_grpc.EnvServiceStub(self._channel)
        self.admin = admin_pb2_grpc.AdminServiceStub(self._channel)

    def close(self) -> None:
        """Closes the connection, and ends its open streams."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def create_game(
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
        """Deals a game. Each seat is a built-in agent's name, or None for a seat that you play.

        `deck` is every card, top card first, such as "R1 G3 ...". `fork` is a game, or its file's
        text or Path, to play on from: at `turn`, or after its last move.
        """
        request = _requests.create_game(seats, rules, seed, deal, request_id, deck, fork, turn)
        with translated():
            created = self.games.CreateGame(request)
        game_id, tokens = created.game.game_id, enumerate(created.seat_tokens)
        external = {number: Seat(self, game_id, token) for number, token in tokens if token}
        return Table(self, game_id, external, created.host_token)

    def recommend(
        self,
        situation: Seat | Observation | FilePath,
        *,
        agent: str | None = None,
        turn: int | None = None,
        seed: Seed = None,
        partners: Sequence[str | None] = (),
    ) -> advisor_pb2.RecommendResponse:
        """Ranks the legal moves for a seat, an observation, or a game or position: its text or Path.

        `partners` tells the adviser, by seat, which agent plays there. It reads the others from their moves.
        """
        request = _requests.recommend(situation, agent, turn, seed, partners)
        with translated():
            return self.advisor.Recommend(request)

    def review(
        self,
        situation: Seat | Observation | FilePath,
        *,
        agent: str | None = None,
        seat: int | None = None,
        seed: Seed = None,
        partners: Sequence[str | None] = (),
    ) -> advisor_pb2.ReviewResponse:
        """Judges a game's moves, or one seat's, each on what its mover had seen. `partners` is as in `recommend`."""
        request = _requests.review(situation, agent, seat, seed, partners)
        with translated():
            return self.advisor.Review(request)

    def ask(
        self,
        situation: Seat | Observation | FilePath,
        formula: str,
        *,
        turn: int | None = None,
        seat: int | None = None,
    ) -> advisor_pb2.AskResponse:
        """Evaluates an epistemic formula, such as "K[b] playable(b,1)", exactly."""
        request = advisor_pb2.AskRequest(
            situation=_requests.situation(situation, turn), formula=formula, seat=seat
        )
        with translated():
            return self.advisor.Ask(request)

    def describe(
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
        """A seat's view as `text`, and the rules as `rules_text`, for a language model."""
        detail = (history, legal_moves, deductions, version)
        with translated():
            return self.advisor.Describe(_requests.describe(situation, turn, seat, *detail))

    def parse_move(self, situation: Seat | Observation | FilePath, text: str) -> Move:
        """The legal move in a free answer. If there is none, the error's `message` says why."""
        request = advisor_pb2.ParseMoveRequest(situation=_requests.situation(situation), text=text)
        with translated():
            return self.advisor.ParseMove(request).move

    def prove(self, formula: str) -> advisor_pb2.ProveResponse:
        """Decides a formula of multi-agent S5."""
        with translated():
            return self.advisor.Prove(advisor_pb2.ProveRequest(formula=formula))

    def list_agents(self) -> advisor_pb2.ListAgentsResponse:
        """Lists the built-in agents."""
        with translated():
            return self.advisor.ListAgents(advisor_pb2.ListAgentsRequest())


@dataclass(frozen=True)
class Seat(_requests.Held):
    """One seat of a game, held by its token."""

    client: Client = field(repr=False)
    game_id: str
    token: str = field(repr=False)

    def _token(self) -> str:
        return self.token

    def observe(self, *, wait: bool = False) -> Observation:
        """What the seat sees: now, or with `wait` once it is to move or the game is over."""
        request = game_pb2.ObserveRequest(game_id=self.game_id, token=self.token, wait=wait)
        with translated():
            return self.client.games.Observe(request).observation

    def act(self, turn: int, move: Move, *, wait: bool = True) -> Observation:
        """Makes the move of `turn` and, with `wait`, returns at the seat's next turn or the end."""
        request = _requests.act(self.game_id, self.token, turn, move, wait)
        with translated():
            return self.client.games.Act(request).observation

    def watch(self, *, from_number: int = 0) -> Generator[Event, None, None]:
        """Yields the game's events, past and future, until it ends."""
        request = game_pb2.WatchRequest(
            game_id=self.game_id, token=self.token, from_number=from_number
        )
        with closing(replies(lambda: self.client.games.Watch(request))) as stream:
            for reply in stream:
                yield reply.event


@dataclass(frozen=True)
class Table(_requests.Held):
    """A game, as its creator holds it. `seats` has the external seats, by number."""

    client: Client = field(repr=False)
    game_id: str
    seats: dict[int, Seat]
    host_token: str = field(repr=False)

    def _token(self) -> str:
        return self.host_token

    def replay(self, *, for_site: bool = False) -> game_pb2.GetReplayResponse:
        """The game with every card face up, once it is over or if you gave its seed.

        With `for_site`, its `file_text` stops where hanab.live does, so that the site can load it.
        """
        request = game_pb2.GetReplayRequest(
            game_id=self.game_id, token=self.host_token, for_site=for_site
        )
        with translated():
            return self.client.games.GetReplay(request)

    def abandon(self) -> None:
        """Ends the game early, with a score of 0."""
        request = game_pb2.AbandonGameRequest(game_id=self.game_id, token=self.host_token)
        with translated():
            self.client.games.AbandonGame(request)

    def delete(self) -> None:
        """Removes the game from the server for good."""
        request = game_pb2.DeleteGameRequest(game_id=self.game_id, token=self.host_token)
        with translated():
            self.client.games.DeleteGame(request)
