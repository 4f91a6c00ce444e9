// Checks that a built function says where control goes from each block. Passes would take an edge that is left out
// for one that does not exist.
import { WindlassError } from "../../runtime/errors.js";
import { BlockEntity } from "./block.js";

const nameOf = ({ id }: BlockEntity): string => `bb.${id}`;

/** The blocks are in order, so a block's id is the index of the next. */
export function checkGraph(blocks: readonly BlockEntity[]): void {
  for (const block of blocks) checkSuccessors(block);
  const last = blocks.at(-1);
  if (!last?.exits().goesOn || !reachable(blocks).has(last)) return;
  throw new WindlassError(
    `${nameOf(last)} is the last block, but has no end: finish it with an opcode that jumps, returns or stops`,
  );
}

function checkSuccessors(block: BlockEntity): void {
  const { goesOn, named, declared, indirect } = block.exits();
  if (indirect?.needsSuccessors && !declared) {
    throw new WindlassError(
      `${nameOf(block)} ends in ${indirect.name}, which is indirect: declare where it goes with addSuccessor, ` +
        "or give the opcode `returns` if it leaves the function",
    );
  }
  if (!declared || indirect) return;
  // A pass redirects an edge by rewriting the branch, so there must be one, unless passes know to keep off.
  const targets = new Set(named);
  for (const successor of declared) {
    if ((goesOn && successor.id === block.id + 1) || successor.isLandingPad || targets.has(successor)) continue;
    throw new WindlassError(
      `${nameOf(block)} has no way to its successor ${nameOf(successor)}: name it in a branch, ` +
        "describe the branch as indirect, or make it a landing pad",
    );
  }
}

function reachable(blocks: readonly BlockEntity[]): Set<BlockEntity> {
  const reached = new Set([blocks[0]]);
  for (const block of reached) {
    const { goesOn, named = [], declared = [] } = block.exits();
    for (const next of [...named, ...declared, goesOn && blocks[block.id]])
      if (next instanceof BlockEntity) reached.add(next);
  }
  return reached;
}
