import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { arena } from "../server/api";
import { useLoad } from "../ui/calls";
import { dateWords } from "../ui/format";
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

/** The server cannot search, so the page needs them all. */
async function listAll(signal: AbortSignal): Promise<Tournament[]> {
  const all: Tournament[] = [];
  let pageToken = "";
  do {
    const page = await arena.listTournaments({ pageToken, withEntered: true }, { signal });
    for (const listed of page.tournaments) all.push(await withWaiting(listed, signal));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return all;
}

function matches(tournament: Tournament, search: string): boolean {
  const { name, tournamentId, format, rules, createTime } = tournament;
  const text = [name, tournamentId, format, rules?.variant, stateWord(tournament), dateWords(createTime)].join(" ");
  return search.split(" ").every((word) => text.toLowerCase().includes(word.toLowerCase()));
}

export function TournamentList(): JSX.Element {
  const { value: all, error, reload } = useLoad("all", listAll, () => AGAIN_MS);
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  const found = all?.filter((tournament) => matches(tournament, search)) ?? [];
  return (
    <div class="narrow">
      <h1>Tournaments</h1>
      <div class="row">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search by name, id, date or state"
          onInput={(e) => setSearch(e.currentTarget.value)}
        />
      </div>
      <Problem error={error} onRetry={reload} />
      {all && found.length === 0 && <p class="muted">{all.length === 0 ? "There are none yet." : "None matches."}</p>}
      {found.slice(0, shown).map((tournament) => (
        <section class="panel tournament" key={tournament.tournamentId}>
          <h2>
            <a href={`#/tournaments/${tournament.tournamentId}`}>{tournament.name || tournament.tournamentId}</a>
          </h2>
          <Progress tournament={tournament} />
        </section>
      ))}
      {found.length > shown && (
        <p class="row">
          <button onClick={() => setShown(2 * shown)}>Older tournaments</button>
        </p>
      )}
      <NewTournament />
    </div>
  );
}
