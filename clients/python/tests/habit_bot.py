"""One strategy, as a line bot or a gRPC bot, with a habit: habit_bot.py lines|grpc HABIT."""

import json
import os
import sys
import time
from pathlib import Path

KIND, HABIT = sys.argv[1:]
remembered = []


def before_answering(game_id, turn):
    game = int(game_id.rpartition("-")[2])
    if HABIT == "logs":
        print("considered play 1 (0.12)", flush=True)
    elif HABIT == "thinks" and turn < 4:
        print("searching", flush=True)
        time.sleep(0.12)
    elif HABIT == "hangs" and game == 7:
        print("waiting for a lock", file=sys.stderr, flush=True)
        time.sleep(3600)
    elif HABIT == "raises" and turn in (3, 4) and (game % 5 if KIND == "lines" else game == 7):
        raise KeyError(f"no rule for game {game}")
    elif HABIT == "suspended" and game == 7 and not Path(f"pid-{os.getpid()}").exists():
        Path(f"pid-{os.getpid()}").touch()
        while not Path("suspended").exists():
            time.sleep(0.02)


def own_cards(turn):
    """What it has seen of its own hand, from another seat or in another game on this deal."""
    seen = {it["id"]: it["card"] for hand in turn["hands"] for it in hand if it["card"]}
    for game_id, cards in remembered:
        common = seen.keys() & cards.keys()
        is_same_deal = len(common) > 3 and all(seen[it] == cards[it] for it in common)
        if game_id == turn["game_id"] or is_same_deal:
            cards.update(seen)
            return cards
    remembered.append((turn["game_id"], seen))
    return seen


def choose(turn):
    known = own_cards(turn) if HABIT == "remembers" else {}
    for slot, held in enumerate(turn["hands"][turn["seat"]], 1):
        possible = [known[held["id"]]] if held["id"] in known else held["possible"]
        if set(possible) <= set(turn["playable"]):
            return f"play {slot}"
    clues = [move for move in turn["legal_moves"] if move.startswith("clue")]
    return clues[turn["turn"] % len(clues)] if turn["clue_tokens"] == 8 else "discard 1"


if HABIT == "slow":
    time.sleep(13)
if KIND == "lines":
    for line in sys.stdin:
        turn = json.loads(line)
        before_answering(turn["game_id"], turn["turn"])
        print(choose(turn), flush=True)
else:
    import hanabi_arena as ha

    class Habitual(ha.Bot):
        def act(self, seen):
            before_answering(seen.game_id, seen.turn)
            return seen.legal_moves[-1] if seen.clue_tokens > 3 else ha.discard(1)

    Habitual().run()
