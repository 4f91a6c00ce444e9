// The lists in a function's YAML that refer to instructions, by position or by number, and so must follow them.
import { View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../columns.js";
import type { Body } from "../../text/body.js";
import { Scanner } from "../../text/scanner.js";
import type { Edit, Source } from "../../text/source.js";
import { readLineEnd } from "../../text/trailer.js";
import type { Document, Entry } from "./documents.js";
import { type Field, items, wholeNumber } from "./values.js";

/** A call is named by the position of its block in the function, and its own position in that block. */
export interface CallSite {
  readonly instr: number;
  readonly block: Field;
  readonly offset: Field;
}

export function readCallSites({ source, blocks }: Body, document: Document): CallSite[] {
  const sites = ["callSites", "calledGlobals"].flatMap((key) => items(source, document.get(key), ["bb", "offset"]));
  const layout = sites.length ? blocks.slice(1).sort((a, b) => a.labelStart - b.labelStart) : [];
  return sites.map(({ start, fields: { bb: block, offset } }) => {
    const text = layout[wholeNumber(source, block) ?? -1];
    const instr = text?.firstInstr + (wholeNumber(source, offset) ?? NaN);
    if (!block || !offset || !(instr < text?.endInstr))
      throw source.error(start, 'this "bb" and "offset" name no instruction');
    return { instr, block, offset };
  });
}

export function callSiteEdits(sites: readonly CallSite[], columns: Columns): Edit[] {
  if (!sites.length) return [];
  const calls = new Set(sites.map(({ instr }) => instr));
  const positions = new Map<number, readonly [number, number]>();
  columns.list(columns.entry, View.BlockNext).forEach((block, blockAt) => {
    columns.list(columns.get(View.BlockFirst, block), View.InstrNext).forEach((instr, at) => {
      if (calls.has(instr)) positions.set(instr, [blockAt, at]);
    });
  });
  return sites.flatMap(
    ({ instr, block, offset }) =>
      positions.get(instr)?.map((position, at) => ({ ...(at ? offset : block), text: String(position) })) ?? [],
  );
}

/** Debug information that names a merged instruction by its number is sent on to the survivor, if that has one too. */
export function substitutionEdits(body: Body, document: Document, columns: Columns): Edit[] {
  const scanner = new Scanner(body.source, body.unit.target);
  const count = body.lineStarts.length;
  const numberOf = (instr: number): string | undefined =>
    readLineEnd(body, scanner, instr)
      .attachments.find((text) => text.startsWith("debug-instr-number"))
      ?.split(/\s+/)[1];
  const survivors = new Map<number, number>();
  const added: string[] = [];
  for (let instr = 1; instr < count; instr++) {
    const from = !columns.get(View.InstrBlock, instr) && numberOf(instr);
    const survivor = from && survivorOf(instr, columns, survivors);
    // Only in an instruction of the same kind is the value sure to be in the same operand.
    if (!survivor || survivor >= count) continue;
    const to = columns.get(View.InstrOpcode, survivor) === columns.get(View.InstrOpcode, instr) && numberOf(survivor);
    if (to) added.push(`{ srcinst: ${from}, srcop: 0, dstinst: ${to}, dstop: 0, subreg: 0 }`);
  }
  return added.length ? [appendItems(body.source, document, "debugValueSubstitutions", added)] : [];
}

/** `known` shortens the chains that have been followed before. */
function survivorOf(instr: number, columns: Columns, known: Map<number, number>): number {
  const chain: number[] = [];
  let survivor = instr;
  while (survivor && !columns.get(View.InstrBlock, survivor)) {
    chain.push(survivor);
    survivor = known.get(survivor) ?? columns.get(View.InstrSurvivor, survivor);
  }
  for (const removed of chain) known.set(removed, survivor);
  return survivor;
}

/** Adds to a list in the style that it has. */
function appendItems(source: Source, document: Document, key: string, added: readonly string[]): Edit {
  const indentAt = (at: number): string => source.text.slice(source.text.lastIndexOf("\n", at) + 1, at);
  const lines = (indent: string): string => added.map((item) => `${indent}- ${item}\n`).join("");
  const { keyAt } = document.get("body") as Entry;
  const indent = indentAt(keyAt);
  const entry = document.get(key);
  if (!entry) return { start: keyAt, end: keyAt, text: `${key}:\n${lines(`${indent}  `)}${indent}` };
  const first = items(source, entry, [])[0]?.start;
  if (first === undefined) return { ...entry, text: `\n${lines(`${indent}  `)}` };
  if (source.text[first] === "{") return { start: first, end: first, text: `${added.join(", ")}, ` };
  const newline = source.text[entry.end - 1] === "\n" ? "" : "\n";
  return { start: entry.end, end: entry.end, text: newline + lines(indentAt(first)) };
}
