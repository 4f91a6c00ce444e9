// Debug locations for instructions that do the work of several.
import type { Outline } from "./outline.js";

/** A scope that a location lies in, as it was inlined at one place, with the line and column that lead into it. */
interface Frame {
  readonly scope: string;
  readonly inlinedAt: string | undefined;
  readonly line: string;
  readonly column: string;
}

/** Deeper than any real nesting; it stops a cycle. */
const MOST_FRAMES = 256;

function fieldOf(node: string, key: string): string | undefined {
  return new RegExp(`[(,]\\s*${key}:\\s*(!?\\d+)`).exec(node)?.[1];
}

export class Locations {
  readonly #frames = new Map<string, Frame[]>();

  constructor(private readonly outline: Outline) {}

  /** Equal locations stay, and a missing one gives none. Others meet in their nearest common scope. */
  merge(a: string | undefined, b: string | undefined): string | undefined {
    if (a === b || !a || !b) return a && b;
    const others = this.#framesOf(b);
    for (const { scope, inlinedAt, line, column } of this.#framesOf(a)) {
      const other = others.find((frame) => frame.scope === scope && frame.inlinedAt === inlinedAt);
      if (!other) continue;
      const place =
        other.line !== line ? "line: 0" : `line: ${line}${other.column === column ? `, column: ${column}` : ""}`;
      return `!DILocation(${place}, scope: ${scope}${inlinedAt ? `, inlinedAt: ${inlinedAt}` : ""})`;
    }
    return undefined;
  }

  /** From the innermost out. */
  #framesOf(location: string): Frame[] {
    let frames = this.#frames.get(location);
    if (frames) return frames;
    this.#frames.set(location, (frames = []));
    for (let at: string | undefined = location, calls = 0; at && calls < MOST_FRAMES; calls++) {
      const node = this.outline.node(at);
      const [line = "0", column = "0"] = [fieldOf(node, "line"), fieldOf(node, "column")];
      at = fieldOf(node, "inlinedAt");
      for (let scope = fieldOf(node, "scope"); scope && frames.length < MOST_FRAMES;) {
        frames.push({ scope, inlinedAt: at, line, column });
        const scopeNode = this.outline.node(scope);
        scope = /^(?:distinct\s+)?!DILexicalBlock/.test(scopeNode) ? fieldOf(scopeNode, "scope") : undefined;
      }
    }
    return frames;
  }
}
