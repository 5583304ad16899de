"""Generates hanabi_arena.v1 from the proto files, or with --check fails if it is out of date."""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

# Stubs need a runtime at least as new as their generator, so this is the oldest one supported.
GENERATORS = ["grpcio-tools==1.62.3", "mypy-protobuf==3.6.0"]
HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"
TOOLS = HERE.parent.parent / ".tools" / "python-stubs"
PACKAGE = HERE / "src" / "hanabi_arena" / "v1"


def generate() -> dict[str, str]:
    """Returns the text of each generated file, by name."""
    tools = TOOLS / "bin"
    if not TOOLS.exists():
        venv.create(TOOLS, with_pip=True)
    pip = [tools / "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*map(str, pip), *GENERATORS], check=True)
    with tempfile.TemporaryDirectory() as out:
        command = [str(tools / "python"), "-m", "grpc_tools.protoc", f"-I{PROTO}"]
        command += [f"--python_out={out}", f"--grpc_python_out={out}"]
        for plugin in ("mypy", "mypy_grpc"):
            command += [f"--plugin={tools}/protoc-gen-{plugin}", f"--{plugin}_out=quiet:{out}"]
        subprocess.run([*command, *sorted(map(str, PROTO.rglob("*.proto")))], check=True)
        return {path.name: relocate(path) for path in Path(out, "hanabi", "v1").iterdir()}


def relocate(path: Path) -> str:
    """Moves a file's imports to our package. The protocol's own names stay in hanabi.v1."""
    module = r"(?<=^from )hanabi(?=\.v1 import)|\bhanabi(?=\.v1\.\w+_pb2)"
    return re.sub(module, "hanabi_arena", path.read_text("utf-8"), flags=re.MULTILINE)


def main() -> None:
    fresh = generate()
    current = {path.name: path.read_text("utf-8") for path in PACKAGE.glob("*_pb2*")}
    if fresh == current:
        return
    if "--check" in sys.argv:
        sys.exit("The Python stubs are out of date: run clients/python/generate.py")
    for name in current:
        (PACKAGE / name).unlink()
    for name, text in fresh.items():
        (PACKAGE / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
