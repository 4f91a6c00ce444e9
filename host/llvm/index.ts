export { SourceError } from "../runtime/errors.js";
export type { LlvmFunction, LlvmModule, ReadOptions } from "./module.js";
export { readIr } from "./ir/module.js";
export { readMir } from "./mir/module.js";
export type { TargetName } from "./targets/names.js";
