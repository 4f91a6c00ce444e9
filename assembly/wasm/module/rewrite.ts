// Writes a module that came as bytes: its sections as they were, but for the code and what refers to offsets in it.
import { Section } from "../../abi/sections";
import { writeCopy, writeUnsigned } from "../output";
import { countAdded, writeAdded } from "./added";
import { writeCode } from "./code";
import { beginSection, endSection } from "./encoding";
import { module } from "./entities";
import { input, readRange, readUnsigned } from "./input";
import { enterSubsection } from "./names";
import { enterSection, readCustomName } from "./read";
import { Custom, Names, rankOf } from "./sections";

export function rewriteModule(): void {
  let lacksGlobals = countAdded(Section.Global) != 0;
  writeCopy(module.start, module.start + 8);
  for (let at = module.start + 8; at < module.end;) {
    readRange(at, module.end);
    const section = enterSection();
    const end = input.end;
    if (lacksGlobals && rankOf(section) >= rankOf(Section.Global)) {
      lacksGlobals = false;
      if (section != Section.Global) writeExtended(Section.Global, 0, end, end);
    }
    if (section == Section.Code) writeCode();
    else if (section == Section.Custom) writeCustom(at, end);
    else if (countAdded(section)) writeExtended(section, readUnsigned(), input.at, end);
    else writeCopy(at, end);
    at = end;
  }
}

function writeExtended(section: Section, count: u32, entries: usize, end: usize): void {
  const contents = beginSection(section);
  writeUnsigned(count + countAdded(section));
  writeCopy(entries, end);
  writeAdded(section);
  endSection(contents);
}

function writeCustom(start: usize, end: usize): void {
  const name = input.at;
  const kind = readCustomName();
  if (kind == Custom.Other) writeCopy(start, end);
  if (kind != Custom.Names) return;
  const contents = beginSection(Section.Custom);
  writeCopy(name, input.at);
  for (let at = input.at, subsection = enterSubsection(); subsection >= 0; subsection = enterSubsection()) {
    if (subsection != Names.Locals && subsection != Names.Labels) writeCopy(at, input.end);
    readRange((at = input.end), end);
  }
  endSection(contents);
}
