from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import Any

import openai

from .._errors import Paused

Message = dict[str, str]

_KEY_VARIABLE = "HANABI_CHAT_KEY"
_MESSAGE_CHARS = 300


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int
    completion_tokens: int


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
        max_retries: int = 8,
        timeout: float = 600,
        **sampling: Any,
    ) -> None:
        if not (isinstance(base_url, str) and base_url.startswith(("http://", "https://"))):
            raise ValueError("base_url is the endpoint's URL, such as http://127.0.0.1:8000/v1")
        if concurrency < 1:
            raise ValueError(f"concurrency is {concurrency}, but must be at least 1")
        self.model, self.concurrency, self.sampling = model, concurrency, sampling
        # OpenAI's own variable is not read, since its key is not meant for any other endpoint.
        self._key = (api_key or os.getenv(_KEY_VARIABLE, "")).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ValueError("the API key holds a character that no key has; copy it again")
        self._client = openai.OpenAI(
            base_url=base_url, api_key=self._key or "none", max_retries=max_retries, timeout=timeout
        )

    def _reply(self, messages: list[Message]) -> Reply:
        """The library repeats what fails. A success that is no completion is repeated here."""
        create: Any = self._client.chat.completions.with_raw_response.create
        for _ in range(self._client.max_retries + 1):
            try:
                body = create(model=self.model, messages=messages, extra_body=self.sampling).text
            except openai.APIError as error:
                raise self._paused(f"the endpoint failed: {error}") from None
            try:
                return self._read(json.loads(body))
            except (ValueError, LookupError, TypeError, AttributeError):
                continue
        raise self._paused(f"the endpoint's reply is no chat completion: {body!r}")

    def _read(self, completion: Any) -> Reply:
        usage = completion.get("usage") or {}
        tokens = (int(usage.get(key) or 0) for key in ("prompt_tokens", "completion_tokens"))
        return Reply(
            self._without_key(completion["choices"][0]["message"]["content"] or ""), *tokens
        )

    def _without_key(self, text: str) -> str:
        """An endpoint may echo it. Half of a surrogate pair, which JSON can carry, is dropped too."""
        text = text.encode(errors="replace").decode()
        return text.replace(self._key, "[key]") if self._key else text

    def _paused(self, cause: str) -> Paused:
        return Paused(
            f"{self._without_key(cause)[:_MESSAGE_CHARS]}; the same run goes on from here"
        )
