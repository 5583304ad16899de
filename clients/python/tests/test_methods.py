"""Other-Play, SAD, frozen partners, JaxMARL's encoding, buffers, and scores on recorded games."""

import copy
import itertools
import json
import math
import multiprocessing
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers
from test_native import assert_same

import hanabi_arena as ha
from hanabi_arena import gym, rl_env
from hanabi_arena.env import Buffers, Game, Recurrent, VectorEnv, to_jaxmarl
from hanabi_arena.prediction import score_policy

SORTED = [f"{suit}{rank}" for suit in "RYGWB" for rank in (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)]
LAST_MOVE = slice(253, 308)


def scrambled(observations, legal):
    """Logits that depend on every entry, and that seldom choose a play."""
    weights = np.random.default_rng(0).integers(0, 1000, (observations.shape[1], legal.shape[1]))
    logits = ((observations > 0) @ weights % 97).astype(float)
    logits[:, 5:10] -= 25
    return logits


def act(observations, legal):
    return np.where(legal, scrambled(observations, legal), -np.inf).argmax(1)


def remembering(observations, legal, memory):
    memory = (3 * memory + (observations > 0).sum(1, keepdims=True)) % 1009
    return (scrambled(observations, legal) + memory * np.arange(legal.shape[1])) % 97, memory


