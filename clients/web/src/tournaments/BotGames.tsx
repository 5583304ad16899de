import type { JSX } from "preact";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { setQuery, wholeNumber } from "../route";
import { useLoad } from "../ui/calls";
import { Pager } from "../ui/Pager";
import { Problem } from "../ui/Problem";
import { GameLink } from "./GameLink";
import { loadGames, type TournamentGame } from "./games";
import { outcomeKey } from "./Progress";

const PAGE_SIZE = 100;

/** Every game in which a bot had a seat. `from` is the place in that list of the first on show. */
export function BotGames({
  tournament,
  bot,
  from,
}: {
  tournament: Tournament;
  bot: string;
  from: string;
}): JSX.Element {
  const first = wholeNumber(from);
  const { value, error, reload } = useLoad(`${bot} ${first} ${outcomeKey(tournament)}`, (signal) => {
    const wanted = (game: TournamentGame): boolean =>
      [game.bot, game.partner, ...game.partner.split(" + ")].includes(bot);
    return loadGames(tournament.tournamentId, wanted, [first, PAGE_SIZE + 1], signal);
  });
  const line = ({ game, bot: leader, partner, score }: TournamentGame): JSX.Element => {
    const other = leader === bot ? partner : leader;
    return (
      <li>
        <GameLink tournament={tournament} game={game} />: {score ?? "forfeited"}{" "}
        <span class="muted">with {other === bot ? "itself" : other}</span>
      </li>
    );
  };
  const next = value && value.length > PAGE_SIZE ? first + PAGE_SIZE : undefined;
  return (
    <>
      <Problem error={error} onRetry={reload} />
      <Pager first={first} size={PAGE_SIZE} next={next} onTurn={(games) => setQuery({ games })} />
      <ul class="links all-games" aria-label="All its games">
        {value?.slice(0, PAGE_SIZE).map(line)}
      </ul>
    </>
  );
}
