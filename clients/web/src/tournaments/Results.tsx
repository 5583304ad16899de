import type { JSX } from "preact";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { useLoad } from "../ui/calls";
import { loadAnalysis } from "./analysis";
import { BotReports } from "./BotReports";
import { Comparison } from "./Comparison";
import { Faults } from "./Faults";
import { HeatMap } from "./HeatMap";
import { outcomeKey } from "./Progress";
import { Gaps, Groups, hasRanks, Lineups, Ranking } from "./Scores";

/** All that a tournament's games show, once there are any. */
export function Results({ tournament, query }: { tournament: Tournament; query: URLSearchParams }): JSX.Element {
  const { tournamentId, format, rules, results } = tournament;
  const { standings = [], groups = [], lineups = [] } = results ?? {};
  const analysis = useLoad(outcomeKey(tournament), (signal) => loadAnalysis(tournamentId, signal));
  return (
    <>
      <Ranking tournament={tournament} />
      <Faults tournament={tournament} analysis={analysis.value} />
      {hasRanks(tournament) && <Gaps standings={standings} />}
      {hasRanks(tournament) && <Groups groups={groups} />}
      {format === "lineups" ? (
        <Lineups lineups={lineups} />
      ) : (
        standings.some(({ crossPlay }) => crossPlay) && <HeatMap lineups={lineups} variant={rules?.variant ?? ""} />
      )}
      {hasRanks(tournament) && <Comparison tournament={tournament} query={query} />}
      <BotReports tournament={tournament} loaded={analysis} query={query} />
    </>
  );
}
