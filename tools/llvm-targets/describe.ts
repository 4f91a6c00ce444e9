// Turns libLLVM's facts into a target description, as any user could write one.
import type { ClassSpec, OpcodeSpec, RegisterSpec, Role, TargetSpec } from "../../host/machine/target/spec.js";
import type { Architecture, Facts, OpcodeFacts } from "./facts.js";

const HIGH_LATENCY = 20;

const ROLES: [RegExp, Role][] = [
  [/^PHI$/, "phi"],
  [/^COPY$/, "copy"],
  [/^SUBREG_TO_REG$/, "widen"],
  [/^REG_SEQUENCE$/, "aggregate"],
  [/^IMPLICIT_DEF$/, "undefined"],
  [/^DBG_/, "debug"],
  [/^(?:EH|GC|ANNOTATION)_LABEL$/, "label"],
];

/** LLVM's own opcodes, which come before a target's. Those that windlass has no use for stay where they are. */
function sharedOpcode({ name }: OpcodeFacts): OpcodeSpec {
  if (/^(?:INSERT|EXTRACT)_SUBREG$/.test(name)) return { cost: 0 };
  // A guard that is kept in a register could be spilled, and overwritten along with the canary.
  if (name === "LOAD_STACK_GUARD") return { never: ["merge", "hoist", "sink"] };
  // Outside its lifetime, a slot's bytes may belong to another.
  if (/^(?:INLINEASM|BUNDLE|LIFETIME_)/.test(name)) return { role: "pinned", sideEffects: true };
  if (name === "PSEUDO_PROBE") return { role: "pinned", sideEffects: undefined };
  return { role: ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? "pinned" };
}

function describeOpcode(facts: OpcodeFacts): OpcodeSpec {
  const {
    results,
    loads,
    stores,
    call,
    sideEffects,
    fpException,
    convergent,
    rematerializable,
    cheap,
    terminator,
    barrier,
    branch,
  } = facts;
  return {
    results,
    loads,
    stores,
    call,
    sideEffects,
    fpException,
    convergent,
    rematerializable,
    cheap,
    reads: facts.reads.length ? facts.reads : undefined,
    writes: facts.writes.length ? facts.writes : undefined,
    returns: terminator && facts.returns,
    jump: terminator && barrier && branch,
    stops: (terminator && barrier && !branch && !facts.returns) || undefined,
    branch: (terminator && !barrier) || undefined,
    // A terminator that is no plain branch may keep its destinations anywhere.
    indirect: (terminator && (facts.indirect || (!branch && !facts.returns))) || undefined,
    plainLoad: (facts.plainLoad && loads && !stores) || undefined,
    latency: facts.slow && HIGH_LATENCY,
    never: facts.notDuplicable && ["duplicate"],
    role: facts.meta && "pinned",
    commutes: facts.commutes ?? undefined,
    unfold: facts.unfold ?? undefined,
  };
}

function describeRegisters({ registers }: Facts, architecture: Architecture): Record<string, RegisterSpec> {
  const byName = new Map(registers.map((register) => [register.name, register]));
  const partsOf = (name: string): string[] => byName.get(name)?.parts ?? [];
  for (const { name, parts, overlaps } of registers) {
    const unexplained = overlaps.find(
      (other) => ![other, ...partsOf(other)].some((part) => part === name || parts.includes(part)),
    );
    if (unexplained) throw new Error(`${name} overlaps ${unexplained}, but they share no part`);
  }
  return Object.fromEntries(
    registers.map(({ name, parts, inAllocatableClass, constant, exception, ...facts }) => {
      const reserved = facts.reserved && !architecture.sometimesAllocatable.test(name);
      const direct = parts.filter((part) => !parts.some((other) => partsOf(other).includes(part)));
      const spec: RegisterSpec = {
        parts: direct.length ? direct : undefined,
        allocatable: inAllocatableClass || reserved ? undefined : false,
        reserved: reserved || undefined,
        constant: constant ? !/^(?:x0|[wx]zr)$/.test(name) || "zero" : undefined,
        control: architecture.controlRegisters.includes(name) || undefined,
        exception: exception || undefined,
      };
      return [name, spec];
    }),
  );
}

/** LLVM has up to 190 overlapping pressure sets. Each class here counts against the one register file that it lies in. */
function describeClasses({ classes, registers, masks }: Facts, architecture: Architecture): Record<string, ClassSpec> {
  const byName = new Map(registers.map((register) => [register.name, register]));
  const classNamed = new Map(classes.map((regClass) => [regClass.name, regClass]));
  const membersOf = (name: string): string[] => classNamed.get(name)?.members ?? [];
  const isUsable = (name: string): boolean => !byName.get(name)?.reserved;
  return Object.fromEntries(
    classes.map(({ name, members, superclasses }): [string, ClassSpec] => {
      const direct = superclasses.filter(
        (above) => !superclasses.some((other) => classNamed.get(other)?.superclasses.includes(above)),
      );
      const subclassOf = direct.length ? direct : undefined;
      if (architecture.files.includes(name)) {
        const usable = members.filter(isUsable);
        const preserved = usable.filter((member) => masks[architecture.convention].includes(member));
        return [name, { subclassOf, limit: usable.length, preserved: preserved.length }];
      }
      const overlaps = byName.get(members.find(isUsable) ?? members[0])?.overlaps ?? [];
      const taken = (file: string): number => membersOf(file).filter((member) => overlaps.includes(member)).length;
      const file = architecture.files.find(taken);
      return [name, { subclassOf, countsAs: file, weight: file && taken(file) === 1 ? undefined : taken(file ?? "") }];
    }),
  );
}

export function describeTarget(name: string, facts: Facts, architecture: Architecture): TargetSpec {
  const firstGeneric = facts.opcodes.findIndex(({ generic }) => generic);
  const opcodes = facts.opcodes
    .filter(({ generic, name }) => !generic && !name.startsWith("G_"))
    .map((opcode, at): [string, OpcodeSpec] => [
      opcode.name,
      { ...describeOpcode(opcode), ...(at < firstGeneric ? sharedOpcode(opcode) : architecture.refine(opcode)) },
    ]);
  return {
    name,
    traps: "avoid",
    jump: architecture.jump,
    opcodes: Object.fromEntries(opcodes),
    registers: describeRegisters(facts, architecture),
    classes: describeClasses(facts, architecture),
    conventions: facts.masks,
  };
}
