"""One game in this process, which is quick to step and to copy."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    Cards,
    FilePath,
    Seed,
    checked_rules,
    deck_text,
    file_text,
    seed_text,
    whole_number,
)
from .v1.types_pb2 import Rules


class Game:
    """One game with no built-in partner, for search or a loop of your own. It knows every card.

    It starts from deal number `deal` of `seed`, from a `deck`, or from a recorded `game`, at
    `turn` or after its last move. It needs the package hanabi-arena-native.
    """

    __slots__ = ("_game",)

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seed: Seed = None,
        deal: int = 0,
        deck: Cards | None = None,
        game: FilePath | None = None,
        turn: int | None = None,
    ) -> None:
        if game is not None and (rules, deck) != (None, None):
            raise ValueError("a recorded game has its own rules and deck; give neither")
        if game is None and turn is not None:
            raise ValueError("turn is a turn of a recorded game; give that as game")
        cards = (
            None if deck is None else deck_text(deck),
            None if game is None else file_text(game),
            None if turn is None else whole_number("turn", turn, 1),
            seed_text(seed),
            whole_number("deal", deal),
        )
        encoded = (checked_rules(rules) or Rules()).SerializeToString()
        self._game = _native.required_extension("Game").SingleGame(encoded, cards, _native.refusal)

    def step(self, action: int) -> int:
        """Makes the mover's move, and gives the change in score."""
        try:
            reward: int = self._game.step(action)
        except OverflowError:
            raise ValueError(f"there is no action {action}; see legal_actions()") from None
        return reward

    def observation(self, seat: int | None = None) -> NDArray[np.uint8]:
        """HLE's vector for a seat, by default the mover."""
        vector: NDArray[np.uint8] = self._game.observation(seat)
        return vector

    def legal_actions(self) -> list[int]:
        """The mover's, in rising order. There are none once the game is over."""
        actions: list[int] = self._game.legal_actions()
        return actions

    def true_state(self) -> NDArray[np.int8]:
        """As a row of `Batch.true_states`."""
        cards: NDArray[np.int8] = self._game.true_state()
        return cards

    @property
    def to_move(self) -> int:
        return int(self._game.to_move())

    @property
    def is_over(self) -> bool:
        return bool(self._game.is_over())

    @property
    def score(self) -> int:
        return int(self._game.score())

    def render(self, seat: int | None = None) -> str:
        """The view of a seat, by default the mover, as text."""
        return str(self._game.render(seat))

    def replay(self) -> str:
        """The game so far as a hanab.live file."""
        return str(self._game.replay())

    def copy(self) -> Game:
        """A game that goes on by itself, with the same deck."""
        twin = object.__new__(type(self))
        twin._game = self._game.copy()
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Game:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {"game": self.replay()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Game.__init__(self, **state)
