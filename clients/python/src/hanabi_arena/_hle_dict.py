"""HLE's observation dict and action dicts, worked out from its vectors and action numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .v1.types_pb2 import Rules

COLOURS = "RYGWBM"
RANKS = 5
_COPIES = 10
_MOVE_KINDS = 4
_SUITS = {
    "very-small": 1,
    "small": 2,
    "custom:red,yellow,green": 3,
    "custom:red,yellow,green,white": 4,
    "standard": 5,
    "custom:red,yellow,green,white,blue,magenta": 6,
}
_SITE_SUITS = {"3-suits": 3, "4-suits": 4, "no-variant": 5, "6-suits": 6}
"""These differ only in their suits' names."""

Action = dict[str, Any]
Observed = dict[str, Any]


def variant_of(colours: int) -> str:
    for variant, suits in _SUITS.items():
        if suits == colours:
            return variant
    raise ValueError(f"colors is {colours}; use {', '.join(map(str, _SUITS.values()))}")


class Layout:
    """Where the parts of a vector lie, and what each action's number means."""

    def __init__(self, rules: Rules, purpose: str = "HLE's dict") -> None:
        suits = (_SUITS | _SITE_SUITS).get(rules.variant)
        if suits is None or rules.deck_plays:
            raise ValueError(
                f"{purpose} cannot describe the variant {rules.variant} with these rules"
            )
        self.rules, self.suits = rules, suits
        players, hand, identities = rules.players, rules.hand_size, self.suits * RANKS
        sizes = {
            "hands": (players - 1) * hand * identities,
            "short_hands": players,
            "deck": self.suits * _COPIES - players * hand,
            "stacks": identities,
            "tokens": rules.max_clue_tokens,
            "lives": rules.lives,
            "discards": self.suits * _COPIES,
            "last_move": 2 * players + _MOVE_KINDS + self.suits + RANKS + 2 * hand,
            "last_card": identities,
            "last_outcome": 2,
            "knowledge": players * hand * (identities + self.suits + RANKS),
        }
        self.parts, start = {}, 0
        for name, size in sizes.items():
            self.parts[name] = slice(start, start := start + size)
        others = range(1, players)
        self.actions: list[Action] = [
            *({"action_type": "DISCARD", "card_index": index} for index in range(hand)),
            *({"action_type": "PLAY", "card_index": index} for index in range(hand)),
            *(
                {"action_type": "REVEAL_COLOR", "target_offset": offset, "color": colour}
                for offset in others
                for colour in COLOURS[: self.suits]
            ),
            *(
                {"action_type": "REVEAL_RANK", "target_offset": offset, "rank": rank}
                for offset in others
                for rank in range(RANKS)
            ),
        ]

    def number(self, action: Mapping[str, Any] | int) -> int:
        if not isinstance(action, Mapping):
            return action
        for number, known in enumerate(self.actions):
            if all(action.get(key) == value for key, value in known.items()):
                return number
        raise ValueError(f"{dict(action)} is no action; one is such as {self.actions[-1]}")


def _card(index: int) -> dict[str, Any]:
    """An index of -1 is a hidden card."""
    if index < 0:
        return {"color": None, "rank": -1}
    return {"color": COLOURS[index // RANKS], "rank": index % RANKS}


def _chunks(bits: bytes, count: int) -> list[bytes]:
    size = len(bits) // count
    return [bits[index * size : (index + 1) * size] for index in range(count)]


class Follower:
    """Follows one seat through a game. A vector lacks the order of the discards, and whose turn it is."""

    def __init__(self, layout: Layout, seat: int) -> None:
        self._layout, self._seat = layout, seat
        self._discards: list[int] = []
        self._turns = 0

    def read(self, vector: bytes, legal_actions: Sequence[int]) -> Observed:
        """Takes the vector of each turn once, in order."""
        layout, rules = self._layout, self._layout.rules
        part = {name: vector[place] for name, place in layout.parts.items()}
        if 1 in part["last_card"] and not part["last_outcome"][0]:
            self._discards.append(part["last_card"].find(1))
        mover = (rules.first_seat + self._turns) % rules.players
        self._turns += 1
        held = [rules.hand_size - short for short in part["short_hands"]]
        seen = _chunks(part["hands"], (rules.players - 1) * rules.hand_size)
        faces = [-1] * rules.hand_size + [bits.find(1) for bits in seen]
        clues = _chunks(part["knowledge"], rules.players * rules.hand_size)
        slots = [
            range(at * rules.hand_size, at * rules.hand_size + it) for at, it in enumerate(held)
        ]
        stacks = _chunks(part["stacks"], layout.suits)
        return {
            "current_player": mover,
            "current_player_offset": (mover - self._seat) % rules.players,
            "life_tokens": sum(part["lives"]),
            "information_tokens": sum(part["tokens"]),
            "num_players": rules.players,
            "deck_size": sum(part["deck"]),
            "fireworks": {COLOURS[suit]: bits.find(1) + 1 for suit, bits in enumerate(stacks)},
            "legal_moves": [dict(layout.actions[number]) for number in legal_actions],
            "legal_moves_as_int": list(legal_actions),
            "observed_hands": [[_card(faces[slot]) for slot in hand] for hand in slots],
            "discard_pile": [_card(index) for index in self._discards],
            "card_knowledge": [[self._told(clues[slot]) for slot in hand] for hand in slots],
            "vectorized": list(vector),
        }

    def _told(self, bits: bytes) -> dict[str, Any]:
        colour, rank = bits[-RANKS - self._layout.suits : -RANKS].find(1), bits[-RANKS:].find(1)
        return {
            "color": COLOURS[colour] if colour >= 0 else None,
            "rank": rank if rank >= 0 else None,
        }
