import os
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ._client import Client
from ._errors import ServerStartError

_READY = "listening on "
_STOP_SECONDS = 10
_ACCESS_SETTINGS = ("HANABI_KEYS", "HANABI_TLS_CERT", "HANABI_TLS_KEY")


@contextmanager
def local_server(
    *, binary: str | os.PathLike[str] | None = None, db: str | os.PathLike[str] | None = None
) -> Iterator[Client]:
    """Runs `hanabi serve` on a free port for a `with` block, and gives a client of it.

    The program is `binary`, or $HANABI_BIN, or the installed `hanabi`. Without `db`, no game is kept.
    The server also stops if this process is killed.
    """
    database = os.fspath(db or ":memory:")
    command = [find_binary(binary), "serve", "--listen", "127.0.0.1:0", "--db", database]
    # The system closes the pipe however this process dies.
    command.append("--until-stdin-closes")
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
        subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=log,
            encoding="utf-8",
            env=private_environment(),
        ) as process,
    ):
        try:
            line = process.stdout.readline() if process.stdout else ""
            if not line.startswith(_READY):
                log.seek(0)
                raise ServerStartError(f"{command[0]} did not start: {log.read().strip()}")
            with Client(line.removeprefix(_READY).strip()) as client:
                yield client
        finally:
            process.terminate()
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def private_environment() -> dict[str, str]:
    """This process's environment, less the settings that are meant for a server that others use."""
    return {name: value for name, value in os.environ.items() if name not in _ACCESS_SETTINGS}


def find_binary(binary: str | os.PathLike[str] | None = None) -> str:
    name = os.fspath(binary or os.environ.get("HANABI_BIN") or "hanabi")
    # The wheel puts it among this Python's scripts, which need not be on the PATH.
    path = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if path is None:
        raise ServerStartError(
            f"Cannot find the program {name!r}. Run `pip install .` or "
            "`cargo install --locked --path .` in a clone's root, or set HANABI_BIN to its path."
        )
    return path
