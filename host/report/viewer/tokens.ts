// Colours the text of an instruction, in the syntax of MIR or of LLVM IR.
import { html } from "./dom.js";

const NAME = String.raw`(?:[\w$-]+|"[^"]*")`;
const TOKEN = new RegExp(
  [
    String.raw`(?<detail> :: .*|,? (?:implicit|debug-location|debug-instr-number|align|![a-z])[\w .$!,%-]*\w|:\w+|\b(?:killed|renamable)\b)`,
    String.raw`(?<block>%bb\.\d+)`,
    String.raw`(?<value>%\d+(?![\w$-])|%${NAME}(?:\.${NAME})*|\$\w+)`,
    String.raw`(?<symbol>[@&]${NAME}(?:\.${NAME})*)`,
    String.raw`(?<number>(?<![\w.])-?\d[\w.+-]*)`,
  ].join("|"),
  "g",
);

/** A call's list of implicit operands takes several lines and says little, so it is cut short. */
const IMPLICIT = /^,? implicit/;
const LONGEST_IMPLICIT = 40;

/** Each value gets a `data-value`, and the class `def` where it is defined. */
export function colour(text: string): (Node | string)[] {
  const equals = /^[^=("]*? = /.exec(text)?.[0].length ?? 0;
  const parts: (Node | string)[] = [];
  let copied = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((group) => groups[group]);
    const value = kind === "value" && token;
    const isLong = token.length > LONGEST_IMPLICIT && IMPLICIT.test(token);
    const classes = value && index < equals ? "value def" : isLong ? "detail long" : kind;
    parts.push(
      text.slice(copied, index),
      html("span", { class: classes, "data-value": value, title: isLong && token }, token),
    );
    copied = index + token.length;
  }
  parts.push(text.slice(copied));
  return parts;
}

const WASM_TOKEN = /(?<detail>\(;\d+;\))|(?<value>\$[^\s()]+)|(?<number>(?<=[ =])-?\d[\w.+-]*)/g;

export function colourWasm(text: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let copied = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(WASM_TOKEN)) {
    parts.push(
      text.slice(copied, index),
      html("span", { class: Object.keys(groups).find((kind) => groups[kind]) }, token),
    );
    copied = index + token.length;
  }
  return [...parts, text.slice(copied)];
}
