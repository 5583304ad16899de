import type { JSX } from "preact";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { setQuery } from "../route";
import { typedMoveWords as words } from "../table/words";
import type { Loaded } from "../ui/calls";
import { Fold } from "../ui/Fold";
import { counted } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Prose } from "../ui/Prose";
import type { Analysis, BotAnalysis } from "./analysis";
import { BotGames } from "./BotGames";
import { Detail } from "./Faults";
import { worth } from "./figures";
import { GameLink } from "./GameLink";
import { isOver } from "./Progress";

const ERRORS: Partial<Record<string, string>> = {
  known_misplay: "Played a card known not to play",
  known_critical_discard: "Discarded a card known to be critical",
  known_playable_discard: "Discarded a card known to play",
};

function Part({ title, items }: { title: string; items: JSX.Element[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul aria-label={title}>{items}</ul>
    </>
  );
}

function BotReport({ tournament, bot }: { tournament: Tournament; bot: BotAnalysis }): JSX.Element {
  const findings = bot.findings.map(({ points, low, high, self_play_gain: alone, text, examples }) => (
    <li>
      {low !== null && high !== null && (
        <b>
          {worth({ value: points, low, high }, "points a game")}
          {alone && `, and ${worth(alone, "in self-play")}`}.{" "}
        </b>
      )}
      <Prose text={text} />
      <ul>
        {examples.map(({ game, turn, move, better }) => (
          <li>
            <GameLink tournament={tournament} game={game} turn={turn} />, turn {turn}: {words(move)}. Better:{" "}
            {words(better)}.
          </li>
        ))}
      </ul>
    </li>
  ));
  const errors = Object.entries(bot.moves > 0 ? bot.errors : {}).map(([kind, { count, examples }]) => (
    <li>
      {ERRORS[kind] ?? kind}: <b>{count}</b>
      <ul>
        {examples.map(({ game, turn, move, text }) => (
          <li>
            <GameLink tournament={tournament} game={game} turn={turn} />, turn {turn}: {words(move)}.{" "}
            <Prose text={text} />
          </li>
        ))}
      </ul>
    </li>
  ));
  const worst = bot.worst_games.map(({ game, names, score, stack_sum: stacks }) => (
    <li>
      <GameLink tournament={tournament} game={game} />: score {score}
      {stacks !== score && `, with ${stacks} on the stacks`} <span class="muted">({names.join(", ")})</span>
    </li>
  ));
  const forfeits = bot.forfeits.map(({ game, detail }) => (
    <li>
      <GameLink tournament={tournament} game={game} turn="last" />: <Detail text={detail} />
    </li>
  ));
  return (
    <>
      <Part title="What to fix first" items={findings} />
      <Part title={`Errors that the logic proves, in ${counted(bot.moves, "move")}`} items={errors} />
      <Part
        title="How it plays"
        items={bot.behaviour.habits.map((habit) => (
          <li>{habit}</li>
        ))}
      />
      <Part title="Its worst games" items={worst} />
      <Part title="Its first forfeits" items={forfeits} />
    </>
  );
}

interface BotReportsProps {
  tournament: Tournament;
  loaded: Loaded<Analysis>;
  query: URLSearchParams;
}

/** Why one bot loses points. The server goes over every game for it, so while they come in it is updated on request. */
export function BotReports({ tournament, loaded, query }: BotReportsProps): JSX.Element {
  const { gamesPlayed = 0 } = tournament;
  const over = isOver(tournament);
  const { value: analysis, error, reload } = loaded;
  // Not the leader by default, which may change under the reader.
  const shown = analysis?.bots.find(({ bot }) => bot === query.get("bot")) ?? analysis?.bots.at(0);
  const choose = (bot: string): void => setQuery({ bot, games: query.has("games") ? "" : undefined });
  return (
    <section class="panel report" aria-label="Report on a bot">
      <h2>Report on a bot</h2>
      <Problem error={error} onRetry={reload} />
      {!analysis && !error && <p class="muted">Going over the games…</p>}
      {analysis && shown && (
        <>
          <div class="row">
            <select aria-label="Bot" value={shown.bot} onChange={(e) => choose(e.currentTarget.value)}>
              {analysis.bots.map(({ bot }) => (
                <option value={bot}>{bot}</option>
              ))}
            </select>
            {analysis.games < gamesPlayed && <button onClick={reload}>Bring up to date</button>}
          </div>
          {!over && (
            <p class="caption">
              After {counted(analysis.games, "game")}. The games open once the tournament is over, since they show the
              deals.
            </p>
          )}
          <BotReport tournament={tournament} bot={shown} />
          {over && (
            <Fold title="All its games" name="games" query={query}>
              <BotGames tournament={tournament} bot={shown.bot} from={query.get("games") ?? ""} />
            </Fold>
          )}
        </>
      )}
    </section>
  );
}
