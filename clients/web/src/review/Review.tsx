import type { JSX } from "preact";

import { useLoad } from "../ui/calls";
import { Pending } from "../ui/Pending";
import { Prose } from "../ui/Prose";
import { loadRecord, loadTournamentGame } from "./record";
import { Replay } from "./Replay";

export function Review({ source, query }: { source: string[]; query: URLSearchParams }): JSX.Element {
  const loaded = useLoad(source.join("/"), async (signal) => {
    const noted = await loadTournamentGame(source, signal);
    // The server reviews no game without a move.
    return { noted, record: noted?.turns === 0 ? undefined : await loadRecord(source, signal) };
  });
  const back =
    source[0] === "tournament"
      ? { href: `#/tournaments/${source[1]}`, label: "Back to the tournament" }
      : { href: source[0] === "file" ? `#/review?text=${source[1]}` : "#/review", label: "Choose another game" };
  if (!loaded.value) {
    return (
      <Pending loaded={loaded} back={back}>
        Reading the game…
      </Pending>
    );
  }
  const { noted, record } = loaded.value;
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
      {noted && !noted.forfeit && (
        <p class="origin">
          Game {noted.game} of a tournament. <a href={back.href}>{back.label}</a>
        </p>
      )}
      {record && <Replay record={record} query={query} />}
    </>
  );
}
