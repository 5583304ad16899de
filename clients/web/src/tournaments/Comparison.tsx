import type { JSX } from "preact";

import type { Lineup, Tournament } from "../gen/hanabi/v1/tournament_pb";
import { setQuery } from "../route";
import { typedMoveWords } from "../table/words";
import { useLoad } from "../ui/calls";
import { Fold } from "../ui/Fold";
import { counted, signed } from "../ui/format";
import { Problem } from "../ui/Problem";
import { interval } from "./figures";
import { GameLink } from "./GameLink";
import { loadGames, type TournamentGame } from "./games";
import { isOver, outcomeKey } from "./Progress";
import { Mean, Sheet } from "./Scores";

/** Games listed that lost most, and as many that gained most. */
const LISTED_GAMES = 5;
const MOST_GAMES_READ = 5000;

interface Pair {
  tournament: Tournament;
  before: string;
  after: string;
}

/** Whom a bot plays with, in words that are the same for two bots in like line-ups. */
function company({ format }: Tournament, { bot, partner }: Pick<Lineup, "bot" | "partner">): string {
  // In cross-play, a bot's games with itself stand beside the others' games with it.
  return partner === bot && format !== "cross-play" ? "itself" : partner;
}

function verdictWords({ tournament, before, after }: Pair): string {
  const names = [before, after];
  const lead = tournament.results?.differences.find(({ bot, other }) => names.includes(bot) && names.includes(other));
  if (!lead?.points) return "They have no games to compare.";
  const { value = 0, low = 0, high = 0 } = lead.points;
  const [gain, least, most] = lead.bot === after ? [value, low, high] : [-value, -high, -low];
  const verdict = lead.tied ? "These games do not tell the two apart" : `${after} is ${gain > 0 ? "better" : "worse"}`;
  return `${verdict}: ${signed(gain)} points a game (${interval({ low: least, high: most })}).`;
}

function ChangedGames({ tournament, before, after }: Pair): JSX.Element {
  const { value, error, reload } = useLoad(`${before} ${after} ${outcomeKey(tournament)}`, (signal) =>
    loadGames(tournament.tournamentId, ({ bot }) => bot === before || bot === after, [0, MOST_GAMES_READ], signal),
  );
  if (!value) return <Problem error={error} onRetry={reload} />;
  const setting = (game: TournamentGame): string => `${game.deal} ${game.seat} ${company(tournament, game)}`;
  const scored = (name: string): TournamentGame[] => value.filter(({ bot, score }) => bot === name && score !== null);
  const earlier = new Map(scored(before).map((game) => [setting(game), game]));
  const pairs = scored(after).flatMap((now) => {
    const then = earlier.get(setting(now));
    return then ? [{ then, now, gain: (now.score ?? 0) - (then.score ?? 0) }] : [];
  });
  pairs.sort((a, b) => a.gain - b.gain);
  const worse = pairs.filter(({ gain }) => gain < 0).slice(0, LISTED_GAMES);
  const better = pairs.filter(({ gain }) => gain > 0).slice(-LISTED_GAMES);
  const line = ({ then, now, gain }: (typeof pairs)[number]): JSX.Element => {
    const turn = 1 + (now.moves ?? []).findIndex((move, place) => move !== then.moves?.[place]);
    return (
      <li>
        <b>{signed(gain, 0)}</b> with {company(tournament, now)}. They part at turn {turn}:
        {[then, now].map(({ bot, game, score, moves }) => (
          <div>
            {bot}: {typedMoveWords(moves?.[turn - 1] ?? "")}, and scores {score}.{" "}
            <GameLink tournament={tournament} game={game} turn={turn} />
          </div>
        ))}
      </li>
    );
  };
  return (
    <>
      <ul aria-label="Games that changed most">{[...worse, ...better.reverse()].map(line)}</ul>
      <p class="caption">
        {pairs.length > 0
          ? `From ${counted(pairs.length, "game")} in which both had the same deal, seat and partners.`
          : "You can see no games in which both had the same deal, seat and partners."}
      </p>
    </>
  );
}

/** What one bot gains over another, such as its own earlier version. The address names them, as `before` and `after`. */
export function Comparison({
  tournament,
  query,
}: {
  tournament: Tournament;
  query: URLSearchParams;
}): JSX.Element | null {
  const { lineups = [], differences = [] } = tournament.results ?? {};
  const compared = new Set(differences.flatMap(({ bot, other }) => [bot, other]));
  // The line-ups are in the roster's order, which does not change as the games come in.
  const bots = [...new Set(lineups.map(({ bot }) => bot))].filter((bot) => compared.has(bot));
  if (bots.length < 2) return null;
  const chosen = (name: string, among: string[]): string => among.find((bot) => bot === query.get(name)) ?? among[0];
  const before = chosen("before", bots);
  const others = bots.filter((bot) => bot !== before);
  const pair = { tournament, before, after: chosen("after", others) };
  const picker = (name: "before" | "after", label: string, among: string[]): JSX.Element => (
    <select aria-label={label} value={pair[name]} onChange={(e) => setQuery({ [name]: e.currentTarget.value })}>
      {among.map((bot) => (
        <option value={bot}>{bot}</option>
      ))}
    </select>
  );
  const rows = lineups.flatMap((now) => {
    const partner = company(tournament, now);
    const then = lineups.find((other) => other.bot === before && company(tournament, other) === partner);
    const means = [then, now].map((lineup) => lineup?.figures?.mean);
    if (now.bot !== pair.after || !means[0] || !means[1]) return [];
    return (
      <tr>
        <th scope="row">{partner}</th>
        <td>
          <b>{signed((means[1].value ?? 0) - (means[0].value ?? 0))}</b>
        </td>
        {means.map((mean) => (
          <Mean of={mean} />
        ))}
      </tr>
    );
  });
  return (
    <section class="panel report" aria-label="Comparison">
      <h2>Two bots or versions, side by side</h2>
      <div class="row">
        {picker("after", "Version", others)} against {picker("before", "Baseline", bots)}
      </div>
      <p class="gain">{verdictWords(pair)}</p>
      {rows.length > 0 && <Sheet header={["With", "Gain", before, pair.after]} rows={rows} />}
      {!isOver(tournament) && (
        <p class="caption">Until it is over, the table may count games that the gain above it does not.</p>
      )}
      {isOver(tournament) && (
        <Fold title="The games that changed most" name="changed" query={query}>
          <ChangedGames {...pair} />
        </Fold>
      )}
    </section>
  );
}
