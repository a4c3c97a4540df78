import type { Alignment, Tokenizer } from "tokenloom/edge";

export type Spans = Pick<Alignment, "ids" | "starts" | "ends">;

/** Some tokenizers leave a token's leading spaces out of its span. On the page they would look dropped. */
export function spansOf(tokenizer: Tokenizer, text: string): Spans {
  const { ids, starts, ends } = tokenizer.align(text);
  const spaceCounts = new Map<number, number>();
  ids.forEach((id, index) => {
    const floor = ends[index - 1] ?? 0;
    const followsSpace = () => starts[index]! > floor && text[starts[index]! - 1] === " ";
    if (!followsSpace() || (text[starts[index]!] === " " && starts[index]! < ends[index]!)) return;
    if (!spaceCounts.has(id)) spaceCounts.set(id, /^[Ġ▁]*/.exec(tokenizer.tokenOf(id) ?? "")![0].length);
    for (let left = spaceCounts.get(id)!; left > 0 && followsSpace(); left--) starts[index]! -= 1;
  });
  return { ids, starts, ends };
}
