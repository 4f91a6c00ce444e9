// Adding memories, tables and globals to a module.
import { LimitsFlag, ValueClass } from "../../../assembly/abi/wasm.js";
import { WindlassError } from "../../runtime/errors.js";
import { type Check, flag, oneOf, shape, whole } from "../../runtime/shape.js";
import { halvesOf } from "../request.js";
import type { AddressType, Limits, MemoryOptions } from "../types.js";
import { expressionOf } from "./expressions.js";
import { addExternal, type Import } from "./externals.js";
import { classNamed, referenceClassNamed } from "./function-types.js";
import { MOST_PAGES, MOST_TABLE_ENTRIES } from "./limits.js";
import { GlobalPart, MemoryPart, type ModuleState, TablePart } from "./parts.js";

interface GlobalOptions {
  readonly initial?: unknown;
  readonly mutable?: boolean;
}

const address = oneOf("i32", "i64");
const memoryOf = (pages: Check): Check =>
  shape<MemoryOptions<AddressType>>({ initial: pages, maximum: pages, shared: flag, address });
const checkMemory = memoryOf(whole(0, MOST_PAGES.i32));
const checkWideMemory = memoryOf(whole(0, MOST_PAGES.i64));
const checkTable = shape<Limits<AddressType>>({
  initial: whole(0, MOST_TABLE_ENTRIES),
  maximum: whole(0, 2 ** 32 - 1),
  address,
});
const checkImportedGlobal = shape({ mutable: flag });
const checkGlobal = shape<GlobalOptions>({ initial: () => {}, mutable: flag });

const addressClassOf = ({ address }: Limits<AddressType>): ValueClass =>
  address === "i64" ? ValueClass.I64 : ValueClass.I32;

function wordsOfLimits({ initial = 0, maximum, shared, address }: MemoryOptions<AddressType>): number[] {
  if (maximum !== undefined && maximum < initial)
    throw new WindlassError(`the maximum, ${maximum}, is below the initial size, ${initial}`);
  if (shared && maximum === undefined) throw new WindlassError("a shared memory needs a maximum");
  const flags =
    (maximum === undefined ? 0 : LimitsFlag.HasMaximum) |
    (shared ? LimitsFlag.Shared : 0) |
    (address === "i64" ? LimitsFlag.Address64 : 0);
  return [flags, initial, 0, halvesOf(maximum ?? 0)[0], 0];
}

export function addMemory(
  module: ModuleState,
  imported: Import | undefined,
  options?: MemoryOptions<AddressType>,
): MemoryPart {
  if (options !== undefined) (options?.address === "i64" ? checkWideMemory : checkMemory)(options, "options");
  const words = wordsOfLimits((options ??= {}));
  const memory = new MemoryPart(module, addressClassOf(options), options.shared ?? false, options.maximum);
  module.countOneMore("memories");
  addExternal(memory, imported, "", words);
  module.regions.push(memory);
  module.memory ??= memory;
  return memory;
}

export function addTable(
  module: ModuleState,
  imported: Import | undefined,
  type: unknown,
  limits: Limits<AddressType> = {},
): TablePart {
  checkTable(limits, "limits");
  const valueClass = referenceClassNamed(module, type, "a table");
  const words = [valueClass, ...wordsOfLimits(limits)];
  module.countOneMore("tables");
  return addExternal(
    new TablePart(module, imported?.name ?? "table", valueClass, addressClassOf(limits)),
    imported,
    "",
    words,
  );
}

export function addGlobal(
  module: ModuleState,
  imported: Import | undefined,
  type: unknown,
  options: GlobalOptions = {},
): GlobalPart {
  (imported ? checkImportedGlobal : checkGlobal)(options, "options");
  const { initial, mutable = true } = options;
  const valueClass = classNamed(module, type);
  const words = [
    valueClass,
    Number(mutable),
    ...(imported ? [] : expressionOf(module, initial, valueClass, "options.initial")),
  ];
  const name = `global ${module.countOneMore("globals")}`;
  return addExternal(new GlobalPart(module, imported?.name ?? name, valueClass, mutable), imported, "", words);
}
