"""Games from one seat's view, resampled hands, and batches of them."""

import itertools
import json
import pickle
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import hanabi_arena as ha
from hanabi_arena.env import Game, VectorEnv

SORTED = [f"{suit}{rank}" for suit in "RYGWB" for rank in (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)]
POSITION = """
variant = "small"
stacks = "R2 Y1"
discards = "R1 R1 Y1 R2 Y2 R3"
hands = ["?=R:* ?=*:345 ?", "Y1 Y3 R4"]
clue_tokens = 2
"""
UNSEEN = ["R3", "R4", "R5", "Y2", "Y3", "Y4", "Y4", "Y5"]


def identity(card):
    return 5 * "RYGWB".index(card[0]) + int(card[1]) - 1


def played(agent, turns, games=1, **settings):
    env = VectorEnv(games, teacher=agent, true_state=True, seed="played", **settings)
    batch = env.reset()
    for _ in range(turns):
        batch = env.step(batch.teacher_actions)
    return env, batch


def test_a_resampled_game_looks_the_same_to_its_seat_and_owes_nothing_to_the_real_cards():
    for seat, variant in itertools.product((0, 1, 2), ("standard", "Pink (6 Suits)")):
        game = played("piers", 25, rules=ha.Rules(players=3, variant=variant))[0].game()
        worlds = game.resample(seat, count=20, seed=1)
        assert len({tuple(world.deck) for world in worlds}) == 20
        for world in worlds:
            assert world.render(seat) == game.render(seat)
            assert (world.observation(seat) == game.observation(seat)).all()
            assert sorted(world.deck) == sorted(game.deck)
        assert Game(game=worlds[0].replay()).deck == worlds[0].deck
        assert worlds[-1].resample(seat, seed=2).deck == game.resample(seat, seed=2).deck
    game = played("epistemic", 20)[0].game()
    twins = game, game.resample(seed=1)
    assert len({tuple(it.resample(seed=2, beliefs="epistemic").deck) for it in twins}) == 1
    assert game.resample().deck != game.resample().deck


# With the last odds, nearly every first draw takes the one red 5 twice.
@pytest.mark.parametrize("leaning", [None, 3, 500])
def test_hands_are_as_frequent_as_listing_every_deal_says(leaning):
    odds = np.ones((3, 10))
    odds[:, identity("R5")], odds[2, identity("Y2")] = leaning or 1, 0
    exact = Counter()
    for hand in itertools.permutations(UNSEEN, 3):
        if hand[0][0] == "R" and hand[1][1] in "345":
            shares = [odds[slot, identity(it)] / UNSEEN.count(it) for slot, it in enumerate(hand)]
            exact[tuple(map(identity, hand))] += np.prod(shares) if leaning else 1
    game, count = Game(game=POSITION), 8000
    env = VectorEnv(count, rules=game.rules, true_state=True)
    worlds = game.resample(count=count, seed=1, odds=odds if leaning else None)
    drawn = Counter(map(tuple, env.reset(games=worlds).true_states[:, :3].tolist()))
    assert set(drawn) <= set(+exact)
    for hand, weight in exact.items():
        expected = count * weight / exact.total()
        assert abs(drawn[hand] - expected) < 4 * expected**0.5 + 2


@pytest.mark.parametrize(
    ("agent", "players"), [("piers", 2), ("epistemic", 2), ("h-group", 3), ("hat", 4)]
)
def test_beliefs_find_the_real_cards_more_often_than_counting(agent, players):
    env, batch = played(agent, 21, 24, rules=ha.Rules(players=players))
    rollouts, hits = VectorEnv(24 * 20, rules=env.rules, true_state=True), []
    for beliefs in None, agent:
        worlds = rollouts.reset(games=env.resample(count=20, seed=1, beliefs=beliefs))
        assert (worlds.observations == batch.observations.repeat(20, 0)).all()
        hits.append((worlds.true_states == batch.true_states.repeat(20, 0))[:, :4].mean())
    assert hits[1] > hits[0] + 0.01


def test_a_belief_model_draws_in_the_movers_own_colours():
    settings = {"shuffle_colours": True, "pool": ["piers", "iggi"]}
    env, batch = played("piers", 6, 16, **settings)
    certain = np.eye(25)[batch.true_states[:, :5]]
    worlds = VectorEnv(16, true_state=True, **settings).reset(games=env.resample(odds=certain))
    assert (worlds.observations == batch.observations).all()
    assert (worlds.partners == batch.partners).all()
    assert (worlds.true_states[:, :10] == batch.true_states[:, :10]).all()
    assert (worlds.true_states != batch.true_states).any(1).all()


