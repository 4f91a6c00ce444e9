// A generated function as plain data. It has the shape of what `fn.read()` returns, so one interpreter runs both.

export interface Entity {
  readonly kind: "value" | "block" | "slot";
  readonly id: number;
}

/** A string is a physical register. */
export type Operand = Entity | number | string;

/** What is declared about an access. Regions go by their names in machine.ts. */
export interface Facts {
  readonly size: number;
  readonly region?: string;
  readonly offset?: number;
  readonly regionOffset?: number;
  readonly type?: string;
  readonly scopes?: readonly number[];
  readonly excludes?: readonly number[];
  readonly volatile?: boolean;
  readonly readOnly?: boolean;
  readonly inBounds?: boolean;
  readonly neverTraps?: boolean;
  readonly unshared?: boolean;
}

/** What is said of an instruction besides its operands. It is also the instruction's tag. */
export interface Details {
  readonly class?: string;
  readonly memory?: Facts;
  /** The area in which the facts are true. An access that strays from it makes the run meaningless. */
  readonly area?: string;
  readonly convention?: string;
  readonly effects?: { readonly reads: readonly string[]; readonly writes: readonly string[] };
  /** The blocks of an indirect jump, or the landing pad of a call. */
  readonly unnamed?: readonly number[];
  /** Its result is a pointer or part of one, so shrinking must leave its inputs alone. */
  readonly isPointer?: boolean;
  /** Tells apart instructions that must not merge. */
  readonly salt?: number;
}

export interface Instruction {
  readonly opcode: string;
  readonly results: readonly Operand[];
  readonly inputs: readonly Operand[];
  readonly tag?: Details;
}

export interface BlockCode {
  readonly block: Entity;
  readonly instructions: readonly Instruction[];
  readonly isLandingPad?: boolean;
  /** Seeds the weights of its edges. Without it, they are left to the engine. */
  readonly weights?: number;
}

/** Which of the test target's variants to use. */
export interface Variant {
  readonly traps: "keep" | "avoid";
  /** For each class; 0 means no limit. */
  readonly registers: number;
  /** Whether the target says what its opcodes compute. */
  readonly isDetailed: boolean;
}

export interface Run {
  /** Without them, the default pipeline. */
  readonly passes?: readonly string[];
  readonly options: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
}

export interface Program {
  readonly variant: Variant;
  readonly options: { readonly strictFp: boolean; readonly profiled: boolean; readonly optimizeSize: boolean };
  /** In the order of the layout. Ids count from 1 in that order. */
  readonly code: readonly BlockCode[];
  readonly runs: readonly Run[];
  /** Each seeds one execution: its arguments, its memory and the turns that it takes. */
  readonly inputs: readonly number[];
}

export const isEntity = (operand: Operand, kind: Entity["kind"]): operand is Entity =>
  typeof operand === "object" && operand.kind === kind;

export const blockAt = (id: number): Entity => ({ kind: "block", id });

const BARRIERS = new Set(["jump", "jumpIndirect", "return", "stop"]);

/** The ids of the blocks that can follow, without repeats. */
export function successorsOf(code: readonly BlockCode[], at: number): number[] {
  const found = new Set<number>();
  let goesOn = at + 1 < code.length;
  for (const { opcode, inputs, tag } of code[at].instructions) {
    if (opcode === "PHI") continue;
    let named = 0;
    for (const input of inputs) if (isEntity(input, "block") && ++named) found.add(input.id);
    for (const id of tag?.unnamed ?? []) found.add(id);
    if (named > 1 || BARRIERS.has(opcode)) goesOn = false;
  }
  if (goesOn) found.add(code[at + 1].block.id);
  return [...found];
}
