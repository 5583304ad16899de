import type { JSX } from "preact";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { useLoad } from "../ui/calls";
import { loadAnalysis } from "./analysis";
import { BotReports } from "./BotReports";
import { Faults } from "./Faults";
import { HeatMap } from "./HeatMap";
import { isOver } from "./Progress";
import { Gaps, Groups, hasRanks, Lineups, Ranking } from "./Scores";

/** All that a tournament's games show, once there are any. */
export function Results({ tournament, bot }: { tournament: Tournament; bot: string | null }): JSX.Element {
  const { tournamentId, format, rules, results } = tournament;
  const { standings = [], groups = [], lineups = [] } = results ?? {};
  const analysis = useLoad(`${isOver(tournament)}`, (signal) => loadAnalysis(tournamentId, signal));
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
      <BotReports tournament={tournament} loaded={analysis} chosen={bot} />
    </>
  );
}
