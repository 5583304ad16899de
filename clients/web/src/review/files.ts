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

/** Windows programs also save UTF-16 and Windows-1252, which `File.text` would misread. */
export async function readFile(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding =
    bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
