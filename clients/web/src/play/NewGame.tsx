import type { JSX } from "preact";

import { AboutAgent } from "../help/agents";
import { advisor } from "../server/api";
import { useDraft } from "../storage";
import { seatLetter } from "../table/words";
import { onSubmit, useAction, useLoad } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { VariantPicker } from "../variants/VariantPicker";
import { start, USUAL_PARTNER } from "./start";

const MOST_SEATS = 6;
const PARTNER = { name: "", agent: USUAL_PARTNER };

export function NewGame(): JSX.Element {
  const [seats, setSeats] = useDraft("seats", [{ name: "", agent: "" }, PARTNER]);
  const [variant, setVariant] = useDraft("variant", "standard");
  const listed = useLoad("agents", (signal) => advisor.listAgents({}, { signal }));
  const agents = listed.value?.agents ?? [];
  // The usual partner comes first, and the chosen ones are there before the list is.
  const names = new Set([
    USUAL_PARTNER,
    ...agents.map(({ name }) => name),
    ...seats.flatMap(({ agent }) => agent || []),
  ]);
  const dealing = useAction(JSON.stringify([seats, variant]));
  const deal = (): void => dealing.run((signal) => start({ rules: { variant: variant.trim() }, seats }, signal));
  const change = (seat: number, to: Partial<typeof PARTNER>): void =>
    setSeats(seats.map((player, index) => (index === seat ? { ...player, ...to } : player)));
  const you = seats.findIndex(({ agent }) => agent === "");
  const seated = agents.filter(({ name }) => seats.some(({ agent }) => agent === name));
  return (
    <form class="panel" onSubmit={onSubmit(deal)}>
      <h2>New game</h2>
      {seats.map(({ name, agent }, seat) => (
        <div class="row seat">
          <b>{seatLetter(seat)}</b>
          <select
            aria-label={`Player of seat ${seatLetter(seat)}`}
            value={agent}
            onChange={(e) => change(seat, { agent: e.currentTarget.value })}
          >
            <option value="">{you < 0 || seat <= you ? "You" : "A friend, by link"}</option>
            <optgroup label="Computer players">
              {[...names].map((known) => (
                <option value={known}>{known}</option>
              ))}
            </optgroup>
          </select>
          <input
            aria-label={`Name of seat ${seatLetter(seat)}`}
            placeholder="Name"
            maxLength={40}
            value={name}
            onInput={(e) => change(seat, { name: e.currentTarget.value })}
          />
        </div>
      ))}
      {seated.map((agent) => (
        <p class="caption">
          <AboutAgent agent={agent} />
        </p>
      ))}
      {you < 0 && (
        <p class="caption">With no person in a seat, the agents play at once, and you can review the game.</p>
      )}
      <div class="row">
        <button type="button" disabled={seats.length === MOST_SEATS} onClick={() => setSeats([...seats, PARTNER])}>
          Add a seat
        </button>
        <button type="button" disabled={seats.length === 2} onClick={() => setSeats(seats.slice(0, -1))}>
          Remove a seat
        </button>
      </div>
      <VariantPicker value={variant} onChange={setVariant} />
      <div class="row">
        <button class="primary deal" disabled={dealing.busy}>
          {dealing.busy ? "Dealing…" : "Deal"}
        </button>
      </div>
      <Problem error={dealing.error ?? listed.error} />
    </form>
  );
}
