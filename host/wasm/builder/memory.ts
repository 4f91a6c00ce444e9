// The builder's functions that access memory: loads, stores, atomics and bulk operations.
import { RegionWord } from "../../../assembly/abi/tape.js";
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { flag, shape, whole } from "../../runtime/shape.js";
import type { AccessOptions } from "../builder-types.js";
import { halvesOf, headerOf } from "../request.js";
import { checkLane, classOf } from "./arithmetic.js";
import { type Body, building, type ValuePart } from "./body.js";
import { DataPart, describe, MemoryPart, RegionPart } from "./parts.js";

const checkOptions = shape<AccessOptions>({ offset: whole(0, 2 ** 32 - 1), inBounds: flag });
const checkWideOptions = shape<AccessOptions>({ offset: whole(0, Number.MAX_SAFE_INTEGER), inBounds: flag });
const NO_OPTIONS: AccessOptions = {};

function optionsOf(options: unknown, region: RegionPart, user: string): AccessOptions {
  if (options === undefined) return NO_OPTIONS;
  // The usual `{ offset }` is told without the general check, which would cost more than the access.
  let isPlain = false;
  for (const key in options as object) {
    const { offset } = options as AccessOptions;
    isPlain = key === "offset" && typeof offset === "number" && offset >>> 0 === offset;
    if (!isPlain) break;
  }
  if (!isPlain)
    (region.addressClass === ValueClass.I32 ? checkOptions : checkWideOptions)(options, `the options of ${user}`);
  return options as AccessOptions;
}

function regionOf(body: Body, given: unknown, writes: boolean, user: string): RegionPart {
  const region =
    given instanceof RegionPart && given.module === body.module ? given : body.module.own(given, RegionPart, user);
  if (writes && region.isReadOnly) throw body.error(`${user} writes "${region.name}", which is read-only`);
  return region;
}

const wordOf = ({ word }: RegionPart, { inBounds }: AccessOptions): number =>
  inBounds ? word | RegionWord.InBounds : word;

type Access = (region: unknown, address: unknown, a: unknown, b: unknown, c: unknown) => ValuePart | undefined;

/** `inputs` are the letters of the table, with those of the address. */
export function access(inputs: string, result: string, op: Op, user: string): Access {
  if (inputs.length > 3 || (inputs.length === 3 && result)) return rareAccess(inputs, result, op, user);
  const [stored, type] = [classOf(inputs[2]), classOf(result)];
  const header = headerOf(op, stored ? 6 : 5);
  return (given, address, a, b) => {
    const body = building();
    const region = regionOf(body, given, stored !== 0, user);
    const base = body.use(address, region.addressClass, user);
    const value = stored && body.use(a, stored, user);
    const options = optionsOf(stored ? b : a, region, user);
    const offset = options.offset ?? 0;
    const position = body.noted(
      body.tape.push(header, wordOf(region, options), offset | 0, (offset / 2 ** 32) | 0, base) - 5,
    );
    if (type) return body.valueAt(position, type);
    body.tape.push(value);
    return undefined;
  };
}

/** An atomic one that takes a value and gives one, or that of one lane. */
function rareAccess(inputs: string, result: string, op: Op, user: string): Access {
  const letters = [...inputs.slice(2)];
  return (given, address, ...rest) => {
    const body = building();
    const region = regionOf(body, given, !result || user.includes("rmw"), user);
    const options = optionsOf(rest[letters.length], region, user);
    const words = [
      wordOf(region, options),
      ...halvesOf(options.offset ?? 0),
      body.use(address, region.addressClass, user),
    ];
    letters.forEach((letter, at) => {
      if (letter === "#") words.splice(3, 0, checkLane(body, rest[at], 16 >> Number(inputs[1]), user));
      else words.push(body.use(rest[at], classOf(letter), user));
    });
    const position = body.write(op, words);
    return result ? body.valueAt(position, classOf(result)) : undefined;
  };
}

function memoryOf(body: Body, given: unknown, user: string): MemoryPart {
  const memory = given ?? body.module.memory;
  if (!memory) throw body.error(`${user} needs the module to have a memory`);
  if (!(memory instanceof MemoryPart)) throw body.error(`${user} needs a memory, but was given ${describe(memory)}`);
  return body.module.own(memory, RegionPart, user) as MemoryPart;
}

export const BULK_MEMORY = {
  size(given?: unknown): ValuePart {
    const body = building();
    const { addressClass, word } = memoryOf(body, given, "memory.size");
    return body.compute(Op.MemorySize, addressClass, word);
  },

  grow(pages: unknown, given?: unknown): ValuePart {
    const body = building();
    const { addressClass, word } = memoryOf(body, given, "memory.grow");
    return body.compute(Op.MemoryGrow, addressClass, word, body.use(pages, addressClass, "memory.grow"));
  },

  copy(toRegion: unknown, to: unknown, fromRegion: unknown, from: unknown, length: unknown): void {
    const [body, user] = [building(), "memory.copy"];
    const [target, source] = [regionOf(body, toRegion, true, user), regionOf(body, fromRegion, false, user)];
    const types = [target.addressClass, source.addressClass, Math.min(target.addressClass, source.addressClass)];
    body.write(Op.MemoryCopy, body.useAll([target.word, source.word], [to, from, length], types, user));
  },

  fill(region: unknown, to: unknown, byte: unknown, length: unknown): void {
    const [body, user] = [building(), "memory.fill"];
    const { addressClass, word } = regionOf(body, region, true, user);
    body.write(
      Op.MemoryFill,
      body.useAll([word], [to, byte, length], [addressClass, ValueClass.I32, addressClass], user),
    );
  },

  init(region: unknown, to: unknown, data: unknown, from: unknown, length: unknown): void {
    const [body, user] = [building(), "memory.init"];
    const { addressClass, word } = regionOf(body, region, true, user);
    const immediates = [body.module.own(data, DataPart, user).index, word];
    body.write(
      Op.MemoryInit,
      body.useAll(immediates, [to, from, length], [addressClass, ValueClass.I32, ValueClass.I32], user),
    );
  },
};

export function dropData(data: unknown): void {
  const body = building();
  body.write(Op.DataDrop, [body.module.own(data, DataPart, "data.drop").index]);
}

export function fence(): void {
  building().write(Op.AtomicFence, [0]);
}
