import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { setQuery, wholeNumber } from "../route";
import { arena } from "../server/api";
import { useLoad } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { NewTournament } from "./NewTournament";
import { isOver, Progress } from "./Progress";
import { matches } from "./search";
import { WHEN_ENTERED } from "./Waiting";

const AGAIN_MS = 3000;
const SHOWN_AT_FIRST = 10;

/** The list does not say who a tournament waits for, so each one that may be waiting is fetched. */
async function withWaiting(listed: Tournament, signal: AbortSignal): Promise<Tournament> {
  if (isOver(listed) || listed.paused) return listed;
  const fetching = arena.getTournament({ tournamentId: listed.tournamentId }, { signal });
  // It may have been deleted since.
  return (await fetching.catch(() => undefined))?.tournament ?? listed;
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

/** The search and the length of the list are in the address, as `search` and `shown`. */
export function TournamentList({ query }: { query: URLSearchParams }): JSX.Element {
  const [search, shown] = [query.get("search") ?? "", wholeNumber(query.get("shown")) || SHOWN_AT_FIRST];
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
  useLayoutEffect(reload, [search, shown]);
  return (
    <div class="narrow">
      <h1>Tournaments</h1>
      <div class="row">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search by name, id, date or state"
          value={search}
          onInput={(e) => setQuery({ search: e.currentTarget.value || undefined, shown: undefined })}
        />
      </div>
      <Problem error={error} onRetry={reload} />
      {found?.length === 0 && <p class="muted">{search ? "None matches." : `There are none yet. ${WHEN_ENTERED}`}</p>}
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
          <button onClick={() => setQuery({ shown: 2 * shown })}>Older tournaments</button>
        </p>
      )}
      <NewTournament />
    </div>
  );
}
