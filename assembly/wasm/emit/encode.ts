// Writes the nodes in their order, with the constructs and branches that the plan has chosen.
import { Op } from "../../generated/opcodes";
import { Block, blocks, Edge, edges, Instr } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { cursor, makeRoom, start, takeBack, writeByte, writeSigned, writeUnsigned } from "../output";
import { writeAccess } from "./access";
import { Code } from "./code";
import {
  control,
  destinationOf,
  fallsTo,
  hasWork,
  jumpOf,
  lastEdgeOf,
  LOOP,
  NO_BLOCK_TYPE,
  setsLabel,
  takenEdgeOf,
  typeAt,
} from "./control";
import { copies, Copy } from "./copies";
import { locals } from "./locals";
import { noteBranch, writeType } from "./operation";
import { kindAt, Step, steps } from "./steps";
import { endingOf, structure } from "./structure";
import { declareLocals, writeCopies, writeSteps } from "./writer";

/** For `eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u`, from the lowest digit: the place of its opposite in that row. */
const OPPOSITES: u64 = 0x32_54_76_98_01;
const COMPARISON_COUNT: u32 = 10;

@unmanaged
class Encoder {
  /** The most entries in any `br_table`. */
  longestTable: u32;
  /** How many constructs are open; and by construct, how many were once it had opened. */
  height: u32;
  level: Column<u32, u32>;
  /** By node: the edge that skips to it from an `if`. */
  skipping: Column<u32, Edge>;
  /** For the targets of the `br_table` at hand: the level that it branches to. */
  tableLevel: Column<Block, u32>;
}

export const encoder = changetype<Encoder>(memory.data(offsetof<Encoder>()));

export function encodeBody(paramCount: u32): void {
  const count = structure.count;
  encoder.longestTable = encoder.height = 0;
  encoder.level = scratch.column<u32, u32>(2 * count + 1);
  encoder.level[2 * count] = 0;
  encoder.skipping = scratch.zeroed<u32, Edge>(count);
  encoder.tableLevel = scratch.column<Block, u32>(blocks.count);
  declareLocals(paramCount);
  for (let node: u32 = 1; node < count; node++) {
    if (control.goal[node] == node) writeNode(node);
    for (let head = structure.firstEnding[node]; head; head = structure.nextEnding[head]) close();
  }
  makeRoom();
  // Nothing falls out of a last loop that has no type, but validation cannot tell.
  let last = count - 1;
  while (control.goal[last] != last) last--;
  if (!fallsTo(last, count)) writeByte(Code.Unreachable);
  writeByte(Code.End);
}

function writeNode(node: u32): void {
  arriveAt(node);
  for (let construct = control.firstOpened[node]; construct; construct = control.nextOpened[construct]) {
    open(construct & LOOP ? Code.Loop : Code.Block, typeOfConstruct(construct));
    encoder.level[construct] = encoder.height;
  }
  if (!structure.block[node]) return writeDispatcher(node);
  const ending = endingOf(node);
  const last = blocks.last[structure.lastBlock[node]];
  if (ending == Op.BrIf) return writeBranch(node, last);
  if (ending == Op.BrTable) openPads(node);
  writeSteps(steps.start[node], steps.start[node + 1]);
  writeCopies(copies.atEnd[node]);
  if (ending == Op.Br) follow(node, jumpOf(node));
  else if (ending == Op.BrTable) writeTable(node, last);
  else if (ending == Op.Return) jump(node, structure.count);
}

/**
 * Ends the construct that leads to the node. The work of the edge that skips an `if` goes in an `else`: V8 then meets
 * the short way last, and keeps at the join the registers of that way, and not those that a call in the arm leaves.
 */
function arriveAt(node: u32): void {
  if (!control.firstSource[node]) return;
  const edge = encoder.skipping[node];
  if (control.elseUntil[node] || hasWork(edge)) {
    makeRoom();
    writeByte(Code.Else);
    writeWork(edge);
  }
  if (!control.elseUntil[node]) close();
}

/** Control falls out of a loop into the node after it, with what that takes on the stack. */
function typeOfConstruct(construct: u32): u32 {
  if (!(construct & LOOP)) return typeAt(construct >> 1);
  const after = control.following[structure.loopEnd[construct >> 1]];
  const type = typeAt(control.elseUntil[after] ? control.elseUntil[after] : after);
  return type == NO_BLOCK_TYPE ? 0 : type;
}

function open(code: Code, type: u32): void {
  makeRoom();
  writeByte(code);
  if (type) writeType(type);
  else writeByte(Code.NoResult);
  encoder.height++;
}

function close(): void {
  makeRoom();
  writeByte(Code.End);
  encoder.height--;
}

function levelOf(node: u32, destination: u32): u32 {
  return encoder.level[2 * destination + u32(destination <= node)];
}

