import type { JSX } from "preact";

import { lacksKey } from "../server/api";
import { useLoad } from "../ui/calls";

/**
 * What to do once a game is over. Both steps need a key on some servers, and a guest may have none. A host has one, even
 * if no open tab has been told it.
 */
export function NextSteps({ review, isHost }: { review?: string; isHost: boolean }): JSX.Element {
  const { value: keyless } = useLoad("key", async (signal) => !isHost && lacksKey(signal));
  if (keyless) {
    return (
      <p>
        To play again, ask your host for a new link. {review ? <a href={review}>A review</a> : "A game of your own"}{" "}
        needs an API key on this server.
      </p>
    );
  }
  return (
    <p class="row">
      {review && (
        <a class="button primary" href={review}>
          Review this game
        </a>
      )}
      <a class="button" href="#/play">
        New game
      </a>
    </p>
  );
}
