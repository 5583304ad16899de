import type { JSX } from "preact";

import type { RankedMove } from "../gen/hanabi/v1/advisor_pb";
import type { Move } from "../gen/hanabi/v1/types_pb";
import { moveWords, type Seats } from "../table/words";
import { capitalised, fixed } from "../ui/format";
import { Reasons } from "./Reasons";

interface MoveProps {
  ranked: RankedMove;
  seats: Seats;
  open: boolean;
  label?: string;
  onMove?: (move: Move) => void;
}

export function MoveCard({
  ranked: { move, text, expectedScore, stdError = 0, reasons },
  seats,
  open,
  label,
  onMove,
}: MoveProps): JSX.Element {
  return (
    <details class="move" open={open}>
      <summary>
        {label && <span class="muted">{label} </span>}
        <b>{capitalised(moveWords(seats, text) ?? text)}</b>
        {expectedScore !== undefined && (
          <span class="expected" title="Expected final score, and its standard error">
            {fixed(expectedScore, 2)} ± {fixed(stdError, 2)}
          </span>
        )}
      </summary>
      {onMove && move && (
        <button class="primary" onClick={() => onMove(move)}>
          Make this move
        </button>
      )}
      <Reasons reasons={reasons} seats={seats} />
    </details>
  );
}
