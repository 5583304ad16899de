// Shows the server's sentences, and commands to type.
import type { JSX } from "preact";

interface ProseProps {
  text: string;
  /** Plain words for something quoted, where there are any. */
  reword?: (quoted: string) => string | undefined;
}

/** Something to type in a terminal. A line never breaks inside a flag. */
export function Command({ text }: { text: string }): JSX.Element {
  return (
    <code>{text.split(/(--\S*)/).map((part, place) => (place % 2 ? <span class="nowrap">{part}</span> : part))}</code>
  );
}

/** A sentence of the server's, which quotes between backticks. It may hold users' text, so it is never read as HTML. */
export function Prose({ text, reword }: ProseProps): JSX.Element {
  const quote = (quoted: string): JSX.Element => {
    const words = reword?.(quoted);
    return words ? <q>{words}</q> : <code>{quoted}</code>;
  };
  return <>{text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? quote(part) : part))}</>;
}
