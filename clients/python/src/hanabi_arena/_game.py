"""One game in this process, which is quick to step and to copy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Cards,
    FilePath,
    Seed,
    checked_rules,
    deck_text,
    file_text,
    names,
    seed_text,
    whole_number,
)
from ._jaxmarl import JaxmarlEncoding, encoding_named
from .v1.types_pb2 import Rules


class Game:
    """One game with no built-in partner, for search or a loop of your own. It knows every card.

    It starts from deal number `deal` of `seed`, from a `deck`, or from a recorded `game` or a
    position, at `turn` or after its last move. The cards that the record hides, or that its `seat`
    cannot see, are drawn by counting, with `seed`. The pure-Python package lacks it.
    """

    __slots__ = ("_game", "_jaxmarl")
    _game: Any
    _jaxmarl: JaxmarlEncoding | None

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seed: Seed = None,
        deal: int = 0,
        deck: Cards | None = None,
        game: FilePath | None = None,
        turn: int | None = None,
        seat: int | None = None,
        encoding: str = "hle",
    ) -> None:
        if game is not None and (rules, deck) != (None, None):
            raise ValueError("a recorded game has its own rules and deck; give neither")
        if game is None and (turn, seat) != (None, None):
            raise ValueError("turn and seat are those of a recorded game; give that as game")
        cards = (
            None if deck is None else deck_text(deck),
            None if game is None else file_text(game),
            None if turn is None else whole_number("turn", turn, 1),
            seed_text(seed),
            whole_number("deal", deal),
        )
        encoded = (checked_rules(rules) or Rules()).SerializeToString()
        native = _native.required_extension("Game")
        self._game = native.SingleGame(encoded, cards, _native.refusal, _seat(seat))
        self._jaxmarl = None if encoding == "hle" else encoding_named(encoding, self.rules)

    def step(self, action: int) -> int:
        """Makes the mover's move, and gives the change in score."""
        try:
            reward: int = self._game.step(action)
        except OverflowError:
            raise ValueError(f"there is no action {action}; see legal_actions()") from None
        return reward

    def observation(self, seat: int | None = None) -> NDArray[Any]:
        """The vector of a seat, by default the mover."""
        vector: NDArray[np.uint8] = self._game.observation(seat)
        return self._jaxmarl.vectors(vector) if self._jaxmarl else vector

    def legal_actions(self) -> list[int]:
        """The mover's, in rising order. There are none once the game is over."""
        actions: list[int] = self._game.legal_actions()
        return actions

    def true_state(self) -> NDArray[np.int8]:
        """As a row of `Batch.true_states`."""
        cards: NDArray[np.int8] = self._game.true_state()
        return cards

    @property
    def deck(self) -> list[str]:
        """Every card as it was dealt, top card first."""
        return list(self._game.deck())

    @property
    def rules(self) -> Rules:
        return Rules.FromString(self._game.rules())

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
        twin._jaxmarl = self._jaxmarl
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Game:
        return self.copy()

    @overload
    def resample(
        self,
        seat: int | None = None,
        *,
        count: None = None,
        seed: Seed = None,
        odds: ArrayLike | None = None,
        beliefs: str | None = None,
    ) -> Game: ...

    @overload
    def resample(
        self,
        seat: int | None = None,
        *,
        count: int,
        seed: Seed = None,
        odds: ArrayLike | None = None,
        beliefs: str | None = None,
    ) -> Worlds: ...

    def resample(
        self,
        seat: int | None = None,
        *,
        count: int | None = None,
        seed: Seed = None,
        odds: ArrayLike | None = None,
        beliefs: str | None = None,
    ) -> Game | Worlds:
        """A game that looks the same to `seat`, by default the mover, or with a `count` many.

        The seat's hand and the deck are drawn anew, from nothing but what it has seen: by counting,
        by `odds` with a row for each slot and a column for each identity, or by the `beliefs` that
        the moves so far give if the agent of that name plays the other seats.
        """
        rows = None if odds is None else np.asarray(odds, np.float64)[None]
        request = resampling(1 if count is None else count, seed, rows, beliefs)
        worlds = Worlds(self._game.resample(_seat(seat), request), self._jaxmarl)
        return worlds[0] if count is None else worlds

    def __getstate__(self) -> dict[str, Any]:
        return {"saved": self._game.save(), "encoding": "jaxmarl" if self._jaxmarl else "hle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "saved" not in state:
            Game.__init__(self, **state)
            return
        native = _native.required_extension("A saved game")
        self._game = native.SingleGame.restored(state["saved"], _native.refusal)
        self._jaxmarl = encoding_named(state["encoding"], self.rules)


class Worlds(Sequence[Game]):
    """Resampled games. `VectorEnv.reset(games=...)` takes them all at once."""

    def __init__(self, worlds: Any, jaxmarl: JaxmarlEncoding | None) -> None:
        self._worlds, self._jaxmarl = worlds, jaxmarl

    def __len__(self) -> int:
        return len(self._worlds)

    @overload
    def __getitem__(self, index: int) -> Game: ...

    @overload
    def __getitem__(self, index: slice) -> list[Game]: ...

    def __getitem__(self, index: int | slice) -> Game | list[Game]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return game_of(self._worlds.game(range(len(self))[index], _native.refusal), self._jaxmarl)


def game_of(native: Any, jaxmarl: JaxmarlEncoding | None) -> Game:
    game = object.__new__(Game)
    game._game, game._jaxmarl = native, jaxmarl
    return game


def native_worlds(games: Sequence[Game]) -> Any:
    if isinstance(games, Worlds):
        return games._worlds
    if not isinstance(games, Sequence) or not all(isinstance(game, Game) for game in games):
        raise TypeError("games is a list of Game, or what resample gives")
    return _native.required_extension("Game").Worlds([game._game for game in games])


def resampling(
    count: int, seed: Seed, odds: NDArray[np.float64] | None, beliefs: str | None
) -> tuple[int, str, NDArray[np.float64] | None, str]:
    """The extension's request. `odds` has an axis for the games."""
    if odds is not None:
        if beliefs is not None:
            raise ValueError("odds and beliefs are both given; keep one")
        if odds.ndim != 3:
            raise ValueError(
                "a game's odds have a row for each slot and a column for each identity, "
                "and those of a VectorEnv have a first axis for its games"
            )
        if not (np.isfinite(odds) & (odds >= 0)).all():
            raise ValueError("odds are finite, and none is negative; of logits, give their softmax")
        # Only their ratios count, and a hand's product must stay in range.
        odds = odds / np.maximum(odds.max(-1, keepdims=True, initial=0), np.finfo(float).tiny)
    return whole_number("count", count, 1), seed_text(seed), odds, names("beliefs", [beliefs])[0]


def _seat(seat: int | None) -> int | None:
    return None if seat is None else whole_number("seat", seat)
