import type { JSX } from "preact";

import { type SequentialTest, TestVerdict } from "../gen/hanabi/v1/tournament_pb";
import { backTo } from "../route";
import { arena } from "../server/api";
import { reasonOf } from "../server/errors";
import { useLoad } from "../ui/calls";
import { Pending } from "../ui/Pending";
import { Prose } from "../ui/Prose";
import { Controls } from "./Controls";
import { isOver, Progress } from "./Progress";
import { Results } from "./Results";
import { Waiting, WHEN_ENTERED } from "./Waiting";

const AGAIN_MS = 1000;
/** One that is over may yet have its forfeits played again. */
const AGAIN_WHEN_OVER_MS = 5000;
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

export function TournamentPage({ id, query }: { id: string; query: URLSearchParams }): JSX.Element {
  const loaded = useLoad(
    id,
    async (signal) => (await arena.getTournament({ tournamentId: id }, { signal })).tournament,
    (tournament) => (isOver(tournament) ? AGAIN_WHEN_OVER_MS : AGAIN_MS),
  );
  const tournament = loaded.value;
  const back = { href: backTo("tournaments"), label: "All tournaments" };
  if (!tournament) {
    return (
      <>
        <Pending loaded={loaded} back={back}>
          Loading…
        </Pending>
        {reasonOf(loaded.error) === "NOT_OWNER" && (
          <p class="narrow">
            {WHEN_ENTERED} <button onClick={loaded.reload}>Look again</button>
          </p>
        )}
      </>
    );
  }
  const { name, mode, failure, results, gamesPlayed = 0 } = tournament;
  return (
    <div class="wide">
      <p class="origin">
        <a href={back.href}>{back.label}</a>
      </p>
      <section class="panel">
        <h1>{name || id}</h1>
        <Progress tournament={tournament} />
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
        <Waiting tournament={tournament} />
      </section>
      {gamesPlayed > 0 && <Results tournament={tournament} query={query} />}
    </div>
  );
}
