import type { JSX } from "preact";

import type { PartnerReadings } from "../gen/hanabi/v1/advisor_pb";
import { seatName, type Seats, shortNames } from "../table/words";
import { percent } from "../ui/format";
import { Prose } from "../ui/Prose";

const READINGS_SHOWN = 2;

/** A reading starts with its seat, often as a bare letter, and the heading has named that already. */
function withoutSeat(text: string, seats: Seats, seat: number): string {
  const name = shortNames(seats, seat).find((short) => text.startsWith(`${short} `));
  return name ? text.slice(name.length + 1) : text;
}

/** The likeliest ways in which each partner plays, judging by their moves. */
export function Readings({ seats, partners }: { seats: Seats; partners: PartnerReadings[] }): JSX.Element {
  return (
    <>
      {partners.map(({ seat = 0, readings }) => (
        <>
          <h3>How {seatName(seats, seat)} seems to play</h3>
          <ul class="reasons">
            {readings.slice(0, READINGS_SHOWN).map(({ probability, text }) => (
              <li>
                <b>{percent(probability)} likely:</b> <Prose text={withoutSeat(text, seats, seat)} />
              </li>
            ))}
          </ul>
        </>
      ))}
    </>
  );
}