@pytest.mark.parametrize("variant", ["standard", "rainbow-6", "black-5"])
def test_each_seat_sees_the_game_of_a_deck_with_other_colours(client, variant):
    rules, alike = ha.Rules(variant=variant), 4 if variant == "black-5" else 5
    settings = {"rules": rules, "seed": 1, "all_seats": True, "true_state": True}
    settings |= {"shuffle_colours": True, "teacher": "piers"}
    env, served = VectorEnv(6, **settings), VectorEnv(6, client=client, **settings)
    batches, orders = [env.reset()], set()
    for _ in range(24):
        batches.append(env.step(batches[-1].teacher_actions))
        assert_same(batches[-1], served.step(batches[-2].teacher_actions))
    for game, seat in itertools.product(range(6), (0, 1)):
        recorded = json.loads(env.replay(game, finished=False))
        start = Game(game=json.dumps(recorded), turn=1 + seat).true_state()
        shown = batches[seat].true_states[game]
        order = dict(zip(start[start >= 0] // 5, shown[start >= 0] // 5, strict=True))
        assert all(order[suit] == suit for suit in order if suit >= alike)
        orders.add(tuple(sorted(order.items())))
        for card in recorded["deck"]:
            card["suitIndex"] = int(order[card["suitIndex"]])
        for clue in (it for it in recorded["actions"] if it["type"] == 2):
            clue["value"] = int(order[clue["value"]])
        for turn, batch in enumerate(batches, 1):
            other = Game(game=json.dumps(recorded), turn=turn)
            assert (batch.observations[game, seat] == other.observation(seat)).all()
            legal = other.legal_actions() if other.to_move == seat else []
            assert np.flatnonzero(batch.legal_actions[game, seat]).tolist() == legal
    assert len(orders) > 8
    plain = VectorEnv(6, **settings | {"shuffle_colours": False})
    batch = plain.reset()
    for _ in range(24):
        batch = plain.step(batch.teacher_actions)
    assert plain.replay(finished=False) == env.replay(finished=False)


@pytest.mark.parametrize("served", [False, True])
def test_the_greedy_input_is_the_last_move_of_a_game_that_made_it(client, served):
    env = VectorEnv(seed=1, greedy_input=True, every_turn=True, client=client if served else None)
    game, first = Game(seed=1), env.reset()
    assert env.observation_size == 713 and not first.observations[0, 658:].any()
    for turn in range(12):
        legal, other = game.legal_actions(), game.copy()
        action, greedy = legal[0 if turn % 2 else -1], legal[turn % len(legal)]
        batch, earlier = env.step([action], greedy=[greedy]), other.observation(1 - game.to_move)
        game.step(action), other.step(greedy)
        assert (batch.observations[0, :658] == game.observation()).all()
        assert (batch.observations[0, 658:] == other.observation()[LAST_MOVE]).all()
        assert (batch.earlier_observations[0, :658] == earlier).all()
        if turn:
            assert (batch.earlier_observations[0, 658:] == own[LAST_MOVE]).all()  # noqa: F821
        own = other.observation(1 - game.to_move)  # noqa: F841
    if not served:
        assert_same(*(it.step([0], held=[True]) for it in (env, copy.deepcopy(env))))
    with pytest.raises(ha.HanabiError, match="game 0: the greedy action 0 .* is illegal"):
        env.step([5], greedy=[0])
    vector = env.step([5]).observations[0]
    assert (vector[658:] == vector[LAST_MOVE]).all()
    with pytest.raises(ha.HanabiError, match="only in an environment with `greedy_input`"):
        VectorEnv().step([5], greedy=[6])


@pytest.mark.parametrize("settings", [{}, {"encoding": "jaxmarl", "shuffle_colours": True}])
@pytest.mark.parametrize("partner", [scrambled, act, Recurrent(remembering, [7])])
def test_a_policy_as_a_partner_plays_as_it_would_in_your_own_seat(partner, settings):
    settings = {"rules": ha.Rules(players=3, keep_score=True), "seed": 2, **settings}
    env, files = VectorEnv(4, seats=[partner, None, partner], **settings), []
    batch, returns = env.reset(), np.zeros(4)
    while len(files) < 2:
        batch = env.step(act(batch.observations, batch.legal_actions))
        returns += batch.rewards
        assert (batch.to_move == 1).all() and (returns[batch.done] == batch.final_scores).all()
        returns[batch.done] = 0
        files += [json.loads(env.replay())] if batch.done[0] else []
        env = copy.deepcopy(env) if batch.done.any() else env
    own = VectorEnv(4, all_seats=True, **settings)
    batch = own.reset()
    for recorded in files:
        memory = np.full((3, 1), 7)
        for _ in recorded["actions"]:
            vectors, legal, seat = batch.observations[0], batch.legal_actions[0], batch.to_move[0]
            logits, memory = remembering(vectors, legal, memory)
            if seat == 1 or not isinstance(partner, Recurrent):
                logits = scrambled(vectors, legal)
            action = np.where(legal, logits, -np.inf)[seat].argmax()
            batch = own.step([action] * 4, held=[0, 1, 1, 1])
        assert json.loads(own.replay())["actions"] == recorded["actions"]


def test_a_pool_mixes_policies_and_agents_and_asks_in_batches(client):
    sizes = []

    def counted(observations, legal):
        sizes.append(len(legal))
        return act(observations, legal)

    env = VectorEnv(60, pool=["piers", counted, act], seed=1)
    batch = env.reset()
    assert sizes == [((batch.partners == 1) & (batch.to_move == 1)).sum()]
    for game, partner in enumerate(batch.partners):
        names = json.loads(env.replay(game, finished=False))["players"]
        assert names[1 - batch.to_move[game]] == ["piers", "policy 0", "policy 1"][partner]
    with pytest.raises(TypeError, match="on a server cannot have your policies"):
        VectorEnv(pool=[act], client=client)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [([0.5], "must give 1 whole numbers"), ([-1], "no action -1"), ([14], "partner's action 14")],
)
def test_a_partner_that_fails_leaves_the_environment_to_be_reset(answer, cause):
    env = VectorEnv(seats=[None, lambda *_: answer])
    env.reset(deck=SORTED)
    with pytest.raises((ValueError, ha.HanabiError), match=cause):
        env.step([5])
    with pytest.raises(ha.HanabiError, match="reset the environment"):
        env.step([5])
    assert env.reset().to_move == [0]


def test_jaxmarls_beliefs_are_the_clues_weighted_by_the_cards_left():
    env = VectorEnv(encoding="jaxmarl", all_seats=True)
    game = Game(deck=SORTED, encoding="jaxmarl")
    env.reset(deck=SORTED)
    # A red 1 is played, a's other two are clued as 1s, and a red 2 is discarded.
    for action in 5, 15, 2:
        batch = env.step([action])
        game.step(action)
    left = np.tile([3, 2, 2, 2, 1], 5) - np.eye(25)[[0, 1]].sum(0)
    ones = left * (np.arange(25) % 5 == 0)
    slots = batch.observations[0, 0, 308:].reshape(10, 35)
    np.testing.assert_allclose(slots[0], [*ones / 14, *np.eye(10)[5]], rtol=1e-6)
    np.testing.assert_allclose(slots[9], [*left / 48, *np.zeros(10)], rtol=1e-6)
    assert batch.legal_actions[0, :, 20].tolist() == [True, False] and env.action_count == 21
    hle = Game(game=game.replay()).observation(0)
    for vector in game.observation(0), to_jaxmarl(hle), to_jaxmarl(hle.tobytes(), env.rules):
        np.testing.assert_array_equal(vector, batch.observations[0, 0], strict=True)
    for settings, cause in [
        ({"encoding": "jax"}, "use 'hle' or 'jaxmarl'"),
        ({"encoding": "jaxmarl", "packed": True}, "cannot be packed"),
        ({"encoding": "jaxmarl", "rules": ha.Rules(variant="rainbow-6")}, "cannot describe"),
    ]:
        with pytest.raises(ValueError, match=cause):
            VectorEnv(**settings)


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize(
    ("settings", "kind"),
    [
        ({}, np.uint8),
        ({"seats": [None, "piers"]}, np.float32),
        ({"packed": True}, np.uint8),
        ({"encoding": "jaxmarl"}, np.float32),
    ],
)
def test_steps_are_written_into_the_callers_arrays(client, served, settings, kind):
    fresh = VectorEnv(600, seed=1, threads=1, **settings)
    env = VectorEnv(600, seed=1, threads=3, client=client if served else None, **settings)
    expected = fresh.reset()
    names = "observations", "legal_actions", "rewards", "done"
    stored = {name: np.stack([np.ones_like(getattr(expected, name))] * 9) for name in names}
    stored["observations"] = stored["observations"].astype(kind)
    for step in range(9):
        out = Buffers(**{name: array[step] for name, array in stored.items()})
        if step:
            actions = np.where(step % 2, 5, expected.legal_actions.argmax(1))
            expected, batch = fresh.step(actions), env.step(actions, out=out)
        else:
            batch = env.reset(out=out)
        for name in names:
            assert np.shares_memory(getattr(batch, name), stored[name][step])
            assert (stored[name][step] == getattr(expected, name)).all()
        assert (batch.final_observations == expected.final_observations).all()
    assert stored["done"].any()


def test_unfit_buffers_change_no_game():
    env, flags = VectorEnv(2), np.zeros((2, 20), bool)
    for out, cause in [
        (Buffers(np.zeros((2, 658))), r"float64 of shape \(2, 658\), but must be uint8 or float32"),
        (Buffers(np.zeros((658, 2), np.uint8).T), "contiguous and writable"),
        (Buffers(rewards=[0.0, 0.0]), "out.rewards is a list"),
        (Buffers(legal_actions=flags, done=flags[0, :2]), "must not overlap"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            env.step([5, 5], out=out)
    assert env.step([5, 5]).to_move.tolist() == [1, 1]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_an_environment_with_threads_goes_on_in_a_forked_process():
    env = VectorEnv(512, threads=2)
    env.step([5] * 512)
    child = multiprocessing.get_context("fork").Process(target=env.step, args=([5] * 512,))
    child.daemon = True
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("mode", ["sync", "vector_entry_point"])
def test_gymnasiums_standard_wrappers_take_the_vector_environment(mode):
    settings = {"seats": ["piers", None], "teacher": "piers", "every_turn": True}
    inner = gymnasium.make_vec("HanabiArena-v1", 3, mode, **settings)
    env = wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(inner))
    env = wrappers.NormalizeReward(wrappers.FlattenObservation(env))
    (_, infos), ended, over = env.reset(seed=1), 0, np.zeros(3, bool)
    for _ in range(80):
        actions = np.where(over, 0, infos.get("teacher_action", 0))
        _, rewards, now_over, _, infos = env.step(actions)
        assert not (rewards[over].any() or now_over[over].any())
        for game in np.flatnonzero(over):
            assert len(infos["earlier_observations"][game]) == 1
        for game in np.flatnonzero(over := now_over):
            assert infos["episode"]["r"][game] == infos["score"][game] > 5
            ended += 1
    assert ended >= 6


def test_the_next_step_mode_shows_a_games_end_and_then_the_next_deal():
    same, delayed = (gym.HanabiVectorEnv(autoreset_mode=it) for it in ("SameStep", "NextStep"))
    for env in same, delayed:
        env.reset(seed=1, options={"deck": SORTED})
    for _ in range(4):
        (dealt, *_, infos), (last, _, over, *_) = same.step([9]), delayed.step([9])
    assert over[0] and (last[0] == infos["final_obs"][0]).all()
    assert (delayed.step([0])[0] == dealt).all()


def test_hles_interface_has_a_sixth_colour():
    env = rl_env.HanabiEnv({"colors": 6, "seed": 1})
    seen = env.reset()["player_observations"][0]
    assert list(seen["fireworks"]) == list("RYGWBM") and seen["deck_size"] == 50
    assert env.num_moves() == 21 and env.vectorized_observation_shape() == [len(seen["vectorized"])]


@pytest.mark.parametrize("encoding", ["hle", "jaxmarl"])
@pytest.mark.parametrize("policy", [scrambled, Recurrent(remembering, [7])])
def test_a_policy_is_scored_on_the_moves_of_recorded_games(tmp_path, policy, encoding):
    env = VectorEnv(rules=ha.Rules(players=3), teacher="piers", all_seats=True, encoding=encoding)
    batch, files, hits, losses = env.reset(1), [], [], []
    memory = np.full((3, 1), 7)
    while len(files) < 3:
        vectors, legal, seat = batch.observations[0], batch.legal_actions[0], batch.to_move[0]
        logits, memory = remembering(vectors, legal, memory)
        logits = (logits if isinstance(policy, Recurrent) else scrambled(vectors, legal))[seat]
        chances = np.exp(logits) * legal[seat]
        hits.append(chances.argmax() == batch.teacher_actions[0])
        losses.append(-math.log(chances[batch.teacher_actions[0]] / chances.sum()))
        if (batch := env.step(batch.teacher_actions)).done[0]:
            files, memory = [*files, env.replay()], np.full((3, 1), 7)
    (path := tmp_path / "games.jsonl").write_text("\n".join(files))
    score = score_policy(policy, path, encoding=encoding)
    assert (score.moves, score.accuracy) == (len(hits), np.mean(hits)) and any(hits)
    assert score.cross_entropy == pytest.approx(np.mean(losses))
    assert score.all_seats_accuracy == pytest.approx(np.mean(hits + [True] * 2 * len(hits)))
    assert score.all_seats_cross_entropy == pytest.approx(sum(losses) / (3 * len(hits)))
    with pytest.raises(ValueError, match="logits have"):
        score_policy(act, path)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[3] / "docs" / "research.md").read_text()
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})  # noqa: S102
    accuracy, cross_entropy = map(float, capsys.readouterr().out.split())
    assert 0 <= accuracy < 1 and math.log(5) <= cross_entropy <= math.log(20)
