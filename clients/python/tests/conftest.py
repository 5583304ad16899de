import os
import subprocess

import pytest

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
