import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { dateWords, isoDate } from "../ui/format";
import { stateWord } from "./Progress";

/** A day with its month, such as "29 dec", or else any word. */
const TERM = /\b\d{1,2} (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b|\S+/g;
/** Fewer characters would be the start of some id by chance. */
const SHORTEST_ID = 6;

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** A number is found only whole, so that "round 3" is not in "Round 31". */
function holds(text: string, term: string): boolean {
  const literal = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [start, end] = [/^\d/.test(term) ? "(?<!\\d)0*" : "", /\d$/.test(term) ? "(?!\\d)" : ""];
  return new RegExp(start + literal + end).test(folded(text));
}

/** Whether each term of the search is in its name, id, format, variant, state or date, whatever the case and accents. */
export function matches(tournament: Tournament, search: string): boolean {
  const { name, tournamentId, format, rules, createTime } = tournament;
  const facts = [format, rules?.variant, stateWord(tournament), dateWords(createTime), isoDate(createTime)].join("\n");
  const isFound = (term: string): boolean =>
    holds(name, term) ||
    (term.length >= SHORTEST_ID && tournamentId.startsWith(term)) ||
    // Nearly every date and time has a given small number in it.
    (!/^\d{1,3}$/.test(term) && holds(facts, term));
  return folded(search).match(TERM)?.every(isFound) ?? true;
}
