import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { savedGames } from "./savedGames";
import { gameLink } from "./start";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

function Invite({ name, link }: { name: string; link: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    // "Copied" lasts while the link has the focus, so that it never stands beside two links.
    input.current?.focus();
    input.current?.select();
    // `navigator.clipboard` is missing on a page that came over plain HTTP.
    setCopied(document.execCommand("copy"));
  };
  return (
    <div class="row invite">
      <label>
        <span>Link for {name}</span>
        <input
          ref={input}
          readOnly
          value={link}
          onFocus={(e) => e.currentTarget.select()}
          onBlur={() => setCopied(false)}
        />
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
    <section class="panel invites" aria-label="Invite">
      {invites.map(({ name, token: theirs }) => (
        <Invite name={name} link={new URL(gameLink(id, theirs), location.href).href} />
      ))}
      <p class="caption">
        A link plays as its seat, so send it and do not open it.
        {LOOPBACK.test(location.hostname) && " It works only on this computer."}
      </p>
    </section>
  );
}
