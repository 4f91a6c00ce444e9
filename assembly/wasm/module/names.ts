// The names that a module's bytes give to its parts, as `NameWord`s for the host, which resolves declarations by them.
import { External, NameKind } from "../../abi/wasm";
import { List } from "../../store/list";
import { module, newList } from "./entities";
import { input, readLeniently, readRange } from "./input";
import { Names } from "./sections";

@unmanaged
class NameList {
  words: List<u32>;
  /** The contents of the name section, or 0. It is read only for a host that asks. */
  section: usize;
  sectionEnd: usize;
}

const names = changetype<NameList>(memory.data(offsetof<NameList>()));

export function clearNames(): void {
  names.words = newList<u32>();
  names.section = 0;
}

export function noteName(kind: u32, index: u32, start: usize, end: usize, from: usize, fromEnd: usize): void {
  const words = names.words;
  words.push(kind);
  words.push(index);
  words.push(u32(start));
  words.push(u32(end));
  words.push(u32(from));
  words.push(u32(fromEnd));
}

export function noteNameSection(start: usize, end: usize): void {
  names.section = start;
  names.sectionEnd = end;
}

/** Returns the address of the words. They end in a kind of 0, with the numbers of functions, imported ones and memories. */
export function listNames(): usize {
  readRange(names.section, names.section ? names.sectionEnd : 0);
  for (let kind = enterSubsection(); kind >= 0; kind = enterSubsection()) {
    const end = input.end;
    if (kind == Names.Functions) listFunctionNames();
    readRange(end, names.sectionEnd);
  }
  noteName(0, module.functions.count, module.importedFunctionCount, module.memories.count, 0, 0);
  return names.words.address;
}

/** Returns the kind of the name section's next subsection, and makes its end that of the input. -1 if there is none. */
export function enterSubsection(): i32 {
  const kind = readLeniently();
  const size = readLeniently();
  if (input.at > input.end || size > u32(input.end - input.at)) return -1;
  input.end = input.at + size;
  return kind & 0x7f;
}

function listFunctionNames(): void {
  for (let left = readLeniently(); left; left--) {
    const index = readLeniently();
    const size = readLeniently();
    if (input.at > input.end || size > u32(input.end - input.at) || index >= module.functions.count) return;
    noteName(NameKind.Recorded | External.Function, index, input.at, input.at + size, input.at, input.at);
    input.at += size;
  }
}
