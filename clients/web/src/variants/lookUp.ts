import type { Variant } from "../gen/hanabi/v1/types_pb";
import { advisor } from "../server/api";
import { PageError, reasonOf } from "../server/errors";

/** A variant's suits and clues. */
export async function lookUpVariant(variant: string, signal: AbortSignal): Promise<Variant | undefined> {
  try {
    return (await advisor.getVariant({ variant }, { signal })).variant;
  } catch (cause) {
    if (reasonOf(cause) !== "INVALID_RULES") throw cause;
    throw new PageError("This server does not know that variant, or cannot play it.", { cause });
  }
}
