import type { JSX } from "preact";

import { type FaultCount, type Tournament, TournamentState } from "../gen/hanabi/v1/tournament_pb";
import { counted, listed } from "../ui/format";
import { Prose } from "../ui/Prose";
import type { Analysis } from "./analysis";
import { GameLink } from "./GameLink";
import { isOver } from "./Progress";

function faultWords(faults: FaultCount): string {
  const { timeouts = 0, disconnects = 0, illegalMoves = 0, retriedMoves = 0, replacedMoves = 0 } = faults;
  const counts: [number, string, string][] = [
    [timeouts, "game", "forfeited by running out of time"],
    [disconnects, "game", "forfeited by an exit or a lost connection"],
    [illegalMoves, "game", "forfeited by an illegal move"],
    [retriedMoves, "illegal move", "asked again"],
    [replacedMoves, "illegal move", "replaced by the server's"],
  ];
  return listed(counts.flatMap(([count, noun, how]) => (count > 0 ? `${counted(count, noun)} ${how}` : [])));
}

export function forfeitCount({ timeouts = 0, disconnects = 0, illegalMoves = 0 }: FaultCount): number {
  return timeouts + disconnects + illegalMoves;
}

/** Why the ranking has fewer of a bot's forfeits, if it does. */
function rankedWords({ results, state }: Tournament, faults: FaultCount): string {
  const standing = results?.standings.find(({ bot }) => bot === faults.bot);
  const [all, ranked] = [forfeitCount(faults), standing?.forfeits ?? 0];
  if (!standing || all === ranked) return "";
  const others = [
    "as another bot's partner",
    ...(results?.lineups.some(({ unranked }) => unranked) ? ["in line-ups that are not ranked"] : []),
    ...(state === TournamentState.FINISHED ? [] : ["on deals that not every line-up has finished"]),
  ];
  return ` Its ranking counts ${ranked} of these ${all} forfeits. The rest were ${listed(others, "or")}.`;
}

/** A forfeit's sentence, and the bot's log if that follows. */
export function Detail({ text }: { text: string }): JSX.Element {
  const [sentence = "", ...log] = text.split("\n");
  return (
    <>
      <Prose text={sentence} />
      {log.length > 0 && <pre class="log">{log.map((line) => line.trimStart()).join("\n")}</pre>}
    </>
  );
}

/** Each bot's forfeits, with the first game of each kind. */
export function Faults({ tournament, analysis }: { tournament: Tournament; analysis?: Analysis }): JSX.Element | null {
  const all = tournament.results?.faults ?? [];
  if (all.length === 0) return null;
  // An entrant may open only its own bots' games, and its analysis holds just those bots.
  const isRival = (name: string): boolean => tournament.entered && !analysis?.bots.some(({ bot }) => bot === name);
  return (
    <section class="panel" aria-label="Forfeits">
      <h2>Forfeits and illegal moves</h2>
      {all.map((faults) => (
        <>
          <p>
            <b>{faults.bot}</b>: {faultWords(faults)}.{rankedWords(tournament, faults)}
          </p>
          <ul>
            {faults.examples.map(({ game = 0, detail }) => (
              <li>
                <GameLink tournament={tournament} game={game} turn="last" withheld={isRival(faults.bot)} />:{" "}
                <Detail text={detail} />
              </li>
            ))}
          </ul>
        </>
      ))}
      <p class="caption">
        These are the first of each kind; a bot's report lists more.
        {tournament.entered && " You can open only your own bots' games."}
        {!isOver(tournament) && " The games open once the tournament is over."}
      </p>
    </section>
  );
}
