import { h, type Child } from "./dom.js";

// Joiners and tag characters belong to the letters and emoji around them.
const unseen = /( +|\n|\t|(?![\p{Join_Control}\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u00a0])/u;
/** One token can be as long as the text. */
const longest = 120;
const kinds: Record<string, string> = { " ": "space", "\n": "newline", "\t": "tab" };

/** Text with its whitespace wrapped for the style sheet to mark, and its invisible characters named. */
export function visibleText(text: string): Child[] {
  const shown = text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
  return shown.split(unseen).map((part, index) => {
    if (index % 2 === 0) return part || undefined;
    const kind = kinds[part[0]!];
    if (kind) return h("span", kind, part);
    return h("span", "control", `U+${part.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`);
  });
}
