// The lists in a function's YAML that refer to instructions, by position or by number, and so must follow them.
import { View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../columns.js";
import type { Body } from "../../text/body.js";
import type { Edit } from "../../text/source.js";
import { type Document, field, items } from "./documents.js";

const blockOf = field("bb");
const offsetOf = field("offset");

export function instructionEdits(body: Body, document: Document, columns: Columns): Edit[] {
  return [...callEdits(body, document, columns), ...substitutionEdits(body, document, columns)];
}

/** A call is named by the position of its block in the function, and its own position in that block. */
function callEdits(body: Body, document: Document, columns: Columns): Edit[] {
  const { source, labelStarts, lineStarts } = body;
  const sites = ["callSites", "calledGlobals"].flatMap((key) => items(source, document.get(key)));
  if (!sites.length) return [];
  const firstInstrs: number[] = [];
  let instr = 1;
  for (const labelStart of labelStarts.filter(Boolean).sort((a, b) => a - b)) {
    while (lineStarts[instr] < labelStart) instr++;
    firstInstrs.push(instr);
  }
  const positions = new Map<number, readonly [number, number]>();
  columns.list(columns.entry, View.BlockNext).forEach((block, blockAt) => {
    columns
      .list(columns.get(View.BlockFirst, block), View.InstrNext)
      .forEach((id, at) => positions.set(id, [blockAt, at]));
  });
  return sites.flatMap((site) => {
    const block = blockOf(source, site);
    const offset = offsetOf(source, site);
    const now = positions.get(firstInstrs[Number(block?.value)] + Number(offset?.value));
    return block && offset && now
      ? [
          { ...block, text: String(now[0]) },
          { ...offset, text: String(now[1]) },
        ]
      : [];
  });
}

/** Debug information that names a merged instruction by its number is sent on to the survivor, if that has one too. */
function substitutionEdits(body: Body, document: Document, columns: Columns): Edit[] {
  const numberOf = (instr: number): string | undefined =>
    body.trailers[instr]?.attachments.find((text) => text.startsWith("debug-instr-number"))?.split(/\s+/)[1];
  let added = "";
  for (let instr = 1; instr < body.trailers.length; instr++) {
    if (columns.get(View.InstrBlock, instr) || !numberOf(instr)) continue;
    let survivor = instr;
    while (survivor && !columns.get(View.InstrBlock, survivor)) survivor = columns.get(View.InstrSurvivor, survivor);
    if (numberOf(survivor))
      added += `  - { srcinst: ${numberOf(instr)}, srcop: 0, dstinst: ${numberOf(survivor)}, dstop: 0, subreg: 0 }\n`;
  }
  if (!added) return [];
  const key = "debugValueSubstitutions";
  const entry = document.get(key);
  const bodyAt = document.get("body")?.keyAt ?? 0;
  if (!entry) return [{ start: bodyAt, end: bodyAt, text: `${key}:\n${added}` }];
  const old = body.source.text.slice(entry.start, entry.end);
  if (/^\s*\[\s*\]/.test(old)) return [{ ...entry, text: `\n${added}` }];
  return /^ {2}- /m.test(old) ? [{ ...entry, text: old + added }] : [];
}
