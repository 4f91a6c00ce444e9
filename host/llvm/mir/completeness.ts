// Telling a file that has been cut short. YAML needs no mark at its end, and people leave out much that llc writes,
// so a file as llc wrote it is held to more than one that was written by hand.
import type { Source } from "../../machine/text/source.js";
import type { Documents } from "./documents.js";
import type { IrIndex } from "./ir-index.js";
import { scalar } from "./values.js";

const START_OF_LLC_OUTPUT = "--- |\n  ; ModuleID = ";

export function checkCompleteness(source: Source, documents: Documents, index: IrIndex): void {
  const missing = whatIsMissing(source, documents, index);
  if (missing) throw source.error(source.text.trimEnd().length, `the file is cut short: ${missing}`);
}

function whatIsMissing(source: Source, { functions, isClosed }: Documents, index: IrIndex): string | undefined {
  const isFromLlc = source.text.startsWith(START_OF_LLC_OUTPUT);
  const last = functions.at(-1);
  if (!isClosed && (isFromLlc || !last || (last.has("name") && !last.has("body")))) return 'it does not end with "..."';
  if (!isFromLlc) return undefined;
  // Functions that someone has taken out on purpose are seldom just the last ones.
  const expected = index.compiledFunctions;
  const isPrefix = functions.every((document, at) => {
    const name = document.get("name");
    return name && scalar(source, name) === expected[at];
  });
  const next = isPrefix ? expected.at(functions.length) : undefined;
  return next && `its IR defines "${next}", which has no MIR`;
}
