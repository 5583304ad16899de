import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Face } from "../table/Cards";
import { NewGame } from "./NewGame";
import { type SavedGame, savedGames } from "./savedGames";
import { gameLink } from "./start";

const FAN = ["red", "yellow", "green", "white", "blue"].map((name) => ({ name, letter: name[0].toUpperCase() }));

function summary({ date, variant, turn, score }: SavedGame): string {
  const state = score === undefined ? turn && `unfinished, last seen at turn ${turn}` : `score ${score}`;
  return [date, variant, state].filter(Boolean).join(" · ");
}

function YourGames(): JSX.Element | null {
  const [saved, setSaved] = useState(savedGames.all);
  const forget = (game: SavedGame): void => {
    if (game.score === undefined && !confirm("Forget this game? Without its link you cannot return to it.")) return;
    savedGames.forget(game);
    setSaved(savedGames.all());
  };
  if (saved.length === 0) return null;
  return (
    <section class="panel">
      <h2>Your games</h2>
      <ul class="links saved">
        {saved.map((game) => (
          <li key={gameLink(game.id, game.token)}>
            <div>
              <a href={gameLink(game.id, game.token)}>{game.label ?? "A new game"}</a>
              <div class="caption">{summary(game)}</div>
            </div>
            <button class="quiet" onClick={() => forget(game)}>
              Forget
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Home(): JSX.Element {
  return (
    <div class="narrow">
      <div class="hero">
        <div class="fan">
          {FAN.map((_, suit) => (
            <Face suits={FAN} suit={suit} rank={suit + 1} />
          ))}
        </div>
        <h1>Light the sky together</h1>
        <p>
          You see every hand but your own. Build each suit from 1 to 5, with a few clues and three lives.{" "}
          <a href="#/help">How to play</a>
        </p>
      </div>
      <NewGame />
      <YourGames />
    </div>
  );
}
