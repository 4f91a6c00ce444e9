// Checks that a builder's tape uses each value and variable only where every path has made it. The host can tell by
// itself while statements nest, and asks here for a function that jumps.
import { Event } from "../../abi/wasm";
import { dominates, dominators, needDominators } from "../../analysis/dominators";
import { Block } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { notify } from "../notify";
import { after, firstInputOf, isConstantOp, isTerminator, opAt } from "../tape";
import { activateTape } from "./activation";
import { findGraph, segmentOf } from "./graph";

export function checkUses(start: usize, end: usize): void {
  const activation = activateTape(start, end);
  const code = activation.code;
  findGraph(activation, false);
  needDominators();
  const homes = scratch.zeroed<u32, Block>(activation.length);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    for (let position = segmentOf(block).start; ; position = after(code, position)) {
      const op = opAt(code, position);
      for (let word = firstInputOf(code, position); word < after(code, position); word++) {
        const used = code[word];
        // A constant serves the whole function, wherever it was written.
        if (dominates(homes[used], block) || isConstantOp(opAt(code, used))) continue;
        notify(Event.UndefinedUse, position, used, 0);
      }
      homes[position] = block;
      if (isTerminator(op)) break;
    }
  }
}
