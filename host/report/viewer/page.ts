// The script of a report's page. The address names the function on view, so that it can be linked to.
import type { FunctionData, Report, Summary } from "../data.js";
import { Viewer } from "./viewer.js";

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const nameInAddress = (): string | undefined =>
  new URLSearchParams(location.hash.slice(1)).get("function") ?? undefined;

const report: Report = {
  functions: JSON.parse(byId("functions").textContent) as Summary[],
  load: (index) => JSON.parse(byId(`function-${index}`).textContent) as FunctionData,
};
const viewer = new Viewer(byId("report"), (name) =>
  history.replaceState(null, "", `#${new URLSearchParams({ function: name }).toString()}`),
);
const show = (): void => viewer.show(report, nameInAddress());

// Until the page has been read to its end, only the first function's data is there.
const showsFirst = nameInAddress() === undefined;
document.body.inert = true;
if (showsFirst) show();
addEventListener("DOMContentLoaded", () => {
  document.body.inert = false;
  if (!showsFirst) show();
  addEventListener("hashchange", show);
});
