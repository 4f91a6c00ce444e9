// Types and globals that compiling adds to a module. They go after all of its own, so no index changes.
import { Section } from "../../abi/sections";
import { ValueClass } from "../../abi/wasm";
import { copyBytes } from "../../store/bytes";
import { Code } from "../emit/code";
import { makeRoom, writeByte } from "../output";
import { addGlobal, addType } from "./declare";
import { writeClass, writeFunctionType, writeOpcode, writeScalar } from "./encoding";
import { Global, module, moduleArena, Type, TypeForm } from "./entities";

/** The index of the type of a block whose results are the values of a tag, and perhaps the exception. */
export function payloadTypeOf(tag: Type, withReference: bool): u32 {
  const known = withReference ? tag.payloadAndReferenceType : tag.payloadType;
  if (known) return known - 1;
  const classes = moduleArena.column<u32, u32>(tag.paramCount + 1);
  copyBytes(changetype<usize>(classes), changetype<usize>(tag.params), tag.paramCount << 2);
  classes[tag.paramCount] = ValueClass.ExnRef;
  const index = addType(TypeForm.Function, 0, tag.paramCount + u32(withReference), classes).index;
  if (withReference) tag.payloadAndReferenceType = index + 1;
  else tag.payloadType = index + 1;
  return index;
}

/** A mutable number that only the function at hand knows of. It is dropped if that function's new body is. */
export function addPrivateGlobal(valueClass: ValueClass, initialBits: i64): Global {
  const global = addGlobal(valueClass, true, false);
  global.initialOp = valueClass;
  global.initialBits = initialBits;
  return global;
}

export function countAdded(section: Section): u32 {
  if (section == Section.Type) return module.types.count - module.givenTypeCount;
  return section == Section.Global ? module.globals.count - module.givenGlobalCount : 0;
}

export function writeAdded(section: Section): void {
  for (let left = countAdded(section); left; left--) {
    makeRoom();
    if (section == Section.Type) writeFunctionType(module.types[module.types.count - left]);
    else writeGlobal(module.globals[module.globals.count - left]);
  }
}

function writeGlobal(global: Global): void {
  writeClass(global.valueClass);
  writeByte(1);
  writeOpcode(global.initialOp);
  writeScalar(global.initialOp, global.initialBits);
  writeByte(Code.End);
}
