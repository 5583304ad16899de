/** A game that this browser created or joined. */
export interface SavedGame {
  id: string;
  token: string;
  label: string;
  /** The other people's seats. Only the creator has them. */
  invites: { name: string; token: string }[];
}

interface Stored<T> {
  get(): T;
  set(value: T): void;
}

const MOST_GAMES = 20;

/** A browser may refuse to store anything, and the page must still work until it is closed. */
function stored<T>(area: "localStorage" | "sessionStorage", key: string, initial: T): Stored<T> {
  let unsaved: T | undefined;
  return {
    get(): T {
      try {
        return unsaved ?? (JSON.parse(window[area].getItem(key) ?? "null") as T | null) ?? initial;
      } catch {
        return initial;
      }
    },
    set(value: T): void {
      try {
        window[area].setItem(key, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
    },
  };
}

export const savedGames = stored<SavedGame[]>("localStorage", "hanabi.v1.games", []);
export const apiKey = stored("sessionStorage", "hanabi.v1.key", "");
export const droppedGame = stored("sessionStorage", "hanabi.v1.dropped", "");

export function saveGame(game: SavedGame): void {
  const known = savedGames.get();
  if (!known.some(({ id, token }) => id === game.id && token === game.token)) {
    savedGames.set([game, ...known].slice(0, MOST_GAMES));
  }
}
