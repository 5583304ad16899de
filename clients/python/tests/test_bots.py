import json
import os
import subprocess
import sys

import pytest

import hanabi_arena as ha

HANABI = os.environ.get("HANABI_BIN", "hanabi")
ROSTER = "deals = 6\nseed = 1\nbot = [{name = 'mine'}]"


def games(client, bot):
    tournament = ha.run_tournament(client, ROSTER, {"mine": bot})
    assert not tournament.results.faults
    text = ha.export_results(client, tournament.tournament_id, "jsonl")
    return [json.loads(line)["moves"] for line in text.splitlines()]


def test_hle_vectors_and_action_numbers_give_the_same_games_as_moves():
    class ByMoves(ha.Bot):
        brief = True

        def act(self, observation):
            return observation.legal_moves[-1] if observation.clue_tokens == 8 else ha.discard(1)

    class ByNumbers(ha.HleBot):
        def act(self, vector, legal_actions):
            assert len(vector) == 658
            clue_tokens = sum(vector[192:200])
            return legal_actions[-1] if clue_tokens == 8 else 0

    with ha.local_server() as client:
        by_moves = games(client, ByMoves())
        assert len(by_moves) == 6
        assert games(client, ByNumbers()) == by_moves


def test_a_bots_exception_reaches_the_caller():
    class Forgetful(ha.Bot):
        def act(self, observation):
            pass

    with ha.local_server() as client, pytest.raises(TypeError, match="returned NoneType"):
        games(client, Forgetful())


def test_a_bot_keeps_its_own_attributes():
    class Counting(ha.Bot):
        turn, client = 0, "its own"

        def act(self, observation):
            self.turn += 1
            assert self.current_turn.seat == observation.seat and self.client == "its own"
            return observation.legal_moves[-1]

    with ha.local_server() as client:
        assert sum(map(len, games(client, bot := Counting()))) == bot.turn


@pytest.mark.parametrize(
    ("roster", "name", "cause"),
    [
        (ROSTER, "other", "no bot 'other'"),
        ("mode = 'untrusted'\nbot = [{name = 'a'}]", "a", "seat"),
    ],
)
def test_bots_that_do_not_fit_the_roster_are_refused(roster, name, cause):
    with ha.local_server() as client, pytest.raises(ValueError, match=cause):
        ha.run_tournament(client, roster, {name: None})


def script(folder, body):
    path = folder / "bot.py"
    lines = ["import os, hanabi_arena as ha", "class B(ha.Bot):", "  def act(self, seen):"]
    path.write_text("\n".join([*lines, *(f"    {line}" for line in body), "B().run()"]))
    return [sys.executable, str(path)]


HANGS_ONCE = """if os.path.exists(__file__ + '.hung'): return ha.play(1)
    os.mkdir(__file__ + '.hung'); __import__('time').sleep(600)"""


@pytest.mark.parametrize(
    ("body", "clock", "complaint"),
    [
        ("return ha.play(0)", "600", "illegal_move: on turn 1, there is no slot 0"),
        ("raise KeyError", "600", "FAIL  plays with 2 players: the command ended"),
        (HANGS_ONCE, "2", "timeout: on turn 1"),
    ],
)
def test_check_bot_says_what_is_wrong(tmp_path, body, clock, complaint):
    command = [HANABI, "check-bot", "--players", "2", "--move-seconds", clock]
    done = subprocess.run(
        [*command, *script(tmp_path, [body])],
        check=False,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 1
    assert complaint in done.stdout


def test_a_command_that_crashes_once_is_started_again_and_loses_nothing(tmp_path):
    crash = "if seen.turn == 9 and not os.path.exists('x'): os.mkdir('x'); os._exit(3)"
    command = script(tmp_path, [crash, "return seen.legal_moves[-1]"])
    roster = tmp_path / "roster.toml"
    roster.write_text(f"deals = 5\nbot = [{{name = 'b', command = {json.dumps(command)}}}]")
    tournament = [HANABI, "tournament", roster, "--db", ":memory:", "--json"]
    report = json.loads(subprocess.check_output(tournament, timeout=120))
    assert (tmp_path / "x").exists()
    assert (report["games_played"], report["results"]["faults"]) == (5, [])
