// Turns conditions into jumps. AssemblyScript computes `a && b`, and the result of an inlined predicate, as a value that
// is tested afterwards, and V8 keeps both the value and the second test.
import { become, childrenOf, descendantsOf, labelOf, print, type Tree, wordsOf } from "./tree.js";

const SEQUENCES = ["block", "loop", "then", "else"];
const NEVER_ENDS = ["br", "br_table", "return", "unreachable"];

let labels = 0;
const newLabel = (): string => `$jump${labels++}`;
const block = (label: string, body: Tree[]): Tree => ["block", label, ...body];
const isZero = (tree: Tree): boolean => print(tree) === "(i32.const 0)";

/** The condition without any comparison with zero around it, and whether that has inverted it. */
function coreOf(condition: Tree, isInverted = false): [Tree, boolean] {
  const [a, b] = childrenOf(condition);
  if (condition[0] === "i32.eqz") return coreOf(a, !isInverted);
  return condition[0] === "i32.ne" && isZero(b) ? coreOf(a, isInverted) : [condition, isInverted];
}

/** Whether every jump that gives the block its value is a plain one, and no operand. */
function hasPlainExits(tree: Tree): boolean {
  const leaves = (child: Tree): boolean => child[0].startsWith("br") && wordsOf(child).includes(labelOf(tree) ?? "");
  return [...descendantsOf(tree)].every((parent) =>
    childrenOf(parent).every((child) => !leaves(child) || (child[0] === "br" && SEQUENCES.includes(parent[0]))),
  );
}

const hasBranches = (core: Tree): boolean =>
  core[0] === "if" || core[0] === "loop" || (core[0] === "block" && hasPlainExits(core));

/** Statements that end in a jump to `yes` or to `no`. */
function jumpOn(condition: Tree, yes: string, no: string): Tree[] {
  const [core, isInverted] = coreOf(condition);
  if (isInverted) return jumpOn(core, no, yes);
  if (NEVER_ENDS.includes(core[0])) return [core];
  if (core[0] === "i32.const") return [["br", isZero(core) ? no : yes]];
  if (!hasBranches(core))
    return [
      ["br_if", yes, core],
      ["br", no],
    ];
  const endingInJump = (sequence: Tree): Tree[] => {
    const body = childrenOf(sequence);
    return [...body.slice(0, -1), ...jumpOn(body[body.length - 1], yes, no)];
  };
  if (core[0] === "if") {
    const [test, then, otherwise] = childrenOf(core);
    return choose(test, endingInJump(then), endingInJump(otherwise));
  }
  if (core[0] === "loop") return [[...(wordsOf(core) as Tree), ...endingInJump(core)], ["unreachable"]];
  const replaceExits = (tree: Tree): Tree[] => {
    const isExit = tree[0] === "br" && labelOf(tree) === labelOf(core);
    if (isExit) return replaceExits(childrenOf(tree)[0]).flatMap((value) => jumpOn(value, yes, no));
    return [tree.flatMap<Tree[number]>((item) => (typeof item === "string" ? item : replaceExits(item))) as Tree];
  };
  return endingInJump(replaceExits(core)[0]);
}

/** `then` must not run on into `otherwise`. */
function choose(condition: Tree, then: Tree[], otherwise: Tree[]): Tree[] {
  const [yes, no] = [newLabel(), newLabel()];
  return [block(no, [block(yes, jumpOn(condition, yes, no)), ...then]), ...otherwise];
}

export function threadConditions(tree: Tree): void {
  const [condition, then, otherwise = ["else"] as Tree] = childrenOf(tree);
  if (tree[0] === "if" && hasBranches(coreOf(condition)[0])) {
    const end = labelOf(tree) ?? newLabel();
    const result = tree.filter((item) => item[0] === "result");
    const body = choose(condition, [["br", end, ["block", ...result, ...childrenOf(then)]]], childrenOf(otherwise));
    become(tree, ["block", end, ...result, ...body]);
  } else if (tree[0] === "br_if" && !then && hasBranches(coreOf(condition)[0])) {
    const next = newLabel();
    become(tree, block(next, jumpOn(condition, labelOf(tree) as string, next)));
  }
  childrenOf(tree).forEach(threadConditions);
}
