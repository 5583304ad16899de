from __future__ import annotations

import threading
from collections.abc import Sequence

from .._arguments import FilePath
from .._bot import BaseBot
from .._bot_stream import BotStream
from .._client import Client, Seat
from .._errors import HanabiError, Paused
from .._prompts import correction, system_prompt
from ..v1 import arena_pb2
from ..v1.arena_pb2 import BotAnswer, BotHello, BotTurn
from ..v1.types_pb2 import Move, Observation
from ._files import Journal
from ._model import ChatModel, Reply

_TEXT_VERSION = 1
# It pauses the run at this share of a turn's time, before the clock would forfeit the game.
_CLOCK_SHARE = 0.9
_NAME_CHARS = 48
# The server looks for a move near the end of a reply, and takes no message of many megabytes.
_ANSWER_CHARS = 20_000


class ChatBot(BaseBot):
    """Seats a model. Each move is one conversation, which starts with the rules and the view.

    An answer with no legal move is sent back with the cause, up to `retries` times. After that, the
    roster decides. With `transcript`, each move's messages and token counts are added to that file.
    `history`, `legal_moves` and `deductions` are as in `Client.describe`.
    """

    def __init__(
        self,
        model: ChatModel,
        *,
        retries: int = 2,
        transcript: FilePath | None = None,
        history: bool = True,
        legal_moves: bool = True,
        deductions: bool = False,
    ) -> None:
        self.model, self.retries = model, retries
        self.version = f"{model.model[-_NAME_CHARS:]}, text {_TEXT_VERSION}"
        self._detail = {"history": history, "legal_moves": legal_moves, "deductions": deductions}
        self._journal = None if transcript is None else Journal(transcript)
        self._places = threading.Semaphore(model.concurrency)

    def play(self, seat: Seat) -> Observation:
        """Plays a seat of a live game to its end, and gives the last observation.

        After `Paused`, or a `HanabiError` for an answer that stays illegal, calling it again goes on.
        """
        seen = seat.observe(wait=True)
        while not seen.HasField("result"):
            chosen = self._choose(seat.client, seen, "")
            move = chosen if isinstance(chosen, Move) else seat.client.parse_move(seen, chosen)
            seen = seat.act(seen.turn, move)
        return seen

    def _usual_name(self) -> str:
        return self.model.model[-_NAME_CHARS:]

    def _usual_move_seconds(self) -> float:
        return 3600

    def _encoding(self) -> arena_pb2.BotEncoding.ValueType:
        return arena_pb2.BOT_ENCODING_FULL

    def _hello(self, name: str) -> BotHello:
        hello = super()._hello(name)
        hello.parallel_turns = self.model.concurrency
        return hello

    def _take(self, turns: Sequence[BotTurn], stream: BotStream) -> None:
        for turn in turns:
            threading.Thread(target=self._work_on, args=(turn, stream), daemon=True).start()

    def _work_on(self, turn: BotTurn, stream: BotStream) -> None:
        slow = Paused(f"a move took nearly all of move_seconds, {turn.move_seconds:g}; raise that")
        alarm = threading.Timer(_CLOCK_SHARE * turn.move_seconds, stream.fail, [slow])
        alarm.daemon = True
        with self._places:
            alarm.start()
            try:
                if not stream.ended:
                    stream.send_all([self._answer(turn)])
            except Exception as error:  # noqa: BLE001 (raised again on the bot's thread)
                stream.fail(error)
            finally:
                alarm.cancel()

    def _answer(self, turn: BotTurn) -> BotAnswer:
        chosen = self._choose(self.connection, turn.observation, turn.refusal)
        if isinstance(chosen, Move):
            return BotAnswer(turn_id=turn.turn_id, move=chosen)
        return BotAnswer(turn_id=turn.turn_id, text=chosen)

    def _choose(self, client: Client, seen: Observation, refusal: str) -> Move | str:
        """A legal move, or else the last answer."""
        view = client.describe(seen, version=_TEXT_VERSION, **self._detail)
        question = f"{view.text}\n{correction(refusal)}" if refusal else view.text
        messages = [
            {"role": "system", "content": system_prompt(view.rules_text)},
            {"role": "user", "content": question},
        ]
        replies: list[Reply] = []
        move = None
        try:
            while True:
                replies.append(reply := self.model._reply(messages))
                messages.append({"role": "assistant", "content": reply.text})
                try:
                    return (move := client.parse_move(seen, reply.text[-_ANSWER_CHARS:]))
                except HanabiError as error:
                    if error.reason != "ILLEGAL_MOVE":
                        raise
                    if len(replies) > self.retries:
                        return reply.text[-_ANSWER_CHARS:]
                    messages.append({"role": "user", "content": correction(error.message)})
        finally:
            if self._journal and replies:
                line = {
                    "game_id": seen.game_id,
                    "seat": seen.seat,
                    "turn": seen.turn,
                    "model": self.model.model,
                    "text_version": _TEXT_VERSION,
                    "answers": len(replies),
                    "legal": move is not None,
                    "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
                    "completion_tokens": sum(reply.completion_tokens for reply in replies),
                    "messages": messages,
                }
                self._journal.add(line)
