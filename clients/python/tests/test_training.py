"""Pools, copies, chosen starts, hidden cards, and the interfaces of Gymnasium and HLE."""

import copy
import dataclasses
import json
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import hanabi_arena as ha
from hanabi_arena import aec, gym, rl_env
from hanabi_arena.env import Game, VectorEnv

SORTED = [f"{suit}{rank}" for suit in "RYGWB" for rank in (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)]
EVERYTHING = {"pool": ["piers", "rules", "epistemic"], "teacher": "rules", "seed": 5}
EVERYTHING |= {"every_turn": True, "true_state": True, "rules": ha.Rules(players=3)}


def assert_same(one, other):
    np.testing.assert_equal(dataclasses.asdict(one), dataclasses.asdict(other))


def test_a_pool_draws_seats_and_partners_and_the_teacher_plays_as_itself(client):
    here, there, met = (
        VectorEnv(24, **EVERYTHING),
        VectorEnv(24, client=client, **EVERYTHING),
        set(),
    )
    batch = here.reset()
    assert_same(batch, there.reset())
    first = list(zip(batch.to_move, batch.partners, strict=True))
    while len(met) < 4:
        actions = batch.teacher_actions
        assert_same(batch := here.step(actions), there.step(actions))
        for game in set(np.flatnonzero(batch.done)) - met:
            met.add(game)
            seats = [EVERYTHING["pool"][first[game][1]]] * 3
            seats[first[game][0]] = "rules"
            table = client.create_game(seats, seed=5, deal=int(game))
            list(ha.Seat(client, table.game_id, table.host_token).watch())
            theirs = json.loads(table.replay().file_text)["actions"]
            assert json.loads(here.replay(game))["actions"] == theirs
            assert here.replay(game) == there.replay(game)
    assert len(set(first)) > 6


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_goes_on_as_its_original_would(duplicate):
    env = VectorEnv(5, **{**EVERYTHING, "seed": None})
    batch = env.reset()
    for _ in range(30):
        batch = env.step(batch.teacher_actions)
    twin = duplicate(env)
    assert twin.replay() == env.replay()
    for _ in range(30):
        actions = batch.legal_actions.argmax(1)
        assert_same(batch := env.step(actions), twin.step(actions))

    game = Game(seed=1)
    game.step(5)
    other, before = duplicate(game), game.observation()
    while not other.is_over:
        other.step(5)
    assert (game.observation() == before).all() and game.legal_actions()
    assert duplicate(other).replay() == other.replay()


def test_one_game_is_the_game_of_an_environment():
    for deal in range(10):
        game, env = Game(seed="one", deal=deal), VectorEnv(deal + 1, seed="one", true_state=True)
        batch, chooser = env.reset(), random.Random(deal)
        while not game.is_over:
            assert (game.observation() == batch.observations[deal]).all()
            assert (game.true_state() == batch.true_states[deal]).all()
            assert game.legal_actions() == np.flatnonzero(batch.legal_actions[deal]).tolist()
            actions = batch.legal_actions.argmax(1)
            actions[deal] = chooser.choice(game.legal_actions())
            batch = env.step(actions)
            assert game.step(actions[deal]) == batch.rewards[deal]
        assert game.replay() == env.replay(deal)


@pytest.mark.parametrize("served", [False, True])
def test_a_reset_starts_at_a_deck_or_a_recorded_turn(client, served):
    env = VectorEnv(2, true_state=True, every_turn=True, client=client if served else None)
    start = env.reset(deck=SORTED)
    assert start.true_states[1, :12].tolist() == [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 5]
    played = [start, *(env.step([action] * 2) for action in (5, 10, 7))]
    assert played[-1].true_states[0, -3:].tolist() == [24, -1, -1]
    recorded = env.replay(finished=False)
    again = env.reset(game=recorded, turn=3)
    assert (again.observations == played[2].observations).all()
    assert again.earlier_counts.tolist() == [2, 2]
    assert (again.earlier_observations[0] == start.observations[0]).all()
    assert env.step([7, 7]).rewards.tolist() == [1, 1]
    assert "Stacks: R2 " in env.render(1) and "Hand of b: slot 1 ??" in env.render(1)
    for settings, cause in [
        ({"deck": SORTED[1:]}, "holds 49 cards"),
        ({"deck": "R1 X2"}, "card 2: `X` is no suit"),
        ({"game": recorded, "turn": 9}, "there is no turn 9"),
        ({"turn": 2}, "give the game too"),
    ]:
        with pytest.raises(ha.HanabiError, match=cause):
            env.reset(**settings)


def test_create_game_takes_decks_and_forks(client):
    table = client.create_game([None, None], deck=SORTED)
    for turn in 1, 2:
        table.seats[turn - 1].act(turn, ha.play(1), wait=False)
    for fork in table, table.replay().file_text:
        seen = client.create_game([None, None], fork=fork, turn=2).seats[0].observe()
        assert (seen.turn, seen.stacks[0], seen.hands[1].cards[4].identity.rank) == (2, 1, 5)
    for seats, settings, error, cause in [
        ("modal", {}, TypeError, r"such as \[None, 'modal'\]"),
        ([None, 3], {}, TypeError, "seats holds a int"),
        ([None] * 2, {"rules": "small"}, TypeError, "rules is a str"),
        ([None] * 2, {"deck": [1, 2]}, TypeError, "list of cards"),
        ([None] * 2, {"deal": -1}, ValueError, "deal is -1"),
        ([None] * 2, {"turn": 2}, ValueError, "give that as fork"),
    ]:
        with pytest.raises(error, match=cause):
            client.create_game(seats, **settings)


