"""A network that can fail without a word."""

import socket
import threading
from contextlib import suppress


class Relay:
    """Carries connections to `server`."""

    def __init__(self, server):
        self._server = server
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._silent = [], set()
        threading.Thread(target=self._accept, daemon=True).start()

    def go_silent(self):
        """Makes the open connections lose all their bytes."""
        self._silent.update(self._sockets)

    def close(self):
        for end in [self._listener, *self._sockets]:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._connect(self._listener.accept()[0])

    def _connect(self, client):
        try:
            ends = [client, socket.create_connection(self._server.split(":"))]
        except OSError:
            client.close()
            return
        self._sockets += ends
        for pair in (ends, ends[::-1]):
            threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if source not in self._silent:
                    sink.sendall(data)
        if source not in self._silent:
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)
