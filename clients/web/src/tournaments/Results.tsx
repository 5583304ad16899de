import type { JSX } from "preact";

import type { Estimate, Lineup, Standing } from "../gen/hanabi/v1/tournament_pb";

const fixed = (value?: number): string => value?.toFixed(2) ?? "–";
const rate = (estimate?: Estimate): string =>
  estimate?.value === undefined ? "–" : `${(100 * estimate.value).toFixed(1)}%`;

function interval(estimate?: Estimate): string {
  return estimate ? `${fixed(estimate.low)} to ${fixed(estimate.high)}` : "–";
}

/** Maps the span of `values` onto 0 to 1. */
function scale(values: (number | undefined)[]): (value?: number) => number {
  const known = values.filter((value) => value !== undefined);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  return (value = least) => (most > least ? (value - least) / (most - least) : 0.5);
}

export function Ranking({ standings }: { standings: Standing[] }): JSX.Element {
  const place = scale(standings.flatMap(({ figures }) => [figures?.mean?.low, figures?.mean?.high]));
  const x = (value?: number): number => 5 + 110 * place(value);
  return (
    <section class="panel">
      <h2>Ranking</h2>
      <div class="scrolls" tabIndex={0}>
        <table class="ranking">
          <thead>
            <tr>
              <th>Rank</th>
              <th>Bot</th>
              <th>Mean</th>
              <th colSpan={2}>95% interval</th>
              <th>Perfect</th>
              <th>Struck out</th>
              <th>Games</th>
            </tr>
          </thead>
          <tbody>
            {standings.map(({ rank, bot, figures, forfeits = 0 }) => (
              <tr>
                <td>{rank}</td>
                <th scope="row">{bot}</th>
                <td>
                  <b>{fixed(figures?.mean?.value)}</b>
                </td>
                <td>{interval(figures?.mean)}</td>
                <td>
                  {figures?.mean && (
                    <svg class="interval" viewBox="0 0 120 12" aria-hidden="true">
                      <line x1={x(figures.mean.low)} x2={x(figures.mean.high)} y1={6} y2={6} />
                      <circle cx={x(figures.mean.value)} cy={6} r={3} />
                    </svg>
                  )}
                </td>
                <td>{rate(figures?.perfectRate)}</td>
                <td>{rate(figures?.strikeoutRate)}</td>
                <td>
                  {figures?.games}
                  {forfeits > 0 && <span class="mistake"> ({forfeits} forfeited, as 0)</span>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="caption">Bots that the games cannot tell apart share a rank.</p>
    </section>
  );
}

export function HeatMap({ lineups }: { lineups: Lineup[] }): JSX.Element {
  const [bots, partners] = [lineups.map(({ bot }) => bot), lineups.map(({ partner }) => partner)].map((names) => [
    ...new Set(names),
  ]);
  const heat = scale(lineups.map(({ figures }) => figures?.mean?.value));
  const cell = (bot: string, partner: string): JSX.Element => {
    const mean = lineups.find((lineup) => lineup.bot === bot && lineup.partner === partner)?.figures?.mean;
    if (!mean) return <td class="muted">–</td>;
    const share = heat(mean.value);
    const style = {
      background: `hsl(${250 - 70 * share} 60% ${22 + 50 * share}%)`,
      color: share > 0.62 ? "#06121a" : "#fff",
    };
    return (
      <td style={style} title={interval(mean)}>
        {fixed(mean.value)}
      </td>
    );
  };
  return (
    <section class="panel">
      <h2>Cross-play</h2>
      <div class="scrolls" tabIndex={0}>
        <table class="heat">
          <thead>
            <tr>
              <td />
              {partners.map((partner) => (
                <th>{partner}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {bots.map((bot) => (
              <tr>
                <th scope="row">{bot}</th>
                {partners.map((partner) => cell(bot, partner))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="caption">Mean score with the row's bot in one seat and the column's in the others.</p>
    </section>
  );
}
