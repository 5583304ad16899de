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

/** A `FileReader` honours a BOM, which `File.text` does not. */
export function readFile(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`, { cause: reader.error }));
    reader.readAsText(file);
  });
}