function writeDepth(level: u32): void {
  makeRoom();
  writeUnsigned(encoder.height - level);
}

function writeWork(edge: Edge): void {
  writeCopies(copies.onEdge[edge]);
  if (!setsLabel(edge)) return;
  makeRoom();
  writeByte(Code.I32Const);
  writeSigned(structure.label[edges.to[edge]]);
  writeAccess(Code.LocalSet, locals.label);
}

/** Takes an edge as the last thing that its node does. */
function follow(node: u32, edge: Edge): void {
  writeWork(edge);
  jump(node, destinationOf(edge));
}

function jump(node: u32, destination: u32): void {
  if (!fallsTo(node, destination)) writeJump(node, destination);
}

function writeJump(node: u32, destination: u32): void {
  makeRoom();
  if (destination == structure.count) return writeByte(Code.Return);
  writeByte(Code.Br);
  writeDepth(levelOf(node, destination));
}

function writeBranch(node: u32, branch: Instr): void {
  const construct = control.opensIf[node];
  const last = lastEdgeOf(node);
  const taken = takenEdgeOf(node, last);
  // Copies go ahead of the condition's last operation, so that V8 still finds the comparison next to its branch.
  const end = steps.start[node + 1] - 1;
  const split = end - u32(kindAt(end - 1) == Step.Operate);
  writeSteps(steps.start[node], split);
  writeCopies(copies.atEnd[node]);
  if (!construct && copies.mayLead[taken]) {
    writeCopies(copies.onEdge[taken]);
    copies.onEdge[taken] = changetype<Copy>(0);
  }
  const before = cursor - start;
  writeSteps(split, end);
  makeRoom();
  if (!taken) {
    writeByte(Code.Drop);
    return follow(node, last);
  }
  const isInverted = edges.to[construct ? last : taken] != branch.start.plus(1).block;
  if (isInverted) invert(cursor - start == before + 1);
  noteBranch(branch, isInverted);
  if (construct) {
    open(Code.If, typeOfConstruct(construct));
    encoder.level[construct] = encoder.height;
    encoder.skipping[destinationOf(taken)] = taken;
  } else if (hasWork(taken)) {
    open(Code.If, 0);
    writeWork(taken);
    writeJump(node, destinationOf(taken));
    close();
  } else {
    writeByte(Code.BrIf);
    writeDepth(levelOf(node, destinationOf(taken)));
  }
  follow(node, last);
}

/** Negates the condition on the stack. `isOneByte` tells that the last byte is the whole operation that gave it. */
function invert(isOneByte: bool): void {
  const code: u32 = isOneByte ? load<u8>(cursor - 1) : 0;
  const place = code - (code < u32(Code.I64Eq) ? Code.I32Eq : Code.I64Eq);
  if (code == Code.I32Eqz) takeBack(1);
  else if (place < COMPARISON_COUNT) store<u8>(cursor - 1, code - place + (u32(OPPOSITES >> (4 * place)) & 15));
  else writeByte(Code.I32Eqz);
}

function writeTableStart(length: u32): void {
  makeRoom();
  writeByte(Code.BrTable);
  writeUnsigned(length);
  encoder.longestTable = max(encoder.longestTable, length);
}

/** An edge that has work to do gets a `block` of its own, after which it does the work and goes on. */
function openPads(node: u32): void {
  let count: u32 = 0;
  for (let edge = jumpOf(node); edge; edge = edges.nextOut[edge]) if (hasWork(edge)) count++;
  for (let left = count; left; left--) open(Code.Block, 0);
  for (let edge = jumpOf(node), level = encoder.height; edge; edge = edges.nextOut[edge]) {
    encoder.tableLevel[edges.to[edge]] = hasWork(edge) ? level-- : levelOf(node, destinationOf(edge));
  }
}

function writeTable(node: u32, table: Instr): void {
  writeTableStart(table.operandCount - 2);
  for (let op = table.start.next; op != table.end; op = op.next) writeDepth(encoder.tableLevel[op.block]);
  for (let edge = jumpOf(node); edge; edge = edges.nextOut[edge]) {
    if (!hasWork(edge)) continue;
    close();
    writeWork(edge);
    writeJump(node, destinationOf(edge));
  }
}

function writeDispatcher(node: u32): void {
  const length = structure.label[structure.firstEntry[node]];
  const entries = scratch.column<u32, Block>(length + 1);
  for (let entry = structure.firstEntry[node]; entry; entry = structure.nextEntry[entry])
    entries[structure.label[entry]] = entry;
  makeRoom();
  writeAccess(Code.LocalGet, locals.label);
  writeTableStart(length);
  for (let label: u32 = 0; label <= length; label++)
    writeDepth(levelOf(node, control.goal[structure.node[entries[label]]]));
}
