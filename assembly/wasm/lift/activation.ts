// A tape as it is being lifted: that of the function itself, or of a callee at one call that is inlined.
import { Block } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { copyBytes } from "../../store/bytes";
import { Column } from "../../store/column";
import { List } from "../../store/list";
import { Variable } from "../../transform/ssa";
import { decode } from "../decode";
import { Func, module } from "../module/entities";
import { request, wantsOrigins } from "../module/settings";
import { clearTape, Code, tape } from "../tape";
import { lowerTape, needsLowering } from "./lower";

@unmanaged
@final
export class Activation {
  func: Func;
  code: Code;
  length: u32;
  /** By position: what the record has become. A value is a register, a label a block, and an inlined call its callee's activation. */
  entities: Column<u32, u32>;
  /** By position: the offset in the input. None unless they are asked for and the tape comes from bytes. */
  origins: Column<u32, u32>;
  entry: Block;
  /** The positions of the variables that it uses and that start with a value. */
  initialized: List<u32>;

  // These are for an inlined call.
  caller: Activation;
  call: u32;
  depth: u32;
  /** No other copy of this code is made. */
  isSole: bool;
  /** Where its returns go, and the variables that carry their values. */
  continuation: Block;
  results: Column<u32, Variable>;
}

/** None if the function has to be skipped. */
export function activate(func: Func): Activation {
  if (module.start && (func.skip = decode(func))) return changetype<Activation>(0);
  const activation = module.start ? activateOwnTape() : activateTape(func.start, func.end);
  activation.func = func;
  if (module.start && wantsOrigins()) activation.origins = copyOf(tape.origin);
  return activation;
}

/** A builder's tape is read where it lies, unless it has to be lowered. */
export function activateTape(start: usize, end: usize): Activation {
  const length = u32(end - start) >> 2;
  if (!needsLowering(changetype<Code>(start), length)) return activationOf(changetype<Code>(start), length);
  clearTape();
  while (tape.capacity < length) tape.grow();
  tape.count = length;
  copyBytes(changetype<usize>(tape.code), start, end - start);
  return activateOwnTape();
}

function activateOwnTape(): Activation {
  lowerTape();
  return activationOf(copyOf(tape.code), tape.count);
}

function activationOf(code: Code, length: u32): Activation {
  const activation = scratch.make<Activation>();
  activation.code = code;
  activation.length = length;
  activation.entities = scratch.zeroed<u32, u32>(length);
  activation.initialized = List.create<u32>(scratch);
  return activation;
}

/** A callee will use the tape's storage again. */
function copyOf(column: Code): Code {
  const copy = scratch.column<u32, u32>(tape.count);
  copyBytes(changetype<usize>(copy), changetype<usize>(column), tape.count << 2);
  return copy;
}

/** The offset in the input's bytes, or the index among the words of the builder's tapes. 0 if there is none. */
export function originOf(activation: Activation, position: u32): u32 {
  if (activation.origins) return activation.origins[position];
  const address = activation.func.start + (position << 2);
  return !module.start && address < activation.func.end ? u32(address - request.tapes) >> 2 : 0;
}
