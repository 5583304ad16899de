// The games that this browser created or joined. A link is the only way back to a seat.
import { stored } from "../storage";
import type { EarlierPlayers } from "../table/words";

export interface SavedGame {
  id: string;
  token: string;
  /** The players. */
  label?: string;
  /** The other people's seats. Only the creator has them. */
  invites?: { name: string; token: string }[];
  /** The server keeps only the new players' names for a game that plays on from a record. */
  earlier?: EarlierPlayers[];
  date?: string;
  variant?: string;
  /** The turn when it was last seen. */
  turn?: number;
  /** Set once it is over. */
  score?: number;
}

const MOST_FINISHED = 20;
const saved = stored<SavedGame[]>("localStorage", "hanabi.v1.games", []);

const sameSeat = (a: SavedGame, b: SavedGame): boolean => a.id === b.id && a.token === b.token;

export const savedGames = {
  all: saved.get,
  find: (seat: SavedGame): SavedGame | undefined => saved.get().find((game) => sameSeat(game, seat)),
  forget: (seat: SavedGame): void => saved.set(saved.get().filter((game) => !sameSeat(game, seat))),

  /** Adds or updates a game. Only finished ones ever make room. */
  save(news: SavedGame): void {
    const all = [{ ...savedGames.find(news), ...news }, ...saved.get().filter((game) => !sameSeat(game, news))];
    const dropped = all.filter(({ score }) => score !== undefined).slice(MOST_FINISHED);
    saved.set(all.filter((game) => !dropped.includes(game)));
  },
};
