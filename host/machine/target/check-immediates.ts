// The checks of what a target says about its immediates.
import { WindlassError } from "../../runtime/errors.js";
import { type Check, flag, listWith, name, oneOf, recordOf, shape, whole } from "../../runtime/shape.js";
import type { ConstantsSpec, PricedValues, Values } from "./immediates-spec.js";
import { COUNTED, MOST_COST, PATTERNS } from "./immediates.js";

function oneOrMore(check: Check): Check {
  return (value, path) => (Array.isArray(value) ? listWith(check) : check)(value, path);
}

function valueChecks(): Record<keyof Values, Check> {
  const bits = whole(1, 64);
  const bound = whole(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  return {
    signed: bits,
    unsigned: bits,
    from: bound,
    to: bound,
    shift: whole(0, 63),
    scaled: flag,
    pattern: oneOf(...Object.keys(PATTERNS)),
    negated: flag,
    plus: whole(-(2 ** 31), 2 ** 31 - 1),
    width: bits,
  };
}

function pricedShape(): Check {
  const instructions = whole(0, MOST_COST);
  const counted = oneOf(...Object.keys(COUNTED));
  const cost: Check = (value, path) => (typeof value === "string" ? counted : instructions)(value, path);
  return oneOrMore(shape<PricedValues>({ ...valueChecks(), cost, upTo: instructions }));
}

export function immediateInputsShape(): Check {
  const inputs = recordOf(pricedShape());
  return (value, path) => {
    inputs(value, path);
    const stray = Object.keys(value as object).find((key) => !/^(?:rest|[1-9]?\d)$/.test(key));
    if (stray) throw new WindlassError(`${path} has the key "${stray}"; it may have inputs from 0 to 99, and "rest"`);
  };
}

export function constantsShape(): Check {
  const values = oneOrMore(shape<Values>(valueChecks()));
  const priced = pricedShape();
  return shape<ConstantsSpec>(
    {
      build: name,
      costs: priced,
      add: name,
      addImmediates: values,
      orImmediates: values,
      addressOffsets: values,
      width: whole(1, 64),
      selectedLater: flag,
      llvm: shape({ costs: priced, immediates: recordOf(immediateInputsShape()), offsetPenalties: priced }),
    },
    "build",
  );
}
