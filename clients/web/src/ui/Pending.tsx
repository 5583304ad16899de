import type { ComponentChildren, JSX } from "preact";

import type { Loaded } from "./calls";
import { Problem } from "./Problem";

interface PendingProps {
  loaded: Loaded<unknown>;
  /** Where to go if it cannot be loaded. */
  back: { href: string; label: string };
  children: ComponentChildren;
}

/** Stands in for a screen that is loading, or could not be loaded. */
export function Pending({ loaded: { error, reload }, back, children }: PendingProps): JSX.Element {
  return (
    <div class="narrow">
      <Problem error={error} onRetry={reload} />
      {error === undefined ? <p class="muted">{children}</p> : <a href={back.href}>{back.label}</a>}
    </div>
  );
}
