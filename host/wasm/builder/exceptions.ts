// Throwing and catching.
import { Catch } from "../../../assembly/abi/tape.js";
import { Feature, ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { type Body, building, type Label, type ValuePart } from "./body.js";
import { JUMPS, jump, newLabel } from "./jumps.js";
import { describe, TagPart } from "./parts.js";
import { checkCallback, Choice, openArm } from "./statements.js";

class ClausePart {
  static readonly noun = "a clause";

  constructor(
    readonly kind: Catch,
    readonly tag: TagPart | undefined,
    readonly handle: (...values: ValuePart[]) => unknown,
  ) {}
}

/** For a call or a throw that has just been written. */
export function guard(body: Body): void {
  if (body.handler) body.write(Op.Catch, [body.handler, 0, 0]);
}

function clauseOf(kind: Catch, user: string, tag: unknown, handle: unknown): ClausePart {
  const body = building();
  checkCallback(body, handle, user);
  return new ClausePart(
    kind,
    kind & Catch.All ? undefined : body.module.own(tag, TagPart, user),
    handle as unknown as ClausePart["handle"],
  );
}

function endThrow(body: Body): void {
  guard(body);
  JUMPS.unreachable();
}

/** A clause as it stands on the tape. */
interface Catcher {
  readonly clause: ClausePart;
  readonly label: Label;
  readonly types: readonly ValueClass[];
  readonly variables: readonly number[];
}

/** Returns the position of the handler. */
function writeHandler(body: Body, catchers: readonly Catcher[]): number {
  let next = 0;
  for (const { clause, label, variables } of [...catchers].reverse()) {
    next = body.write(Op.Clause, [
      next,
      clause.kind,
      clause.tag?.symbol ?? 0,
      label.id,
      variables[0] ?? 0,
      variables.length,
    ]);
  }
  return body.write(Op.Handler, [body.handler, next]);
}

function catcherOf(body: Body, clause: unknown): Catcher {
  if (!(clause instanceof ClausePart))
    throw body.error(`try_table needs clauses from f.catch and the like, but was given ${describe(clause)}`);
  const values = clause.tag ? body.module.own(clause.tag, TagPart, "try_table").type.params : [];
  const types = clause.kind & Catch.WithReference ? [...values, ValueClass.ExnRef] : values;
  return { clause, label: newLabel(body), types, variables: types.map((type) => body.write(Op.Variable, [type, 0])) };
}

export const EXCEPTIONS = {
  throw(given: unknown, ...values: unknown[]): void {
    const body = building();
    const { symbol, type } = body.module.own(given, TagPart, "throw");
    body.write(Op.Throw, body.useAll([symbol], values, type.params, "throw"));
    endThrow(body);
  },

  throw_ref(exception: unknown): void {
    const body = building();
    body.write(Op.ThrowRef, [body.use(exception, ValueClass.ExnRef, "throw_ref")]);
    endThrow(body);
  },

  catch: (tag: unknown, handle: unknown): ClausePart => clauseOf(Catch.Tag, "catch", tag, handle),
  catch_ref: (tag: unknown, handle: unknown): ClausePart => clauseOf(Catch.WithReference, "catch_ref", tag, handle),
  catch_all: (handle: unknown): ClausePart => clauseOf(Catch.All, "catch_all", undefined, handle),
  catch_all_ref: (handle: unknown): ClausePart =>
    clauseOf(Catch.All | Catch.WithReference, "catch_all_ref", undefined, handle),

  try_table(guarded: unknown, clauses: unknown): void {
    const body = building();
    checkCallback(body, guarded, "try_table");
    if (!Array.isArray(clauses))
      throw body.error(`try_table needs an array of clauses, but was given ${describe(clauses)}`);
    const catchers = clauses.map((clause) => catcherOf(body, clause));
    const outer = body.handler;
    const start = newLabel(body);
    const choice = new Choice(body, newLabel(body));
    body.module.features |= Feature.TryTable;
    body.handler = writeHandler(body, catchers);
    // Whether anything throws does not count, so that a handler is checked in the same way whatever its body calls.
    for (const { label } of catchers) label.isReached = body.isLive;
    jump(body, start);
    let arm = openArm(body, start);
    body.checkReturned(guarded());
    body.handler = outer;
    choice.close(arm);
    for (const { clause, label, types, variables } of catchers) {
      arm = openArm(body, label);
      body.checkReturned(
        clause.handle(...types.map((type, at) => body.valueAt(body.write(Op.Get, [variables[at]]), type))),
      );
      choice.close(arm);
    }
    choice.end();
  },
};
