import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { savedGames } from "./savedGames";
import { gameLink } from "./start";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

function Invite({ name, link }: { name: string; link: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    input.current?.select();
    // `navigator.clipboard` is missing on a page that came over plain HTTP.
    setCopied(document.execCommand("copy"));
  };
  return (
    <div class="row invite">
      <label>
        Link for {name}
        <input ref={input} readOnly value={link} onFocus={(e) => e.currentTarget.select()} />
      </label>
      <button onClick={copy}>{copied ? "Copied" : "Copy"}</button>
    </div>
  );
}

/** The other people's links, which only the game's creator has. */
export function Invites({ id, token }: { id: string; token: string }): JSX.Element | null {
  const invites = savedGames.find({ id, token })?.invites ?? [];
  if (invites.length === 0) return null;
  return (
    <section class="panel">
      <h2>Invite</h2>
      {invites.map(({ name, token: theirs }) => (
        <Invite name={name} link={new URL(gameLink(id, theirs), location.href).href} />
      ))}
      <p class="caption">
        Whoever has a link sees and plays as that seat, so do not open it yourself.
        {LOOPBACK.test(location.hostname) && " With this address, it works only on this computer."}
      </p>
    </section>
  );
}
