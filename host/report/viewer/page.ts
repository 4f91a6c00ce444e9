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
viewer.show(report, nameInAddress());
addEventListener("hashchange", () => viewer.show(report, nameInAddress()));
