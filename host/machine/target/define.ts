import { completeOpcodes } from "./behaviour.js";
import { checkTarget } from "./check.js";
import { refuseContradictions } from "./contradictions.js";
import { Description } from "./description.js";
import type { TargetSpec } from "./spec.js";

declare const specification: unique symbol;

/** An instruction set, ready for any engine. `Spec` is the type of its description, from which names are typed. */
export interface Target<Spec extends TargetSpec = TargetSpec> {
  readonly name: string;
  readonly [specification]?: Spec;
}

/** The type of a target's description, for naming the types that go with it: `Block<SpecOf<typeof target>>`. */
export type SpecOf<Described> = Described extends Target<infer Spec> ? Spec : never;

export type OpcodeOf<Spec extends TargetSpec> = keyof Spec["opcodes"] & string;
export type RegisterOf<Spec extends TargetSpec> = Spec extends { registers: infer All } ? keyof All & string : never;
export type ClassOf<Spec extends TargetSpec> = Spec extends { classes: infer All } ? keyof All & string : "any";
export type ConventionOf<Spec extends TargetSpec> = Spec extends { conventions: infer All }
  ? keyof All & string
  : never;

/** Describes an instruction set. Only `opcodes` is required. */
export function defineTarget<const Spec extends TargetSpec>(
  spec: Spec & NoInfer<TargetSpec<OpcodeOf<Spec>, RegisterOf<Spec>, ClassOf<Spec>>>,
): Target<Spec> {
  checkTarget(spec);
  // A copy, so that the caller cannot change what was checked.
  const copy: TargetSpec = structuredClone(spec);
  const description = new Description(copy, completeOpcodes(copy));
  for (const [name, { reads = [], writes = [], class: regClass }] of Object.entries(copy.opcodes)) {
    for (const register of [...reads, ...writes]) description.registers.names.idOf(register, `the opcode "${name}"`);
    if (regClass) description.classes.names.idOf(regClass, `the opcode "${name}"`);
  }
  refuseContradictions(copy);
  for (const name of Object.keys(copy.conventions ?? {})) description.convention(name);
  return description;
}
