"""Bots with memory, batches, and `assess`."""

import hashlib
import json
import signal
import subprocess
from contextlib import closing

import numpy as np
import pytest
from real_server import HANABI, Server

import hanabi_arena as ha
from hanabi_arena.env import VectorEnv


class Recurrent(ha.HlePlayer):
    """Each of its moves depends on every vector that it has been shown."""

    def __init__(self, on_turn=None):
        self.state, self.on_turn = b"", on_turn

    def observe(self, vector):
        self.state = hashlib.sha256(self.state + bytes(vector)).digest()

    def act(self, vector, legal_actions):
        self.observe(vector)
        if self.on_turn:
            self.on_turn()
        hand = 5 if len(vector) < 1000 else 4
        calm = [it for it in legal_actions if it // hand != 1 or self.state[1] < 40]
        return calm[self.state[0] % len(calm)]


def exported(client, tournament, format):
    text = ha.export_results(client, tournament.tournament_id, format)
    return [json.loads(line) for line in text.splitlines()]


def in_environment(client, seats, deal):
    with VectorEnv(deal + 1, seats=seats, seed=7, every_turn=True, client=client) as env:
        batch, players = env.reset(), [Recurrent() for _ in seats]
        while not batch.done[deal]:
            player, actions = players[batch.to_move[deal]], batch.legal_actions.argmax(1)
            for vector in batch.earlier_observations[batch.earlier_counts[:deal].sum() :]:
                player.observe(vector)
            legal = np.flatnonzero(batch.legal_actions[deal])
            actions[deal] = player.act(batch.observations[deal], legal)
            batch = env.step(actions)
        return json.loads(env.replay(deal))["actions"]


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize(("players", "partner"), [(2, "piers"), (4, "epistemic"), (3, None)])
def test_a_recurrent_policy_plays_the_same_games_everywhere(client, served, players, partner):
    pool = f", {{agent = '{partner}', partner = true}}]\nformat = 'pool'" if partner else "]"
    roster = f"players = {players}\ndeals = 4\nseed = 7\nbot = [{{name = 'gru'}}{pool}"
    tournament = ha.run_tournament(client, roster, {"gru": Recurrent.bot()})
    for deal, game in enumerate(exported(client, tournament, "hanab-live")):
        seats = [None if seat == deal % players else partner for seat in range(players)]
        assert in_environment(client if served else None, seats, deal) == game["actions"]
        command = [HANABI, "encode", "--every-turn", "-"]
        lines = subprocess.check_output(command, input=json.dumps(game), text=True).splitlines()
        player, turns = Recurrent(), [json.loads(line) for line in lines][deal % players :: players]
        assert len(turns) == len(game["actions"]) > 10
        for turn in turns:
            vector = bytes(map(int, turn["observation"]))
            if turn["action"] is None:
                player.observe(vector)
            else:
                assert player.act(vector, turn["legal_actions"]) == turn["action"]


def test_memory_is_rebuilt_after_a_restart_of_the_server(client, tmp_path):
    roster, turns = "deals = 3\nseed = 7\nbot = [{name = 'gru'}]", iter(range(10**6))
    steady = exported(client, ha.run_tournament(client, roster, {"gru": Recurrent.bot()}), "jsonl")
    with closing(Server(db=tmp_path / "games.db")) as server, ha.Client(server.address) as other:
        bot = Recurrent.bot(lambda: next(turns) == 20 and server.restart(signal.SIGKILL))
        played = ha.run_tournament(other, roster, {"gru": bot})
        with ha.Client(server.address) as fresh:
            assert exported(fresh, played, "jsonl") == steady


def test_a_player_is_told_each_event_once_and_the_last_ones_too(client):
    told = []

    class Listener(ha.Player):
        def __init__(self):
            self.events = []
            told.append(self.events)

        def observe(self, event):
            self.events.append(event)

        def act(self, observation):
            assert self.events == list(observation.events)
            return ha.play(1)

    with ha.local_server() as own:
        ha.run_tournament(
            own, "deals = 5\nplayers = 3\nbot = [{name = 'l'}]", {"l": Listener.bot()}
        )
    assert len(told) == 15
    for events in told:
        assert [event.number for event in events] == list(range(len(events)))
        assert events[-1].ended.turns == len(events) - 2


def test_batches_give_the_games_of_single_turns(client):
    sizes = []

    class Single(ha.HleBot):
        def act(self, vector, legal_actions):
            return legal_actions[-1]

    class Vectors(ha.HleBatchBot):
        def act(self, vectors, legal_actions):
            sizes.append(len(vectors))
            assert vectors == [turn.hle.vector for turn in self.current_turns]
            return np.array([legal[-1] for legal in legal_actions])

    class Observations(ha.BatchBot):
        def act(self, observations):
            return [it.legal_moves[-1] if it.clue_tokens else ha.play(5) for it in observations]

    class Short(ha.BatchBot):
        def act(self, observations):
            return []

    def games(bot):
        roster = "deals = 30\nseed = 1\nbot = [{name = 'b'}]"
        return exported(client, ha.run_tournament(client, roster, {"b": bot}), "jsonl")

    assert games(Single()) == games(Vectors()) == games(Observations())
    assert max(sizes) > 4
    with pytest.raises(ValueError, match="returned 0 choices for 1 turns"):
        games(Short())


def test_assess_practises_with_a_bot_in_this_process(tmp_path):
    class Last(ha.Bot):
        def act(self, observation):
            return observation.legal_moves[-1]

    budgets = {"practice": True, "practice_games": 40, "practice_effort": 1}
    report = ha.assess(Last(), deals=1, seed=3, variant="very-small", out=tmp_path, **budgets)
    assert report["practice"]["trial"]["learnt"]["games"] == 6
    assert report["practice"]["partner"] == "Last"
    assert (tmp_path / "bot.partner").read_bytes().startswith(b"HANABIP")


def test_assess_takes_a_bot_or_an_agent_and_passes_errors_on(tmp_path):
    class Copy(ha.Bot):
        def act(self, observation):
            return self.advice(observation, agent="rules")

    class Broken(ha.Bot):
        def act(self, observation):
            raise KeyError("oops")

    mine, theirs = (ha.assess(it, deals=1, seed=3, out=tmp_path) for it in (Copy(), "rules"))
    assert (mine["bot"], theirs["bot"]) == ("Copy", "rules")
    assert all(mine[key] == theirs[key] for key in ("pool", "errors", "behaviour"))
    assert json.loads((tmp_path / "report.json").read_text()) == theirs
    baseline = ha.assess(Copy(), baseline=tmp_path, until_decided=True, margin=1)["baseline"]
    assert (baseline["bot"], baseline["changed_games"], baseline["test"]["margin"]) == (
        "rules",
        0,
        1,
    )
    with pytest.raises(KeyError, match="oops"):
        ha.assess(Broken())
    with pytest.raises(ValueError, match="number of players is 9"):
        ha.assess(Copy(), players=9)
    with pytest.raises(TypeError, match=r"Mine.bot\(\)"):
        ha.assess(Recurrent())
