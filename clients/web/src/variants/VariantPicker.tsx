import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { pause } from "../server/connection";
import { useLoad } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { lookUpVariant } from "./lookUp";
import { VariantRules } from "./VariantRules";

const POPULAR = [
  ["standard", "Standard"],
  ["no-variant", "No Variant, as on hanab.live"],
  ["6-suits", "6 Suits"],
  ["rainbow-5", "Rainbow (5 Suits)"],
  ["rainbow-6", "Rainbow (6 Suits)"],
  ["black-5", "Black (5 Suits)"],
  ["black-6", "Black (6 Suits)"],
  ["pink-5", "Pink (5 Suits)"],
  ["white-5", "White (5 Suits)"],
  ["brown-5", "Brown (5 Suits)"],
  ["omni-5", "Omni (5 Suits)"],
  ["null-5", "Null (5 Suits)"],
  ["prism-5", "Prism (5 Suits)"],
  ["dark-rainbow-6", "Dark Rainbow (6 Suits)"],
  ["small", "Small: a short game with one life"],
  ["very-small", "Very small: one suit and one life"],
];
/** Half a name is no variant, so the look-up waits for the typing to stop. */
const TYPING_MS = 600;

export function VariantPicker({ value, onChange }: { value: string; onChange(value: string): void }): JSX.Element {
  const [typing, setTyping] = useState(!POPULAR.some(([id]) => id === value));
  const { value: variant, error } = useLoad(value, async (signal) => {
    if (typing) await pause(TYPING_MS);
    return value.trim() ? lookUpVariant(value.trim(), signal) : undefined;
  });
  const pick = (id: string): void => {
    setTyping(id === "");
    onChange(id);
  };
  return (
    <>
      <h3>Variant</h3>
      <div class="row">
        <select aria-label="Variant" value={typing ? "" : value} onChange={(e) => pick(e.currentTarget.value)}>
          {POPULAR.map(([id, name]) => (
            <option value={id}>{name}</option>
          ))}
          <option value="">Another…</option>
        </select>
        {typing && (
          <input
            aria-label="Name of the variant"
            placeholder="Dual-Color (6 Suits)"
            required
            autocapitalize="off"
            spellcheck={false}
            value={value}
            onInput={(e) => onChange(e.currentTarget.value)}
          />
        )}
      </div>
      {typing && (
        <p class="caption">
          Type a variant's name or number on hanab.live, or suits of your own, as in <code>custom:red,green,blue</code>.
        </p>
      )}
      <Problem error={error} />
      {variant && (
        <details open={value !== POPULAR[0][0]}>
          <summary>Its suits and clues</summary>
          <VariantRules variant={variant} />
        </details>
      )}
    </>
  );
}
