// The tables of scores. Each has its main figure right after the name, where a phone shows it.
import type { ComponentChildren, JSX } from "preact";

import type { GroupStanding, Lineup, ScoreFigures, Standing, Tournament } from "../gen/hanabi/v1/tournament_pb";
import { counted } from "../ui/format";
import { forfeitCount } from "./Faults";
import { interval, type Measured, rankWords, rate, value } from "./figures";
import { isOver } from "./Progress";
import { SHARED_SEATS, SharedSeats } from "./SharedSeats";

const FIGURES = ["Mean", "Perfect", "Strike-outs", "Stack sum", "Games"];
const FIGURES_MEANING =
  "Perfect games reach the full score. Strike-outs lose the last life. " +
  "The stack sum is the mean number of cards played, also in games that a strike-out brings to 0.";
const WHOLE_DEALS = "A deal counts only once every line-up has finished it, so the ranking waits for the slowest bot.";

interface SheetProps {
  header: string[];
  rows: JSX.Element[];
}

export function Sheet({ header, rows }: SheetProps): JSX.Element {
  return (
    <div class="scrolls" tabIndex={0}>
      <table class="scores">
        <thead>
          <tr>
            {header.map((name) => (
              <th>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>{rows}</tbody>
      </table>
    </div>
  );
}

interface ScoreTableProps extends SheetProps {
  title: string;
  /** What to know before reading the figures. */
  warning?: ComponentChildren;
  children: ComponentChildren;
}

export function ScoreTable({ title, header, rows, warning, children }: ScoreTableProps): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      {warning}
      <Sheet header={header} rows={rows} />
      <p class="caption">{children}</p>
    </section>
  );
}

export function Mean({ of, shared }: { of?: Measured; shared?: boolean }): JSX.Element {
  return (
    <td>
      <b>{value(of)}</b>
      {of && <small>{interval(of)}</small>}
      {shared && <SharedSeats />}
    </td>
  );
}

function Figures({ of }: { of?: ScoreFigures }): JSX.Element {
  return (
    <>
      <Mean of={of?.mean} shared={of?.sharedSeats} />
      <td>{rate(of?.perfectRate)}</td>
      <td>{rate(of?.strikeoutRate)}</td>
      <td>{value(of?.stackSum)}</td>
      <td>{of?.games}</td>
    </>
  );
}

export function hasRanks({ results }: Tournament): boolean {
  return results?.standings.some(({ figures }) => figures?.games) ?? false;
}

export function Ranking({ tournament }: { tournament: Tournament }): JSX.Element {
  const { standings = [], faults = [] } = tournament.results ?? {};
  const warning = faults.some((counts) => forfeitCount(counts) > 0) && (
    <p class="caption warning">
      A game that a bot forfeited counts as 0 for it. One that its partner forfeited is left out, and each partner still
      weighs the same.
    </p>
  );
  if (!hasRanks(tournament)) {
    return (
      <section class="panel" aria-label="Ranking">
        <h2>Ranking</h2>
        <p>
          No game counts{!isOver(tournament) && " yet"}. {WHOLE_DEALS}
        </p>
        {warning}
      </section>
    );
  }
  const rows = standings.map(({ rank, bot, figures, forfeits = 0 }) => (
    <tr>
      <td>{rankWords(rank, standings)}</td>
      <th scope="row">
        {bot}
        {forfeits > 0 && (
          <small class="mistake">
            forfeited {forfeits} of {figures?.games}
          </small>
        )}
      </th>
      <Figures of={figures} />
    </tr>
  ));
  const mixed = standings.some(
    ({ selfPlay, crossPlay, figures }) => selfPlay && crossPlay && figures?.games !== crossPlay.games,
  );
  return (
    <ScoreTable title="Ranking" header={["Rank", "Bot", ...FIGURES]} rows={rows} warning={warning}>
      Under each mean is its 95% interval. Bots that the games cannot tell apart share a rank, marked =.
      {mixed && " These means include each bot's self-play."} {FIGURES_MEANING} {!isOver(tournament) && WHOLE_DEALS}
      {standings.some(({ figures }) => figures?.mean && figures.sharedSeats) && ` ${SHARED_SEATS}`}
    </ScoreTable>
  );
}

export function Gaps({ standings }: { standings: Standing[] }): JSX.Element {
  const rows = standings
    .filter(({ selfPlay, crossPlay }) => selfPlay && crossPlay)
    .map(({ bot, selfPlay, crossPlay, gap }) => (
      <tr>
        <th scope="row">{bot}</th>
        {[selfPlay, crossPlay].map((figures) => (
          <Mean of={figures?.mean} shared={figures?.sharedSeats} />
        ))}
        <Mean of={gap} />
      </tr>
    ));
  return (
    <ScoreTable title="Self-play and cross-play" header={["Bot", "Self-play", "Cross-play", "Gap"]} rows={rows}>
      Self-play is with copies of itself, and cross-play with other bots. The gap is the first less the second, on
      the deals that have both.
    </ScoreTable>
  );
}

export function Groups({ groups }: { groups: GroupStanding[] }): JSX.Element {
  const rows = groups.map(({ group, bots, mean, selfPlay, crossPlay, gap }) => (
    <tr>
      <th scope="row" title={bots.join(", ")}>
        {group}
        <small>{counted(bots.length, "bot")}</small>
      </th>
      {[mean, selfPlay, crossPlay, gap].map((estimate) => (
        <Mean of={estimate} />
      ))}
    </tr>
  ));
  return (
    <ScoreTable title="Groups" header={["Group", "Mean", "Self-play", "Cross-play", "Gap"]} rows={rows}>
      The intervals are over a group's bots, and its cross-play is among them.
    </ScoreTable>
  );
}

export function Lineups({ lineups }: { lineups: Lineup[] }): JSX.Element {
  const rows = lineups.map(({ bot, partner, figures, unranked }) => (
    <tr>
      <th scope="row">
        {bot}
        <small>with {partner === bot ? "itself" : partner}</small>
        {unranked && <span class="badge">not ranked</span>}
      </th>
      <Figures of={figures} />
    </tr>
  ));
  return (
    <ScoreTable title="Line-ups" header={["Line-up", ...FIGURES]} rows={rows}>
      A line-up is a bot in one seat, with these partners in the others. {FIGURES_MEANING}
    </ScoreTable>
  );
}
