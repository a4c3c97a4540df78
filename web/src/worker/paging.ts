/** Lists cross to the page a little at a time, so that drawing one takes no longer for a longer text. */
export interface Paged {
  /** From 0. */
  page: number;
  pageCount: number;
}

/** The page nearest to `wanted`, and the indices on it. */
export function turnTo(wanted: number, itemCount: number, perPage: number): Paged & { indices: number[] } {
  const pageCount = Math.max(1, Math.ceil(itemCount / perPage));
  const page = Math.min(wanted, pageCount - 1);
  const length = Math.min(perPage, itemCount - page * perPage);
  return { page, pageCount, indices: Array.from({ length }, (_, index) => page * perPage + index) };
}
