"""The extension that runs games in this process."""

import importlib
import warnings
from types import ModuleType

import grpc

from ._errors import HanabiError

_INTERFACE = 2
"""Rises, here and in the extension, whenever one of their private calls changes."""
_ADDITIONS = 1
"""Rises likewise whenever they gain a call or an argument."""


def extension() -> ModuleType | None:
    try:
        native = importlib.import_module("_hanabi_arena_native")
    except ModuleNotFoundError:
        return None
    if native.INTERFACE != _INTERFACE or getattr(native, "ADDITIONS", 0) < _ADDITIONS:
        message = f"{native.__file__} is from another release, so it is not used; uninstall it"
        warnings.warn(message, stacklevel=4)
        return None
    return native


def required_extension(purpose: str) -> ModuleType:
    if native := extension():
        return native
    raise ImportError(f"{purpose} needs the whole package: run `pip install .` in a clone's root")


def refusal(message: str, code: int, reason: str) -> HanabiError:
    status = next(status for status in grpc.StatusCode if status.value[0] == code)
    return HanabiError(message, status, reason)
