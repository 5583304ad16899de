"""The starter bots of every language. scripts/test.d/starters builds them and sets $STARTERS."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parents[2]
HANABI = os.environ.get("HANABI_BIN", "hanabi")
STARTERS = os.environ["STARTERS"].split()
COMMANDS = {name: [CLIENTS / name / "run"] for name in STARTERS}
COMMANDS["python"] = [sys.executable, CLIENTS / "python" / "examples" / "starter_bot.py"]


@pytest.mark.skipif(len(STARTERS) < 4, reason="a toolchain is missing")
def test_the_four_starters_and_epistemic_play_one_tournament():
    command = [HANABI, "tournament", CLIENTS / "starters.toml", "--db", ":memory:", "--json"]
    report = json.loads(subprocess.check_output(command, timeout=300))
    assert (report["state"], report["games_played"]) == ("finished", 100)
    assert report["results"]["faults"] == []
    # They follow one strategy, so on the same deals any mix of languages scores the same.
    cells = [it for it in report["results"]["lineups"] if {it["bot"], it["partner"]} <= {*STARTERS}]
    [mean] = {cell["mean"]["value"] for cell in cells}
    assert len(cells) == 16
    assert mean > 5


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_passes_check_bot(name):
    command = [HANABI, "check-bot", "--players", "3", "--move-seconds", "60", *COMMANDS[name]]
    output = subprocess.check_output(command, text=True, timeout=300)
    assert [line.split()[0] for line in output.splitlines()] == ["ok"] * 6


@pytest.mark.parametrize("name", [name for name in STARTERS if name != "python"])
def test_a_starter_without_a_name_plays_one_game_with_a_key(name, guarded):
    address, key = guarded
    environment = {**os.environ, "HANABI_SERVER": address, "HANABI_API_KEY": key}
    output = subprocess.check_output(COMMANDS[name], env=environment, text=True, timeout=120)
    assert re.fullmatch(r"Score \d+ after \d+ turns\n", output)
