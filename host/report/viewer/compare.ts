// Lines up two steps of a function. Instructions keep their ids, so nothing is guessed from their text.
import type { BlockData, FunctionData, Line, RemarkData } from "../data.js";

type Fate = "same" | "edited" | "moved" | "merged" | "removed" | "added";

export interface Row {
  readonly before?: Line;
  readonly after?: Line;
  readonly fate: Fate;
  /** The instruction on the other side that it went to, or came from. */
  readonly partner?: number;
  readonly remarks: RemarkData[];
}

export interface BlockRows {
  readonly before?: BlockData;
  readonly after?: BlockData;
  readonly rows: readonly Row[];
}

/** One step, by instruction id. */
type Places = ReadonlyMap<number, { readonly line: Line; readonly block: BlockData }>;

export interface Comparison {
  readonly blocks: readonly BlockRows[];
  readonly before: Places;
  readonly after: Places;
  /** The remarks on instructions that neither step shows. */
  readonly strays: readonly RemarkData[];
}

function placesAt({ steps, lines }: FunctionData, step: number): Places {
  return new Map(
    steps[step].blocks.flatMap((block) => block.lines.map((at) => [lines[at][0], { line: lines[at], block }] as const)),
  );
}

/** Walks two lists together. An item that both have, in the same order, makes a pair; any other stands alone. */
function zip<Item>(left: readonly Item[], right: readonly Item[], idOf: (item: Item) => number): [Item?, Item?][] {
  const positions = new Map(right.map((item, at) => [idOf(item), at]));
  const pairs: [Item?, Item?][] = [];
  let next = 0;
  const takeRight = (end: number): void => {
    while (next < end) pairs.push([undefined, right[next++]]);
  };
  for (const item of left) {
    const at = positions.get(idOf(item)) ?? -1;
    takeRight(at);
    pairs.push([item, at === next ? right[next++] : undefined]);
  }
  takeRight(right.length);
  return pairs;
}

/** Passes drop kill marks far and wide, which is no change that a reader cares about. */
const essence = ([, , text]: Line): string => text.replaceAll("killed ", "");

/** `remarks` go to the rows of their instructions. */
export function compare(data: FunctionData, from: number, to: number, remarks: readonly RemarkData[]): Comparison {
  const before = placesAt(data, from);
  const after = placesAt(data, to);
  const survivors = new Map(data.steps.slice(from + 1, to + 1).flatMap((step) => step.merges));

  const rowOf = (old: Line | undefined, now: Line | undefined): Row => {
    const row = { before: old, after: now, remarks: [] };
    if (old && now) return { ...row, fate: essence(old) === essence(now) ? "same" : "edited" };
    const [instr, origin] = (old ?? now) as Line;
    if ((old ? after : before).has(instr)) return { ...row, fate: "moved", partner: instr };
    if (now) return { ...row, fate: "added", partner: before.has(origin) ? origin : undefined };
    let survivor = survivors.get(instr);
    while (survivor && !after.has(survivor)) survivor = survivors.get(survivor);
    return { ...row, fate: survivor ? "merged" : "removed", partner: survivor };
  };
  const linesOf = (block: BlockData | undefined): Line[] => block?.lines.map((at) => data.lines[at]) ?? [];
  const blocks = zip(data.steps[from].blocks, data.steps[to].blocks, (block) => block.id).map(([old, now]) => ({
    before: old,
    after: now,
    rows: zip(linesOf(old), linesOf(now), (line) => line[0]).map(([left, right]) => rowOf(left, right)),
  }));

  const rows = blocks.flatMap((block) => block.rows);
  const homes = new Map<number, Row>();
  for (const row of rows) if (row.after) homes.set(row.after[1], row).set(row.after[0], row);
  for (const row of rows) if (row.before) homes.set(row.before[0], row);
  const strays = remarks.filter((remark) => !homes.get(remark.instr)?.remarks.push(remark));
  return { blocks, before, after, strays };
}
