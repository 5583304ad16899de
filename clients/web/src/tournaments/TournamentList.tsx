import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { arena } from "../server/api";
import { useLoad } from "../ui/calls";
import { dateWords, isoDate } from "../ui/format";
import { Problem } from "../ui/Problem";
import { NewTournament } from "./NewTournament";
import { isOver, Progress, stateWord } from "./Progress";

const AGAIN_MS = 3000;
const SHOWN_AT_FIRST = 10;

/** The list does not say who a tournament waits for, so each one that may be waiting is fetched. */
async function withWaiting(listed: Tournament, signal: AbortSignal): Promise<Tournament> {
  if (isOver(listed) || listed.paused) return listed;
  const fetching = arena.getTournament({ tournamentId: listed.tournamentId }, { signal });
  // It may have been deleted since.
  return (await fetching.catch(() => undefined))?.tournament ?? listed;
}

function matches(tournament: Tournament, search: string): boolean {
  const { name, tournamentId, format, rules, createTime } = tournament;
  const dates = [dateWords(createTime), isoDate(createTime)];
  const text = [name, tournamentId, format, rules?.variant, stateWord(tournament), ...dates].join(" ");
  return search.split(" ").every((word) => text.toLowerCase().includes(word.toLowerCase()));
}

/** The newest that match, and one more if there is one. The server cannot search, so this goes through its pages. */
async function find(search: string, count: number, signal: AbortSignal): Promise<Tournament[]> {
  const found: Tournament[] = [];
  let pageToken = "";
  do {
    const page = await arena.listTournaments({ pageToken, withEntered: true }, { signal });
    for (const listed of page.tournaments) {
      const tournament = await withWaiting(listed, signal);
      if (matches(tournament, search)) found.push(tournament);
      if (found.length > count) return found;
    }
    pageToken = page.nextPageToken;
  } while (pageToken);
  return found;
}

export function TournamentList(): JSX.Element {
  const [{ search, shown }, setWanted] = useState({ search: "", shown: SHOWN_AT_FIRST });
  const {
    value: found,
    error,
    reload,
  } = useLoad(
    "list",
    (signal) => find(search, shown, signal),
    () => AGAIN_MS,
  );
  // Under one key, the old list stays on show until the new one is there.
  const want = (wanted: { search: string; shown: number }): void => {
    setWanted(wanted);
    reload();
  };
  return (
    <div class="narrow">
      <h1>Tournaments</h1>
      <div class="row">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search by name, id, date or state"
          onInput={(e) => want({ search: e.currentTarget.value, shown: SHOWN_AT_FIRST })}
        />
      </div>
      <Problem error={error} onRetry={reload} />
      {found?.length === 0 && <p class="muted">{search ? "None matches." : "There are none yet."}</p>}
      {found?.slice(0, shown).map((tournament) => (
        <section class="panel tournament" key={tournament.tournamentId}>
          <h2>
            <a href={`#/tournaments/${tournament.tournamentId}`}>{tournament.name || tournament.tournamentId}</a>
          </h2>
          <Progress tournament={tournament} />
        </section>
      ))}
      {found && found.length > shown && (
        <p class="row">
          <button onClick={() => want({ search, shown: 2 * shown })}>Older tournaments</button>
        </p>
      )}
      <NewTournament />
    </div>
  );
}
