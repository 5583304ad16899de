import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { arena } from "../api";
import { onSubmit, Problem, useAction, useLoad } from "../calls";
import { Progress } from "./Progress";

const EXAMPLE = `name = "Built-in agents"
format = "cross-play"
deals = 200
bot = [
  { agent = "epistemic" },
  { agent = "modal" },
  { agent = "probability" },
]
`;

export function TournamentList(): JSX.Element {
  const [pageToken, setPageToken] = useState("");
  const { value: page, error } = useLoad(pageToken, (signal) =>
    arena.listTournaments({ pageToken, withEntered: true }, { signal }),
  );
  const [roster, setRoster] = useState(EXAMPLE);
  const creating = useAction();
  const create = async (): Promise<void> => {
    const { tournament } = await arena.createTournament({ roster });
    location.hash = `#/tournaments/${tournament?.tournamentId}`;
  };
  return (
    <div class="narrow">
      <h1>Tournaments</h1>
      <Problem error={error} />
      {page?.tournaments.length === 0 && <p class="muted">This server has run none yet.</p>}
      {page?.tournaments.map((tournament) => (
        <section class="panel">
          <h2>
            <a href={`#/tournaments/${tournament.tournamentId}`}>{tournament.name || tournament.tournamentId}</a>
          </h2>
          <Progress tournament={tournament} />
        </section>
      ))}
      {page?.nextPageToken && <button onClick={() => setPageToken(page.nextPageToken)}>Older tournaments</button>}
      <form class="panel" onSubmit={onSubmit(() => creating.run(create))}>
        <h2>
          <label for="roster">Start one from a roster</label>
        </h2>
        <textarea
          id="roster"
          rows={9}
          spellcheck={false}
          value={roster}
          onInput={(e) => setRoster(e.currentTarget.value)}
        />
        <button class="primary" disabled={creating.busy}>
          Start
        </button>
        <Problem error={creating.error} />
      </form>
    </div>
  );
}
