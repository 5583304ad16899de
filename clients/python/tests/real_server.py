"""The real server, which a test can restart, and a bot that says when."""

import os
import subprocess

import hanabi_arena as ha

HANABI = os.environ.get("HANABI_BIN", "hanabi")


class Server:
    def __init__(self, *flags, db=":memory:"):
        self._flags = ["--db", db, *flags]
        self._start("127.0.0.1:0")

    def restart(self, signal):
        self._process.send_signal(signal)
        self._process.communicate()
        self._start(self.address)

    def close(self):
        self._process.kill()
        self._process.communicate()

    def _start(self, address):
        command = [HANABI, "serve", "--listen", address, *self._flags]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self._process.stdout.readline().split()[-1]


class Interrupted(ha.Bot):
    """Calls `interruption` in its first move."""

    def __init__(self, interruption):
        self.interruptions = [interruption]

    def act(self, observation):
        if self.interruptions:
            self.interruptions.pop()()
        return observation.legal_moves[-1]
