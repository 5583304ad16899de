import type { JSX } from "preact";

import type { Lineup } from "../gen/hanabi/v1/tournament_pb";
import { useLoad } from "../ui/calls";
import { fixed } from "../ui/format";
import { maxScore } from "../variants/identities";
import { lookUpVariant } from "../variants/lookUp";
import { interval, value } from "./figures";
import { SharedSeats } from "./SharedSeats";

const LEGEND = [0, 1, 2, 3, 4, 5].map((step) => step / 5);

/** The exported report's shade: light at a score of 0, and dark at the full score. */
function shade(share: number): Record<string, string> {
  const lightness = 97 - 72 * share;
  return { background: `hsl(212, 70%, ${fixed(lightness, 0)}%)`, color: lightness < 49 ? "#fff" : "#000" };
}

export function HeatMap({ lineups, variant }: { lineups: Lineup[]; variant: string }): JSX.Element {
  const { value: table } = useLoad(variant, (signal) => lookUpVariant(variant, signal));
  const full = table && maxScore(table);
  const [bots, partners] = [lineups.map(({ bot }) => bot), lineups.map(({ partner }) => partner)].map((names) => [
    ...new Set(names),
  ]);
  const cells = new Map(lineups.map(({ bot, partner, figures }) => [`${bot}\n${partner}`, figures]));
  const cell = (bot: string, partner: string): JSX.Element => {
    const { mean, sharedSeats } = cells.get(`${bot}\n${partner}`) ?? {};
    return (
      <td style={mean && full ? shade((mean.value ?? 0) / full) : undefined}>
        <b>{value(mean)}</b>
        <small>{mean ? interval(mean) : "no game counts"}</small>
        {sharedSeats && <SharedSeats />}
      </td>
    );
  };
  return (
    <section class="panel">
      <h2>Each bot with each partner</h2>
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
      {full && (
        <p class="scale" role="img" aria-label={`Shades run from light at 0 to dark at ${full}`}>
          {LEGEND.map((share) => (
            <span style={shade(share)}>{fixed(share * full, 0)}</span>
          ))}
        </p>
      )}
      <p class="caption">Mean score with the row's bot in one seat and the column's in the others. Darker is higher.</p>
    </section>
  );
}
