"""Opens connections: with TLS where asked, with keepalives, and past any proxy on loopback."""

from __future__ import annotations

import ipaddress
import os
from pathlib import Path
from types import ModuleType
from typing import Any, cast
from urllib.parse import urlsplit

import grpc

from ._calls import Channel, Headers

KEEPALIVE_SECONDS = 10
"""The silence before a ping, and the wait for its answer."""


def authorization(api_key: str) -> Headers:
    """The headers that carry a key: none for an empty one."""
    if not (api_key.isascii() and api_key.isprintable()):
        raise ValueError("the API key holds a character that no key has; copy it again")
    return (("authorization", f"Bearer {api_key}"),) if api_key else ()


def credentials(address: str | None, api_key: str | None) -> tuple[str, str]:
    """Each as it is given, or else from the environment."""
    key = os.getenv("HANABI_API_KEY", "") if api_key is None else api_key
    return address or os.getenv("HANABI_SERVER") or "127.0.0.1:50051", key.strip()


def open_channel(address: str, api_key: str) -> grpc.Channel:
    headers = authorization(api_key)
    return cast(grpc.Channel, Channel(bare_channel(address, grpc), headers))


def bare_channel(address: str, library: ModuleType) -> Any:
    """`library` is `grpc` or `grpc.aio`."""
    scheme, _, target = address.rstrip("/").rpartition("://")
    options = [
        ("grpc.keepalive_time_ms", 1000 * KEEPALIVE_SECONDS),
        ("grpc.keepalive_timeout_ms", 1000 * KEEPALIVE_SECONDS),
        # Some releases of grpcio time a keepalive by this alone.
        ("grpc.http2.ping_timeout_ms", 1000 * KEEPALIVE_SECONDS),
        # By default, pings stop after two on a quiet stream.
        ("grpc.http2.max_pings_without_data", 0),
        # The server's `reply_bytes` is the limit.
        ("grpc.max_receive_message_length", -1),
        ("grpc.enable_http_proxy", int(not _is_this_machine(target))),
    ]
    if scheme == "https":
        authority = os.environ.get("HANABI_TLS_CA")
        roots = Path(authority).read_bytes() if authority else None
        return library.secure_channel(target, grpc.ssl_channel_credentials(roots), options)
    return library.insecure_channel(target, options)


def _is_this_machine(target: str) -> bool:
    try:
        host = urlsplit(f"//{target}").hostname or ""
        if host.rstrip(".").rpartition(".")[2] == "localhost":
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    # A server that listens on every interface prints the unspecified address.
    return address.is_loopback or address.is_unspecified
