import type { JSX } from "preact";

import { type Tournament, TournamentState } from "../gen/hanabi/v1/tournament_pb";

export function Progress({ tournament }: { tournament: Tournament }): JSX.Element {
  const { format, mode, rules, state, paused, gamesPlayed = 0, gamesPlanned } = tournament;
  return (
    <>
      <p class="muted">
        {format}, {mode}, {rules?.variant} for {rules?.players} ·{" "}
        <b class="state">{paused ? "paused" : TournamentState[state]?.toLowerCase()}</b>, {gamesPlayed.toLocaleString("en")} of{" "}
        {gamesPlanned.toLocaleString("en")} games
      </p>
      <progress aria-label="Games played" value={gamesPlayed} max={gamesPlanned} />
    </>
  );
}
