"""The calls of a client, a seat and a table, written once for the asyncio and the blocking client.

Each is a coroutine that awaits only its client's `_call`.
"""

from __future__ import annotations

from collections.abc import Awaitable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, TypeVar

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
from .v1 import advisor_pb2, advisor_pb2_grpc, game_pb2, game_pb2_grpc
from .v1.types_pb2 import Move, Observation, Rules

if TYPE_CHECKING:
    from grpc import UnaryUnaryMultiCallable

_Reply = TypeVar("_Reply")
_Table = TypeVar("_Table")


class Held:
    """A game on a server, and a token for it."""

    game_id: str

    def _token(self) -> str:
        raise NotImplementedError


Moment = Held | Observation | FilePath


def situation(source: Moment, turn: int | None = None) -> advisor_pb2.Situation:
    number = whole_number("turn", turn or 0)
    if isinstance(source, Held):
        return advisor_pb2.Situation(game_id=source.game_id, token=source._token(), turn=number)
    if isinstance(source, Observation):
        return advisor_pb2.Situation(observation=source, turn=number)
    if isinstance(source, str | PathLike):
        return advisor_pb2.Situation(file_text=file_text(source), turn=number)
    raise TypeError(
        f"the situation is a {type(source).__name__}; "
        "give a Seat, an Observation, or a game's or position's text or Path"
    )


# A call's own argument of that name hides it.
_situation = situation


class ClientCalls(Generic[_Table]):
    _games: game_pb2_grpc.GameServiceStub
    _advisor: advisor_pb2_grpc.AdvisorServiceStub

    def _table(self, game_id: str, seat_tokens: dict[int, str], host_token: str) -> _Table:
        raise NotImplementedError

    def _call(
        self, method: UnaryUnaryMultiCallable[Any, _Reply], request: object
    ) -> Awaitable[_Reply]:
        raise NotImplementedError

    async def create_game(
        self,
        seats: Sequence[str | None],
        *,
        rules: Rules | None = None,
        seed: Seed = None,
        deal: int = 0,
        request_id: str | None = None,
        deck: Cards | None = None,
        fork: Held | FilePath | None = None,
        turn: int | None = None,
    ) -> _Table:
        """Deals a game. Each seat is a built-in agent's name, or None for a seat that you play.

        `deck` is every card, top card first, such as "R1 G3 ...". `fork` is a `Table`, or a game's
        text or Path, to play on from: at `turn`, or after its last move.
        """
        request = game_pb2.CreateGameRequest(
            seats=[game_pb2.Player(agent=agent) for agent in names("seats", seats)],
            rules=checked_rules(rules),
            seed=seed_text(seed),
            deal=whole_number("deal", deal),
            request_id=request_id or "",
        )
        if deck is not None and fork is not None:
            raise ValueError("deck and fork are both given, but a fork has its own deck")
        if deck is not None:
            request.deck.text = deck_text(deck)
        elif isinstance(fork, Held):
            request.fork.game_id, request.fork.token = fork.game_id, fork._token()
        elif isinstance(fork, str | PathLike):
            request.fork.file_text = file_text(fork)
        elif fork is not None:
            raise TypeError(
                f"fork is a {type(fork).__name__}; give a Table, or a game's text or Path"
            )
        if turn is not None:
            if fork is None:
                raise ValueError("turn is a turn of the game to fork; give that as fork")
            request.fork.turn = whole_number("turn", turn, 1)
        created = await self._call(self._games.CreateGame, request)
        external = {number: token for number, token in enumerate(created.seat_tokens) if token}
        return self._table(created.game.game_id, external, created.host_token)

    async def recommend(
        self,
        situation: Moment,
        *,
        agent: str | None = None,
        turn: int | None = None,
        seed: Seed = None,
        partners: Sequence[str | None] = (),
        max_moves: int | None = None,
        brief: bool = False,
    ) -> advisor_pb2.RecommendResponse:
        """Ranks the legal moves for a seat, an observation, or a game or position: its text or Path.

        `partners` tells the adviser, by seat, which agent plays there. It reads the others from their moves.
        `max_moves` asks for only the best few, and `brief` leaves out `cards` and `partners`.
        """
        request = advisor_pb2.RecommendRequest(
            situation=_situation(situation, turn),
            agent=agent or "",
            seed=seed_text(seed),
            partners=names("partners", partners),
            max_moves=0 if max_moves is None else whole_number("max_moves", max_moves, 1),
            brief=brief,
        )
        return await self._call(self._advisor.Recommend, request)

    async def review(
        self,
        situation: Moment,
        *,
        agent: str | None = None,
        seat: int | None = None,
        seed: Seed = None,
        partners: Sequence[str | None] = (),
    ) -> advisor_pb2.ReviewResponse:
        """Judges a game's moves, or one seat's, each on what its mover had seen. `partners` is as in `recommend`."""
        request = advisor_pb2.ReviewRequest(
            situation=_situation(situation),
            agent=agent or "",
            seat=seat,
            seed=seed_text(seed),
            partners=names("partners", partners),
        )
        return await self._call(self._advisor.Review, request)

    async def ask(
        self,
        situation: Moment,
        formula: str,
        *,
        turn: int | None = None,
        seat: int | None = None,
        dot: bool = False,
    ) -> advisor_pb2.AskResponse:
        """Evaluates an epistemic formula, such as "K[b] playable(b,1)", exactly."""
        moment = _situation(situation, turn)
        request = advisor_pb2.AskRequest(situation=moment, formula=formula, seat=seat, with_dot=dot)
        return await self._call(self._advisor.Ask, request)

    async def describe(
        self,
        situation: Moment,
        *,
        turn: int | None = None,
        seat: int | None = None,
        history: bool = True,
        legal_moves: bool = True,
        deductions: bool = False,
        version: int | None = None,
    ) -> advisor_pb2.DescribeResponse:
        """A seat's view as `text`, and the rules as `rules_text`, for a language model."""
        request = advisor_pb2.DescribeRequest(
            situation=_situation(situation, turn),
            seat=seat,
            with_history=history,
            with_legal_moves=legal_moves,
            with_deductions=deductions,
            version=version or 0,
        )
        return await self._call(self._advisor.Describe, request)

    async def parse_move(self, situation: Moment, text: str) -> Move:
        """The legal move that a reply states. If there is none, the error's `message` says why."""
        request = advisor_pb2.ParseMoveRequest(situation=_situation(situation), text=text)
        return (await self._call(self._advisor.ParseMove, request)).move

    async def prove(self, formula: str, *, proof: bool = False) -> advisor_pb2.ProveResponse:
        """Decides a formula of multi-agent S5; with `proof`, adds a checked derivation."""
        request = advisor_pb2.ProveRequest(formula=formula, with_proof=proof)
        return await self._call(self._advisor.Prove, request)

    async def list_agents(self) -> advisor_pb2.ListAgentsResponse:
        """Lists the built-in agents."""
        return await self._call(self._advisor.ListAgents, advisor_pb2.ListAgentsRequest())


