// Puts into words what the engine's verifier has found.
import { OperandKind, View } from "../../assembly/abi/ir.js";
import { FaultWord, Rule } from "../../assembly/abi/verify.js";
import { WindlassError } from "../runtime/errors.js";
import type { Fault } from "../runtime/fault.js";
import { Printer } from "./text/print.js";
import { Spelling } from "./text/spelling.js";
import type { MachineFunction } from "./function.js";

/** Each rule's name, and what is wrong when it is broken. `@` stands for the register or block at fault. */
const RULES: Record<Rule, string> = {
  [Rule.PhiAtTop]: "phi-position: a phi must come before the other instructions of its block",
  [Rule.PhiInEntry]: "phi-position: the entry block cannot have a phi",
  [Rule.PhiShape]: "phi-inputs: a phi has one result, and pairs of a value and a block",
  [Rule.PhiInputFromPredecessor]: "phi-inputs: @ is not a predecessor of the phi's block",
  [Rule.PhiInputForEveryPredecessor]: "phi-inputs: the phi has no input from the predecessor @",
  [Rule.PhiInputsAgree]: "phi-inputs: the phi has different inputs from @",
  [Rule.TerminatorsLast]: "terminators: only a terminator can follow a terminator",
  [Rule.TargetIsSuccessor]: "successors: @ is not among the block's successors",
  [Rule.BlockIsPlaced]: "successors: @ is not in the function",
  [Rule.DefinedOnce]: "single-definition: @ is defined more than once",
  [Rule.Defined]: "single-definition: @ is never defined",
  [Rule.DefinitionDominates]: "dominance: @ is not defined on every path to this use",
  [Rule.CopyShape]: "operands: a copy has one result and reads one register",
  [Rule.InputsDescribed]: "operands: the opcode's description names an input that is missing",
  [Rule.HasClass]: "classes: @ has no register class",
  [Rule.ClassOnlyNarrows]: "classes: @ is not within the class that this operand had",
  [Rule.DeadHasNoUse]: "liveness: @ is marked dead, but is read",
  [Rule.KillIsLastUse]: "liveness: @ is read after it was killed",
  [Rule.ReadIsLive]: "liveness: @ is read, but is neither live in nor set earlier in the block",
  [Rule.LiveInIsLiveOut]: "liveness: @ is live into a successor, but not out of this block",
  [Rule.Layout]: "links: the layout is broken",
  [Rule.Edges]: "links: the edges are broken",
  [Rule.UseLists]: "links: the use list of @ is broken",
  [Rule.Traits]: "links: the instruction's traits hide a register",
  [Rule.CachedDominators]: "analyses: the cached dominators are stale",
  [Rule.CachedLoops]: "analyses: the cached loops are stale",
  [Rule.CachedFrequency]: "analyses: the cached frequencies are stale",
};

/** The error for users. It is for the function as it stands; `pass` is the one that has just run, if any. */
export function explainFault({ record }: Fault, func: MachineFunction, pass?: string): WindlassError {
  const [block, instr, subject] = [record[FaultWord.Block], record[FaultWord.Instr], record[FaultWord.Subject]];
  const kind: OperandKind = record[FaultWord.SubjectKind];
  const { source, lineStarts, tags } = func.provenance ?? {};
  const listing = func.provenance?.listing() ?? new Printer(func, new Spelling(), () => "");
  const name =
    kind === OperandKind.Block
      ? listing.blockName(subject)
      : kind === OperandKind.Physical
        ? `$${func.target.registers.names.list[subject]}`
        : (listing.valueName?.(subject) ?? "a value");
  const [rule, wrong] = RULES[record[FaultWord.Rule] as Rule].split(": ");
  const place = `${listing.blockName(block)}${instr ? ` at \`${listing.instruction(instr)}\`` : ""}`;
  const reason = `in "${func.name}", ${place}: ${wrong.replace("@", () => name)} [${rule}]`;
  if (pass) return new WindlassError(`internal error: the pass "${pass}" left malformed code ${reason}`);
  const nearest = instr || func.columns().get(View.BlockFirst, block);
  func.runtime.observer?.refused?.(func, nearest);
  const line = lineStarts?.[nearest];
  if (source) return source.error(line ? line + source.text.slice(line, source.lineEnd(line)).search(/\S/) : 0, reason);
  return new WindlassError(reason, instr && tags?.[instr] !== undefined ? { cause: tags[instr] } : undefined);
}
