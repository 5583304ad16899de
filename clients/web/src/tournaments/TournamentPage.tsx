import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { arena, persist } from "../api";
import { Problem } from "../calls";
import {
  type NotableGame,
  type SequentialTest,
  type Tournament,
  TournamentState,
  TestVerdict,
} from "../gen/hanabi/v1/tournament_pb";
import { Progress } from "./Progress";
import { HeatMap, Ranking } from "./Results";

function testWords({ first, second, verdict, margin, deals = 0 }: SequentialTest): string {
  const findings: Partial<Record<TestVerdict, string>> = {
    [TestVerdict.FIRST_BETTER]: `${first} scores more than ${second}`,
    [TestVerdict.SECOND_BETTER]: `${second} scores more than ${first}`,
    [TestVerdict.EQUIVALENT]: `${first} and ${second} differ by less than ${margin} points`,
  };
  return `Sequential test, after ${deals} deals: ${findings[verdict] ?? "inconclusive"}.`;
}

function WorstGames({ id, games, over }: { id: string; games: NotableGame[]; over: boolean }): JSX.Element {
  return (
    <section class="panel">
      <h2>Worst games</h2>
      <ul class="links">
        {games.map(({ game = 0, names, score = 0 }) => {
          const label = `Game ${game}, score ${score}: ${names.join(", ")}`;
          return <li>{over ? <a href={`#/review/tournament/${id}/${game}`}>{label}</a> : label}</li>;
        })}
      </ul>
      {!over && <p class="caption">Replays open once the tournament is over, since they show the deals.</p>}
    </section>
  );
}

export function TournamentPage({ id }: { id: string }): JSX.Element {
  const [{ tournament, offline, error }, setState] = useState<{
    tournament?: Tournament;
    offline?: boolean;
    error?: unknown;
  }>({});
  useEffect(() => {
    const stop = new AbortController();
    const follow = async (): Promise<void> => {
      for await (const step of arena.watchTournament({ tournamentId: id }, { signal: stop.signal }))
        setState({ tournament: step.tournament });
    };
    const goOffline = (): void => setState((before) => ({ ...before, offline: true }));
    persist(stop.signal, goOffline, follow).catch((refusal: unknown) => setState({ error: refusal }));
    return () => stop.abort();
  }, [id]);
  if (!tournament) return <div class="narrow">{error ? <Problem error={error} /> : <p class="muted">Loading…</p>}</div>;

  const { name, state, waitingFor, failure, results, entered } = tournament;
  return (
    <div class="wide">
      <section class="panel">
        <h1>{name || id}</h1>
        <Progress tournament={tournament} />
        {offline && <p role="status">Reconnecting…</p>}
        {waitingFor.length > 0 && <p role="status">Waiting for {waitingFor.join(", ")} to connect.</p>}
        {failure && <p class="mistake">{failure}</p>}
        {results?.test && <p>{testWords(results.test)}</p>}
        {results?.faults.map(({ bot, timeouts = 0, disconnects = 0, illegalMoves = 0 }) => (
          <p>
            {bot} forfeited games: {timeouts} by timeout, {disconnects} by disconnect, {illegalMoves} by an illegal
            move.
          </p>
        ))}
      </section>
      {results && <Ranking standings={results.standings} />}
      {results && results.lineups.length > 1 && <HeatMap lineups={results.lineups} />}
      {results && !entered && results.worstGames.length > 0 && (
        <WorstGames id={id} games={results.worstGames} over={state !== TournamentState.RUNNING} />
      )}
    </div>
  );
}
