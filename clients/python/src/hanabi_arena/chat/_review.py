from __future__ import annotations

from collections.abc import Iterator

from .._arguments import FilePath
from .._client import Client
from .._errors import HanabiError, translated
from .._tournament import export_results
from ..v1 import advisor_pb2
from ._files import Line, read_lines

_COUNTED = ("answers", "cut_off", "failed", "prompt_tokens", "completion_tokens")


def review_transcript(
    client: Client, transcript: FilePath, *, agent: str | None = None
) -> Iterator[Line]:
    """Joins a transcript to its games, which must be over and on the client's server.

    It yields a line for each of the model's turns, with `tournament_id`, `game`, `score`, `move`,
    `best_move`, `verdict`, `cost` and `proved_error` added. Where a turn was asked more than once,
    the line has the last conversation, and the counts of all. Those of a turn that the stored game
    never reached, or that was forfeited, have None for the move and its review.
    """
    games: dict[str, dict[int, Line]] = {}
    for line in read_lines(transcript, "game_id", "turn", "answers", is_journal=True):
        turns = games.setdefault(line["game_id"], {})
        earlier = turns.get(line["turn"], {})
        turns[line["turn"]] = line | {
            key: line.get(key, 0) + earlier.get(key, 0) for key in _COUNTED
        }
    for game_id, turns in games.items():
        tournament_id, _, number = game_id.rpartition("-")
        place = {
            "tournament_id": tournament_id or None,
            "game": int(number) if tournament_id else None,
        }
        review = _review(client, game_id, turns, agent)
        judged = {move.turn: move for move in review.moves}
        score = review.result.score if review.HasField("result") else None
        for turn, line in sorted(turns.items()):
            yield line | place | {"score": score} | _judgement(judged.get(turn))


def _review(
    client: Client, game_id: str, turns: dict[int, Line], agent: str | None
) -> advisor_pb2.ReviewResponse:
    tournament_id, _, number = game_id.rpartition("-")
    situation = advisor_pb2.Situation(game_id=game_id)
    if tournament_id:
        try:
            situation.file_text = export_results(
                client, tournament_id, "hanab-live", game=int(number)
            )
        except HanabiError as error:
            # A cancelled tournament does not keep its unfinished games.
            if error.reason != "GAME_NOT_FOUND":
                raise
            return advisor_pb2.ReviewResponse()
    seats = {line.get("seat") for line in turns.values()}
    seat = seats.pop() if len(seats) == 1 else None
    try:
        with translated():
            request = advisor_pb2.ReviewRequest(situation=situation, agent=agent or "", seat=seat)
            return client.advisor.Review(request)
    except HanabiError as error:
        # The game ended before that seat had made a move.
        if error.reason != "INVALID_SITUATION":
            raise
        return advisor_pb2.ReviewResponse()


def _judgement(move: advisor_pb2.ReviewedMove | None) -> Line:
    if move is None:
        return dict.fromkeys(("move", "best_move", "verdict", "cost", "proved_error"))
    return {
        "move": move.played.text,
        "best_move": move.best.text,
        "verdict": advisor_pb2.MoveVerdict.Name(move.verdict).removeprefix("MOVE_VERDICT_").lower(),
        "cost": move.cost if move.HasField("cost") else None,
        "proved_error": move.proof.text or None,
    }
