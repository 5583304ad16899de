import type { ComponentChildren, JSX } from "preact";

import { setQuery } from "../route";

interface FoldProps {
  title: string;
  /** It is open while the address has this name, so that Back finds it open. */
  name: string;
  query: URLSearchParams;
  children: ComponentChildren;
}

/** Something that is loaded only once the reader opens it. */
export function Fold({ title, name, query, children }: FoldProps): JSX.Element {
  const isOpen = query.has(name);
  const toggle = (open: boolean): void => {
    if (open !== isOpen) setQuery({ [name]: open ? "" : undefined });
  };
  return (
    <details class="fold" open={isOpen} onToggle={(e) => toggle(e.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}
