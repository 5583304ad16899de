"""Requests, as the client and its asyncio twin both make them."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike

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
from .v1 import advisor_pb2, game_pb2
from .v1.types_pb2 import Move, Observation, Rules


class Held:
    """A game on a server, and a token for it."""

    game_id: str

    def _token(self) -> str:
        raise NotImplementedError


Moment = Held | Observation | FilePath


def create_game(
    seats: Sequence[str | None],
    rules: Rules | None,
    seed: Seed,
    deal: int,
    request_id: str | None,
    deck: Cards | None,
    fork: Held | FilePath | None,
    turn: int | None,
) -> game_pb2.CreateGameRequest:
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
        raise TypeError(f"fork is a {type(fork).__name__}; give a Table, or a game's text or Path")
    if turn is not None:
        if fork is None:
            raise ValueError("turn is a turn of the game to fork; give that as fork")
        request.fork.turn = whole_number("turn", turn, 1)
    return request


def act(game_id: str, token: str, turn: int, move: Move, wait: bool) -> game_pb2.ActRequest:
    if not isinstance(move, Move):
        raise TypeError(
            f"move is a {type(move).__name__}; give one of observation.legal_moves, "
            "a move such as hanabi_arena.play(1), or the result of parse_move"
        )
    number = whole_number("turn", turn)
    return game_pb2.ActRequest(game_id=game_id, token=token, turn=number, move=move, wait=wait)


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


def recommend(
    source: Moment, agent: str | None, turn: int | None, seed: Seed, partners: Sequence[str | None]
) -> advisor_pb2.RecommendRequest:
    return advisor_pb2.RecommendRequest(
        situation=situation(source, turn),
        agent=agent or "",
        seed=seed_text(seed),
        partners=names("partners", partners),
    )


def review(
    source: Moment, agent: str | None, seat: int | None, seed: Seed, partners: Sequence[str | None]
) -> advisor_pb2.ReviewRequest:
    return advisor_pb2.ReviewRequest(
        situation=situation(source),
        agent=agent or "",
        seat=seat,
        seed=seed_text(seed),
        partners=names("partners", partners),
    )


def describe(
    source: Moment,
    turn: int | None,
    seat: int | None,
    history: bool,
    legal_moves: bool,
    deductions: bool,
    version: int | None,
) -> advisor_pb2.DescribeRequest:
    return advisor_pb2.DescribeRequest(
        situation=situation(source, turn),
        seat=seat,
        with_history=history,
        with_legal_moves=legal_moves,
        with_deductions=deductions,
        version=version or 0,
    )
