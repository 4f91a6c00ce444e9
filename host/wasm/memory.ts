// The builder's functions that access memory: loads, stores, atomics and bulk operations.
import { AccessFlag, Trait } from "../../assembly/abi/ir.js";
import { ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { flag, shape, whole } from "../runtime/shape.js";
import { checkLane, classOf } from "./arithmetic.js";
import { type Body, building, tagOf, type ValuePart } from "./body.js";
import type { AccessOptions } from "./builder-types.js";
import { integer } from "./constants.js";
import { isAtomic, type Operation } from "./operations.js";
import { DataPart, type MemoryPart, RegionPart } from "./parts.js";

const LAST_ADDRESS = 2 ** 32 - 1;
const PAGE = 2 ** 16;
const checkOptions = shape<AccessOptions>({ offset: whole(0, LAST_ADDRESS), inBounds: flag });
const NO_OPTIONS: AccessOptions = {};

function optionsOf(options: unknown, user: string): AccessOptions {
  if (options === undefined) return NO_OPTIONS;
  // The usual `{ offset }` is told without the general check, which would cost more than the access.
  let isPlain = false;
  for (const key in options as object) {
    const { offset } = options as AccessOptions;
    isPlain = key === "offset" && typeof offset === "number" && offset >>> 0 === offset;
    if (!isPlain) break;
  }
  if (!isPlain) checkOptions(options, `the options of ${user}`);
  return options as AccessOptions;
}

function regionOf(body: Body, region: unknown, user: string): RegionPart {
  return region instanceof RegionPart && region.parts === body.parts
    ? region
    : body.parts.own(region, RegionPart, user);
}

type Access = (region: unknown, address: unknown, a: unknown, b: unknown, c: unknown) => ValuePart | undefined;

export function access(operation: Operation, opcode: number, user: string): Access {
  const { inputs, result, alignment } = operation;
  if (isAtomic(operation) || inputs.length > 1) return rareAccess(operation, opcode, user);
  const stored = classOf(inputs);
  const type = classOf(result);
  const size = 1 << alignment;
  return (given, address, a, b) => {
    const body = building();
    const region = regionOf(body, given, user);
    let base = body.use(address, ValueClass.I32, user);
    const value = stored && body.use(a, stored, user);
    const options = optionsOf(stored ? b : a, user);
    let offset = options.offset ?? 0;
    let flags = stored ? body.writing(region, user) : region.flags | AccessFlag.Reads;
    if (options.inBounds) flags |= AccessFlag.InBounds;
    // With one base for all constant addresses, their offsets alone tell them apart.
    const { scope, low } = address as ValuePart;
    if (scope === body.constantScope && offset + (low >>> 0) <= LAST_ADDRESS) {
      offset += low >>> 0;
      base = integer(body, 0).id;
      const least = (body.parts.memory?.limits?.initial ?? 0) * PAGE;
      if (flags & AccessFlag.InBounds || offset + size <= least) flags |= AccessFlag.InBounds | AccessFlag.NeverTraps;
    }
    const place = body.placeOf(region);
    const id = body.engine.wasmAccess(
      body.here(),
      opcode,
      type,
      base,
      offset,
      value,
      size,
      place,
      tagOf(region, flags),
    );
    if (type) return body.made(id, type);
    body.noteBuilt();
    return undefined;
  };
}

/** An atomic access, or that of one lane. */
function rareAccess(operation: Operation, opcode: number, user: string): Access {
  const { family, inputs, result, alignment } = operation;
  const writes = !result || family.includes("rmw");
  return (given, address, ...rest) => {
    const body = building();
    const region = regionOf(body, given, user);
    const { offset = 0, inBounds } = optionsOf(rest[inputs.length], user);
    const flags = writes ? body.writing(region, user) : region.flags | AccessFlag.Reads;
    const [made] = body.begin(result ? [classOf(result)] : []);
    body.input(body.use(address, ValueClass.I32, user));
    body.immediate(offset);
    for (let at = 0; at < inputs.length; at++) {
      if (inputs[at] === "#") body.immediate(checkLane(body, rest[at], 16 >> alignment, user));
      else body.input(body.use(rest[at], classOf(inputs[at]), user));
    }
    // An atomic access describes nothing, so nothing passes it.
    if (!isAtomic(operation)) body.access(region, flags | (inBounds ? AccessFlag.InBounds : 0), 1 << alignment);
    body.end(opcode);
    return made;
  };
}

function memoryOf(body: Body, user: string): MemoryPart {
  if (!body.parts.memory) throw body.error(`${user} needs the module to have a memory`);
  return body.parts.memory;
}

/** Adds i32 inputs. */
export function integers(body: Body, user: string, ...values: unknown[]): void {
  for (const value of values) body.input(body.use(value, ValueClass.I32, user));
}

/** Begins an operation that writes any number of bytes of a region. */
function beginBulk(region: unknown, user: string, ...inputs: unknown[]): Body {
  const body = building();
  const target = regionOf(body, region, user);
  body.begin([]);
  integers(body, user, ...inputs);
  body.access(target, body.writing(target, user), 0);
  return body;
}

/** The immediate 0 in these names the module's one memory. */
export const BULK_MEMORY = {
  size(): ValuePart {
    const body = building();
    const memory = memoryOf(body, "memory.size");
    const [made] = body.begin([ValueClass.I32]);
    body.immediate(0);
    memory.size ??= memory.region("size", { inBounds: true });
    body.access(memory.size, memory.size.flags | AccessFlag.NeverTraps | AccessFlag.Reads, 0);
    // Another thread may grow a shared memory at any time.
    body.end(WasmOp.MemorySize, memory.shared ? Trait.SideEffects : 0);
    return made;
  },

  grow(pages: unknown): ValuePart {
    const body = building();
    memoryOf(body, "memory.grow");
    const [made] = body.begin([ValueClass.I32]);
    integers(body, "memory.grow", pages);
    body.immediate(0);
    body.end(WasmOp.MemoryGrow);
    return made;
  },

  copy(toRegion: unknown, to: unknown, fromRegion: unknown, from: unknown, length: unknown): void {
    const body = beginBulk(toRegion, "memory.copy", to, from, length);
    const source = regionOf(body, fromRegion, "memory.copy");
    body.access(source, (source.flags & ~AccessFlag.Constant) | AccessFlag.Reads, 0);
    body.immediate(0);
    body.immediate(0);
    body.end(WasmOp.MemoryCopy);
  },

  fill(region: unknown, to: unknown, byte: unknown, length: unknown): void {
    const body = beginBulk(region, "memory.fill", to, byte, length);
    body.immediate(0);
    body.end(WasmOp.MemoryFill);
  },

  init(region: unknown, to: unknown, data: unknown, from: unknown, length: unknown): void {
    const body = beginBulk(region, "memory.init", to, from, length);
    body.immediate(body.parts.own(data, DataPart, "memory.init").index);
    body.immediate(0);
    body.end(WasmOp.MemoryInit);
  },
};

export function dropData(data: unknown): void {
  const body = building();
  body.begin([]);
  body.immediate(body.parts.own(data, DataPart, "data.drop").index);
  body.end(WasmOp.DataDrop);
}

export function fence(): void {
  const body = building();
  body.begin([]);
  body.immediate(0);
  body.end(WasmOp.Fence);
}
