// The tables of scores. Each has its main figure right after the name, where a phone shows it.
import type { ComponentChildren, JSX } from "preact";

import type { Estimate, GroupStanding, Lineup, ScoreFigures, Standing } from "../gen/hanabi/v1/tournament_pb";
import { counted } from "../ui/format";
import { interval, rate, value } from "./figures";

const FIGURES = ["Mean", "Perfect", "Strike-outs", "Stack sum", "Games"];

interface ScoreTableProps {
  title: string;
  header: string[];
  rows: JSX.Element[];
  children: ComponentChildren;
}

function ScoreTable({ title, header, rows, children }: ScoreTableProps): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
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
      <p class="caption">{children}</p>
    </section>
  );
}

function Mean({ of }: { of?: Estimate }): JSX.Element {
  return (
    <td>
      <b>{value(of)}</b>
      {of && <small>{interval(of)}</small>}
    </td>
  );
}

function Figures({ of, forfeits = 0 }: { of?: ScoreFigures; forfeits?: number }): JSX.Element {
  return (
    <>
      <Mean of={of?.mean} />
      <td>{rate(of?.perfectRate)}</td>
      <td>{rate(of?.strikeoutRate)}</td>
      <td>{value(of?.stackSum)}</td>
      <td>
        {of?.games}
        {forfeits > 0 && <small class="mistake">{forfeits} forfeited, as 0</small>}
      </td>
    </>
  );
}

export function Ranking({ standings }: { standings: Standing[] }): JSX.Element {
  const rows = standings.map(({ rank, bot, figures, forfeits }) => (
    <tr>
      <td>
        {rank}
        {standings.filter((other) => other.rank === rank).length > 1 && "="}
      </td>
      <th scope="row">{bot}</th>
      <Figures of={figures} forfeits={forfeits} />
    </tr>
  ));
  const mixed = standings.some(
    ({ selfPlay, crossPlay, figures }) => selfPlay && crossPlay && figures?.games !== crossPlay.games,
  );
  return (
    <ScoreTable title="Ranking" header={["Rank", "Bot", ...FIGURES]} rows={rows}>
      Under each mean is its 95% interval. Bots that the games cannot tell apart share a rank, marked =.
      {mixed && " These means include each bot's self-play."}
    </ScoreTable>
  );
}

export function Gaps({ standings }: { standings: Standing[] }): JSX.Element {
  const rows = standings
    .filter(({ selfPlay, crossPlay }) => selfPlay && crossPlay)
    .map(({ bot, selfPlay, crossPlay, gap }) => (
      <tr>
        <th scope="row">{bot}</th>
        {[selfPlay?.mean, crossPlay?.mean, gap].map((estimate) => (
          <Mean of={estimate} />
        ))}
      </tr>
    ));
  return (
    <ScoreTable title="Self-play and cross-play" header={["Bot", "Self-play", "Cross-play", "Gap"]} rows={rows}>
      Self-play is with copies of itself, and cross-play with other bots. The gap is the first less the second.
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
      A line-up is a bot in one seat, with these partners in the others.
    </ScoreTable>
  );
}
