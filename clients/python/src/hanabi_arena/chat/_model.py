from __future__ import annotations

import logging
import os
import time
from dataclasses import replace
from typing import Any

import httpx

from .._errors import Paused
from ._completion import RETRIES, Failure, Reply, outcome, pause_seconds, unreached

Message = dict[str, str]

_log = logging.getLogger("hanabi_arena")
_KEY_VARIABLE = "HANABI_CHAT_KEY"
_MESSAGE_CHARS = 300
_CONNECT_SECONDS = 10


class ChatModel:
    """A model at an OpenAI-compatible `base_url`, such as "http://127.0.0.1:8000/v1".

    The key is `api_key`, or $HANABI_CHAT_KEY, or none. Up to `concurrency` requests are in flight.
    One that fails is repeated up to `max_retries` times, after growing pauses, and then `Paused` is
    raised. `sampling` goes into each request, as in `temperature=0`.
    """

    def __init__(
        self,
        base_url: str,
        model: str,
        *,
        api_key: str | None = None,
        concurrency: int = 16,
        max_retries: int = RETRIES,
        timeout: float = 600,
        **sampling: Any,
    ) -> None:
        if not (isinstance(base_url, str) and base_url.startswith(("http://", "https://"))):
            raise ValueError("base_url is the endpoint's URL, such as http://127.0.0.1:8000/v1")
        if concurrency < 1:
            raise ValueError(f"concurrency is {concurrency}, but must be at least 1")
        self.model, self.concurrency, self.sampling = model, concurrency, sampling
        self._max_retries, self._has_replied = max_retries, False
        self._warnings: set[str] = set()
        self._key = (api_key or os.getenv(_KEY_VARIABLE, "")).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ValueError("the API key holds a character that no key has; copy it again")
        try:
            # OpenAI's library would add the OpenAI account that the environment names.
            self._client = httpx.Client(
                base_url=base_url,
                headers={"authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=httpx.Timeout(timeout, connect=_CONNECT_SECONDS),
                limits=httpx.Limits(max_connections=None),
                follow_redirects=True,
            )
        except httpx.InvalidURL as error:
            raise ValueError(f"base_url is no URL: {error}") from None

    def _reply(self, messages: list[Message]) -> Reply:
        """It ends in "error" where the endpoint works, but never will for these messages."""
        result = self._persist(messages)
        if isinstance(result, Failure) and result.kind in ("failed", "refused"):
            # A simple request tells a fault of this one from a fault of them all.
            simple = [it if it["role"] == "system" else it | {"content": "Hi."} for it in messages]
            check = self._persist(simple) if result.kind == "refused" else self._send(simple)
            if isinstance(check, Failure):
                raise self._stop(check)
            result = self._persist(messages) if result.kind == "refused" else self._send(messages)
        if isinstance(result, Failure):
            if result.kind not in ("failed", "refused"):
                raise self._stop(result)
            result = Reply("", "error", error=result.cause)
        self._has_replied = True
        error = result.error and self._without_key(result.error)[:_MESSAGE_CHARS]
        if result.finish_reason not in ("stop", *self._warnings):
            self._warnings.add(result.finish_reason)
            cause = error or "it ran out of tokens; raise max_tokens"
            _log.warning("a reply of %s counts as no answer: %s", self.model, cause)
        return replace(result, text=self._without_key(result.text), error=error)

    def _persist(self, messages: list[Message]) -> Reply | Failure:
        result = self._send(messages)
        for attempt in range(self._max_retries):
            if not (isinstance(result, Failure) and result.may_pass):
                break
            time.sleep(pause_seconds(attempt, result.asked_seconds))
            result = self._send(messages)
        return result

    def _send(self, messages: list[Message]) -> Reply | Failure:
        request = {"model": self.model, "messages": messages, **self.sampling}
        try:
            return outcome(self._client.post("chat/completions", json=request))
        except httpx.RequestError as error:
            return unreached(error)

    def _without_key(self, text: str) -> str:
        """An endpoint may echo it."""
        return text.replace(self._key, "[key]") if self._key else text

    def _stop(self, failure: Failure) -> Exception:
        cause = self._without_key(failure.cause)[:_MESSAGE_CHARS]
        if failure.kind == "refused" and not self._has_replied:
            return ValueError(
                f"the endpoint refuses every request: {cause}; check the model and its sampling"
            )
        return Paused(f"the endpoint failed: {cause}; the run can be resumed")
