// The agents as a newcomer meets them at the table. The server's own descriptions are written for researchers.
import type { JSX } from "preact";

import type { AgentInfo } from "../gen/hanabi/v1/advisor_pb";
import { Prose } from "../ui/Prose";

const PLAIN: Partial<Record<string, string>> = {
  epistemic: "Made to play with people. It expects the conventions under Help, and adapts if you play in another way.",
  "h-group": "Plays as the regulars on hanab.live do, and expects you to know their conventions too.",
  hat: "Gives clues in a code that only its own copies can read. If you do not keep the code, it plays as epistemic.",
  probability: "From a research paper. It reads nothing into a clue, and goes by the odds of each of its cards.",
  modal: "From the same paper. It plays as probability does, but works out a little more about its cards.",
  internal: "A simple bot that takes clues literally. It forgets what it has told you, and so repeats itself.",
  outer: "A simple bot that takes clues literally, and points out cards that you can play.",
  iggi: "A careful bot that takes clues literally. It plays a card only when it is sure, and discards its oldest.",
  piers: "Takes clues literally, and risks a likely card while the team has a life to spare.",
  "van-den-bergh": "Takes clues literally, and plays and discards whichever card the odds favour.",
  flawed: "Bad on purpose: it gives clues at random, and plays on a wild guess.",
  rules: "Takes each clue as an order to play the newest card that it newly touches, and means its own clues that way.",
  generated: "Has its own made-up meanings for clues, which you have to work out as you play.",
  random: "Makes any move that the rules allow, at random.",
};

export function AboutAgent({ agent: { name, description } }: { agent: AgentInfo }): JSX.Element {
  return (
    <>
      <b>{name}</b>: {PLAIN[name] ?? <Prose text={description} />}
    </>
  );
}
