/** Keeps the latest result, so that turning a page does not repeat the work. */
export function remember<Arguments extends unknown[], Result>(
  work: (...values: Arguments) => Result,
): (...values: Arguments) => Result {
  let last: { values: Arguments; result: Result } | undefined;
  return (...values) => {
    if (!last?.values.every((value, index) => value === values[index])) {
      last = { values, result: work(...values) };
    }
    return last.result;
  };
}
