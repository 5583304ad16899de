"""What a bot does outside the game does not change its score, under the default clocks."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from real_server import HANABI

import hanabi_arena as ha

BOT = Path(__file__).with_name("habit_bot.py")
HARMLESS = [("lines", habit) for habit in ("logs", "thinks", "slow", "suspended", "remembers")]
HARMLESS += [("grpc", "suspended")]
# The games that each loses, and what its report quotes.
FAULTY = {
    ("lines", "hangs"): ([7], "waiting for a lock"),
    ("grpc", "hangs"): ([7], "waiting for a lock"),
    ("lines", "raises"): ([game for game in range(30) if game % 5], "KeyError: 'no rule for game "),
    ("grpc", "raises"): ([7], "KeyError: 'no rule for game 7'"),
}


def suspend(process, folder):
    """Stops the run and its bot in the middle of a turn, for longer than a move may take."""
    while not (marks := list(folder.glob("pid-*"))) and process.poll() is None:
        time.sleep(0.02)
    processes = [process.pid, int(marks[0].name[4:])]
    for pid in processes:
        os.kill(pid, signal.SIGSTOP)
    # The bot holds its turn until this file is there.
    (folder / "suspended").touch()
    time.sleep(12)
    for pid in processes:
        os.kill(pid, signal.SIGCONT)


def assessed(folder, kind, habit, *flags):
    """The report, and each game."""
    command = [HANABI, "assess", "--deals", "2", "--seed", "1", "--out", ".", *flags]
    command += [*["--jsonl"] * (kind == "lines"), "--", sys.executable, BOT, kind, habit]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        if habit == "suspended":
            suspend(process, folder)
        assert process.wait(300) == 0
    export = [HANABI, "export", "--db", "results.db", "--format", "jsonl"]
    games = [json.loads(line) for line in subprocess.check_output(export, cwd=folder).splitlines()]
    return json.loads((folder / "report.json").read_text()), games


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """They mostly sleep, so they run at once."""
    wanted = [("lines", "clean"), ("grpc", "clean"), *HARMLESS, *FAULTY]
    wanted.append(("lines", "remembers", "--mode", "trusted"))
    with ThreadPoolExecutor(len(wanted)) as pool:
        yield {it: pool.submit(assessed, tmp_path_factory.mktemp("run"), *it) for it in wanted}


@pytest.mark.parametrize(("kind", "habit"), HARMLESS)
def test_a_habit_leaves_the_clean_games(runs, kind, habit):
    (report, games), (clean, clean_games) = runs[kind, habit].result(), runs[kind, "clean"].result()
    assert games == clean_games and report["forfeits"] == []
    assert report["pool"] == clean["pool"] and report["pool"]["mean"]["value"] > 0
    assert not report["self_play"]["shared_seats"]


@pytest.mark.parametrize(("kind", "habit"), FAULTY)
def test_a_fault_costs_only_its_own_game(runs, kind, habit):
    (report, games), (_, clean_games) = runs[kind, habit].result(), runs[kind, "clean"].result()
    lost, quoted = FAULTY[kind, habit]
    assert [it["game"] for it, clean in zip(games, clean_games, strict=True) if it != clean] == lost
    kept = [
        it["score"] for it in clean_games if 1 <= it["game"] % 15 <= 12 and it["game"] not in lost
    ]
    assert report["pool"]["mean"]["value"] == pytest.approx(sum(kept) / 24)
    detail = report["forfeits"][0]["detail"]
    assert detail.startswith("on turn ") and quoted in detail


def test_remembering_pays_only_where_the_figure_is_marked(runs):
    trusted, _ = runs["lines", "remembers", "--mode", "trusted"].result()
    fair, _ = runs["lines", "remembers"].result()
    assert trusted["self_play"]["shared_seats"]
    for key in ("self_play", "pool"):
        assert trusted[key]["stack_sum"]["value"] > fair[key]["stack_sum"]["value"] + 2


def test_a_run_that_was_cut_short_goes_on_only_when_asked(tmp_path):
    class Last(ha.Bot):
        stops, version = True, "1"

        def act(self, observation):
            if self.stops and observation.game_id.endswith("-29") and observation.turn > 40:
                raise KeyboardInterrupt
            return observation.legal_moves[-1]

    with pytest.raises(KeyboardInterrupt):
        ha.assess(Last(), deals=2, out=tmp_path)
    Last.stops = False
    with pytest.raises(ValueError, match=r"unfinished run.*resume=True.*fresh=True"):
        ha.assess(Last(), deals=2, out=tmp_path)
    Last.version = "2"
    with pytest.raises(ValueError, match=r"as version `2`, but .* of version `1`.*fresh=True"):
        ha.assess(Last(), deals=2, out=tmp_path, resume=True)
    Last.version = "1"
    report = ha.assess(Last(), deals=2, out=tmp_path, resume=True)
    assert report["self_play"]["shared_seats"] and not report["pool"]["shared_seats"]
