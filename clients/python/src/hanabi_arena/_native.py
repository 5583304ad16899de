"""The extension that runs games in this process."""

import importlib
import warnings
from types import ModuleType

import grpc

from ._errors import HanabiError

_INTERFACE = 2
"""Rises, here and in the extension, whenever their private calls change."""


def extension() -> ModuleType | None:
    try:
        native = importlib.import_module("_hanabi_arena_native")
    except ModuleNotFoundError:
        return None
    if native.INTERFACE != _INTERFACE:
        message = "hanabi-arena-native is from another release, so it is not used; install it again"
        warnings.warn(message, stacklevel=4)
        return None
    return native


def required_extension(purpose: str) -> ModuleType:
    if native := extension():
        return native
    raise ImportError(f"{purpose} needs the package hanabi-arena-native, of this release")


def refusal(message: str, code: int, reason: str) -> HanabiError:
    status = next(status for status in grpc.StatusCode if status.value[0] == code)
    return HanabiError(message, status, reason)
