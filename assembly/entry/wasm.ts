// The exports of the Wasm engine. The full engine has them too.
export {
  allocateInput,
  beginModule,
  checkTape,
  compileModule,
  endModule,
  originsAddress,
  readModule,
} from "../driver/compile";
export { endRun } from "../driver/run";
export { survey } from "../driver/survey";
export { viewColumns } from "../ir/view";
export { remarksAddress, remarksLength, resetRemarks } from "../transform/remarks";
export { countersAddress, optionsAddress } from "../transform/settings";
export { listNames } from "../wasm/module/names";
