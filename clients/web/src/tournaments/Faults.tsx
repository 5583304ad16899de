import type { JSX } from "preact";

import type { FaultCount, Tournament } from "../gen/hanabi/v1/tournament_pb";
import { counted, listed } from "../ui/format";
import { GameLink } from "./GameLink";
import { isOver } from "./Progress";

function faultWords(faults: FaultCount): string {
  const { timeouts = 0, disconnects = 0, illegalMoves = 0, retriedMoves = 0, replacedMoves = 0 } = faults;
  const counts: [number, string, string][] = [
    [timeouts, "game", "forfeited by running out of time"],
    [disconnects, "game", "forfeited by a lost connection"],
    [illegalMoves, "game", "forfeited by an illegal move"],
    [retriedMoves, "illegal move", "asked again"],
    [replacedMoves, "illegal move", "replaced by the server's"],
  ];
  return listed(counts.flatMap(([count, noun, how]) => (count > 0 ? `${counted(count, noun)} ${how}` : [])));
}

/** Each bot's forfeits, with the first game of each kind. */
export function Faults({ tournament }: { tournament: Tournament }): JSX.Element | null {
  const all = tournament.results?.faults ?? [];
  if (all.length === 0) return null;
  return (
    <section class="panel" aria-label="Forfeits">
      <h2>Forfeits and illegal moves</h2>
      {all.map((faults) => (
        <>
          <p>
            <b>{faults.bot}</b>: {faultWords(faults)}.
          </p>
          <ul>
            {faults.examples.map(({ game = 0, detail }) => (
              <li>
                <GameLink tournament={tournament} game={game} turn="last" />: {detail}
              </li>
            ))}
          </ul>
        </>
      ))}
      <p class="caption">
        A forfeit counts as 0 for the bot at fault, and not at all for its partner. This is the first of each kind; a
        bot's report lists more.
        {!isOver(tournament) && " The games open once the tournament is over."}
      </p>
    </section>
  );
}
