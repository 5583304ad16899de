"""The starter bots of every language. scripts/test.d/starters builds them and sets $STARTERS."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import grpc
import pytest
from mock_server import (
    ADVICE,
    WELCOME,
    advise,
    answers,
    dismiss,
    in_turn,
    mock_server,
    refusal,
    turns,
)
from real_server import Interrupted, Server
from relay import Relay

import hanabi_arena as ha

CLIENTS = Path(__file__).parents[2]
HANABI = os.environ.get("HANABI_BIN", "hanabi")
STARTERS = os.environ["STARTERS"].split()
COMMANDS = {name: [CLIENTS / name / "run"] for name in STARTERS}
COMMANDS["python"] = [sys.executable, CLIENTS / "python" / "examples" / "starter_bot.py"]
# In these languages, a move can keep the rest of the program from running.
BLOCKING = [name for name in ("python", "typescript") if name in STARTERS]
BLOCKING_PYTHON = """
import ctypes, hanabi_arena, time
class Blocking(hanabi_arena.Bot):
    def act(self, seen):
        time.sleep(0.05)  # A quicker answer would wait for the next.
        ctypes.PyDLL(None).read(0, ctypes.create_string_buffer(1), 1)
        return seen.legal_moves[0]
Blocking().run()
"""
shutting_down = refusal("SHUTTING_DOWN", grpc.StatusCode.UNAVAILABLE)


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


@contextmanager
def started(command, address, **settings):
    environment = {**os.environ, "HANABI_SERVER": address, "HANABI_BOT_NAME": "b", **settings}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, bufsize=0) as bot:
        try:
            yield bot
        finally:
            bot.kill()


def exit_code(command, **methods):
    with mock_server(**methods) as address, started(command, address) as bot:
        return bot.wait(90)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_starters_ride_out_a_restart_of_the_real_server(ending, tmp_path):
    roster = "format = 'cross-play'\ndeals = 1\nmove_seconds = 60\nadvice_allowed = false\n"
    roster += "".join(f"[[bot]]\nname = '{name}'\n" for name in ["mine", *STARTERS])
    with ExitStack() as stack:
        server = stack.enter_context(closing(Server(db=tmp_path / "games.db")))
        for name in STARTERS:
            stack.enter_context(started([*COMMANDS[name], name], server.address))
        client = stack.enter_context(ha.Client(server.address))
        bot = Interrupted(lambda: server.restart(ending))
        played = ha.run_tournament(client, roster, {"mine": bot})
    assert played.games_played == played.games_planned and not played.results.faults


@pytest.fixture(scope="module")
def blocking(tmp_path_factory):
    """Commands of bots whose every move blocks the whole program, until it reads a byte."""
    commands = {"python": [sys.executable, "-c", BLOCKING_PYTHON]}
    if "typescript" in STARTERS:
        original, copy = CLIENTS / "typescript", tmp_path_factory.mktemp("bots") / "typescript"
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns("node_modules"))
        (copy / "node_modules").symlink_to(original / "node_modules")
        source = copy / "src" / "bot.ts"
        text, found = re.subn(
            r"async function choose.*\n", r"\g<0>readSync(0, Buffer.alloc(1));", source.read_text()
        )
        assert found == 1
        source.write_text('import { readSync } from "node:fs";\n' + text)
        commands["typescript"] = [copy / "run"]
    return commands


@pytest.mark.parametrize("name", STARTERS)
def test_a_bot_drops_the_turns_of_a_dead_stream(name):
    thinking, is_back = threading.Event(), threading.Event()

    def think(*_):
        thinking.set()
        # A bot that ends its thought before it connects again never sets this.
        is_back.wait(5)
        return ADVICE

    def drop(requests, context):
        next(requests)
        yield from (turns(first, first + 1, advice=True) for first in (1, 3, 5, 7))
        thinking.wait(60)
        shutting_down(requests, context)

    def greet(requests, context):
        is_back.set()
        return dismiss(requests, context)

    advice = in_turn(think)
    assert exit_code(COMMANDS[name], Connect=in_turn(drop, greet), Recommend=advice) == 0
    assert advice.calls == 1


@pytest.mark.parametrize("name", BLOCKING)
def test_a_bot_that_blocks_sends_each_answer_and_sees_the_stream_end(name, blocking):
    def play(requests, context):
        next(requests)
        yield turns(1, 2, 3, 4, 5)
        for _ in range(2):
            time.sleep(0.3)
            bot.stdin.write(b".")
            next(answers(requests))
        time.sleep(0.3)
        # The third move ends well after the stream has.
        context.add_callback(threading.Timer(3, bot.stdin.write, [b"."]).start)
        shutting_down(requests, context)

    connect = in_turn(play, dismiss)
    with mock_server(Connect=connect) as address, started(blocking[name], address) as bot:
        assert bot.wait(30) == 0


@pytest.mark.parametrize("name", STARTERS)
def test_a_bot_waits_for_a_busy_server(name):
    busy, limited, moves = refusal("SERVER_BUSY"), refusal("RATE_LIMITED"), []

    def play(requests, _):
        next(requests)
        yield turns(1, advice=True)
        moves.append(next(answers(requests)).move)

    connect, advice = in_turn(busy, limited, play), in_turn(busy, limited, advise)
    assert exit_code(COMMANDS[name], Connect=connect, Recommend=advice) == 0
    assert (connect.calls, moves) == (3, [ADVICE.moves[0].move])


@pytest.mark.parametrize("name", STARTERS)
def test_a_bot_does_not_repeat_what_is_refused_for_good(name):
    def play(requests, _):
        yield turns(1, advice=True)
        list(requests)

    advice = in_turn(refusal("BUDGET_EXHAUSTED"))
    assert exit_code(COMMANDS[name], Connect=play, Recommend=advice) == 1
    assert advice.calls == 1


@pytest.mark.parametrize("name", STARTERS)
def test_a_bot_whose_stream_is_cleared_stays_away(name):
    connect = in_turn(refusal("STREAM_CLEARED", grpc.StatusCode.ABORTED), dismiss)
    assert exit_code(COMMANDS[name], Connect=connect) == 1


@pytest.mark.parametrize("name", STARTERS)
def test_a_bot_reaches_loopback_past_a_proxy(name, dead_proxy):
    assert exit_code(COMMANDS[name], Connect=dismiss) == 0


def restart_after_idling(command):
    def idle(requests, context):
        yield WELCOME
        time.sleep(31)
        shutting_down(requests, context)

    assert exit_code(command, Connect=in_turn(idle, shutting_down, dismiss)) == 0


def give_up_in_the_end(command):
    assert exit_code(command, Connect=shutting_down) == 1


def go_silent(command):
    def vanish(requests, _):
        next(requests)
        yield turns(1)
        next(answers(requests))
        relay.go_silent()
        list(requests)

    with (
        mock_server(Connect=in_turn(vanish, dismiss)) as address,
        closing(Relay(address)) as relay,
        started(command, relay.address) as bot,
    ):
        assert bot.wait(60) == 0


def allow_long_moves(command):
    def play(requests, _):
        next(requests)
        yield turns(1, 2, 3)
        # A ping falls due in the first long move, and would time out in the second.
        for seconds in (0, 11, 21):
            time.sleep(seconds)
            bot.stdin.write(b".")
            next(answers(requests))

    connect = in_turn(play, dismiss)
    with mock_server(Connect=connect) as address, started(command, address) as bot:
        assert (bot.wait(90), connect.calls) == (0, 1)


LONG_WAITS = [
    (it, name) for it in (restart_after_idling, give_up_in_the_end, go_silent) for name in STARTERS
]
LONG_WAITS += [(allow_long_moves, name) for name in BLOCKING]


@pytest.fixture(scope="module", autouse=True)
def long_waits(request, blocking):
    """Each takes half a minute, nearly all of it asleep, so they run beside the other tests."""
    test = test_a_bots_patience_and_keepalive
    chosen = [item.callspec.params for item in request.session.items if item.function is test]
    with ThreadPoolExecutor(len(LONG_WAITS)) as pool:
        yield {
            (it, name): pool.submit(it, (blocking if it is allow_long_moves else COMMANDS)[name])
            for it, name in ((params["scenario"], params["name"]) for params in chosen)
        }


@pytest.mark.parametrize(("scenario", "name"), LONG_WAITS)
def test_a_bots_patience_and_keepalive(scenario, name, long_waits):
    long_waits[scenario, name].result()
