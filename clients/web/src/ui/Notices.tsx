// The notices of an outage, a revoked host and a missing key.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useConnection } from "../server/connection";
import { apiKey } from "../server/key";
import { onSubmit } from "./calls";

function KeyForm(): JSX.Element {
  const [typed, setTyped] = useState("");
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const submit = (): void => {
    apiKey.enter(typed);
    setTyped("");
  };
  return (
    <form class="notice" onSubmit={onSubmit(submit)}>
      <p role="alert">
        {apiKey.wasRefused()
          ? "The server did not accept that key. Check it, or ask whoever runs the server for a new one."
          : "This needs an API key. Whoever runs the server can give you one."}
      </p>
      <div class="row">
        <input
          ref={input}
          type="password"
          aria-label="API key"
          placeholder="API key"
          required
          value={typed}
          onInput={(e) => setTyped(e.currentTarget.value)}
        />
        <button class="primary">Use this key</button>
      </div>
    </form>
  );
}

/** What calls are waiting for, above whatever screen made them. They go on by themselves once it comes. */
export function Notices(): JSX.Element {
  const { offline, needsKey, lacksHost } = useConnection();
  return (
    <div class="notices">
      {offline && (
        <p class="notice offline" role="alert">
          The server is not answering. The page keeps trying, and will go on from here.
        </p>
      )}
      {lacksHost && (
        <p class="notice" role="alert">
          The key of this game's host has been revoked. The game goes on once whoever runs the server adds a key of the
          same name.
        </p>
      )}
      {needsKey && <KeyForm />}
    </div>
  );
}
