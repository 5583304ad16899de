import type { JSX } from "preact";

import { setQuery } from "../route";
import { savedGames } from "./savedGames";
import { gameLink } from "./start";

/** Stands in for a game whose link has lost its token. */
export function NoSeat({ id }: { id: string }): JSX.Element {
  const seats = savedGames.all().filter((game) => game.id === id && game.token);
  return (
    <section class="narrow panel">
      <h1>This link has no seat</h1>
      <p>Its last part is missing, which lets you see the cards and move. Ask for it again, and copy all of it.</p>
      <p class="row">
        {seats.map(({ token, label }) => (
          <a class="button primary" href={gameLink(id, token)}>
            Return to your seat{label && `: ${label}`}
          </a>
        ))}
        <button onClick={() => setQuery({ watch: "" })}>Only watch</button>
      </p>
    </section>
  );
}
