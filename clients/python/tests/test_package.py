from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def test_the_whole_package_needs_and_offers_what_the_pure_one_does():
    tomllib = pytest.importorskip("tomllib")
    whole, pure = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "clients" / "python")
    )
    del pure["optional-dependencies"]["dev"]
    pure["dependencies"] += pure["optional-dependencies"]["numpy"]
    for key in pure.keys() - {"description"}:
        assert whole[key] == pure[key]
