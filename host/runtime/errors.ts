/** Anything that windlass refuses: a faulty target description, a misuse of the builder, malformed code. */
export class WindlassError extends Error {
  override name = "WindlassError";
}

/** A function is past one of the stated limits, or the engine is out of memory. */
export class LimitError extends WindlassError {
  override name = "LimitError";
}

/** A fault in a text that was read. `line` and `column` count from 1. */
export class SourceError extends WindlassError {
  override name = "SourceError";

  constructor(
    readonly reason: string,
    readonly file: string,
    readonly line: number,
    readonly column: number,
  ) {
    super(`${file}:${line}:${column}: error: ${reason}`);
  }
}

/** "a", "a and b", "a, b and c". */
export function listOf(names: Iterable<string>): string {
  const all = [...names];
  const last = all.pop() ?? "none";
  return all.length ? `${all.join(", ")} and ${last}` : last;
}
