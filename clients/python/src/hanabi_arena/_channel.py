"""Channels that speak TLS where asked, and send an API key."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import grpc


def authorization(api_key: str) -> tuple[tuple[str, str], ...]:
    """The headers that carry a key: none for an empty one."""
    if not (api_key.isascii() and api_key.isprintable()):
        raise ValueError("the API key holds a character that no key has; copy it again")
    return (("authorization", f"Bearer {api_key}"),) if api_key else ()


def open_channel(address: str, api_key: str) -> grpc.Channel:
    headers = authorization(api_key)
    scheme, _, target = address.rstrip("/").rpartition("://")
    if scheme == "https":
        authority = os.environ.get("HANABI_TLS_CA")
        roots = Path(authority).read_bytes() if authority else None
        channel = grpc.secure_channel(target, grpc.ssl_channel_credentials(roots))
    else:
        channel = grpc.insecure_channel(target)
    return cast(grpc.Channel, _Keyed(channel, headers)) if headers else channel


class _Keyed:
    """A channel that adds `headers` to the metadata of each call.

    grpcio's call credentials would refuse a plain connection, such as one on loopback.
    """

    def __init__(self, channel: grpc.Channel, headers: tuple[tuple[str, str], ...]) -> None:
        self.close = channel.close
        self.unary_unary = partial(self._method, channel.unary_unary)
        self.unary_stream = partial(self._method, channel.unary_stream)
        self.stream_stream = partial(self._method, channel.stream_stream)
        self._headers = headers

    def _method(self, make: Callable[..., Any], *args: object, **options: object) -> _KeyedMethod:
        return _KeyedMethod(make(*args, **options), self._headers)


class _KeyedMethod:
    def __init__(self, method: Callable[..., Any], headers: tuple[tuple[str, str], ...]) -> None:
        self._method, self._headers = method, headers

    def __call__(self, *args: object, metadata: Any = None, **options: object) -> object:
        return self._method(*args, metadata=(*self._headers, *(metadata or ())), **options)

    def __getattr__(self, name: str) -> _KeyedMethod:
        """The other ways to call: `future` and `with_call`."""
        return _KeyedMethod(getattr(self._method, name), self._headers)
