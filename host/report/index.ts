export { htmlReport, type ReportOptions } from "./html.js";
export { record, type Recording, type RecordOptions } from "./recorder.js";
export {
  type Change,
  type Declaration,
  formatRemark,
  type Location,
  type Reason,
  type Remark,
  type Site,
} from "./remark.js";
export { wasmText } from "./text/module.js";
