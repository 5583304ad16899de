import type { JSX } from "preact";

import type { PartnerReadings } from "../gen/hanabi/v1/advisor_pb";
import { seatName, type Seats } from "../table/words";
import { percent } from "../ui/format";

const READINGS_SHOWN = 2;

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
                <b>{percent(probability)}</b> {text}
              </li>
            ))}
          </ul>
        </>
      ))}
    </>
  );
}
