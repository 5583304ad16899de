import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { advisor } from "../server/api";
import { seatLetter } from "../table/words";
import { onSubmit, useAction, useLoad } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { Prose } from "../ui/Prose";
import { VariantPicker } from "../variants/VariantPicker";
import { start, USUAL_PARTNER } from "./start";

const MOST_SEATS = 6;
const PARTNER = { name: "", agent: USUAL_PARTNER };

export function NewGame(): JSX.Element {
  const [seats, setSeats] = useState([{ name: "", agent: "" }, PARTNER]);
  const [variant, setVariant] = useState("standard");
  const listed = useLoad("agents", (signal) => advisor.listAgents({}, { signal }));
  const agents = listed.value?.agents ?? [{ name: USUAL_PARTNER, description: "" }];
  const dealing = useAction(JSON.stringify([seats, variant]));
  const deal = (): void => dealing.run((signal) => start({ rules: { variant: variant.trim() }, seats }, signal));
  const change = (seat: number, to: Partial<typeof PARTNER>): void =>
    setSeats((before) => before.map((player, index) => (index === seat ? { ...player, ...to } : player)));
  const you = seats.findIndex(({ agent }) => agent === "");
  const seated = agents.filter(({ name, description }) => description && seats.some(({ agent }) => agent === name));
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
            <optgroup label="Agents">
              {agents.map((known) => (
                <option value={known.name}>{known.name}</option>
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
      {seated.map(({ name, description }) => (
        <p class="caption">
          <b>{name}</b>: <Prose text={description} />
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
