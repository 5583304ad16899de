import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { advisor } from "../api";
import { onSubmit, Problem, useAction, useLoad } from "../calls";
import { savedGames } from "../storage";
import { seatLetter, SHAPES } from "../table/words";
import { gameLink, start } from "./start";

const VARIANTS = [
  ["standard", "Standard"],
  ["no-variant", "Five suits, as on hanab.live"],
  ["6-suits", "Six suits"],
  ["black-5", "Black, five suits"],
  ["black-6", "Black, six suits"],
  ["rainbow-5", "Rainbow, five suits"],
  ["rainbow-6", "Rainbow, six suits"],
  ["dark-rainbow-6", "Dark rainbow, six suits"],
  ["small", "Small"],
  ["very-small", "Very small"],
];
const MOST_SEATS = 6;
const PARTNER = { name: "", agent: "epistemic" };

function NewGame(): JSX.Element {
  const [seats, setSeats] = useState([{ name: "", agent: "" }, PARTNER]);
  const [variant, setVariant] = useState("standard");
  const listed = useLoad("agents", (signal) => advisor.listAgents({}, { signal }));
  const agents = listed.value?.agents.map(({ name }) => name) ?? [PARTNER.agent];
  const dealing = useAction();
  const change = (seat: number, to: Partial<typeof PARTNER>): void =>
    setSeats((before) => before.map((player, index) => (index === seat ? { ...player, ...to } : player)));
  return (
    <form class="panel" onSubmit={onSubmit(() => dealing.run(() => start({ rules: { variant }, seats })))}>
      <h2>New game</h2>
      {seats.map(({ name, agent }, seat) => (
        <div class="row seat">
          <b>{seatLetter(seat)}</b>
          <select
            aria-label={`Player of seat ${seatLetter(seat)}`}
            value={agent}
            onChange={(e) => change(seat, { agent: e.currentTarget.value })}
          >
            <option value="">A person</option>
            <optgroup label="Agents">
              {agents.map((known) => (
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
      <div class="row">
        <button type="button" disabled={seats.length === MOST_SEATS} onClick={() => setSeats([...seats, PARTNER])}>
          Add a seat
        </button>
        <button type="button" disabled={seats.length === 2} onClick={() => setSeats(seats.slice(0, -1))}>
          Remove a seat
        </button>
      </div>
      <div class="row">
        <select aria-label="Variant" value={variant} onChange={(e) => setVariant(e.currentTarget.value)}>
          {VARIANTS.map(([id, name]) => (
            <option value={id}>{name}</option>
          ))}
        </select>
        <button class="primary" disabled={dealing.busy}>
          Deal
        </button>
      </div>
      <p class="caption">You take the first person's seat, and get an invite link for each other person.</p>
      <Problem error={dealing.error ?? listed.error} />
    </form>
  );
}

export function Home(): JSX.Element {
  const saved = savedGames.get();
  return (
    <div class="narrow">
      <div class="hero">
        <div class="fan" aria-hidden="true">
          {[..."RYGWB"].map((letter, place) => (
            <span class={`face suit-${letter}`}>
              <span class="corner">{letter}</span>
              <span class="rank">{place + 1}</span>
              <span class="shape">{SHAPES[letter]}</span>
            </span>
          ))}
        </div>
        <h1>Light the sky together</h1>
        <p>You see every hand but your own. Build each suit from 1 to 5, with a few clues and three lives.</p>
      </div>
      <NewGame />
      {saved.length > 0 && (
        <section class="panel">
          <h2>Your games</h2>
          <ul class="links">
            {saved.map(({ id, token, label }) => (
              <li>
                <a href={gameLink(id, token)}>{label}</a>
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
