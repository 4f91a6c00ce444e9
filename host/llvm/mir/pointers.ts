// Follows a pointer of the LLVM IR back to the object that it points into.
import { IR_NAME, type IrFunction } from "./ir-index.js";

/** `@name` is a global, and `%name` a `noalias` parameter. The other three stand for whole kinds of object. */
export type Origin = `@${string}` | `%${string}` | "stack" | "outside" | "unknown";

/** How many values one question visits. */
const MOST_VISITED = 32;
const VALUE = `[%@]${IR_NAME}`;
const DEFINITION = new RegExp(
  `^[ \\t]*(%${IR_NAME}) = (getelementptr|alloca|phi ptr|select|bitcast ptr|(?:tail )?call [^@\\n]*@llvm\\.threadlocal\\.address)(.*)`,
  "gm",
);
const PARAMETER = new RegExp(`[(,] ?ptr ((?:[^,()%]|\\([^()]*\\))*)(%${IR_NAME})(?=[,)])`, "g");
const BASE = new RegExp(`, ptr (${VALUE})(?:,|$)`);
const FIRST_VALUE = new RegExp(VALUE);
const PHI_INPUT = /\[ ([^[\]]*?), %[^\]]*\]/g;
const SELECT_INPUTS = new RegExp(`, ptr (${VALUE}), ptr (${VALUE})(?:,|$)`);

export class Pointers {
  readonly #definitions = new Map<string, RegExpExecArray>();
  readonly #origins = new Map<string, Origin>();

  constructor({ header, body }: IrFunction) {
    for (const found of body.matchAll(DEFINITION)) this.#definitions.set(found[1], found);
    for (const [, attributes, name] of header.matchAll(PARAMETER)) {
      // These live in the caller's frame, where fixed stack slots name them too.
      if (/\b(?:byval|inalloca|preallocated)\b/.test(attributes)) continue;
      this.#origins.set(name, /\bnoalias\b/.test(attributes) ? (name as Origin) : "outside");
    }
  }

  originOf(pointer: string): Origin {
    let origin = this.#origins.get(pointer);
    if (!origin) this.#origins.set(pointer, (origin = this.#trace(pointer)));
    return origin;
  }

  #trace(pointer: string): Origin {
    const reached = new Set([pointer]);
    let agreed: Origin | undefined;
    for (const value of reached) {
      const found = value.startsWith("@") ? (value as Origin) : (this.#origins.get(value) ?? this.#sourcesOf(value));
      if (typeof found !== "string") for (const source of found) reached.add(source);
      else if ((agreed ??= found) !== found) return "unknown";
      if (reached.size > MOST_VISITED) return "unknown";
    }
    return agreed ?? "unknown";
  }

  #sourcesOf(value: string): string[] | Origin {
    const [, , opcode, rest] = this.#definitions.get(value) ?? [];
    if (opcode === undefined) return "unknown";
    if (opcode === "alloca") return "stack";
    if (opcode === "phi ptr") {
      const inputs = Array.from(rest.matchAll(PHI_INPUT), ([, input]) => input);
      return inputs.length === rest.split("[").length - 1 ? inputs : "unknown";
    }
    if (opcode === "select") return SELECT_INPUTS.exec(rest)?.slice(1) ?? "unknown";
    // With a constant expression among the operands, the first pointer named may not be the base.
    if (opcode === "getelementptr") return rest.includes("(") ? "unknown" : (BASE.exec(rest)?.slice(1) ?? "unknown");
    return rest.includes("getelementptr") || rest.includes("inttoptr")
      ? "unknown"
      : (FIRST_VALUE.exec(rest)?.slice(0, 1) ?? "unknown");
  }
}
