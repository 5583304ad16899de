from collections.abc import Iterator
from contextlib import contextmanager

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


class ServerStartError(Exception):
    """A local server could not be started."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        if not isinstance(error, grpc.Call):
            raise
        trailers = error.trailing_metadata() or ()
        reason = next((str(value) for key, value in trailers if key == "hanabi-reason"), "")
        raise HanabiError(error.details() or "", error.code(), reason) from None