class SeatCalls(Held):
    client: ClientCalls[Any]
    token: str

    async def observe(self, *, wait: bool = False) -> Observation:
        """What the seat sees: now, or with `wait` once it is to move or the game is over."""
        request = game_pb2.ObserveRequest(game_id=self.game_id, token=self.token, wait=wait)
        return (await self.client._call(self.client._games.Observe, request)).observation

    async def act(self, turn: int, move: Move, *, wait: bool = True) -> Observation:
        """Makes the move of `turn` and, with `wait`, returns at the seat's next turn or the end."""
        if not isinstance(move, Move):
            raise TypeError(
                f"move is a {type(move).__name__}; give one of observation.legal_moves, "
                "a move such as hanabi_arena.play(1), or the result of parse_move"
            )
        number = whole_number("turn", turn)
        request = game_pb2.ActRequest(
            game_id=self.game_id, token=self.token, turn=number, move=move, wait=wait
        )
        return (await self.client._call(self.client._games.Act, request)).observation


class TableCalls(Held):
    client: ClientCalls[Any]
    host_token: str

    async def replay(self, *, for_site: bool = False) -> game_pb2.GetReplayResponse:
        """The game with every card face up, once it is over or if you gave its seed.

        With `for_site`, its `file_text` stops where hanab.live does, so that the site can load it.
        """
        request = game_pb2.GetReplayRequest(
            game_id=self.game_id, token=self.host_token, for_site=for_site
        )
        return await self.client._call(self.client._games.GetReplay, request)

    async def abandon(self) -> None:
        """Ends the game early, with a score of 0."""
        request = game_pb2.AbandonGameRequest(game_id=self.game_id, token=self.host_token)
        await self.client._call(self.client._games.AbandonGame, request)

    async def delete(self) -> None:
        """Removes the game from the server for good."""
        request = game_pb2.DeleteGameRequest(game_id=self.game_id, token=self.host_token)
        await self.client._call(self.client._games.DeleteGame, request)
