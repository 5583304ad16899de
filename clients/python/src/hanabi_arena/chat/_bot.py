from __future__ import annotations

import threading
from collections.abc import Sequence

from .._arguments import FilePath
from .._bot import NOTE_CHARS, BaseBot
from .._bot_stream import BotStream
from .._client import Client, Seat
from .._errors import HanabiError, Paused
from .._prompts import CUT_OFF, correction, sendable, system_prompt
from ..v1 import arena_pb2
from ..v1.arena_pb2 import BotAnswer, BotHello, BotTurn
from ..v1.types_pb2 import Move, Observation
from ._completion import Reply
from ._files import Journal
from ._model import ChatModel

_TEXT_VERSION = 1
# It pauses the run at this share of a turn's time, before the clock would forfeit the game.
_CLOCK_SHARE = 0.9
_NAME_CHARS = 48
# A longer reply is not sent back with its correction, where it could fill the model's context.
_REPEATED_CHARS = 4000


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
            chosen, _ = self._choose(seat.client, seen, "")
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
        chosen, reply = self._choose(self.connection, turn.observation, turn.refusal)
        if isinstance(chosen, Move):
            return BotAnswer(turn_id=turn.turn_id, move=chosen, note=_note(reply))
        return BotAnswer(turn_id=turn.turn_id, text=chosen, note=_note(reply))

    def _choose(self, client: Client, seen: Observation, refusal: str) -> tuple[Move | str, Reply]:
        """A legal move, or else a text that the server will refuse; and the model's last reply."""
        view = client.describe(seen, version=_TEXT_VERSION, **self._detail)
        question = f"{view.text}\n{correction(refusal)}" if refusal else view.text
        messages = [
            {"role": "system", "content": system_prompt(view.rules_text)},
            {"role": "user", "content": question},
        ]
        replies: list[Reply] = []
        move, sent = None, list(messages)
        try:
            while True:
                replies.append(reply := self.model._reply(sent))
                messages.append({"role": "assistant", "content": reply.text})
                cause = CUT_OFF
                if reply.finish_reason == "stop":
                    try:
                        return (move := client.parse_move(seen, sendable(reply.text))), reply
                    except HanabiError as error:
                        if error.reason != "ILLEGAL_MOVE":
                            raise
                        cause = error.message
                if len(replies) > self.retries or reply.finish_reason == "error":
                    return _repeatable(reply), reply
                messages.append({"role": "user", "content": correction(cause)})
                sent += [{"role": "assistant", "content": _repeatable(reply)}, messages[-1]]
        finally:
            if self._journal and replies:
                line = {
                    "game_id": seen.game_id,
                    "seat": seen.seat,
                    "turn": seen.turn,
                    "model": self.model.model,
                    "text_version": _TEXT_VERSION,
                    "answers": len(replies),
                    "cut_off": sum(reply.finish_reason == "length" for reply in replies),
                    "failed": sum(reply.finish_reason == "error" for reply in replies),
                    "error": replies[-1].error,
                    "legal": move is not None,
                    "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
                    "completion_tokens": sum(reply.completion_tokens for reply in replies),
                    "messages": messages,
                }
                self._journal.add(line)


def _note(reply: Reply) -> str:
    """The end of a reply, where its conclusion stands, on one line."""
    text = " ".join(reply.text.split()).encode(errors="replace")
    return text[-NOTE_CHARS:].decode(errors="ignore")


def _repeatable(reply: Reply) -> str:
    """A reply that had no legal move, or a note in its place. Some endpoints refuse an empty one."""
    if reply.finish_reason == "error":
        return "(the endpoint failed on this turn)"
    if reply.finish_reason == "length":
        return "(a reply that was cut off)"
    is_fit = reply.text.strip() and len(reply.text) <= _REPEATED_CHARS
    return reply.text if is_fit else "(a reply with no legal move)"
