import type { JSX } from "preact";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { isOver } from "./Progress";

interface GameLinkProps {
  tournament: Tournament;
  game: number;
  turn?: number | "last";
  /** Set if the reader may not see it. */
  withheld?: boolean;
}

/** Names a game, and leads to its review once the tournament is over. Until then a replay would show a deal. */
export function GameLink({ tournament, game, turn = 1, withheld }: GameLinkProps): JSX.Element {
  if (withheld || !isOver(tournament)) return <>Game {game}</>;
  return (
    <a class="nowrap" href={`#/review/tournament/${tournament.tournamentId}/${game}?turn=${turn}`}>
      Game {game}
    </a>
  );
}
