import type { JSX } from "preact";

import { type RankedMove, type Reason, ReasonKind } from "../gen/hanabi/v1/advisor_pb";
import type { Move } from "../gen/hanabi/v1/types_pb";

const KINDS: Partial<Record<ReasonKind, [name: string, mark: string]>> = {
  [ReasonKind.KNOWN]: ["known", "✓"],
  [ReasonKind.PROBABLE]: ["probable", "%"],
  [ReasonKind.BELIEVED]: ["believed", "≈"],
};

export function Reasons({ reasons }: { reasons: Reason[] }): JSX.Element {
  return (
    <ul class="reasons">
      {reasons.map(({ kind, text, formula }) => {
        const [name, mark] = KINDS[kind] ?? ["other", "·"];
        return (
          <li title={formula}>
            <span class={`badge ${name}`}>
              <span aria-hidden="true">{mark} </span>
              {name}
            </span>{" "}
            {text}
          </li>
        );
      })}
    </ul>
  );
}

interface MoveProps {
  ranked: RankedMove;
  open: boolean;
  label?: string;
  onMove?: (move: Move) => void;
}

export function MoveCard({
  ranked: { move, text, expectedScore, stdError = 0, reasons },
  open,
  label,
  onMove,
}: MoveProps): JSX.Element {
  return (
    <details class="move" open={open}>
      <summary>
        {label && <span class="muted">{label} </span>}
        <b>{text}</b>
        {expectedScore !== undefined && (
          <span class="expected" title="Expected final score, and its standard error">
            {expectedScore.toFixed(2)} ± {stdError.toFixed(2)}
          </span>
        )}
      </summary>
      <Reasons reasons={reasons} />
      {onMove && move && (
        <button class="primary" onClick={() => onMove(move)}>
          Make this move
        </button>
      )}
    </details>
  );
}
