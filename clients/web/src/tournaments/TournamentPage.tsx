import type { JSX } from "preact";

import { type SequentialTest, TestVerdict } from "../gen/hanabi/v1/tournament_pb";
import { arena } from "../server/api";
import { useLoad } from "../ui/calls";
import { Pending } from "../ui/Pending";
import { BotReports } from "./BotReports";
import { Controls } from "./Controls";
import { Faults } from "./Faults";
import { HeatMap } from "./HeatMap";
import { isOver, Progress } from "./Progress";
import { Gaps, Groups, Lineups, Ranking } from "./Scores";

const AGAIN_MS = 1000;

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
  const { name, format, rules, failure, results, gamesPlayed = 0 } = tournament;
  return (
    <div class="wide">
      <section class="panel">
        <h1>{name || id}</h1>
        <Progress tournament={tournament} />
        {failure && <p class="mistake">It failed: {failure}.</p>}
        {results?.test && <p>{testWords(results.test)}</p>}
        <Controls tournament={tournament} onChange={loaded.reload} />
      </section>
      {results && gamesPlayed > 0 && (
        <>
          <Ranking standings={results.standings} />
          <Faults tournament={tournament} />
          <Gaps standings={results.standings} />
          <Groups groups={results.groups} />
          {format === "lineups" ? (
            <Lineups lineups={results.lineups} />
          ) : (
            results.standings.some(({ crossPlay }) => crossPlay) && (
              <HeatMap lineups={results.lineups} variant={rules?.variant ?? ""} />
            )
          )}
          <BotReports tournament={tournament} chosen={query.get("bot")} />
        </>
      )}
    </div>
  );
}
