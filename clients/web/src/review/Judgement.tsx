import type { JSX } from "preact";

import { MoveCard } from "../advice/MoveCard";
import { Odds } from "../advice/Odds";
import { Readings } from "../advice/Readings";
import { Reasons, ReasonsLegend } from "../advice/Reasons";
import { MoveVerdict, type ReviewedMove } from "../gen/hanabi/v1/advisor_pb";
import type { Variant } from "../gen/hanabi/v1/types_pb";
import type { Seats } from "../table/words";
import { fixed } from "../ui/format";
import { Prose } from "../ui/Prose";

const VERDICTS: Partial<Record<MoveVerdict, string>> = {
  [MoveVerdict.BEST]: "The adviser's own choice.",
  [MoveVerdict.CLOSE]: "About as good as the adviser's choice.",
  [MoveVerdict.UNMEASURED]: "The adviser prefers another move, but cannot say by how much.",
};

export function verdictWords({ verdict, played, proof, cost, costStdError = 0 }: ReviewedMove): string {
  const known = played?.move?.kind.case === "discard" ? "to be critical or playable" : "not to play";
  const error = proof ? `A proved error, since the card was known ${known}.` : "A mistake.";
  const price = cost ? ` It costs ${fixed(cost, 2)} ± ${fixed(costStdError, 2)} points.` : "";
  return VERDICTS[verdict] ?? `✕ ${error}${price}`;
}

interface JudgementProps {
  variant: Variant;
  seats: Seats;
  /** Unset until it is judged. */
  move?: ReviewedMove;
  judgeable: boolean;
}

export function Judgement({ variant, seats, move, judgeable }: JudgementProps): JSX.Element {
  return (
    <section class="panel" aria-label="Judgement" aria-busy={judgeable && !move}>
      <h2>This move</h2>
      {!move && (
        <p class="muted">
          {judgeable
            ? "Not judged yet. Working on it…"
            : "The record does not show all that the mover saw, so this move cannot be judged."}
        </p>
      )}
      {move && (
        <>
          <p class={`verdict ${move.verdict === MoveVerdict.MISTAKE ? "mistake" : ""}`}>{verdictWords(move)}</p>
          {move.proof && <Reasons reasons={[move.proof]} />}
          {move.note && (
            <p class="caption">
              Note: <Prose text={move.note} />
            </p>
          )}
          {move.played && <MoveCard ranked={move.played} seats={seats} label="Made:" open />}
          {move.best && move.verdict !== MoveVerdict.BEST && (
            <MoveCard ranked={move.best} seats={seats} label="Advised:" open />
          )}
          <ReasonsLegend />
          <Readings seats={seats} partners={move.partners} />
          <h3>What the mover could tell of their own cards</h3>
          <Reasons reasons={move.known} />
          <Odds variant={variant} cards={move.cards} />
        </>
      )}
    </section>
  );
}
