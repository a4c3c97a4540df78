// The text cut into pages, and a page cut into the pieces that the page draws.
import type { Tokenizer } from "tokenloom/edge";

import type { Paged } from "./paging.js";
import { spansOf, type Spans } from "./spans.js";

/** Whole characters, with the tokens that cover them. Text that a tokenizer drops has no tokens. */
export interface Piece {
  text: string;
  start: number;
  end: number;
  /** The position of its first token in the whole text, from 0. */
  position: number;
  tokens: { id: number; spelling: string }[];
  /** Whether the vocabulary lacks some of it. */
  unknown: boolean;
}

export interface Cut {
  tokenCount: number;
  unknownCount: number;
  pieces: Piece[];
}

export interface TokenPage extends Paged {
  characterCount: number;
  byteCount: number;
  /** The same stretch of text, as each tokenizer cuts it. */
  cuts: Cut[];
}

/** A page by its number, or the one that holds an offset in the text. */
export type Place = { page: number } | { offset: number };

interface Encoding extends Spans {
  tokenizer: Tokenizer;
  unknownCount: number;
}

interface Tokenized extends Pick<TokenPage, "characterCount" | "byteCount"> {
  text: string;
  encodings: Encoding[];
  pageStarts: number[];
}

const tokensPerPage = 400;
const graphemes = new Intl.Segmenter();

/** How many of the ascending values are below `bound`. */
function countBelow(values: ArrayLike<number>, bound: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle]! < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A place shortly before `end` to end a page: after a line, else before a word, else between characters. */
function pageEndNear(text: string, start: number, end: number): number {
  const from = Math.max(end - 160, (start + end + 1) >>> 1);
  const tail = text.slice(from, end);
  if (tail.includes("\n")) return from + tail.lastIndexOf("\n") + 1;
  if (tail.includes(" ")) return from + tail.lastIndexOf(" ");
  const index = graphemes.segment(text.slice(from, end + 2)).containing(end - from)?.index ?? 0;
  return index > 0 ? from + index : end;
}

function findPageStarts(text: string, encodings: Spans[]): number[] {
  const pageStarts = [0];
  for (let start = 0; ;) {
    const ends = encodings.map(({ starts }) => starts[countBelow(starts, start) + tokensPerPage] ?? Infinity);
    const end = Math.max(start + 1, Math.min(...ends));
    if (end >= text.length) return pageStarts;
    pageStarts.push((start = pageEndNear(text, start, end)));
  }
}

function encode(tokenizer: Tokenizer, text: string): Encoding {
  const spans = spansOf(tokenizer, text);
  const { unk } = tokenizer.specialIds;
  return {
    ...spans,
    tokenizer,
    unknownCount: spans.ids.reduce((count, id) => count + Number(id === unk), 0),
  };
}

export function tokenize(text: string, first: Tokenizer, second: Tokenizer | undefined): Tokenized {
  const encodings = (second ? [first, second] : [first]).map((tokenizer) => encode(tokenizer, text));
  return {
    text,
    encodings,
    pageStarts: findPageStarts(text, encodings),
    characterCount: text.replace(/[\u{10000}-\u{10ffff}]/gu, ".").length,
    byteCount: new TextEncoder().encode(text).length,
  };
}

/** The tokens that start from `from` to `to`. Those that share a character as people see it make one piece. */
function piecesOf(text: string, encoding: Encoding, from: number, to: number): Piece[] {
  const { tokenizer, ids, starts, ends } = encoding;
  const characters = graphemes.segment(text.slice(from, to));
  const isInsideCharacter = (offset: number) =>
    offset < to && characters.containing(offset - from)?.index !== offset - from;
  const pieces: Piece[] = [];
  const add = (start: number, end: number, position: number, tokens: Piece["tokens"]) => {
    const unknown = tokens.some(({ id }) => id === tokenizer.specialIds.unk);
    pieces.push({
      text: text.slice(start, end),
      start,
      end,
      position,
      tokens,
      unknown,
    });
  };

  const stop = to === text.length ? ids.length : countBelow(starts, to);
  let next = countBelow(starts, from);
  let end = Math.max(from, ends[next - 1] ?? 0);
  while (next < stop) {
    const position = next;
    const start = Math.max(end, starts[next]!);
    if (start > end) add(end, start, position, []);
    const tokens = [];
    do {
      end = Math.max(start, end, ends[next]!);
      const id = ids[next++]!;
      tokens.push({ id, spelling: tokenizer.tokenOf(id) ?? "" });
    } while (next < stop && (starts[next]! < end || isInsideCharacter(starts[next]!)));
    // A tokenizer that strips accents leaves them out of its spans.
    if (isInsideCharacter(end)) {
      const { index, segment } = characters.containing(end - from)!;
      end = from + index + segment.length;
    }
    add(start, end, position, tokens);
  }
  if (end < to) add(end, to, next, []);
  return pieces;
}

export function pageOfTokens({ text, encodings, pageStarts, ...counts }: Tokenized, place: Place): TokenPage {
  const wanted = "page" in place ? place.page : countBelow(pageStarts, place.offset + 1) - 1;
  const page = Math.min(wanted, pageStarts.length - 1);
  const cuts = encodings.map((encoding) => ({
    tokenCount: encoding.ids.length,
    unknownCount: encoding.unknownCount,
    pieces: piecesOf(text, encoding, pageStarts[page]!, pageStarts[page + 1] ?? text.length),
  }));
  return { ...counts, page, pageCount: pageStarts.length, cuts };
}
