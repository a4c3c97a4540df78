import type { Tokenizer } from "tokenloom/edge";

/** A token as people can read it. */
export interface Label {
  id: number;
  /** With the space before it, if it starts a word. */
  text: string;
  special: boolean;
  /** Set if the token is only some bytes of `text`: "2/3". */
  part?: string;
  /** Set if it makes no whole characters. `text` is then the vocabulary's spelling. */
  broken: boolean;
}

const longestRun = 12;

/** Labels tokens that follow one another. */
export function labelsOf(tokenizer: Tokenizer, ids: number[]): Label[] {
  // Decoders treat a text's first token differently, so each is decoded behind another.
  const lead = [...tokenizer.encode("a")];
  const leadLength = tokenizer.decode(lead).length;
  const read = (run: number[]) => tokenizer.decode([...lead, ...run]).slice(leadLength);

  const labels: Label[] = [];
  while (labels.length < ids.length) {
    const ahead = ids.slice(labels.length, labels.length + longestRun);
    const id = ahead[0]!;
    const special = tokenizer.isSpecial(id);
    const count = special
      ? 0
      : 1 + ahead.findIndex((_, last) => !read(ahead.slice(0, last + 1)).includes("\ufffd"));
    if (count === 0) labels.push({ id, special, broken: !special, text: tokenizer.tokenOf(id) ?? "" });
    ahead.slice(0, count).forEach((id, index, run) => {
      labels.push({
        id,
        special,
        broken: false,
        text: read(run),
        ...(count > 1 && { part: `${index + 1}/${count}` }),
      });
    });
  }
  return labels;
}
