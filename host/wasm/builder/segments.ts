// Adding segments of data and of elements to a module.
import { Declaration, Header } from "../../../assembly/abi/tape.js";
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import { type Check, shape, whole } from "../../runtime/shape.js";
import { expressionOf } from "./expressions.js";
import {
  DataPart,
  describe,
  ElementsPart,
  FunctionPart,
  MemoryPart,
  type ModuleState,
  RegionPart,
  TablePart,
} from "./parts.js";
import { classOfType, isSubclass, NON_NULL } from "./value-types.js";

interface Place {
  readonly memory?: unknown;
  readonly table?: unknown;
  readonly offset?: unknown;
}

const PASSIVE = -1;
const ONLY_DECLARES = -2;
/** With room for the rest of the record. */
const MOST_ELEMENTS = Header.LongestRecord - 1000;

const checkedLater: Check = () => {};
const plainOffset = whole(0, Number.MAX_SAFE_INTEGER);
const offset: Check = (value, path) =>
  typeof value === "object" || typeof value === "bigint" || plainOffset(value, path);
const checkDataPlace = shape<Omit<Place, "table">>({ offset, memory: checkedLater }, "offset");
const checkElementsPlace = shape<Omit<Place, "memory">>({ table: checkedLater, offset });

export function addData(module: ModuleState, bytes: unknown, place: Place | undefined): DataPart {
  // This holds for an array of any realm.
  if (Object.prototype.toString.call(bytes) !== "[object Uint8Array]") {
    throw new WindlassError(`data needs a Uint8Array, not ${describe(bytes)}`);
  }
  const copy = new Uint8Array(bytes as Uint8Array);
  let words = [PASSIVE, copy.length];
  if (place !== undefined) {
    checkDataPlace(place, "place");
    const memory = place.memory ?? module.memory;
    if (!(memory instanceof MemoryPart))
      throw new WindlassError("data with an offset needs the module to have a memory");
    const { word, addressClass } = module.own(memory, RegionPart, "place.memory");
    words = [word, copy.length, ...expressionOf(module, place.offset, addressClass, "place.offset")];
  }
  const segment = new DataPart(module, module.countOneMore("data segments"));
  module.request.add(Declaration.Data, words);
  module.request.data.push(copy);
  return segment;
}

export function addElements(module: ModuleState, functions: unknown, place: Place | undefined): ElementsPart {
  if (!Array.isArray(functions)) throw new WindlassError(`elements needs an array, not ${describe(functions)}`);
  if (functions.length > MOST_ELEMENTS) throw new LimitError(`a segment can have at most ${MOST_ELEMENTS} elements`);
  if (place !== undefined) checkElementsPlace(place, "place");
  const table = place && module.own(place.table, TablePart, "place.table");
  const type = table?.valueClass ?? ValueClass.FuncRef;
  if (!isSubclass(type, ValueClass.FuncRef)) throw new WindlassError("elements needs a table of funcref");
  const symbols = Array.from(functions, (given) => {
    const func = module.own(given, FunctionPart, "elements");
    if (isSubclass(classOfType(func.type.index) | NON_NULL, type)) return func.symbol;
    throw new WindlassError(`the function "${func.name}" is not of the table's type`);
  });
  const position = table ? expressionOf(module, place.offset, table.addressClass, "place.offset") : [];
  const segment = new ElementsPart(module, module.countOneMore("element segments"), type);
  module.request.add(Declaration.Elements, [table?.symbol ?? PASSIVE, symbols.length, ...symbols, ...position]);
  return segment;
}

/** Adds a segment for the functions that `ref.func` has named since the last. */
export function declareReferenced(module: ModuleState): void {
  if (!module.referenced) return;
  module.countOneMore("element segments");
  module.request.add(Declaration.Elements, [ONLY_DECLARES, module.referenced.size, ...module.referenced]);
  module.referenced = undefined;
}
