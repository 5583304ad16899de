import type { JSX } from "preact";

import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { arena, exportText } from "../server/api";
import { reasonOf } from "../server/errors";
import { useAction } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { isOver } from "./Progress";

/** Long enough for any browser to have read the file. */
const DOWNLOAD_MS = 60_000;

async function downloadReport(tournamentId: string, signal: AbortSignal): Promise<void> {
  const html = await exportText({ tournamentId, format: ExportFormat.HTML }, signal);
  const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: `tournament-${tournamentId}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

async function remove(tournamentId: string, signal: AbortSignal): Promise<void> {
  await arena.deleteTournament({ tournamentId }, { signal }).catch((error: unknown) => {
    // A call that was repeated after an outage finds it gone.
    if (reasonOf(error) !== "TOURNAMENT_NOT_FOUND") throw error;
  });
  location.replace("#/tournaments");
}

/** What can be done with a tournament. An entrant may only take its report. */
export function Controls({ tournament, onChange }: { tournament: Tournament; onChange(): void }): JSX.Element {
  const { tournamentId, paused, entered, gamesPlayed = 0 } = tournament;
  const action = useAction();
  const button = (label: string, work: (signal: AbortSignal) => Promise<unknown>, question?: string): JSX.Element => (
    <button disabled={action.busy} onClick={() => (!question || confirm(question)) && action.run(work)}>
      {label}
    </button>
  );
  const change = (call: "pauseTournament" | "resumeTournament" | "cancelTournament") => (signal: AbortSignal) =>
    arena[call]({ tournamentId }, { signal }).then(onChange);
  const steers = !entered && !isOver(tournament);
  return (
    <>
      <div class="row">
        {gamesPlayed > 0 && button("Download the full report", (signal) => downloadReport(tournamentId, signal))}
        {steers && (paused ? button("Resume", change("resumeTournament")) : button("Pause", change("pauseTournament")))}
        {steers && button("Cancel", change("cancelTournament"), "Stop this tournament for good? Its results are kept.")}
        {!entered &&
          button("Delete", (signal) => remove(tournamentId, signal), "Delete this tournament and its games for good?")}
      </div>
      <Problem error={action.error} />
    </>
  );
}
