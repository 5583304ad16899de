import re
import subprocess
import sys
from pathlib import Path

import grpc
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import hanabi_arena as ha
from hanabi_arena._server import find_binary
from hanabi_arena.aec import HanabiEnv
from hanabi_arena.env import VectorEnv

SMALL = ha.Rules(variant="small")


def random_actions(legal, generator):
    return (generator.random(legal.shape) + legal).argmax(-1)


def test_rewards_add_up_to_the_final_scores():
    generator, returns, finished = np.random.default_rng(0), np.zeros(64), []
    with VectorEnv(64, seats=["epistemic", None], rules=ha.Rules(keep_score=True), seed=1) as env:
        batch = env.reset()
        for _ in range(40):
            assert batch.observations.shape == (64, 658) and (batch.to_move == 1).all()
            batch = env.step(random_actions(batch.legal_actions, generator))
            returns += batch.rewards
            assert returns[batch.done].tolist() == batch.final_scores.tolist()
            assert batch.final_observations.shape == (batch.done.sum(), 658)
            returns[batch.done] = 0
            finished += batch.final_scores.tolist()
    assert len(finished) > 64 and max(finished) > 1


def test_all_seats_and_packed_rows_hold_the_movers_row(client):
    settings = {"rules": ha.Rules(players=3), "seed": "same", "client": client}
    envs = [
        VectorEnv(8, **settings, **more) for more in ({}, {"all_seats": True}, {"packed": True})
    ]
    generator, games = np.random.default_rng(0), np.arange(8)
    mover, every, packed = (env.reset() for env in envs)
    first = mover.observations
    for _ in range(30):
        assert (every.observations[games, every.to_move] == mover.observations).all()
        assert (every.legal_actions.sum(1) == mover.legal_actions).all()
        assert (np.packbits(mover.observations, axis=1) == packed.observations).all()
        actions = random_actions(mover.legal_actions, generator)
        mover, every, packed = (env.step(actions) for env in envs)
    assert (envs[0].reset("same").observations == first).all()
    assert (envs[0].reset().observations != first).any()


@pytest.mark.parametrize("served", [True, False])
def test_bad_actions_are_refused_and_change_nothing(client, served):
    with VectorEnv(2, client=client if served else None) as env:
        for actions, cause in [([5], "2 whole"), ([5.0, 5.0], "float"), ([5, 261], "action 261")]:
            with pytest.raises(ValueError, match=cause):
                env.step(np.array(actions))
        with pytest.raises(ha.HanabiError, match=r"game 1: action 0 \(a: discard 1\)"):
            env.step([5, 0])
        assert env.step([5, 5]).to_move.tolist() == [1, 1]
    with pytest.raises(ha.HanabiError, match="ENV_NOT_FOUND"):
        env.step([5, 5])


def test_a_step_whose_reply_is_lost_is_made_once(client, monkeypatch):
    steady, flaky = (VectorEnv(300, seed="retry", client=client) for _ in range(2))
    with pytest.raises(ha.HanabiError, match="ILLEGAL_MOVE"):
        steady.step([0] * 300)

    step = client.envs.Step

    def lose_reply(request):
        step(request)
        monkeypatch.undo()
        raise ha.HanabiError("lost", grpc.StatusCode.UNAVAILABLE, "")

    for _ in range(3):
        expected = steady.step([5] * 300).observations
        monkeypatch.setattr(client.envs, "Step", lose_reply)
        assert (flaky.step([5] * 300).observations == expected).all()


@pytest.mark.filterwarnings("ignore:.*[Oo]bservation.*(NumPy array|probably should be)")
@pytest.mark.parametrize(
    "settings", [{}, {"rules": ha.Rules(players=5)}, {"rules": SMALL, "seats": ["modal", None]}]
)
def test_pettingzoos_own_tests_pass(client, settings):
    api_test(HanabiEnv(client=client, **settings), num_cycles=200)
    seed_test(lambda: HanabiEnv(client=client, **settings), num_cycles=100)


def test_every_agent_collects_the_score(client):
    env, scores = HanabiEnv(rules=ha.Rules(keep_score=True), client=client), []
    for game in range(20):
        env.reset(seed=None if game else 3)
        totals, generator = dict.fromkeys(env.agents, 0), np.random.default_rng(game)
        for agent in env.agent_iter():
            seen, reward, over, _, info = env.last()
            totals[agent] += reward
            env.step(None if over else random_actions(seen["action_mask"], generator))
        assert list(totals.values()) == [info["score"]] * 2
        scores.append(info["score"])
    assert len(set(scores)) > 2


def test_the_example_learns_and_enters_a_tournament():
    example = Path(__file__).parents[1] / "examples" / "train_small.py"
    command = [sys.executable, example, "--steps", "600000", "--deals", "20"]
    output = subprocess.check_output(command, text=True, timeout=600)
    played = [float(cards) for cards in re.findall(r"([\d.]+) cards played", output)]
    assert played[-1] > played[0] + 0.5
    assert "trained" in output and "epistemic" in output


def test_a_closed_environment_on_its_own_server_is_not_found(monkeypatch):
    monkeypatch.setattr("hanabi_arena._native.extension", lambda: None)
    env = VectorEnv(2)
    env.close()
    for call in (env.reset, lambda: env.reset(1), lambda: env.step([5, 5])):
        with pytest.raises(ha.HanabiError, match="ENV_NOT_FOUND"):
            call()


def test_a_profile_is_a_partner_in_this_process_and_on_a_server(client, tmp_path):
    path = tmp_path / "Piers.partner"
    lesson = ["--variant=very-small", "--games=40", "--effort=1", "--agent=piers"]
    subprocess.run([find_binary(), "learn", "--out", path, *lesson], check=True)
    rules, seats, rows = ha.Rules(variant="very-small"), [f"@{path}:slips=5", None], []
    for where in (None, client):
        with VectorEnv(8, seats=seats, rules=rules, seed=1, client=where) as env:
            rows.append(env.reset().observations.tolist())
    assert rows[0] == rows[1]
