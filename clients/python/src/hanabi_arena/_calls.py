"""What every call of a stub gets: the API key, retries on a busy server, and a true status."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import grpc

from ._errors import reason_of
from ._retry import BUSY, Patience

Headers = tuple[tuple[str, str], ...]


class Channel:
    """Wraps the methods that a stub makes.

    grpcio's call credentials would refuse a plain connection, such as one on loopback, and its
    retry policies see only the status, which a busy server shares with lasting refusals.
    """

    def __init__(self, channel: grpc.Channel, headers: Headers) -> None:
        self.close = channel.close
        self.unary_unary = partial(self._method, _Unary, channel.unary_unary)
        self.unary_stream = partial(self._method, _NonBlocking, channel.unary_stream)
        self.stream_stream = partial(self._method, _NonBlocking, channel.stream_stream)
        self._headers = headers

    def _method(
        self, kind: type[_Method], make: Callable[..., Any], *args: object, **options: object
    ) -> _Method:
        return kind(make(*args, **options), self._headers)


class _Method:
    def __init__(self, method: Any, headers: Headers) -> None:
        self._method, self._headers = method, headers

    def _send(
        self,
        request: object,
        timeout: float | None,
        metadata: Any = None,
        *args: object,
        **options: object,
    ) -> Any:
        return self._method(request, timeout, (*self._headers, *(metadata or ())), *args, **options)


class _NonBlocking(_Method):
    """Returns a stream or a future."""

    def __call__(
        self, request: object = None, timeout: float | None = None, *args: object, **options: object
    ) -> object:
        request = options.pop("request_iterator", request)
        call = self._send(request, timeout, *args, **options)
        return call if timeout is None else _TimedCall(call)


class _Blocking(_Method):
    """Returns a reply, and waits for a busy server within the call's `timeout`."""

    def __call__(
        self, request: object, timeout: float | None = None, *args: object, **options: object
    ) -> object:
        deadline = None if timeout is None else time.monotonic() + timeout
        patience = None
        while True:
            try:
                return self._send(request, _left(deadline), *args, **options)
            except grpc.RpcError as error:
                if _timed_out(error):
                    raise _TimedCall(error) from None
                left = _left(deadline)
                patience = patience or (Patience() if left is None else Patience(left))
                if reason_of(error) not in BUSY or not patience.pause():
                    raise


class _Unary(_Blocking):
    def __init__(self, method: Any, headers: Headers) -> None:
        super().__init__(method, headers)
        self.with_call = _Blocking(method.with_call, headers)
        self.future = _NonBlocking(method.future, headers)


def _left(deadline: float | None) -> float | None:
    return None if deadline is None else deadline - time.monotonic()


def _timed_out(call: Any) -> bool:
    """Whether the server's timer beat the client's. Some servers report that as a cancellation."""
    return bool(call.code() == grpc.StatusCode.CANCELLED and call.details() == "Timeout expired")


@grpc.Call.register
@grpc.Future.register
class _TimedCall(grpc.RpcError):
    """A call with a deadline. Like grpcio's own, it is a future, a stream and its own error."""

    def __init__(self, call: Any) -> None:
        self._call = call

    def __getattr__(self, name: str) -> Any:
        return getattr(self._call, name)

    def __str__(self) -> str:
        missed = self._call.done() and _timed_out(self._call)
        return "DEADLINE_EXCEEDED: Timeout expired" if missed else str(self._call)

    def code(self) -> Any:
        return grpc.StatusCode.DEADLINE_EXCEEDED if _timed_out(self._call) else self._call.code()

    def result(self, timeout: float | None = None) -> object:
        return self._wait(self._call.result, timeout)

    def exception(self, timeout: float | None = None) -> Exception | None:
        return None if self._call.exception(timeout) is None else self

    def add_done_callback(self, fn: Callable[[_TimedCall], object]) -> None:
        self._call.add_done_callback(lambda _: fn(self))

    def __iter__(self) -> _TimedCall:
        return self

    def __next__(self) -> object:
        return self._wait(next, self._call)

    def _wait(self, wait: Callable[[Any], object], argument: object) -> object:
        try:
            return wait(argument)
        except grpc.RpcError:
            raise self from None
