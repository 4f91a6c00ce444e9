// Encodes what a target says about its immediates for the engine.
import { ConstantWord, RuleCost, RuleFlag } from "../../../assembly/abi/constants.js";
import { WindlassError } from "../../runtime/errors.js";
import type { ConstantsSpec, ImmediateInputs, OneOrMore, PricedValues } from "./immediates-spec.js";
import type { Names } from "./names.js";
import { resultCountOf, traitsOf } from "./opcodes.js";
import type { Classes } from "./registers.js";
import type { OpcodeSpec, TargetSpec } from "./spec.js";

export const PATTERNS = { "power-of-two": RuleFlag.PowerOfTwo, bitmask: RuleFlag.Bitmask, cheap: RuleFlag.Cheap };
export const COUNTED = { pieces: RuleCost.Pieces, "shift-add": RuleCost.ShiftAdd };
export const MOST_COST = 1000;

/** The parts of a description that have been numbered by now. */
interface Numbering {
  readonly specs: readonly OpcodeSpec[];
  readonly opcodes: Names;
  readonly classes: Classes;
}

/** The words that `Field.Immediates` points to, if there are any. */
export function encodeImmediates({ constants }: TargetSpec, target: Numbering): number[] | undefined {
  if (!constants) return undefined;
  const { llvm, add } = constants;
  if (!add !== !constants.addImmediates)
    throw new WindlassError("target.constants needs both add and addImmediates, or neither");
  const words = Array<number>(ConstantWord.Count).fill(0);
  const append = (record: number[]): number => words.push(...record) - record.length;
  const appendRules = (rules: OneOrMore<PricedValues> = []): number => {
    const list = [rules].flat();
    return append([list.length, ...list.flatMap(encodeRule)]);
  };
  const appendPrices = (costs: ConstantsSpec["costs"], others: Record<string, ImmediateInputs | undefined>): number => {
    const records = target.specs.map(({ immediates, casts, role }, opcode) => {
      if (!opcode) return appendRules(costs);
      const name = target.opcodes.list[opcode];
      const given = Object.hasOwn(others, name) ? others[name] : immediates;
      if (!given && !casts && role !== "phi") return 0;
      const { rest = role === "phi" ? [] : undefined, ...numbered } = given ?? {};
      const own = Array.from(Object.assign([], numbered) as (typeof rest)[], (rules) => rules ?? rest);
      const [forRest, ...forOwn] = [rest, ...own].map((rules) => (rules ? appendRules(rules) : 0));
      return append([Number(!!casts), forRest, own.length, ...forOwn]);
    });
    return append(records);
  };
  const build = (words[ConstantWord.Build] = plainOpcode(target, constants.build, "build"));
  const regClass = target.specs[build].class;
  for (const name of Object.keys(llvm?.immediates ?? {})) target.opcodes.idOf(name, "target.constants.llvm");
  words[ConstantWord.Add] = add ? plainOpcode(target, add, "add") : 0;
  words[ConstantWord.Class] = regClass ? target.classes.names.idOf(regClass, `the opcode "${constants.build}"`) : 1;
  words[ConstantWord.Width] = constants.width ?? 64;
  words[ConstantWord.SelectedLater] = Number(!!constants.selectedLater);
  words[ConstantWord.AddImmediates] = appendRules(constants.addImmediates);
  words[ConstantWord.OrImmediates] = appendRules(constants.orImmediates ?? {});
  words[ConstantWord.AddressOffsets] = appendRules(constants.addressOffsets);
  words[ConstantWord.OffsetPenalties] = appendRules(llvm?.offsetPenalties);
  words[ConstantWord.Prices] = words[ConstantWord.LlvmPrices] = appendPrices(constants.costs, {});
  if (llvm) words[ConstantWord.LlvmPrices] = appendPrices(llvm.costs ?? constants.costs, llvm.immediates ?? {});
  return words;
}

/** Passes put these opcodes anywhere, even between a comparison and the branch that reads its flags. */
function plainOpcode(target: Numbering, name: string, key: string): number {
  const user = `target.constants.${key}`;
  const opcode = target.opcodes.idOf(name, user);
  const spec = target.specs[opcode];
  if (traitsOf({ ...spec, commutes: false, never: [] }) || spec.reads || spec.writes || resultCountOf(spec) !== 1)
    throw new WindlassError(`${user} names "${name}", which must compute one result and do nothing else`);
  return opcode;
}

function encodeRule({ signed, unsigned, from, to, pattern, cost = 0, ...rule }: PricedValues): number[] {
  const highest = [2n ** BigInt((signed ?? 64) - 1) - 1n, 2n ** BigInt(unsigned ?? 64) - 1n, BigInt(to ?? 2n ** 63n)];
  const lowest = [-(2n ** BigInt((signed ?? 64) - 1)), BigInt(from ?? -(2n ** 63n))];
  if (unsigned && unsigned < 64) lowest.push(0n);
  const bounds = [lowest.reduce((a, b) => (a > b ? a : b)), highest.reduce((a, b) => (a < b ? a : b))];
  return [
    (rule.negated ? RuleFlag.Negated : 0) |
      (unsigned ? RuleFlag.Unsigned : 0) |
      (rule.scaled ? RuleFlag.Scaled : 0) |
      (pattern ? PATTERNS[pattern] : 0),
    rule.width ?? 0,
    rule.shift ?? 0,
    rule.plus ?? 0,
    typeof cost === "string" ? COUNTED[cost] : cost,
    rule.upTo ?? MOST_COST,
    ...bounds.flatMap((limit) => [Number(BigInt.asIntN(32, limit)), Number(limit >> 32n)]),
  ];
}
