// Both forms of exception handling, into the tape's handlers and clauses.
import { Catch } from "../../abi/tape";
import { Feature, Flaw, Heap } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { module } from "../module/entities";
import { readCount, readIndex, require } from "../module/input";
import { isSubclass, referenceTo } from "../module/types";
import { addBinary, addLabel, addRecord, addUnary, beginLabel, extend, tape } from "../tape";
import {
  addVariables,
  carriedClasses,
  carriedCount,
  closeBlock,
  countGuarded,
  handler,
  labelOf,
  nextArm,
  openBlock,
  Opener,
  pushVariables,
  readBlockType,
  readTarget,
  setHandler,
} from "./blocks";
import { frames, top } from "./stack";

/** For a call or a throw that has just been written. */
export function guard(): void {
  if (!handler) return;
  countGuarded();
  const record = addUnary(Op.Catch, handler);
  extend(record, 0);
  extend(record, 0);
}

function addHandler(): u32 {
  return addBinary(Op.Handler, handler, 0);
}

/** `link` is the word that is to name the clause. Returns the word that is to name the next. */
function addClause(link: u32, kind: Catch, tag: u32, label: u32, variables: u32, count: u32): u32 {
  const clause = addRecord(Op.Clause, 1);
  extend(clause, 0);
  extend(clause, kind);
  extend(clause, tag);
  extend(clause, label);
  extend(clause, variables);
  extend(clause, count);
  tape.code[link] = clause;
  return clause + 1;
}

export function openTryTable(): void {
  module.features |= Feature.TryTable;
  const type = readBlockType();
  const position = addHandler();
  let clauseWords: u32 = 1;
  for (let left = readCount(), link = position + 2; left; left--) {
    const kind = readIndex((Catch.All | Catch.WithReference) + 1);
    const tag = kind & Catch.All ? 0 : readIndex(module.tags.count);
    const frame = readTarget();
    const count: u32 = kind & Catch.All ? 0 : module.tags[tag].paramCount;
    require(carriedCount(frame) == count + (kind & Catch.WithReference), Flaw.StackHeight);
    for (let at: u32 = 0; at < carriedCount(frame); at++) {
      const caught = at < count ? module.tags[tag].params[at] : referenceTo(Heap.Exn, true);
      require(isSubclass(caught, carriedClasses(frame)[at]), Flaw.Mismatch);
    }
    const label = labelOf(frame);
    link = addClause(link, kind, tag, label, frame.variables, carriedCount(frame));
    clauseWords += 1 + count;
  }
  openBlock(Opener.TryTable, type);
  top.clauseWords = clauseWords;
  setHandler(position);
}

export function openTry(): void {
  openBlock(Opener.Try, readBlockType());
  setHandler(addHandler());
  top.nextClause = handler + 2;
  top.clauseWords = 1;
}

/** Ends a legacy `try`, whose exceptions go to the handler that is in force directly within the block that it names. */
export function delegate(): void {
  require(top.opener == Opener.Try, Flaw.Nesting);
  const within = frames.frame[frames.count - 1 - readIndex(frames.count - 2)];
  tape.code[handler + 1] = within.outerHandler;
  closeBlock();
}

/** A legacy `catch` or `catch_all`. */
export function openCatch(opener: Opener): void {
  require(top.opener == Opener.Try || top.opener == Opener.Catch, Flaw.Nesting);
  nextArm(opener);
  const catchesAll = opener == Opener.CatchAll;
  const tag = catchesAll ? 0 : readIndex(module.tags.count);
  const type = catchesAll ? top.type : module.tags[tag];
  const count: u32 = catchesAll ? 0 : type.paramCount;
  const variables = addVariables(type.params, count);
  const label = addLabel();
  top.nextClause = addClause(top.nextClause, catchesAll ? Catch.All : 0, tag, label, variables, count);
  top.clauseWords += 1 + count;
  beginLabel(label);
  pushVariables(variables, type.params, count);
}
