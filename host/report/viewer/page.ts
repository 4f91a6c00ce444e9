// The script of a report's page. The address holds the reader's place, so that it can be linked to and gone back from.
import type { FunctionData, Report, Summary } from "../data.js";
import { type Cause, type Place, PLACE_KEYS } from "./place.js";
import { Viewer } from "./viewer.js";

/** Browsers refuse to change the address as often as a key repeats. */
const KEY_PAUSE_MS = 150;

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

const report: Report = {
  functions: JSON.parse(byId("functions").textContent) as Summary[],
  load: (index) => JSON.parse(byId(`function-${index}`).textContent) as FunctionData,
};
const viewer = new Viewer(byId("report"), onMove);
let latestCause: Cause = "choice";
let pause: ReturnType<typeof setTimeout> | undefined;

function addressOf(place: Place): string {
  return `#${new URLSearchParams(PLACE_KEYS.flatMap((key) => (place[key] ? [[key, place[key]]] : []))).toString()}`;
}

function onMove(place: Place, cause: Cause): void {
  clearTimeout(pause);
  const address = addressOf(place);
  if (cause !== "choice" && cause === latestCause)
    pause = setTimeout(() => history.replaceState(null, "", address), KEY_PAUSE_MS);
  else if (address !== location.hash) history.pushState(null, "", address);
  latestCause = cause;
}

function show(): void {
  clearTimeout(pause);
  latestCause = "choice";
  const given = new URLSearchParams(location.hash.slice(1));
  viewer.show(report, Object.fromEntries(PLACE_KEYS.map((key) => [key, given.get(key) ?? undefined])));
}

// Until the page has been read to its end, only the first function's data is there.
const showsFirst = !location.hash;
document.body.inert = true;
if (showsFirst) show();
addEventListener("DOMContentLoaded", () => {
  document.body.inert = false;
  if (!showsFirst) show();
  addEventListener("popstate", show);
});
