"""What an endpoint's response amounts to: a reply, or a failure and the pause that it calls for."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Any, Literal

import httpx

RETRIES = 8
"""Their pauses add up to three minutes, so they outlast a limit that is counted by the minute."""

_LONGEST_PAUSE_SECONDS = 60
_LONGEST_ASKED_SECONDS = 300
_CUT_OFF = ("length", "max_tokens", "model_length")
_REFUSED = (400, 413, 422)
_PASSING = (408, 409, 429)


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: Literal["stop", "length", "error"]
    """Only after "stop" is `text` a whole reply."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    error: str | None = None


@dataclass(frozen=True)
class Failure:
    cause: str
    kind: Literal["down", "failed", "refused", "denied"]
    """The endpoint is down or busy, failed as it answered, refused the request, or denied the caller."""
    asked_seconds: float = 0

    @property
    def may_pass(self) -> bool:
        return self.kind in ("down", "failed") and self.asked_seconds <= _LONGEST_ASKED_SECONDS


def pause_seconds(attempt: int, asked: float = 0) -> float:
    """They double, from what the endpoint asked for or else from a second."""
    grown = min((asked or 1) * 2.0 ** min(attempt, 30), _LONGEST_PAUSE_SECONDS)
    # Requests that failed together should not return together.
    return max(asked, grown) * random.SystemRandom().uniform(1, 1.25)


def unreached(error: httpx.RequestError) -> Failure:
    return Failure(f"{type(error).__name__}: {error}", "down")


def outcome(response: httpx.Response) -> Reply | Failure:
    status, asked = response.status_code, _asked_seconds(response.headers)
    cause = f"HTTP {status}: {response.text}"
    if status in _REFUSED:
        return Failure(cause, "refused")
    if not response.is_success:
        return Failure(cause, "down" if status in _PASSING or status >= 500 else "denied", asked)
    try:
        body = response.json()
        choice = (body.get("choices") or [{}])[0]
        error = body.get("error") or choice.get("error")
        if error or choice.get("finish_reason") == "error":
            is_busy = isinstance(error, dict) and error.get("code") == 429
            cause = f"a reply ended in an error: {error or 'no cause is given'}"
            return Failure(cause, "down" if is_busy else "failed", asked)
        return _reply(choice, body.get("usage") or {})
    except (ValueError, LookupError, TypeError, AttributeError):
        return Failure(f"its reply is no chat completion: {response.text!r}", "down", asked)


def _reply(choice: Any, usage: Any) -> Reply:
    content = choice["message"].get("content") or ""
    if not isinstance(content, str):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    # JSON can carry half of a surrogate pair, which protobuf cannot.
    text = content.encode(errors="replace").decode()
    spent = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
    ending = str(choice.get("finish_reason")).lower()
    if ending in ("content_filter", "abort"):
        return Reply(text, "error", *spent, error=f"a reply ended in {ending}")
    return Reply(text, "length" if ending in _CUT_OFF else "stop", *spent)


def _asked_seconds(headers: httpx.Headers) -> float:
    try:
        asked = float(headers.get("retry-after-ms", 0)) / 1000 or float(headers["retry-after"])
    except (KeyError, ValueError):
        return 0
    return max(0, asked)
