import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { setQuery } from "../route";
import { onSubmit } from "../ui/calls";
import { keepFile, keptFile, readFile } from "./files";

function open(text: string): void {
  location.hash = `#/review/file/${keepFile(text)}`;
}

async function openFile(file?: File): Promise<void> {
  if (file) open(await readFile(file));
}

/** The address names the text to start with, as `text`, so that one that was refused can be mended. */
export function Drop({ query }: { query: URLSearchParams }): JSX.Element {
  const [text, setText] = useState(() => keptFile(query.get("text") ?? "") ?? "");
  const submit = (): void => {
    setQuery({ text: keepFile(text) });
    open(text);
  };
  const drop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void openFile(file);
  };
  return (
    <form class="narrow panel drop" onSubmit={onSubmit(submit)} onDragOver={(e) => e.preventDefault()} onDrop={drop}>
      <h1>Review a game</h1>
      <p>
        Drop a hanab.live game here, choose its file, or paste its JSON or share link. A file may hold several games.
        Each move is judged on what its seat could see.
      </p>
      <input type="file" aria-label="Game file" onChange={(e) => void openFile(e.currentTarget.files?.[0])} />
      <textarea
        aria-label="Game text"
        rows={8}
        spellcheck={false}
        placeholder='{"players": [...], "deck": [...], "actions": [...]}'
        value={text}
        onInput={(e) => setText(e.currentTarget.value)}
      />
      <button class="primary" disabled={text.trim() === ""}>
        Review
      </button>
    </form>
  );
}
