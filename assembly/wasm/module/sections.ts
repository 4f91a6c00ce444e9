// The order of the sections, and which custom ones windlass knows.
import { Section } from "../../abi/sections";

/** By section, a digit each: its place in the order that a module must keep. */
const RANKS: u64 = 0x6bdca987543210;

export function rankOf(section: Section): u32 {
  return u32(RANKS >> (4 * section)) & 15;
}

export function sectionAtRank(rank: u32): Section {
  let section = Section.Custom;
  while (rankOf(section) != rank) section++;
  return section;
}

/** The magic number and the version. */
export const PREAMBLE: u64 = 0x00000001_6d736100;

export const enum Custom {
  /** It does not depend on the code's bytes, as far as anyone has said. */
  Other,
  Names,
  BranchHints,
  /** It refers to offsets in the code. */
  Stale,
  /** It belongs to an object that is still to be linked. */
  Linking,
}

/** The subsections of the name section. */
export const enum Names {
  Functions = 1,
  Locals,
  Labels,
}

export const NAME_SECTION = "name";
export const HINT_SECTION = "metadata.code.branch_hint";

export function kindOfCustom(name: usize, end: usize): Custom {
  if (isNamed(name, end, NAME_SECTION)) return Custom.Names;
  if (isNamed(name, end, HINT_SECTION)) return Custom.BranchHints;
  if (isNamed(name, end, "linking") || startsWith(name, end, "reloc.")) return Custom.Linking;
  const isStale =
    startsWith(name, end, ".debug_") ||
    startsWith(name, end, "metadata.code.") ||
    isNamed(name, end, "sourceMappingURL") ||
    isNamed(name, end, "external_debug_info");
  return isStale ? Custom.Stale : Custom.Other;
}

function isNamed(name: usize, end: usize, text: string): bool {
  return end - name == usize(text.length) && startsWith(name, end, text);
}

function startsWith(name: usize, end: usize, text: string): bool {
  for (let at = 0; at < text.length; at++) {
    if (name + at == end || i32(load<u8>(name + at)) != text.charCodeAt(at)) return false;
  }
  return true;
}
