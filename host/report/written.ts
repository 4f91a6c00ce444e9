// What the code of a Wasm function says of each access, noted before any pass runs. Declarations speak of the code as it was
// written, so hints must too.
import { OperandBit, OperandKind, View } from "../../assembly/abi/ir.js";
import type { Columns } from "../machine/columns.js";
import type { FunctionView, WrittenAccess } from "../machine/provenance.js";

const PLAIN_ACCESS = /^[ifv]\d+\.(?:load|store)/;
const PAGE_BYTES = 1n << 16n;

/** Undefined for anything but a plain load or store. `maximums` has that of each memory, in pages. */
export function writtenAccess(
  func: FunctionView,
  columns: Columns,
  maximums: readonly (bigint | number | undefined)[],
  instr: number,
): WrittenAccess | undefined {
  const opcodeOf = (id: number): string => func.target.opcodes.list[columns.get(View.InstrOpcode, id)];
  const defOf = (op: number): number => columns.get(View.RegDef, columns.get(View.OperandValue, op));
  const firstInputOf = (id: number): number => {
    const op = columns.get(View.InstrOperands, id);
    return columns.get(View.OperandInfo, op) & OperandBit.Def ? op + 1 : op;
  };
  const isConstant = (id: number): boolean => opcodeOf(id).endsWith(".const");
  if (!columns.get(View.InstrBlock, instr) || !PLAIN_ACCESS.test(opcodeOf(instr))) return undefined;

  const address = firstInputOf(instr);
  const info = columns.get(View.OperandInfo, address + 1);
  const memory = info >>> OperandBit.DetailShift;
  let base = defOf(address);
  if (isConstant(base)) {
    const width = (info & OperandBit.Kind) === Number(OperandKind.Immediate) ? 32 : 64;
    const start = BigInt.asUintN(width, BigInt(columns.integer(firstInputOf(base))));
    const offset = BigInt.asUintN(width, BigInt(columns.integer(address + 1)));
    const mostPages = maximums[memory];
    const isPastMemory = mostPages !== undefined && start + offset >= BigInt(mostPages) * PAGE_BYTES;
    // The lifter moves an address that is written as a constant into the offset.
    return { memory, base: start ? "folded" : "constant", isPastMemory };
  }
  if (/^i\d\d\.add$/.test(opcodeOf(base)) && isConstant(defOf(firstInputOf(base) + 1)))
    base = defOf(firstInputOf(base));
  const isParameter = opcodeOf(base) === "param";
  return { memory, base: isParameter ? Number(columns.integer(firstInputOf(base))) : "computed", isPastMemory: false };
}