def test_a_game_starts_from_a_seats_view_or_a_position():
    game = played("piers", 14)[0].game()
    seen = Game(game=game.replay(), seat=1, seed=1)
    assert seen.render(1) == game.render(1) and seen.deck != game.deck
    partial = json.loads(game.replay())
    del partial["deck"][25:]
    assert Game(game=json.dumps(partial), turn=3).deck[:25] == game.deck[:25]

    game = Game(game=POSITION, seed=1)
    game.step(game.legal_actions()[-1])
    assert pickle.loads(pickle.dumps(game)).render() == game.render()
    env = VectorEnv(2, rules=game.rules, every_turn=True, teacher="piers")
    batch = env.reset(games=[game])
    assert (batch.observations == game.observation()).all()
    assert (batch.earlier_observations == Game(game=POSITION, seed=1).observation(1)).all()
    assert pickle.loads(pickle.dumps(env)).render(1) == game.render()
    with pytest.raises(ValueError, match="starts from a position"):
        env.replay(finished=False)


def test_each_game_is_played_out_from_its_own_start():
    def policy(observations, legal):
        return (legal * (1 + observations[:, : legal.shape[1] * 9 : 9])).argmax(1)

    rules = ha.Rules(keep_score=True)
    games = [played("piers", turns, rules=rules)[0].game() for turns in (10, 25, 41)]
    env = VectorEnv(6, rules=rules)
    batch = env.reset(games=games)
    scores = env.play_out(policy, policy(batch.observations, batch.legal_actions))
    for game in games:
        while not game.is_over:
            legal = np.isin(np.arange(20), game.legal_actions())
            game.step(policy(game.observation()[None], legal[None])[0])
    assert scores.tolist() == [game.score for game in games] * 2
    assert len(set(scores)) > 1 and env.replay(4) == games[1].replay()


@pytest.mark.parametrize("served", [False, True])
def test_each_game_takes_its_own_deck(client, served):
    env = VectorEnv(4, true_state=True, client=client if served else None)
    decks = [SORTED, SORTED[::-1]]
    numbers = np.array([[identity(card) for card in deck] for deck in decks])
    for given in decks, [" ".join(deck) for deck in decks], numbers, numbers.tolist() * 2:
        assert (env.reset(decks=given).true_states == np.tile(numbers, (2, 1))).all()
    for given, cause in [
        ([SORTED] * 3, "`decks` has 3, but the environment has 4 games"),
        ([], "`decks` has 0"),
        ([SORTED, SORTED[1:]], r"`decks\[1\]`: the deck holds 49 cards"),
        (numbers + 1, r"`decks\[0\]`: card 50 is 25"),
        (numbers - 1, "a row for each deck"),
    ]:
        with pytest.raises((ha.HanabiError, ValueError), match=cause):
            env.reset(decks=given)


def test_what_cannot_be_resampled_is_refused(client):
    game, over = Game(game=POSITION), Game(deck=SORTED)
    while not over.is_over:
        over.step(9)
    for call, cause in [
        (lambda: game.resample(odds=np.eye(10)[[4, 4, 4]]), "the odds allow no hand"),
        (lambda: game.resample(odds=np.ones((5, 25))), "3 slots of 10 identities"),
        (lambda: game.resample(odds=-np.ones((3, 10))), "none is negative"),
        (lambda: game.resample(2), "there is no seat 2"),
        (lambda: game.resample(count=2**40), "at most 1048576 worlds"),
        (lambda: game.resample(1, beliefs="piers"), "those of the seat to move"),
        (lambda: game.resample(beliefs="pears"), "no agent"),
        (lambda: Game(game='hands = ["? R1", "? R2"]'), "both a and b"),
        (lambda: VectorEnv().reset(games=[game]), r"`games\[0\]` has other rules"),
        (lambda: VectorEnv().reset(games=[over]), r"`games\[0\]` is over"),
        (lambda: VectorEnv(client=client).resample(), "on a server cannot be resampled"),
    ]:
        with pytest.raises((ha.HanabiError, ValueError, TypeError), match=cause):
            call()


def test_the_example_gains_by_search():
    example = Path(__file__).parents[1] / "examples" / "search_small.py"
    command = [sys.executable, example, "--steps", "200000", "--deals", "60", "--worlds", "16"]
    output = subprocess.check_output(command, text=True, timeout=600)
    gain, error = map(float, re.search(r"Gain: (\S+), standard error (\S+)", output).groups())
    assert gain > 3 * error > 0
