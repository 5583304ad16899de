// Numbers, lists and dates, as every screen writes them.
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";

/** Rounds as the server's reports do: an exact tie goes to the even digit, where `toFixed` would go up. */
export function fixed(value: number, digits: number): string {
  const exact = value.toFixed(60) as `${number}`;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: false };
  return new Intl.NumberFormat("en", { ...options, roundingMode: "halfEven" }).format(exact);
}

/** A gain or a loss, such as "+0.25". */
export function signed(value: number, digits = 2): string {
  return `${value > 0 ? "+" : ""}${fixed(value, digits)}`;
}

/** Only what is certain reads as 0% or 100%. */
export function percent(share: number): string {
  if (share <= 0 || share >= 1) return share <= 0 ? "0%" : "100%";
  return `${fixed(Math.min(99, Math.max(1, 100 * share)), 0)}%`;
}

/** Such as "1 game" or "1,200 games". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "red, green and blue". */
export function listed(items: (string | number)[], word: "and" | "or" = "and"): string {
  return new Intl.ListFormat("en-GB", { type: word === "and" ? "conjunction" : "disjunction" }).format(
    items.map(String),
  );
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Such as "2026-03-01", in the reader's time zone. */
export function isoDate(time?: Timestamp): string {
  return time ? timestampDate(time).toLocaleDateString("sv-SE") : "";
}

export function dateWords(time?: Timestamp): string {
  return time ? timestampDate(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }) : "";
}
