// A colour and a shape for each suit, so that none is told by colour alone. Letters vary between variants; names do not.

export interface Look {
  shape: string;
  /** Sets the custom properties that the style sheet paints with. */
  style: Record<string, string>;
}

/** All are light enough to bear dark text, and to be read on the dark table. */
const COLOURS: Record<string, string> = {
  red: "#ff6b6b",
  yellow: "#ffd93d",
  green: "#4fdc8b",
  white: "#f4f4f8",
  blue: "#5cadff",
  purple: "#c58bff",
  teal: "#3fdad6",
  black: "#8f8f9a",
  gray: "#c4c4cc",
  pink: "#ff9ad5",
  "light-pink": "#ffd6ec",
  "gray-pink": "#cfaebf",
  brown: "#c8935f",
  null: "#a9b8b3",
  rainbow: "#ffc4a8",
  omni: "#fff0b3",
  prism: "#b9f0ff",
  tomato: "#ff8a73",
  mahogany: "#c9706a",
  carrot: "#ffa94d",
  ruby: "#ff6b8b",
  emerald: "#45e0a0",
  olive: "#adb85a",
  ice: "#e0f6ff",
  sky: "#9ad4ff",
  berry: "#a9a0ff",
  navy: "#6f8fe0",
  ocean: "#3fb0c9",
  tangerine: "#ffa040",
  peach: "#ffcfa8",
  yam: "#f0a050",
  cardinal: "#f0648c",
  lime: "#b5ec4a",
  jungle: "#55b56a",
  jade: "#5fd6a8",
  cobalt: "#6f9bff",
  geas: "#b8dc5a",
  beatnik: "#62c8e0",
  taupe: "#bfae9f",
};
const USUAL_SHAPES: Record<string, string> = {
  red: "♥",
  yellow: "★",
  green: "♣",
  white: "○",
  blue: "◆",
  purple: "▲",
  teal: "■",
  black: "♠",
  rainbow: "✺",
  pink: "✿",
  brown: "▼",
  null: "∅",
};
const SPARE_SHAPES = ["●", "✚", "◐", "□", "△", "◇"];
const MANY_COLOURED = /rainbow|omni|prism/;
const RAINBOW = "conic-gradient(#f77, #fd4, #5d9, #5af, #c8f, #f77)";
const TINTS: Record<string, string> = { dark: "#55556a", muddy: "#a5713f", cocoa: "#6f4a35" };

function colourOf(name: string): string {
  if (Object.hasOwn(COLOURS, name)) return COLOURS[name];
  // Mixing also refuses keywords such as "inherit", which are no colours.
  const lightened = `color-mix(in srgb, ${name} 55%, white)`;
  if (CSS.supports("color", lightened)) return lightened;
  const hue = [...name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 360, 0);
  return `hsl(${hue} 75% 72%)`;
}

function styleOf(name: string): Look["style"] {
  const [first, ...rest] = name.split("-");
  const tint = rest.length > 0 && Object.hasOwn(TINTS, first) ? TINTS[first] : undefined;
  const colour = tint ? `color-mix(in srgb, ${colourOf(rest.join("-"))} 65%, ${tint})` : colourOf(name);
  const veil = tint ? `linear-gradient(${tint}70 0 0), ` : "";
  return { "--suit": colour, "--paint": MANY_COLOURED.test(name) ? veil + RAINBOW : colour };
}

/** No two suits of a variant get one shape. */
export function lookOf(suits: { name: string }[], suit: number): Look {
  const { name } = suits[suit];
  const unusual = suits.filter((other) => !Object.hasOwn(USUAL_SHAPES, other.name));
  const spare = unusual.indexOf(suits[suit]);
  return { shape: spare < 0 ? USUAL_SHAPES[name] : SPARE_SHAPES[spare % SPARE_SHAPES.length], style: styleOf(name) };
}
