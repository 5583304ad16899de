// The games that were dropped or pasted in this tab. Each has an id of its own, so that Back finds the right one.
import { randomId } from "../server/api";
import { stored } from "../storage";

const MOST_FILES = 20;
const files = stored<{ id: string; text: string }[]>("sessionStorage", "hanabi.v1.files", []);

export function keepFile(text: string): string {
  const id = files.get().find((file) => file.text === text)?.id ?? randomId();
  files.set([{ id, text }, ...files.get().filter((file) => file.id !== id)].slice(0, MOST_FILES));
  return id;
}

export function keptFile(id: string): string | undefined {
  return files.get().find((file) => file.id === id)?.text;
}

/** Whether a text may be more than the 1 MiB that a server takes in one request, at up to three bytes a character. */
export function isLarge(text: string): boolean {
  return text.length > 300_000;
}

/** Each game of a JSON list, or of a file with a game or a share link on every line. Other text gives nothing. */
export function splitGames(text: string): string[] | undefined {
  const lines = text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  if (lines.length > 1 && lines.every((line) => /^(\{.*\}|\S*replay-json\/\S+)$/s.test(line))) return lines;
  try {
    const list: unknown = JSON.parse(text);
    return Array.isArray(list) ? list.map((game) => JSON.stringify(game)) : undefined;
  } catch {
    return undefined;
  }
}

/** A `FileReader` honours a BOM, which `File.text` does not. */
export function readFile(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`, { cause: reader.error }));
    reader.readAsText(file);
  });
}
