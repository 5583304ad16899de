import type { JSX } from "preact";

import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { backTo } from "../route";
import { arena, exportText } from "../server/api";
import { reasonOf } from "../server/errors";
import { useAction } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { isOver } from "./Progress";
import { missingCommands } from "./Waiting";

/** Long enough for any browser to have read the file. */
const DOWNLOAD_MS = 60_000;
const CANCEL = "Stop this tournament for good? Its results are kept.";
const DELETE = "Delete this tournament and its games for good?";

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
  location.replace(backTo("tournaments"));
}

type Work = (signal: AbortSignal) => Promise<unknown>;

/**
 * What can be done with a tournament. An entrant may only take its report. Pause and Resume each keep their own
 * place, and the report's button comes last, so that none slides under a finger.
 */
export function Controls({ tournament, onChange }: { tournament: Tournament; onChange(): void }): JSX.Element {
  const { tournamentId, paused, entered, gamesPlayed = 0 } = tournament;
  const action = useAction();
  const button = (label: string, work: Work, { question = "", isOff = false } = {}): JSX.Element => (
    <button
      key={label}
      disabled={action.busy || isOff}
      onClick={() => (!question || confirm(question)) && action.run(work)}
    >
      {label}
    </button>
  );
  const change = (call: "pauseTournament" | "resumeTournament" | "cancelTournament") => (signal: AbortSignal) =>
    arena[call]({ tournamentId }, { signal }).then(onChange);
  const steers = !entered && !isOver(tournament);
  const needsTerminal = missingCommands(tournament).length > 0;
  return (
    <>
      <div class="row">
        {steers && button("Pause", change("pauseTournament"), { isOff: paused })}
        {steers && button("Resume", change("resumeTournament"), { isOff: !paused || needsTerminal })}
        {steers && button("Cancel", change("cancelTournament"), { question: CANCEL })}
        {!entered && button("Delete", (signal) => remove(tournamentId, signal), { question: DELETE })}
        {gamesPlayed > 0 && button("Download the full report", (signal) => downloadReport(tournamentId, signal))}
      </div>
      <Problem error={action.error} />
    </>
  );
}
