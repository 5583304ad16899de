import type { JSX } from "preact";

import { backTo } from "../route";
import { useLoad } from "../ui/calls";
import { Pending } from "../ui/Pending";
import { Prose } from "../ui/Prose";
import { FileGames } from "./FileGames";
import { isLarge, keptFile } from "./files";
import { loadOrigin } from "./origin";
import { loadRecord } from "./record";
import { Replay } from "./Replay";

function wayBack([kind, id, number]: string[]): { href: string; label: string } {
  if (kind === "tournament") return { href: backTo(`tournaments/${id}`), label: "Back to the tournament" };
  if (kind === "file" && number) return { href: backTo(`review/file/${id}`), label: "Back to its games" };
  // A large text would freeze the form.
  const isMendable = kind === "file" && !isLarge(keptFile(id) ?? "");
  return { href: isMendable ? `#/review?text=${id}` : "#/review", label: "Choose another game" };
}

export function Review({ source, query }: { source: string[]; query: URLSearchParams }): JSX.Element {
  const loaded = useLoad(source.join("/"), async (signal) => {
    const origin = await loadOrigin(source, signal);
    // The server reviews no game without a move.
    return {
      ...origin,
      record: origin.isList || origin.noted?.turns === 0 ? undefined : await loadRecord(origin, signal),
    };
  });
  const [[kind, id, number], back] = [source, wayBack(source)];
  if (!loaded.value) {
    return (
      <Pending loaded={loaded} back={back}>
        Reading the game…
      </Pending>
    );
  }
  const { isList, noted, record } = loaded.value;
  if (isList) return <FileGames id={id} query={query} />;
  return (
    <>
      {noted?.forfeit && (
        <p class="panel forfeit">
          <span class="mistake">
            {noted.at_fault} forfeited game {noted.game}
          </span>
          : <Prose text={noted.forfeit.detail} />.{" "}
          {!record && "No move was made, so there is nothing to step through. "}
          <a href={back.href}>{back.label}</a>
        </p>
      )}
      {kind !== "game" && number && !noted?.forfeit && (
        <p class="origin">
          Game {number} of a {kind}. <a href={back.href}>{back.label}</a>
        </p>
      )}
      {record && <Replay record={record} query={query} />}
    </>
  );
}
