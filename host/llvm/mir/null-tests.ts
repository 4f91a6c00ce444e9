// Branches with `!make.implicit`, which llc replaces by the trap of a load that follows them. MIR keeps the mark only in
// the IR, on the block that a machine block came from.
import { BlockFlag } from "../../../assembly/abi/ir.js";
import type { Body } from "../../machine/text/body.js";
import { IR_NAME, type IrFunction } from "./ir-index.js";

export const IMPLICIT_NULL_TEST = "!make.implicit";
const LABEL_OR_MARK = new RegExp(`^[ \\t]*(${IR_NAME}):|!make\\.implicit`, "gm");
const IR_BLOCK = new RegExp(`^\\s*bb\\.\\d+(?:\\.|[^%]*%ir-block\\.)(${IR_NAME})`);

export function flagImplicitNullTests({ blocks, func, source }: Body, ir: IrFunction): void {
  // The entry block may have no label.
  const isMarked = new Map([["", false]]);
  let current = "";
  for (const [, label] of ir.body.matchAll(LABEL_OR_MARK)) isMarked.set((current = label ?? current), !label);
  blocks.forEach(({ labelStart }, block) => {
    const name = IR_BLOCK.exec(source.text.slice(labelStart, source.lineEnd(labelStart)))?.[1];
    if (block && name && (isMarked.get(name) ?? isMarked.get("")))
      func.open().flagBlock(block, BlockFlag.ImplicitNullTest);
  });
}
