from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import grpc


class HanabiError(Exception):
    """A failed call. `reason` is the server's, such as "ILLEGAL_MOVE", or empty if it gave none."""

    def __init__(self, message: str, code: grpc.StatusCode, reason: str) -> None:
        super().__init__(message, code, reason)
        self.message = message
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason or self.code.name}: {self.message}"


class Paused(Exception):
    """A run has stopped for a cause that may pass, and has lost no finished game.

    A bot raises it to have its tournament paused, where any other exception would cancel it.
    """


class ServerStartError(Exception):
    """A local server could not be started."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        if not isinstance(error, grpc.Call | grpc.aio.AioRpcError):
            raise
        raise HanabiError(error.details() or "", error.code(), reason_of(error)) from None


def reason_of(error: grpc.RpcError) -> str:
    # The stubs of grpcio do not know that each entry is a pair.
    trailers: Any = error.trailing_metadata() or ()
    return next((str(value) for key, value in trailers if key == "hanabi-reason"), "")
