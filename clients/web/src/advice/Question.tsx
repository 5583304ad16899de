import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import { type AskResponse, Truth } from "../gen/hanabi/v1/advisor_pb";
import { newestFirst } from "../table/slots";
import { seatLetter } from "../table/words";
import { onSubmit, useLoad } from "../ui/calls";
import { percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Prose } from "../ui/Prose";
import { useReveal } from "../ui/reveal";
import type { Asking } from "./Knowledge";
import { Worlds } from "./Worlds";

function Verdict({ answer: { text, truth, probability } }: { answer: AskResponse }): JSX.Element {
  const odds = probability && percent(probability.value ?? 0);
  return (
    <span title={probability?.fraction}>
      <b class="answer">{truth === Truth.UNSPECIFIED ? odds : text}</b>
      {truth === Truth.UNKNOWN && odds && `, and ${odds} likely`}
    </span>
  );
}

export function Question(props: Asking & { asked: { formula: string } }): JSX.Element {
  const { seen, situation, seat, asked, ask, onAsk } = props;
  const [asker, { formula }] = [seat ?? 0, asked];
  const [a, b] = [asker, (asker + 1) % seen.hands.length].map(seatLetter);
  const example = `K[${a}] K[${b}] playable(${b},1)`;
  const [typed, setTyped] = useState("");
  const loaded = useLoad(`${formula} ${seat} ${situation.turn}`, async (signal) =>
    formula ? ask(formula, signal, true) : undefined,
  );
  const answer = loaded.value;
  const grounds = useReveal<HTMLFormElement>(answer, "output");
  useLayoutEffect(() => {
    if (!formula) return;
    setTyped(formula);
    grounds.expect();
    loaded.reload();
  }, [asked]);
  return (
    <form ref={grounds.within} onSubmit={onSubmit(() => onAsk(typed.trim() || example))}>
      <h3>
        <label for="formula">Ask any formula</label>
      </h3>
      <div class="row">
        <input
          id="formula"
          class="formula"
          placeholder={example}
          autocapitalize="off"
          spellcheck={false}
          value={typed}
          onInput={(e) => setTyped(e.currentTarget.value)}
        />
        <button>Ask</button>
      </div>
      <details class="legend">
        <summary>How to write one</summary>
        <p class="caption">
          K knows, B believes, M considers possible, E[a,b] everyone knows, D[a,b] distributed and C[a,b] common
          knowledge, P probability; <code class="nowrap">! &amp; | -&gt;</code>; is(a,1,R5), colour, rank, playable,
          trash, critical.
        </p>
      </details>
      <Problem error={loaded.error} />
      <output>
        {answer && (
          <p>
            <code>{formula}</code> is <Verdict answer={answer} />
          </p>
        )}
        {answer && newestFirst() && (
          <p class="caption warning">Formulas and their answers count from the oldest card.</p>
        )}
        {answer?.explanation.map((sentence) => (
          <p>
            <Prose text={sentence} />
          </p>
        ))}
      </output>
      {answer?.graph && <Worlds {...props} graph={answer.graph} />}
    </form>
  );
}
