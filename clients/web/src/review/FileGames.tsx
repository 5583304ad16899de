import type { JSX } from "preact";

import type { FileGame } from "../gen/hanabi/v1/advisor_pb";
import { setQuery, wholeNumber } from "../route";
import { useLoad } from "../ui/calls";
import { capitalised, counted } from "../ui/format";
import { Pager } from "../ui/Pager";
import { Problem } from "../ui/Problem";
import { Prose } from "../ui/Prose";
import { readGames } from "./origin";

const PAGE_SIZE = 50;

/** Lets the reader choose among the games of a file. They count from 0, as `--game` counts them. */
export function FileGames({ id, query }: { id: string; query: URLSearchParams }): JSX.Element {
  const first = wholeNumber(query.get("from"));
  const { value, error, reload } = useLoad(`${first}`, (signal) => readGames(id, first, PAGE_SIZE, signal));
  const { games = [], total = 0 } = value ?? {};
  const line = ({ names, rules, result, refusal }: FileGame, place: number): JSX.Element =>
    refusal ? (
      <li class="muted">
        <Prose text={capitalised(refusal.message)} />
      </li>
    ) : (
      <li>
        <a href={`#/review/file/${id}/${first + place}`}>
          Game {first + place}: {names.join(", ")}
        </a>
        <div class="caption">
          {rules?.variant} · {result ? `score ${result.score}, in ${counted(result.turns ?? 0, "turn")}` : "unfinished"}
        </div>
      </li>
    );
  const end = first + games.length;
  return (
    <section class="narrow panel">
      <h1>The file holds {value ? counted(total, "game") : "several games"}</h1>
      <Problem error={error} onRetry={reload} />
      <Pager
        first={first}
        size={PAGE_SIZE}
        next={end < total ? end : undefined}
        onTurn={(from) => setQuery({ from })}
      />
      <ul class="links">{games.map(line)}</ul>
    </section>
  );
}
