// Cuts bytes into the cheapest sequence of literals and matches, as a shortest path.
import { Packing, Slot } from "../../assembly/abi/packing.js";

/** A symbol of a table, and the bits that its slot leaves open. */
export type Code = readonly [table: number, symbol: number, open: number, openCount: number];

/** By position: pairs of a length and the nearest distance at which that much matches, the longest last. */
export function findMatches(bytes: Uint8Array, mostTries: number): number[][] {
  const latest = new Map<number, number>();
  const previous = new Int32Array(bytes.length);
  return Array.from(bytes, (byte, at) => {
    const key = (byte << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    const found: number[] = [];
    let longest: number = Packing.ShortestMatch;
    previous[at] = latest.get(key) ?? -1;
    latest.set(key, at);
    for (let from = previous[at], tries = mostTries; from >= 0 && tries--; from = previous[from]) {
      const length = bytes[from + longest] === bytes[at + longest] ? matchLength(bytes, at, at - from) : 0;
      if (length > longest) found.push((longest = length), at - from);
    }
    return found;
  });
}

function matchLength(bytes: Uint8Array, at: number, distance: number): number {
  const most = Math.min(Packing.LongestMatch, bytes.length - at);
  let length = 0;
  while (length < most && bytes[at + length] === bytes[at + length - distance]) length++;
  return length;
}

const openBitsOf = (value: number): number => Math.max(0, 31 - Math.clz32(value) - Slot.Bits);
const slotOf = (value: number): number => (openBitsOf(value) << Slot.Bits) + (value >> openBitsOf(value));

function codeOf(table: number, firstSymbol: number, value: number): Code {
  return [table, firstSymbol + slotOf(value), value % 2 ** openBitsOf(value), openBitsOf(value)];
}

function distanceTableOf(length: number): number {
  return Packing.Contexts + Math.min(slotOf(length - Packing.ShortestMatch) >> 1, Packing.DistanceTables - 1);
}

/** `contexts` has the table for each position, and `costs` the bits of each symbol of each table. */
export function parse(bytes: Uint8Array, matches: number[][], contexts: Uint8Array, costs: number[][]): Code[] {
  const total = new Float64Array(bytes.length + 1).fill(Infinity, 1);
  // By position: the length of the last step of the best way there, and the distance of that way's last match.
  const lengths = new Int32Array(bytes.length + 1);
  const distances = new Int32Array(bytes.length + 1).fill(1);
  const costOf = (table: number, first: number, value: number): number =>
    costs[table][first + slotOf(value)] + openBitsOf(value);
  const offer = (at: number, length: number, distance: number, cost: number): void => {
    if (total[at] + cost >= total[at + length]) return;
    total[at + length] = total[at] + cost;
    lengths[at + length] = length;
    distances[at + length] = distance;
  };
  for (let at = 0; at < bytes.length; at++) {
    const table = contexts[at];
    offer(at, 1, distances[at], costs[table][bytes[at]]);
    for (let length = matchLength(bytes, at, distances[at]); length >= Number(Packing.ShortestMatch); length--) {
      offer(at, length, distances[at], costOf(table, Packing.FirstRepeat, length - Packing.ShortestMatch));
    }
    for (let pair = 0, length: number = Packing.ShortestMatch; pair < matches[at].length; pair += 2) {
      for (const distance = matches[at][pair + 1]; length <= matches[at][pair]; length++) {
        const cost = costOf(table, Packing.FirstMatch, length - Packing.ShortestMatch);
        offer(at, length, distance, cost + costOf(distanceTableOf(length), 0, distance));
      }
    }
  }
  const codes: Code[] = [];
  for (let end = bytes.length; end; end -= lengths[end]) {
    const [length, at] = [lengths[end], end - lengths[end]];
    const isRepeat = distances[end] === distances[at];
    if (!isRepeat) codes.push(codeOf(distanceTableOf(length), 0, distances[end]));
    if (length === 1) codes.push([contexts[at], bytes[at], 0, 0]);
    else
      codes.push(
        codeOf(contexts[at], isRepeat ? Packing.FirstRepeat : Packing.FirstMatch, length - Packing.ShortestMatch),
      );
  }
  return codes.reverse();
}
