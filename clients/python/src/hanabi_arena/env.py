"""Many games a call, as NumPy arrays of HLE's vectors. Needs the extra `numpy`."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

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
from ._batch import Batch, Buffers, Forms, arrays_of
from ._client import Client
from ._game import Game, Worlds, game_of, native_worlds, resampling
from ._jaxmarl import encoding_named, to_jaxmarl
from ._policies import Partners, Policy, PolicyTurns, Recurrent, chosen
from ._remote_games import Arrays, RemoteGames
from .v1 import env_pb2
from .v1.game_pb2 import Player
from .v1.types_pb2 import Rules

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Batch", "Buffers", "Game", "Policy", "Recurrent", "VectorEnv", "Worlds", "to_jaxmarl"]

_MOST_POLICIES = 255
_MOST_THREADS = 1024


class VectorEnv:
    """`games` games side by side, each dealt again when it ends.

    Each of `seats` is a built-in partner's name, a `Policy` or `Recurrent` of your own as a partner,
    or None for a seat that you play. By default you play all of `rules.players`, or two. With a
    `pool` of partners instead, each game draws a seat for you and a partner for the others. Rows
    are the mover's, or with `all_seats` one for each of your seats. With `packed`, observations
    stay as `numpy.packbits` leaves them. `every_turn`, `true_state` and `teacher` each fill a field
    of `Batch`.

    `encoding` is "hle" or "jaxmarl". `shuffle_colours` gives each seat of each game its own order of
    the suits, for Other-Play. `greedy_input` ends each vector with the last mover's greedy action,
    for SAD.

    Without a `client`, the games run in this process on at most `threads` threads, and can be
    copied and pickled. The pure-Python package runs them on a local server until it is closed.
    """

    def __init__(
        self,
        games: int = 1,
        *,
        seats: Sequence[str | Policy | Recurrent | None] | None = None,
        pool: Sequence[str | Policy | Recurrent] | None = None,
        rules: Rules | None = None,
        seed: Seed = None,
        all_seats: bool = False,
        packed: bool = False,
        every_turn: bool = False,
        true_state: bool = False,
        teacher: str | None = None,
        encoding: str = "hle",
        shuffle_colours: bool = False,
        greedy_input: bool = False,
        threads: int | None = None,
        client: Client | None = None,
    ) -> None:
        rules, partners = checked_rules(rules), Partners()
        if seats is None:
            seats = [None] * (rules.players if rules and rules.players else 2)
        if pool is not None and not pool:
            raise ValueError("pool is empty; give at least one built-in agent")
        if packed and encoding == "jaxmarl":
            raise ValueError("JaxMARL's vector holds fractions, so it cannot be packed")
        if threads is not None and whole_number("threads", threads, 1) > _MOST_THREADS:
            raise ValueError(f"threads is {threads}, and the limit is {_MOST_THREADS}")
        request = env_pb2.CreateEnvRequest(
            rules=rules,
            seats=[Player(agent=agent) for agent in names("seats", partners.named(seats))],
            pool=names("pool", partners.named(pool or ())),
            games=whole_number("games", games, 1),
            seed=seed_text(seed),
            all_seats=all_seats,
            every_turn=every_turn,
            true_state=true_state,
            teacher=names("teacher", [teacher])[0],
            shuffle_colours=shuffle_colours,
            greedy_input=greedy_input,
            request_id=uuid.uuid4().hex,
        )
        if len(partners.policies) > _MOST_POLICIES:
            raise ValueError(f"an environment takes at most {_MOST_POLICIES} policies")
        self._shown = False
        self._open(request, client, None, packed, encoding, threads, partners)

    def _open(
        self,
        request: env_pb2.CreateEnvRequest,
        client: Client | None,
        saved: bytes | None,
        packed: bool,
        encoding: str = "hle",
        threads: int | None = None,
        partners: Partners | None = None,
    ) -> None:
        self._partners = partners or Partners()
        as_bytes, own = partial(_as_bytes, request.games), (len(self._partners.policies), threads)
        # The extension's class has the methods of `RemoteGames`, and more.
        self._games: Any
        if client is None and (native := _native.extension()):
            encoded = request.SerializeToString()
            self._games = native.Games(encoded, saved, packed, as_bytes, _native.refusal, own)
            created = env_pb2.CreateEnvResponse.FromString(self._games.created)
        elif self._partners.policies:
            raise _needs_process("have your policies as partners")
        else:
            self._games = RemoteGames(request, packed, as_bytes, client)
            created = self._games.created
        self._request = request
        self._settings = {"packed": packed, "encoding": encoding, "threads": threads}
        self.games = request.games
        self.rules: Rules = created.rules
        self.own_seats: tuple[int, ...] = tuple(created.own_seats)
        self.observation_size: int = created.observation_size
        try:
            self._jaxmarl = encoding_named(encoding, self.rules)
        except ValueError:
            self.close()
            raise
        self.action_count: int = created.action_count + bool(self._jaxmarl)
        rows = (self.games, len(self.own_seats)) if request.all_seats else (self.games,)
        width = -(-self.observation_size // 8) if packed else self.observation_size
        types = (
            (np.float32,) if self._jaxmarl else (np.uint8,) if packed else (np.uint8, np.float32)
        )
        self._forms: Forms = {
            "observations": ((*rows, width), types),
            "legal_actions": ((*rows, self.action_count), (np.bool_,)),
            "rewards": ((self.games,), (np.float32,)),
            "done": ((self.games,), (np.bool_,)),
        }
        if self._partners.policies:
            self._batch(self._games.first(), None, None)

    def reset(
        self,
        seed: Seed = None,
        *,
        deck: Cards | None = None,
        decks: Sequence[Cards] | ArrayLike | None = None,
        game: FilePath | None = None,
        turn: int | None = None,
        games: Sequence[Game] | None = None,
        out: Buffers | None = None,
    ) -> Batch:
        """Deals new games: the first of `seed`, or else the next that were not yet shown.

        With a `deck`, or a recorded `game` and its `turn` (1 by default), every game starts there.
        With `decks` or `games`, each starts from its own. Fewer of those are used in turn, if their
        number divides the environment's. `decks` may be a matrix of 5 * suit + rank - 1.
        """
        starts = {"deck": deck, "decks": decks, "game": game, "games": games}
        if len(given := [name for name, start in starts.items() if start is not None]) > 1:
            raise ValueError(f"{given[0]} and {given[1]} are both given, but each fixes the cards")
        arrays, masks = self._arrays(out)
        if (seed, turn) == (None, None) and not given and not self._shown:
            return self._batch(self._games.first(arrays), arrays, masks, is_shown=True)
        request = env_pb2.ResetRequest(seed=seed_text(seed))
        if deck is not None:
            request.deck = deck_text(deck)
        if decks is not None:
            request.decks.CopyFrom(_decks(decks))
        if game is not None:
            request.file_text = file_text(game)
        if turn is not None:
            request.turn = whole_number("turn", turn, 1)
        if games is None:
            fields = self._games.reset(request, arrays)
        else:
            fields = self._here("start from a Game").reset(request, arrays, native_worlds(games))
        return self._batch(fields, arrays, masks, is_shown=True)

    def step(
        self,
        actions: ArrayLike,
        *,
        greedy: ArrayLike | None = None,
        held: ArrayLike | None = None,
        out: Buffers | None = None,
    ) -> Batch:
        """Makes a move in every game. An illegal one raises `HanabiError`, and changes no game.

        `greedy` has the actions that `greedy_input` shows; by default, `actions`. A game for which
        `held` is true stays as it is. The batch's fields are written straight into `out`.
        """
        arrays, masks = (None, None) if out is None else self._arrays(out)
        if greedy is not None:
            greedy = _as_bytes(self.games, greedy)
        if held is not None:
            if (flags := np.asarray(held, np.bool_)).shape != (self.games,):
                raise ValueError(
                    f"held has the shape {flags.shape}, but needs a flag for each game"
                )
            held = flags.tobytes()
        fields = self._games.step(actions, arrays, greedy, held)
        return self._batch(fields, arrays, masks, is_shown=True)

    def _arrays(self, out: Buffers | None) -> tuple[Arrays, NDArray[Any] | None]:
        """Those that the games write, and the one for masks that are wider than theirs."""
        if out is None:
            return None, None
        arrays, masks = arrays_of(out, self._forms), None
        if self._jaxmarl:
            masks, arrays[1] = arrays[1], None
        return arrays, masks

    def _batch(
        self, fields: Any, arrays: Arrays, masks: NDArray[Any] | None, is_shown: bool = False
    ) -> Batch:
        """With no `fields` yet, your policies have to move first."""
        self._shown = is_shown
        while fields is None:
            turns = PolicyTurns(*self._games.policy_turns(self._partners.have_memory()))
            actions = self._partners.act(turns, (self.games, self.rules.players), self._jaxmarl)
            answers = np.zeros(self.games, np.int64)
            answers[turns.games] = actions
            checked = np.frombuffer(_as_bytes(self.games, answers), np.uint8)
            fields = self._games.answer(checked[turns.games].tobytes(), arrays)
        batch = Batch(*fields)
        if jaxmarl := self._jaxmarl:
            batch.observations = jaxmarl.vectors(batch.observations)
            batch.final_observations = jaxmarl.vectors(batch.final_observations)
            if batch.earlier_observations is not None:
                batch.earlier_observations = jaxmarl.vectors(batch.earlier_observations)
            batch.legal_actions = jaxmarl.masks(batch.legal_actions)
            if masks is not None:
                masks[...], batch.legal_actions = batch.legal_actions, masks
        return batch

    def play_out(self, policy: Policy, actions: ArrayLike) -> NDArray[np.uint8]:
        """Steps with `actions` and then by `policy`, and gives the final score of each game in play.

        The policy is asked only about the games that go on. Each place is left at its next game.
        """
        if self._request.all_seats:
            raise ValueError("play_out needs one row for each game; drop all_seats")
        scores, over = np.zeros(self.games, np.uint8), np.zeros(self.games, np.bool_)
        moves = np.array(actions)
        while True:
            batch = self.step(moves, held=over)
            scores[batch.done], over = batch.final_scores, over | batch.done
            if over.all():
                return scores
            legal = batch.legal_actions[going := np.flatnonzero(~over)]
            moves[going] = chosen(policy(batch.observations[going], legal), legal)

    def game(self, game: int = 0) -> Game:
        """A copy of the game in play in this place, in its true colours."""
        return game_of(self._here("be copied").game(whole_number("game", game)), self._jaxmarl)

    def resample(
        self,
        *,
        count: int = 1,
        seed: Seed = None,
        odds: ArrayLike | None = None,
        beliefs: str | None = None,
    ) -> Worlds:
        """As `Game.resample`, for the mover of every game: `count` worlds of one, then of the next.

        `odds` has a first axis for the games, and is in the mover's own colours.
        """
        rows = None if odds is None else np.asarray(odds, np.float64)
        request = resampling(count, seed, rows, beliefs)
        return Worlds(self._here("be resampled").resample(request), self._jaxmarl)

    def _here(self, purpose: str) -> Any:
        if isinstance(self._games, RemoteGames):
            raise _needs_process(purpose)
        return self._games

    def render(self, game: int = 0, *, finished: bool = False) -> str:
        """The mover's view as text: of the game in play, or of the last that ended in its place."""
        return self._inspect(game, finished)[0]

    def replay(self, game: int = 0, *, finished: bool = True) -> str:
        """A hanab.live file: of the last game that ended in this place, or of the one in play."""
        if text := self._inspect(game, finished)[1]:
            return text
        raise ValueError("the game starts from a position, which hanab.live's format cannot hold")

    def _inspect(self, game: int, finished: bool) -> tuple[str, str]:
        found: tuple[str, str] = self._games.inspect(whole_number("game", game), finished)
        return found

    def __getstate__(self) -> dict[str, Any]:
        return self._settings | {
            "request": self._request.SerializeToString(),
            "games": self._here("be copied or pickled").save(),
            "shown": self._shown,
            "partners": self._partners,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        _native.required_extension("A saved environment")
        settings = dict(state)
        request, shown = (
            env_pb2.CreateEnvRequest.FromString(settings.pop("request")),
            settings.pop("shown"),
        )
        self._open(request, None, settings.pop("games"), **settings)
        self._shown = shown

    def close(self) -> None:
        """Frees the games, and stops the local server if there is one."""
        self._games.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _needs_process(purpose: str) -> TypeError:
    return TypeError(
        f"games on a server cannot {purpose}; run `pip install .` in a clone's root, "
        "and give no client"
    )


def _decks(decks: Any) -> env_pb2.EnvDecks:
    if isinstance(decks, str) or not hasattr(decks, "__len__"):
        raise TypeError('decks is a list of decks, each such as "R1 G3 ..." or ["R1", "G3", ...]')
    if len(decks) == 0 or np.asarray(decks[0]).dtype.kind == "U":
        return env_pb2.EnvDecks(
            texts=[deck_text(it if isinstance(it, str) else list(it)) for it in decks]
        )
    cards = np.asarray(decks)
    if cards.ndim != 2 or cards.dtype.kind not in "iu" or (cards.astype(np.uint8) != cards).any():
        raise ValueError("as numbers, decks has a row for each deck, of 5 * suit + rank - 1")
    return env_pb2.EnvDecks(cards=cards.astype(np.uint8).tobytes())


def _as_bytes(games: int, actions: ArrayLike) -> bytes:
    given = np.asarray(actions)
    if given.shape != (games,) or given.dtype.kind not in "iu":
        raise ValueError(
            f"expected {games} whole numbers, one for each game, "
            f"but got {given.dtype} of shape {given.shape}"
        )
    narrow = given.astype(np.uint8)
    if np.count_nonzero(wrapped := narrow != given):
        game = int(wrapped.argmax())
        raise ValueError(f"game {game}: there is no action {given[game]}; see `action_count`")
    return narrow.tobytes()
