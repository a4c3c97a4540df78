const whole = new Intl.NumberFormat("en");

export const grouped = (count: number): string => whole.format(count);
export const counted = (count: number, noun: string): string =>
  `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function byteSize(count: number): string {
  const power = Math.min(3, Math.floor(Math.log10(count || 1) / 3));
  return power === 0 ? counted(count, "byte") : `${(count / 1000 ** power).toFixed(1)} ${"kMG"[power - 1]!}B`;
}
