// The text of a Wasm function as its author thinks of it: constants stand where they are used, and an access reads
// `f64.load samples[%7 + 1024]`.
import { OperandBit, OperandKind, View } from "../../assembly/abi/ir.js";
import type { FunctionView, Listing } from "../machine/provenance.js";

const CONSTANT = /^(%\d+):\w+ = ([if]\d\d)\.const (-?\d+)$/;
const ACCESS = /^([^"]*\.(?:load|store)\w*) (\S+), (\d+)([^"]*) :: \([^"]*("(?:[^"\\]|\\.)*")\)$/;
/** A name in quotes is passed over, whatever it holds. */
const VALUE = /"(?:[^"\\]|\\.)*"|%\d+/g;

export function wasmListing(func: FunctionView, plain: Listing): Listing {
  const columns = func.columns();
  const isConstant = (instr: number): boolean =>
    /^[if]\d\d\.const$/.test(func.target.opcodes.list[columns.get(View.InstrOpcode, instr)]);

  function constantsUsedBy(instr: number): Map<string, string> {
    const literals = new Map<string, string>();
    for (let op = columns.get(View.InstrOperands, instr); op < columns.get(View.InstrOperandsEnd, instr); op++) {
      if ((columns.get(View.OperandInfo, op) & OperandBit.Kind) !== Number(OperandKind.Virtual)) continue;
      const definition = columns.get(View.RegDef, columns.get(View.OperandValue, op));
      const found = isConstant(definition) && CONSTANT.exec(plain.instruction(definition));
      if (found) literals.set(found[1], literalOf(found[2], BigInt(found[3])));
    }
    return literals;
  }

  return {
    blockName: (block) => plain.blockName(block),
    instruction(instr) {
      if (isConstant(instr)) return "";
      const literals = constantsUsedBy(instr);
      return withAddress(plain.instruction(instr).replace(VALUE, (name) => literals.get(name) ?? name));
    },
  };
}

function literalOf(type: string, bits: bigint): string {
  if (type[0] === "i") return String(bits);
  const { buffer } = BigInt64Array.of(bits);
  const value = type === "f64" ? new Float64Array(buffer)[0] : Number(new Float32Array(buffer)[0].toPrecision(8));
  return Object.is(value, -0) ? "-0.0" : String(value).replace(/^-?\d+$/, "$&.0");
}

function withAddress(text: string): string {
  const [, head, base, offset, rest, region] = ACCESS.exec(text) ?? [];
  if (!head) return text;
  const address = base === "0" ? offset : offset === "0" ? base : `${base} + ${offset}`;
  return `${head} ${region.replace(/^"([a-z_]\w*)"$/i, "$1")}[${address}]${rest}`;
}
