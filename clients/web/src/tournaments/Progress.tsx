import type { JSX } from "preact";

import { type Tournament, TournamentState } from "../gen/hanabi/v1/tournament_pb";
import { counted, dateWords, listed } from "../ui/format";
import { UnusualRules } from "../variants/UnusualRules";

export function isOver({ state }: Tournament): boolean {
  return state !== TournamentState.RUNNING;
}

/** The same for as long as it runs, and again for as long as its results stand. Forfeited games may be played again. */
export function outcomeKey(tournament: Tournament): string {
  return isOver(tournament) ? JSON.stringify([tournament.gamesPlayed, tournament.results]) : "running";
}

/** The protocol calls a paused or waiting tournament running. */
export function stateWord(tournament: Tournament): string {
  if (isOver(tournament)) return TournamentState[tournament.state]?.toLowerCase() ?? "over";
  if (tournament.paused) return "paused";
  return tournament.waitingFor.length > 0 ? "waiting" : "running";
}

export function Progress({ tournament }: { tournament: Tournament }): JSX.Element {
  const { tournamentId, createTime, format, mode, rules, waitingFor, gamesPlayed = 0, gamesPlanned } = tournament;
  const state = stateWord(tournament);
  const missing = [...new Set(waitingFor)].map((bot) => {
    const connections = waitingFor.filter((other) => other === bot).length;
    return connections > 1 ? `${bot} (${connections} times)` : bot;
  });
  return (
    <>
      <p class="caption">
        {dateWords(createTime)} · <code>{tournamentId}</code> · {format}, {mode}, {rules?.variant}, {rules?.players}{" "}
        players
      </p>
      <UnusualRules rules={rules} />
      <p>
        <b class="state">{state}</b>
        {state === "waiting" && ` for ${listed(missing)} to connect`} · {gamesPlayed.toLocaleString("en")} of{" "}
        {counted(gamesPlanned, "game")}
      </p>
      {!isOver(tournament) && <progress aria-label="Games played" value={gamesPlayed} max={gamesPlanned} />}
    </>
  );
}
