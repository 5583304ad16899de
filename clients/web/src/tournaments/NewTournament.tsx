import type { JSX } from "preact";

import { arena, randomId } from "../server/api";
import { PageError } from "../server/errors";
import { useDraft } from "../storage";
import { onSubmit, useAction } from "../ui/calls";
import { Problem } from "../ui/Problem";

const EXAMPLE = `name = "Built-in agents"
format = "cross-play"
deals = 200
bot = [
  { agent = "epistemic" },
  { agent = "modal" },
  { agent = "probability" },
]
`;
/** TOML's strings and comments, or else a key. Taking the former first keeps their text from passing for a key. */
const STRING_OR_COMMAND = /(["']?\bcommand["']?\s*=)|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*/gi;

async function create(roster: string, signal: AbortSignal): Promise<void> {
  // The server would take it, and wait for a bot that nobody starts.
  if ([...roster.matchAll(STRING_OR_COMMAND)].some(([, key]) => key)) {
    throw new PageError(
      "A server never runs a bot's command. Remove it and start that bot yourself, under the same name, " +
        "or run this roster in a terminal with “hanabi tournament”.",
    );
  }
  const { tournament } = await arena.createTournament({ roster, requestId: randomId() }, { signal });
  location.hash = `#/tournaments/${tournament?.tournamentId}`;
}

export function NewTournament(): JSX.Element {
  const [roster, setRoster] = useDraft("roster", EXAMPLE);
  const creating = useAction(roster);
  return (
    <form class="panel" onSubmit={onSubmit(() => creating.run((signal) => create(roster, signal)))}>
      <h2>
        <label for="roster">Start one from a roster</label>
      </h2>
      <p class="caption">
        A bot with an <code>agent</code> is built in. One with only a <code>name</code> is yours: play starts once it
        connects under that name. To compare two versions, list both, with <code>format = "versus"</code> and{" "}
        <code>pool = "standard-1"</code>.
      </p>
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
  );
}
