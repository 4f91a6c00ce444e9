// The `effects` of a builder's function or signature.
import { WindlassError } from "../../runtime/errors.js";
import { shape } from "../../runtime/shape.js";
import { checkEffects, effectWords } from "../effects.js";
import type { CalleeOptions } from "../types.js";
import { GlobalPart, type ModuleState, numberOf, RegionPart } from "./parts.js";

const checkOptions = shape<CalleeOptions>({ effects: checkEffects });

/** The words of an `Effects` record after its function, or none if nothing is declared. */
export function effectsIn(module: ModuleState, options: CalleeOptions | undefined): number[] | undefined {
  if (options !== undefined) checkOptions(options, "options");
  if (options?.effects === undefined) return undefined;
  return effectWords<unknown>(options.effects, (given, isWritten) => {
    const isGlobal = given instanceof GlobalPart;
    const place = isGlobal
      ? module.own(given, GlobalPart, "options.effects")
      : module.own(given, RegionPart, "options.effects");
    if (isWritten && (place instanceof GlobalPart ? !place.isMutable : place.isReadOnly)) {
      throw new WindlassError(`options.effects.writes has "${place.name}", which is read-only`);
    }
    return place instanceof GlobalPart ? ~place.symbol : numberOf(place);
  });
}
