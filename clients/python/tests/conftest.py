import os
import socket
import subprocess

import pytest

import hanabi_arena as ha

HANABI = os.environ.get("HANABI_BIN", "hanabi")
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
    "-out cert.pem -keyout cert.key -addext subjectAltName=IP:127.0.0.1 "
    "-addext basicConstraints=CA:FALSE"
)


@pytest.fixture(params=["http", "https"])
def guarded(request, tmp_path, monkeypatch):
    """The address of a server that needs a key, without TLS and with it, and that key."""
    flags = ["--keys", "keys"]
    key = subprocess.check_output([HANABI, "keys", "add", "club", *flags], cwd=tmp_path, text=True)
    if request.param == "https":
        subprocess.run(CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
        flags += ["--tls-cert", "cert.pem", "--tls-key", "cert.key"]
        monkeypatch.setenv("HANABI_TLS_CA", str(tmp_path / "cert.pem"))
    command = [HANABI, "serve", "--listen", "127.0.0.1:0", "--db", ":memory:", *flags]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"{request.param}://{server.stdout.readline().split()[-1]}", key.strip()
        finally:
            server.kill()


@pytest.fixture
def dead_proxy(monkeypatch):
    """Names a proxy in the environment: a loopback port that is held, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        for name in ("grpc_proxy", "https_proxy", "http_proxy", "HTTPS_PROXY", "HTTP_PROXY"):
            monkeypatch.setenv(name, f"http://{address}")
        for name in ("no_grpc_proxy", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield address


@pytest.fixture(scope="module")
def client():
    with ha.local_server() as client:
        yield client
