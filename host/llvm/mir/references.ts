// The lists in a function's YAML that refer to instructions or blocks, and so must follow them.
import { Trait, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../machine/columns.js";
import type { Body } from "../../machine/text/body.js";
import { Scanner } from "../../machine/text/scanner.js";
import type { Edit, Source, Span } from "../../machine/text/source.js";
import { readLineEnd } from "../../machine/text/trailer.js";
import type { Document, Entry } from "./documents.js";
import { type Field, items, wholeNumber } from "./values.js";

const NO_CALL = 'a call site needs a "bb" and an "offset" that name a call';

/** A call is named by its block, and its position in that block. */
export interface CallSite {
  readonly instr: number;
  readonly block: Field;
  readonly offset: Field;
  /** What takes it off its list. */
  readonly removal: Edit;
}

/**
 * llc writes a block's number here, but reads its position in the function. Where the two differ, the file is taken
 * the way that names only calls. What windlass writes is the position.
 */
export function readCallSites({ source, blocks, spelling, func }: Body, document: Document): CallSite[] {
  const sites = ["callSites", "calledGlobals"].flatMap((key) => listedSites(source, document.get(key)));
  if (!sites.length) return [];
  const columns = func.columns();
  const layout = columns.list(columns.entry, View.BlockNext);
  const numbered = new Map(layout.map((block) => [spelling.blocks[block], block]));
  const callsBy = (blockOf: (bb: number) => number | undefined): number[] =>
    sites.map(({ block, offset }) => {
      const { firstInstr, endInstr } = blocks[blockOf(wholeNumber(source, block) as number) ?? 0];
      const instr = firstInstr + (wholeNumber(source, offset) as number);
      return instr < endInstr && func.target.traits[columns.get(View.InstrOpcode, instr)] & Trait.Call ? instr : 0;
    });
  const byPosition = callsBy((bb) => layout[bb]);
  const calls = byPosition.includes(0) ? callsBy((bb) => numbered.get(bb)) : byPosition;
  if (calls.includes(0)) throw source.error(sites[calls.indexOf(0)].removal.start, NO_CALL);
  return sites.map((site, at) => ({ ...site, instr: calls[at] }));
}

function listedSites(source: Source, list: Span | undefined): Omit<CallSite, "instr">[] {
  const found = items(source, list, ["bb", "offset"]);
  return found.map(({ start, fields: { bb: block, offset } }, at) => {
    if (!block || !offset) throw source.error(start, NO_CALL);
    return { block, offset, removal: removalOf(source, list as Span, start, found[at + 1]?.start) };
  });
}

function removalOf({ text }: Source, list: Span, start: number, next: number | undefined): Edit {
  if (next !== undefined) return { start, end: next, text: "" };
  if (text[start] === "{") return { start, end: text.lastIndexOf("]", list.end - 1), text: "" };
  return { start, end: list.end, text: "\n" };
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
    ({ instr, block, offset, removal }) =>
      positions.get(instr)?.map((position, at) => ({ ...(at ? offset : block), text: String(position) })) ?? removal,
  );
}

const TABLE_BLOCKS = /blocks:\s*(?:\[[^\]]*\]|(?:\s*-[ \t]*['"]%bb\..*)+)/g;

/** A table that names a removed block is out of use, since the jump through it has gone too. It is left empty. */
export function jumpTableEdits({ source, spelling }: Body, document: Document, columns: Columns): Edit[] {
  const tables = document.get("jumpTable");
  if (!tables) return [];
  const left = new Set(columns.list(columns.entry, View.BlockNext).map((block) => spelling.blocks[block]));
  return [...source.text.slice(tables.start, tables.end).matchAll(TABLE_BLOCKS)]
    .filter(([list]) => [...list.matchAll(/%bb\.(\d+)/g)].some(([, number]) => !left.has(Number(number))))
    .map(({ index, 0: list }) => ({
      start: tables.start + index,
      end: tables.start + index + list.length,
      text: "blocks: []",
    }));
}

/** Debug information that names a merged instruction by its number is sent on to the survivor, if that has one too. */
export function substitutionEdits(body: Body, document: Document, columns: Columns): Edit[] {
  const scanner = new Scanner(body.source, body.func.target);
  const count = body.lineStarts.length;
  const numberOf = (instr: number): string | undefined =>
    readLineEnd(body, scanner, instr)
      .attachments.find((text) => text.startsWith("debug-instr-number"))
      ?.split(/\s+/)[1];
  const highestLeft = (): number => {
    let most = 0;
    for (let instr = 1; instr < count; instr++) {
      if (columns.get(View.InstrBlock, instr)) most = Math.max(most, Number(numberOf(instr) ?? 0));
    }
    return most;
  };
  const survivors = new Map<number, number>();
  const added: string[] = [];
  let highest: number | undefined;
  for (let instr = 1; instr < count; instr++) {
    const from = !columns.get(View.InstrBlock, instr) && numberOf(instr);
    const survivor = from && survivorOf(instr, columns, survivors);
    // Only in an instruction of the same kind is the value sure to be in the same operand.
    if (!survivor || survivor >= count) continue;
    const to = columns.get(View.InstrOpcode, survivor) === columns.get(View.InstrOpcode, instr) && numberOf(survivor);
    if (!to) continue;
    // llc numbers new instructions from the highest that it finds. A substitution for such a number could close a
    // cycle, which it would follow for ever.
    if (Number(from) < (highest ??= highestLeft()))
      added.push(`{ srcinst: ${from}, srcop: 0, dstinst: ${to}, dstop: 0, subreg: 0 }`);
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