@pytest.mark.filterwarnings("ignore:an illegal action")
def test_gymnasiums_own_checks_pass_and_rewards_add_up():
    check_env(gymnasium.make("HanabiArena-v1", pool=["piers"], render_mode="ansi").unwrapped)
    env = gym.HanabiEnv(seats=["rules", None], teacher="rules", render_mode="ansi")
    (_, info), total, over = env.reset(seed=1), 0, False
    while not over:
        assert (env.action_masks() == info["action_mask"]).all()
        _, reward, over, _, info = env.step(info["teacher_action"])
        total += reward
    assert total == info["score"] > 10 and f"score of {info['score']}" in env.render()
    env = gym.HanabiEnv()
    env.reset(options={"deck": SORTED})
    assert env.step(5)[1:3] == (1, False) and env.step(0)[1:3] == (-1, True)
    for other in env, aec.HanabiEnv(), gym.HanabiVectorEnv(2):
        with pytest.raises(ValueError, match="no option 'dek'"):
            other.reset(options={"dek": SORTED})


@pytest.mark.filterwarnings("ignore:.*out of date")
def test_gymnasiums_vector_wrappers_see_the_scores():
    env = gymnasium.make_vec("HanabiArena-v0", 6, pool=["rules"], teacher="rules", every_turn=True)
    env = gymnasium.wrappers.vector.DictInfoToList(env)
    (observations, infos), returns, ended = env.reset(seed=1), np.zeros(6), 0
    for _ in range(80):
        assert observations in env.observation_space
        observations, rewards, over, _, infos = env.step([it["teacher_action"] for it in infos])
        returns += rewards
        for game in np.flatnonzero(over):
            assert infos[game]["final_info"]["score"] == returns[game]
            returns[game], ended = 0, ended + 1
    assert ended > 6 and infos[0]["earlier_observations"].shape[1] == 658


def test_maskable_ppo_takes_the_environments_as_they_are():
    contrib = pytest.importorskip("sb3_contrib")
    from hanabi_arena.sb3 import HanabiVecEnv

    for env in gym.HanabiEnv(pool=["rules"]), HanabiVecEnv(4, pool=["rules"]):
        model = contrib.MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=1).learn(256)
        assert len(model.ep_info_buffer) > 5


class Cautious(rl_env.Agent):
    def act(self, observation):
        if observation["current_player_offset"] != 0:
            return None
        told = [it["rank"] == 0 for it in observation["card_knowledge"][0]]
        if any(told) and observation["life_tokens"] > 1:
            return {"action_type": "PLAY", "card_index": told.index(True)}
        clues = [it for it in observation["legal_moves"] if it.get("rank") == 0]
        return (
            clues[-1] if clues and observation["deck_size"] % 2 else observation["legal_moves"][0]
        )


def test_an_agent_of_hles_kind_plays_the_same_games_in_its_loop_and_in_a_tournament(client):
    roster = "deals = 3\nplayers = 3\nseed = 4\nbot = [{name = 'c'}]"
    tournament = ha.run_tournament(client, roster, {"c": rl_env.bot(Cautious)})
    games = ha.export_results(client, tournament.tournament_id, "hanab-live").splitlines()
    env = rl_env.HanabiEnv({"players": 3, "seed": 4})
    for recorded in games:
        seen, done, turns = env.reset(), False, 0
        while not done:
            mover = seen["player_observations"][seen["current_player"]]
            game = Game(game=recorded, turn=(turns := turns + 1))
            assert mover["vectorized"] == game.observation().tolist()
            seen, _, done, _ = env.step(Cautious({}).act(mover))
        assert turns == len(json.loads(recorded)["actions"])


def test_hles_dict_holds_what_the_seat_sees():
    env = rl_env.make("Hanabi-Full", 2)
    env._next_game = env._env.reset(deck=SORTED)
    env.reset()
    env.step({"action_type": "REVEAL_RANK", "target_offset": 1, "rank": 2})
    env.step({"action_type": "DISCARD", "card_index": 4})
    seen, reward, *_ = env.step(5)
    mover, other = seen["player_observations"][::-1]
    assert (reward, mover["fireworks"]["R"], mover["deck_size"]) == (1, 1, 38)
    assert mover["discard_pile"] == [{"color": "R", "rank": 4}]
    assert mover["card_knowledge"][0][1:3] == [{"color": None, "rank": it} for it in (2, None)]
    assert [hand[0] for hand in other["observed_hands"]] == [
        {"color": None, "rank": -1},
        {"color": "R", "rank": 2},
    ]
    assert (other["current_player_offset"], other["legal_moves"]) == (1, [])
    assert rl_env.make("Hanabi-Full-Minimal").vectorized_observation_shape() == [308]
    with pytest.raises(ValueError, match="no setting 'colours'"):
        rl_env.HanabiEnv({"colours": 2})
