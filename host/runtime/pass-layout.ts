// The numbers by which the engine knows passes, options and counters. A name has the same number in every pass that
// has it, so code that passes share can count `Counter.Blocks` whichever of them is running.
import { type PassDeclaration, PASSES, type PassName, type Stage } from "./pass-table.js";

export interface OptionLayout {
  readonly number: number;
  readonly initial: boolean | number | string;
  /** For an option that is one of several words: the number of each. */
  readonly choices?: Readonly<Record<string, number>>;
}

export interface PassLayout {
  readonly number: number;
  readonly stage: Stage;
  readonly options: readonly (readonly [string, OptionLayout])[];
  readonly counters: readonly (readonly [string, number])[];
}

export const PASS_NAMES = Object.keys(PASSES) as PassName[];

const DECLARATIONS: readonly PassDeclaration[] = Object.values(PASSES);

const namesInAll = (namesIn: (pass: PassDeclaration) => readonly string[]): string[] => [
  ...new Set(DECLARATIONS.flatMap(namesIn)),
];

export const optionNames = (): string[] => namesInAll(({ options }) => Object.keys(options));
export const counterNames = (): string[] => namesInAll(({ counters }) => counters);
export const choiceNames = (option: string): string[] =>
  namesInAll(({ options }) => (Array.isArray(options[option]) ? options[option] : []));

const layouts: PassLayout[] = [];

/** Each is made at its first use, since a JIT that keeps the defaults needs none. */
export function layoutOf(pass: PassName): PassLayout {
  const number = PASS_NAMES.indexOf(pass);
  return (layouts[number] ??= layOut(number, PASSES[pass]));
}

function layOut(number: number, { stage = "ssa", options, counters }: PassDeclaration): PassLayout {
  const [allOptions, allCounters] = [optionNames(), counterNames()];
  return {
    number,
    stage,
    options: Object.entries(options).map(([name, initial]) => {
      const number = allOptions.indexOf(name);
      if (typeof initial !== "object") return [name, { number, initial }];
      const choices = Object.fromEntries(initial.map((word) => [word, choiceNames(name).indexOf(word)]));
      return [name, { number, initial: initial[0], choices }];
    }),
    counters: counters.map((name) => [name, allCounters.indexOf(name)]),
  };
}

/** The word that the engine keeps for an option. */
export const encodeOption = ({ choices, initial }: OptionLayout, value: unknown = initial): number =>
  choices ? choices[value as string] : Number(value);

/** Whether the Wasm engine is built without the pass. */
export function needsFullEngine(pass: PassName): boolean {
  const { stage = "ssa", machineOnly }: PassDeclaration = PASSES[pass];
  return !!machineOnly || (stage !== "ssa" && stage !== "wasm");
}
