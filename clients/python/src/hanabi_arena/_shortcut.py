"""A quick way to repeat one call to a server on this machine.

A call through grpcio costs several times as long as a step of a few dozen games. The same port
speaks gRPC-Web over HTTP/1.1, where a call is one write and one read of a kept socket.
"""

from __future__ import annotations

import socket
from urllib.parse import urlsplit

from ._channel import KEEPALIVE_SECONDS, authorization

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_FRAME_HEADER = 5


class Shortcut:
    """Handles success alone. For anything else, the caller repeats its call through grpcio."""

    def __init__(self, host: str, port: int, api_key: str, method: str) -> None:
        # Loopback may be a tunnel. After a long silence, grpcio's pings tell slow from dead.
        self._socket = socket.create_connection((host, port), KEEPALIVE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader = self._socket.makefile("rb")
        authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        head = f"POST {method} HTTP/1.1\r\nhost: {authority}\r\n"
        head += "".join(f"{name}: {value}\r\n" for name, value in authorization(api_key))
        self._head = (head + "content-type: application/grpc-web\r\ncontent-length: ").encode()

    @classmethod
    def open(cls, address: str, api_key: str, method: str) -> Shortcut | None:
        """None unless `address` is a plain connection over loopback."""
        try:
            url = urlsplit(address if "://" in address else f"http://{address}")
            if url.scheme == "http" and url.hostname in _LOOPBACK and url.port:
                return cls(url.hostname, url.port, api_key, method)
        except (OSError, ValueError):
            pass
        return None

    def call(self, request: bytes) -> bytes | None:
        """The reply's message, or None. The connection closes unless a whole reply was read."""
        frame = b"\0" + len(request).to_bytes(4, "big") + request
        body = None
        try:
            self._socket.sendall(b"%b%d\r\n\r\n%b" % (self._head, len(frame), frame))
            body = self._read_body()
        except (OSError, ValueError):
            return None
        finally:
            if body is None:
                self.close()
        end = _FRAME_HEADER + int.from_bytes(body[1:_FRAME_HEADER], "big")
        succeeded = body[:1] == b"\0" and b"grpc-status:0\r\n" in body[end:].replace(b" ", b"")
        return body[_FRAME_HEADER:end] if succeeded else None

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def _read_body(self) -> bytes:
        read, line = self._reader.read, self._reader.readline
        length = None
        while (header := line().lower()) != b"\r\n":
            if not header:
                raise ConnectionResetError
            if header.startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        if length is not None:
            return read(length)
        chunks = []
        while size := int(line(), 16):
            chunks.append(read(size))
            line()
        while line() not in (b"\r\n", b""):
            pass
        return b"".join(chunks)
