from __future__ import annotations

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ._arguments import FilePath, Seed, file_text, seed_text
from ._channel import open_channel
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
        self.address = address or os.getenv("HANABI_SERVER") or "127.0.0.1:50051"
        self._api_key = (os.getenv("HANABI_API_KEY", "") if api_key is None else api_key).strip()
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
    ) -> Table:
        """Deals a game. Each seat is a built-in agent's name, or None for a seat that you play."""
        request = game_pb2.CreateGameRequest(
            seats=[game_pb2.Player(agent=agent or "") for agent in seats],
            rules=rules,
            seed=seed_text(seed),
            deal=deal,
            request_id=request_id or "",
        )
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
        request = advisor_pb2.RecommendRequest(
            situation=_situation(situation, turn),
            agent=agent or "",
            seed=seed_text(seed),
            partners=_by_seat(partners),
        )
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
        request = advisor_pb2.ReviewRequest(
            situation=_situation(situation, None),
            agent=agent or "",
            seat=seat,
            seed=seed_text(seed),
            partners=_by_seat(partners),
        )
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
            situation=_situation(situation, turn), formula=formula, seat=seat
        )
        with translated():
            return self.advisor.Ask(request)

    def prove(self, formula: str) -> advisor_pb2.ProveResponse:
        """Decides a formula of multi-agent S5."""
        with translated():
            return self.advisor.Prove(advisor_pb2.ProveRequest(formula=formula))

    def list_agents(self) -> advisor_pb2.ListAgentsResponse:
        """Lists the built-in agents."""
        with translated():
            return self.advisor.ListAgents(advisor_pb2.ListAgentsRequest())


@dataclass(frozen=True)
class Seat:
    """One seat of a game, held by its token."""

    client: Client = field(repr=False)
    game_id: str
    token: str = field(repr=False)

    def observe(self, *, wait: bool = False) -> Observation:
        """What the seat sees: now, or with `wait` once it is to move or the game is over."""
        request = game_pb2.ObserveRequest(game_id=self.game_id, token=self.token, wait=wait)
        with translated():
            return self.client.games.Observe(request).observation

    def act(self, turn: int, move: Move, *, wait: bool = True) -> Observation:
        """Makes the move of `turn` and, with `wait`, returns at the seat's next turn or the end."""
        request = game_pb2.ActRequest(
            game_id=self.game_id, token=self.token, turn=turn, move=move, wait=wait
        )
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
class Table:
    """A game, as its creator holds it. `seats` has the external seats, by number."""

    client: Client = field(repr=False)
    game_id: str
    seats: dict[int, Seat]
    host_token: str = field(repr=False)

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


def _by_seat(partners: Sequence[str | None]) -> list[str]:
    if isinstance(partners, str):
        raise TypeError(f"partners is a list by seat, such as [None, {partners!r}]")
    return [name or "" for name in partners]


def _situation(source: Seat | Observation | FilePath, turn: int | None) -> advisor_pb2.Situation:
    if isinstance(source, Seat):
        return advisor_pb2.Situation(game_id=source.game_id, token=source.token, turn=turn or 0)
    if isinstance(source, Observation):
        return advisor_pb2.Situation(observation=source, turn=turn or 0)
    return advisor_pb2.Situation(file_text=file_text(source), turn=turn or 0)
