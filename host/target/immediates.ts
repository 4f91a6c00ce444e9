// Checks what a target says about its immediates, and encodes it for the engine.
import { ConstantWord, RuleCost, RuleFlag } from "../../assembly/abi/constants.js";
import { WindlassError } from "../errors.js";
import { type Check, flag, listWith, name, oneOf, recordOf, shape, whole } from "../shape.js";
import type { Description } from "./description.js";
import type {
  ConstantsSpec,
  ImmediateInputs,
  ImmediateOpcodeFacts,
  ImmediateTargetFacts,
  OneOrMore,
  PricedValues,
  Values,
} from "./immediates-spec.js";
import { resultCountOf, traitsOf } from "./opcodes.js";
import type { TargetSpec } from "./spec.js";

const PATTERNS = { "power-of-two": RuleFlag.PowerOfTwo, bitmask: RuleFlag.Bitmask, cheap: RuleFlag.Cheap };
const COUNTED = { pieces: RuleCost.Pieces, "shift-add": RuleCost.ShiftAdd };
const MOST_COST = 1000;

const bits = whole(1, 64);
const bound = whole(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
const instructions = whole(0, MOST_COST);
const VALUE_CHECKS: Record<keyof Values, Check> = {
  signed: bits,
  unsigned: bits,
  from: bound,
  to: bound,
  shift: whole(0, 63),
  scaled: flag,
  pattern: oneOf(...Object.keys(PATTERNS)),
  negated: flag,
  plus: whole(-(2 ** 31), 2 ** 31 - 1),
  width: bits,
};

function oneOrMore(check: Check): Check {
  return (value, path) => (Array.isArray(value) ? listWith(check) : check)(value, path);
}

const values = oneOrMore(shape<Values>(VALUE_CHECKS));
const priced = oneOrMore(
  shape<PricedValues>({
    ...VALUE_CHECKS,
    cost: (value, path) => (typeof value === "string" ? oneOf(...Object.keys(COUNTED)) : instructions)(value, path),
    upTo: instructions,
  }),
);
const inputs: Check = (value, path) => {
  recordOf(priced)(value, path);
  const stray = Object.keys(value as object).find((key) => !/^(?:rest|[1-9]?\d)$/.test(key));
  if (stray) throw new WindlassError(`${path} has the key "${stray}"; it may have inputs from 0 to 99, and "rest"`);
};

export const IMMEDIATE_OPCODE_CHECKS: Record<keyof ImmediateOpcodeFacts, Check> = { immediates: inputs, casts: flag };
export const IMMEDIATE_TARGET_CHECKS: Record<keyof ImmediateTargetFacts, Check> = {
  constants: shape<ConstantsSpec>(
    {
      build: name,
      costs: priced,
      add: name,
      addImmediates: values,
      orImmediates: values,
      addressOffsets: values,
      width: bits,
      selectedLater: flag,
      llvm: shape({ costs: priced, immediates: recordOf(inputs), offsetPenalties: priced }),
    },
    "build",
  ),
};

/** The words that `Field.Immediates` points to, if there are any. */
export function encodeImmediates({ constants }: TargetSpec, target: Description): number[] | undefined {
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
function plainOpcode(target: Description, name: string, key: string): number {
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
