import type { JSX } from "preact";

import { type SequentialTest, TestVerdict } from "../gen/hanabi/v1/tournament_pb";
import { arena } from "../server/api";
import { useLoad } from "../ui/calls";
import { Pending } from "../ui/Pending";
import { Prose } from "../ui/Prose";
import { Controls } from "./Controls";
import { isOver, Progress, stateWord } from "./Progress";
import { Results } from "./Results";

const AGAIN_MS = 1000;
const MODES: Partial<Record<string, string>> = {
  fair: "Fair: no bot meets a deal twice, unless it is built in.",
  trusted: "Trusted: every line-up plays the same deals, and bots are trusted not to remember them.",
  untrusted: "Untrusted: every game has a deal of its own, and no connection holds two of its seats.",
};

function testWords({ first, second, verdict, margin, deals = 0 }: SequentialTest): string {
  const findings: Partial<Record<TestVerdict, string>> = {
    [TestVerdict.FIRST_BETTER]: `${first} scores more than ${second}`,
    [TestVerdict.SECOND_BETTER]: `${second} scores more than ${first}`,
    [TestVerdict.EQUIVALENT]: `${first} and ${second} differ by less than ${margin} points`,
  };
  return `Sequential test, after ${deals} deals: ${findings[verdict] ?? "inconclusive"}.`;
}

function HowToConnect(): JSX.Element {
  const server = location.protocol === "https:" ? location.origin : location.host;
  return (
    <p class="caption connect">
      Start each missing bot with <code>HANABI_SERVER={server}</code>, its name in <code>HANABI_BOT_NAME</code>, and
      your key in <code>HANABI_API_KEY</code> if the server has keys. For a program that reads lines, then run{" "}
      <code>hanabi bot --jsonl -- COMMAND</code>.
    </p>
  );
}

export function TournamentPage({ id, query }: { id: string; query: URLSearchParams }): JSX.Element {
  const loaded = useLoad(
    id,
    async (signal) => (await arena.getTournament({ tournamentId: id }, { signal })).tournament,
    (tournament) => (isOver(tournament) ? undefined : AGAIN_MS),
  );
  const tournament = loaded.value;
  if (!tournament) {
    return (
      <Pending loaded={loaded} back={{ href: "#/tournaments", label: "All tournaments" }}>
        Loading…
      </Pending>
    );
  }
  const { name, mode, failure, results, gamesPlayed = 0 } = tournament;
  return (
    <div class="wide">
      <section class="panel">
        <h1>{name || id}</h1>
        <Progress tournament={tournament} />
        {stateWord(tournament) === "waiting" && <HowToConnect />}
        {Object.values(tournament.turnedAway).map((sentence) => (
          <p class="caption warning">
            <Prose text={sentence} />, so it gets no game.
          </p>
        ))}
        <p class="caption">{MODES[mode]}</p>
        {failure && (
          <p class="mistake">
            It failed: <Prose text={failure} />.
          </p>
        )}
        {results?.test && <p>{testWords(results.test)}</p>}
        <Controls tournament={tournament} onChange={loaded.reload} />
      </section>
      {gamesPlayed > 0 && <Results tournament={tournament} bot={query.get("bot")} />}
    </div>
  );
}
