// The first of the lifter's two walks. It follows jumps from the start of a tape, makes a block for each label that it
// reaches, and tells the SSA builder where variables are read and written. An inlined call ends its block, and its
// callee's tape is walked in the same way.
import { BlockFlag } from "../../abi/ir";
import { Likelihood } from "../../abi/tape";
import { Op } from "../../generated/opcodes";
import { addBlock, addEdge } from "../../ir/build";
import { placeBlockBefore } from "../../ir/layout";
import { Block, NO_BLOCK } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { id, indexOf } from "../../store/column";
import { List } from "../../store/list";
import { RegClass } from "../../target/target";
import { beginSsa, newVariable, noteRead, noteWrite, Variable } from "../../transform/ssa";
import { module, resolve } from "../module/entities";
import { isWorthInlining } from "../passes/inline";
import { after, isTerminator, opAt } from "../tape";
import { activate, Activation } from "./activation";

const UNKNOWN_WEIGHT: f32 = -1;
/** The weights of the edges of a branch that has a hint. */
const UNLIKELY_WEIGHT: f32 = 1;
const LIKELY_WEIGHT: f32 = 1000;

/** The records that become one block. */
@unmanaged
@final
export class Segment {
  activation: Activation;
  start: u32;
  /** The inlined callee that returns here, if any. */
  returnedFrom: Activation;
}

@unmanaged
class Graph {
  /** By block, from 1. */
  segments: List<Segment>;
  mayInline: bool;
  hasInlined: bool;
  growsMemory: bool;
}

export const graph = changetype<Graph>(memory.data(offsetof<Graph>()));

export function segmentOf(block: Block): Segment {
  return graph.segments[indexOf(block) - 1];
}

export function findGraph(root: Activation, mayInline: bool): void {
  graph.segments = List.create<Segment>(scratch);
  graph.mayInline = mayInline;
  graph.hasInlined = graph.growsMemory = false;
  beginSsa();
  root.entry = addSegment(root, 1);
  for (let at: u32 = 0; at < graph.segments.count; at++) scan(graph.segments[at], id<Block>(at + 1));
}

function addSegment(activation: Activation, start: u32): Block {
  const segment = scratch.make<Segment>();
  segment.activation = activation;
  segment.start = start;
  graph.segments.push(segment);
  const block = addBlock(BlockFlag.ExplicitSuccessors);
  placeBlockBefore(block, NO_BLOCK);
  return block;
}

function scan(segment: Segment, block: Block): void {
  const activation = segment.activation;
  const code = activation.code;
  const callee = segment.returnedFrom;
  for (let at: u32 = 0; callee && at < callee.func.signature.resultCount; at++) noteRead(callee.results[at], block);
  for (let position = segment.start; ; position = after(code, position)) {
    const op = opAt(code, position);
    if (op == Op.Get) noteRead(variableAt(activation, code[position + 1]), block);
    else if (op == Op.Set) noteSet(activation, code[position + 1], block);
    else if (op > Op.MemoryGrow) continue;
    else if (isTerminator(op)) return linkSuccessors(activation, op, position, block);
    else if (op == Op.MemoryGrow) graph.growsMemory = true;
    else if (op == Op.Call && graph.mayInline && tryToInline(activation, position, block)) return;
  }
}

function variableAt(activation: Activation, position: u32): Variable {
  if (activation.entities[position]) return changetype<Variable>(activation.entities[position]);
  const variable = newVariable(id<RegClass>(activation.code[position + 1]));
  activation.entities[position] = changetype<u32>(variable);
  if (activation.code[position + 2]) {
    activation.initialized.push(position);
    noteWrite(variable, activation.entry);
  }
  return variable;
}

/** A variable's second word is free among the entities. */
function noteSet(activation: Activation, variable: u32, block: Block): void {
  noteWrite(variableAt(activation, variable), block);
  activation.entities[variable + 1] = 1;
}

export function isEverSet(activation: Activation, variable: u32): bool {
  return activation.entities[variable + 1] != 0;
}

function linkSuccessors(activation: Activation, op: Op, position: u32, block: Block): void {
  const code = activation.code;
  if (op == Op.Br) {
    link(block, activation, code[position + 1], UNKNOWN_WEIGHT);
  } else if (op == Op.BrIf) {
    const likelihood = code[position + 3];
    link(block, activation, code[position + 1], weightOf(likelihood, Likelihood.Likely));
    link(block, activation, code[position + 2], weightOf(likelihood, Likelihood.Unlikely));
  } else if (op == Op.BrTable) {
    for (let at = position + 1, end = after(code, position) - 1; at < end; at++)
      link(block, activation, code[at], UNKNOWN_WEIGHT);
  } else if (op == Op.Return && activation.caller) {
    linkReturn(activation, block);
  }
}

function weightOf(likelihood: Likelihood, favouring: Likelihood): f32 {
  return !likelihood ? UNKNOWN_WEIGHT : likelihood == favouring ? LIKELY_WEIGHT : UNLIKELY_WEIGHT;
}

/** A label's second word is free among the entities. It holds the last block that leads there, which gets one edge. */
function link(from: Block, activation: Activation, label: u32, weight: f32): void {
  const entities = activation.entities;
  if (entities[label + 1] == indexOf(from)) return;
  entities[label + 1] = indexOf(from);
  if (!entities[label]) entities[label] = indexOf(addSegment(activation, activation.code[label + 1]));
  addEdge(from, id<Block>(entities[label]), weight);
}

function linkReturn(callee: Activation, block: Block): void {
  for (let at: u32 = 0; at < callee.func.signature.resultCount; at++) noteWrite(callee.results[at], block);
  if (!callee.continuation) {
    callee.continuation = addSegment(callee.caller, after(callee.caller.code, callee.call));
    segmentOf(callee.continuation).returnedFrom = callee;
  }
  addEdge(block, callee.continuation, UNKNOWN_WEIGHT);
}

function tryToInline(caller: Activation, call: u32, block: Block): bool {
  const func = module.functions[resolve(caller.code[call + 1])];
  // The calls of an inlined callee would lose the handlers around this one.
  if (opAt(caller.code, after(caller.code, call)) == Op.Catching || !isWorthInlining(caller, func)) return false;
  const callee = activate(func);
  callee.caller = caller;
  callee.call = call;
  callee.depth = caller.depth + 1;
  callee.isSole = caller.isSole && func.callCount == 1;
  callee.results = scratch.column<u32, Variable>(func.signature.resultCount);
  for (let at: u32 = 0; at < func.signature.resultCount; at++)
    callee.results[at] = newVariable(id<RegClass>(func.signature.results[at]));
  caller.entities[call] = changetype<u32>(callee);
  addEdge(block, (callee.entry = addSegment(callee, 1)), UNKNOWN_WEIGHT);
  return (graph.hasInlined = true);
}
