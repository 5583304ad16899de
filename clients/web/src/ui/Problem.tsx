import type { JSX } from "preact";

import { explain, isWorthRetrying, reasonOf } from "../server/errors";
import { apiKey } from "../server/key";
import { capitalised } from "./format";
import { Prose } from "./Prose";

function changeKey(): void {
  apiKey.forget();
  location.reload();
}

/** Shows why the server refused a call. Outages and missing keys never get here: see `Notices`. */
export function Problem({ error, onRetry }: { error: unknown; onRetry?: () => void }): JSX.Element | null {
  if (error === undefined) return null;
  const { sentence, detail, showsDetail } = explain(error);
  return (
    <div class="problem" role="alert">
      <p>{sentence}</p>
      {detail && showsDetail === "prose" && (
        <p>
          <Prose text={capitalised(detail)} />
        </p>
      )}
      {detail && showsDetail !== "prose" && (
        <details open={showsDetail === "lines"}>
          <summary>Details</summary>
          <pre>{detail}</pre>
        </details>
      )}
      {onRetry && isWorthRetrying(error) && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}{" "}
      {reasonOf(error) === "NOT_OWNER" && (
        <button type="button" onClick={changeKey}>
          Use another key
        </button>
      )}
    </div>
  );
}
